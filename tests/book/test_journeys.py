"""A student writes an agent, fails, mends it, passes, and later finds it there."""

import json

import pytest

from rlbook.present.language import Language
from tests.book.browsers import HEIGHT, WIDTH, Chromium, firefox, webkit
from tests.book.host import hosting
from tests.exercises.programs import messages_from
from tests.publish.courses import ROOT

pytestmark = pytest.mark.book

PAGE, STUB = "bandit", "ex-bandit-epsilon"
FIRST_BEST = "        return self.Q.index(max(self.Q))"
ANY_BEST = "        return argmax(self.Q, self.rng)"
CHOOSE = f"""\
        if self.rng.random() < self.epsilon:
            return self.rng.integers(self.k)
{FIRST_BEST}"""
LEARN = """\
        self.N[A] += 1
        self.Q[A] += (R - self.Q[A]) / self.N[A]"""
UNWRITTEN = "        ..."

BLOCK = f"document.getElementById('live-{STUB}')"
SAVED = f"rlbookWork.code('{STUB}')"
AT_CURSOR = """((node) => node.closest ? node : node.parentElement)
  (getSelection().focusNode).closest(".cm-line").textContent"""
PROGRESS = (
    "document.querySelector('.contents [aria-current=page] .progress').textContent"
)
READS_FILES = """(() => {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", "index.html", false);
    request.send();
  } catch {}
  return Boolean(request.responseText);
})()"""


def part(selector):
    return f"{BLOCK}.querySelector({json.dumps(selector)})"


def line(text):
    lines = f"[...{BLOCK}.querySelectorAll('.cm-line')]"
    return f"{lines}.find((line) => line.textContent === {json.dumps(text)})"


class Student:
    def __init__(self, browser):
        self.browser = browser
        self.value, self.wait, self.tap = browser.value, browser.wait, browser.tap

    def save_the_book(self):
        self.tap("document.querySelector('.offline-save')")
        words = "document.querySelector('.offline').dataset"
        status = "document.querySelector('.offline-status').textContent"
        said = self.wait(f"{status} !== {words}.saving && {status}")
        assert said == self.value(f"{words}.saved")

    def look_at_the_stub(self):
        """An editor draws only the lines near the screen."""
        self.value(f"{BLOCK}.scrollIntoView({{block: 'center', behavior: 'instant'}})")

    def replace(self, old, code):
        """Delete a line, and type others in its place, with the keys for indents."""
        self.look_at_the_stub()
        self.tap(line(old))
        self.wait(f"{AT_CURSOR} === {json.dumps(old)}")
        self.browser.press("End", *["Backspace"] * len(old.strip()))
        self.indent_to(0)
        for count, text in enumerate(code.split("\n")):
            if count:
                self.browser.press("Enter")
            self.indent_to(len(text) - len(text.lstrip()))
            self.browser.press(*text.strip())
            self.wait(f"{AT_CURSOR} === {json.dumps(text)}")

    def indent_to(self, spaces):
        while (now := len(self.value(AT_CURSOR))) != spaces:
            key, step = (
                ("Girintiyi artır", 4) if now < spaces else ("Girintiyi azalt", -4)
            )
            if not self.value("matchMedia('(any-pointer: coarse)').matches"):
                self.browser.press("Tab" if step > 0 else "Backspace")
            else:
                self.tap(part(f'.live-keys [aria-label="{key}"]'))
            self.wait(f"{AT_CURSOR}.length === {now + step}")

    def check(self):
        """Whether the code passes, and the words for it."""
        self.value(f"{part('.live-output')}.replaceChildren()")
        self.tap(part(".live-run"))
        has_ended = f"['done', 'failed'].includes({BLOCK}.dataset.state)"
        said = self.wait(f"{has_ended} && {part('.live-output')}.textContent")
        return self.value(f"{part('.verdict.passed')} !== null"), said

    def sees(self):
        """Whether the stub has its tick, and how many tasks the contents count."""
        has_tick = self.value(f"{part('.live-passed')}.offsetWidth > 0")
        return has_tick, int(self.value(PROGRESS).partition("/")[0])

    def finds(self, code):
        self.look_at_the_stub()
        shown = f"[...{BLOCK}.querySelectorAll('.cm-line')].map((x) => x.textContent)"
        self.wait(f"{shown}.join('\\n') === {json.dumps(code)}")
        assert self.sees() == (True, 1)

    def writes_an_agent(self):
        blocks = self.value(
            "JSON.parse(document.getElementById('live-data').text).blocks"
        )
        (stub,) = (block["source"] for block in blocks if block["id"] == STUB)
        for body in (CHOOSE, LEARN):
            self.replace(UNWRITTEN, body)
            stub = stub.replace(UNWRITTEN, body, 1)
        assert self.value(SAVED) == stub

    def fails_and_mends(self):
        (ties,) = messages_from("Ties always go to the first arm")
        told = Language.load(ROOT / "book" / "tr").translate(ties).replace("`", "")
        assert self.check() == (False, told)
        assert self.sees() == (False, 0)
        mended = self.value(SAVED).replace(FIRST_BEST, ANY_BEST)
        self.replace(FIRST_BEST, ANY_BEST)
        passed, said = self.check()
        assert passed, said
        self.finds(mended)

    def comes_back(self):
        mended = self.value(SAVED)
        self.browser.reload()
        self.finds(mended)
        self.tap("document.querySelector('.switch-language')")
        self.browser.arrive(f"/th/{PAGE}.html")
        self.finds(mended)
        assert self.value("document.documentElement.scrollWidth <= innerWidth")


def in_a_folder(student, book):
    student.browser.open(address := f"{book.as_uri()}/tr/{PAGE}.html")
    assert student.value(READS_FILES) is False, (
        "a reader's browser lets no page do that"
    )
    return address.removesuffix(f"tr/{PAGE}.html")


def saved_from_a_host(student, book):
    """The host is gone afterwards, and the chapter has never been opened."""
    with hosting(book) as host:
        student.browser.open(f"{host.address}tr/index.html")
        student.save_the_book()
    student.browser.open(f"{host.address}tr/{PAGE}.html")
    return host.address


each_way = pytest.mark.parametrize("opens", [in_a_folder, saved_from_a_host])


@each_way
def test_by_touch_on_a_phone_and_no_request_leaves_the_book(browser, book, opens):
    size = {"width": WIDTH, "height": HEIGHT}
    with browser.new_context(viewport=size, has_touch=True, is_mobile=True) as phone:
        requests, faults = [], []
        phone.on("request", lambda request: requests.append(request))
        phone.on("weberror", lambda fault: faults.append(fault.error.message))
        page = phone.new_page()
        student = Student(Chromium(page))
        home = opens(student, book)
        phone.new_cdp_session(page).send("Network.clearBrowserCache")

        def asked_for(start):
            """By a page or its Python. A service worker saves the whole book."""
            own = (request.url for request in requests if not request.service_worker)
            return [address for address in own if address.startswith(start)]

        student.writes_an_agent()
        assert (asked_for(f"{home}assets/python/"), page.workers) == ([], [])
        student.fails_and_mends()
        assert asked_for(f"{home}assets/python/")
        # What a worker asks for would be seen too.
        page.workers[0].evaluate("file => import(file).catch(() => {})", f"{home}x.js")
        student.comes_back()
        assert asked_for(f"{home}x.js")
        assert any(r.service_worker for r in requests) == (opens is saved_from_a_host)
        inside = (home, "data:", "blob:")
        assert [r.url for r in requests if not r.url.startswith(inside)] == []
        assert faults == []


@each_way
@pytest.mark.parametrize("starts", [firefox, webkit])
def test_in_another_browser(starts, book, opens):
    with starts() as browser:
        student = Student(browser)
        opens(student, book)
        student.writes_an_agent()
        student.fails_and_mends()
        student.comes_back()
