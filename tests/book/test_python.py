"""Python in the page: what it loads, and that no program can spoil the page."""

import fnmatch
import gzip
import json
import re
import threading

import pytest

from tests.book.host import hosting
from tests.book.pages import CHAPTERS, soup
from tests.publish.courses import Sample, cell

pytestmark = pytest.mark.book

MOST_BYTES = 11_000_000
SAME_EVERYWHERE = """\
from dataclasses import replace
from functools import partial
import gymnasium, numpy as np, rlbook.envs
from rlbook import bandits, mdp
from rlbook.plain.learners import QLearning
wide = replace(mdp.COURSE_PROBLEM, worsening=(0.3,) * 8, start_ages=2)
runs = bandits.summarize(bandits.TESTBED, bandits.UCB(2), steps=50, runs=20, seed=1)
print(f"{runs.total_reward.sum():.9f} {mdp.policy_value(mdp.round_robin, wide):.9f}")
print(mdp.run_seeds(10**5)[0][-1], mdp.episode_seeds(3 * 10**6, 2**32 - 1)[-1])
make = partial(QLearning, gamma=1)
print(mdp.cliff_walking(make, runs=1, episodes=5).episode_rewards)
print(f"{mdp.optimal_values(gymnasium.make('FrozenLake-v1'), 0.9)[0]:.9f}")
print(gymnasium.make("rlbook/FieldVisit-v0").reset(seed=1)[0])
print(np.bincount(np.random.default_rng(1).integers(3, size=9)))"""
START = """code => {
  window.events = [];
  const request = {id: "page.cell", edits: code === null ? {} : {"page.cell": code}};
  window.outcome = rlbookPython.run(request, (event) => events.push(event));
}"""


class Reader:
    def __init__(self, browser, address):
        self.page, self.requests = browser.new_page(), []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.goto(f"{address}tr/a.html")

    def start(self, code):
        self.page.evaluate(START, code)

    def end(self):
        outcome, events = self.page.evaluate("async () => [await outcome, events]")
        self.loading = [e for e in events if e["type"] == "loading"]
        return outcome, [e for e in events if e["type"] not in ("loading", "running")]

    def run(self, code):
        self.start(code)
        return self.end()

    def printed(self, code):
        outcome, events = self.run(code)
        assert outcome == "done", events
        return "".join(event["text"] for event in events)

    def wait_for(self, kind):
        self.page.wait_for_function(
            f"events.some((e) => e.type === '{kind}')", timeout=120_000
        )

    def stop(self):
        self.page.evaluate("rlbookPython.stop()")
        return self.end()

    @property
    def python_requests(self):
        return [address for address in self.requests if "/assets/python/" in address]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    made = Sample.of(tmp_path_factory.mktemp("live"), a=cell(SAME_EVERYWHERE, "live"))
    made.build()
    return made


@pytest.fixture(scope="module")
def reader(browser, course):
    return Reader(browser, f"{course.html.as_uri()}/")


def test_the_books_python_is_at_most_11_mb_and_the_same_for_every_page(book):
    found = (soup(book, page).select_one("#python-files") for page in CHAPTERS)
    (listed,) = {script.string for script in found if script}
    files = json.loads(listed)
    names = [name for pack in [files["worker"], *files["packs"]] for name, _ in pack]
    scripts = [(book / "assets" / "python" / name).read_bytes() for name in names]
    assert sum(len(gzip.compress(script, 6)) for script in scripts) <= MOST_BYTES


def test_results_are_the_builds_although_integers_have_32_bits(reader, course):
    built = course.page("tr/a.html").select_one(".live-output").text
    assert reader.printed(None).strip() == built.strip()
    assert reader.printed("import numpy\nnumpy.intp(0).nbytes") == "4\n"


def test_python_loads_once_on_request_and_survives_a_cut_and_a_stop(browser, course):
    # The host cuts: as a route of Playwright's expires, it loses requests' events.
    mended, flowing = threading.Event(), threading.Event()

    def is_cut(name):
        """The ninth part fails, and later ones wait, however slow this test is."""
        part = int(found[1]) if (found := re.search(r"runtime-.*-(\d+)", name)) else 0
        if part > 9:
            flowing.wait(120)
        return part == 9 and not mended.is_set()

    with hosting(course.html) as host:
        host.is_cut = is_cut
        reader = Reader(browser, host.address)
        assert reader.python_requests == []
        assert reader.run("1") == (
            "failed",
            [{"type": "notice", "kind": "unavailable"}],
        )
        mended.set()
        reader.start("1")
        assert reader.stop() == ("stopped", [])

        reader.start("print('before', end='')\nwhile True: pass")
        flowing.set()
        reader.wait_for("text")
        outcome, (text,) = reader.stop()
        assert (outcome, text["text"]) == ("stopped", "before")
        done = [event["done"] for event in reader.loading]
        assert len(set(done)) > 5 and done == sorted(done)
        assert done[-1] == reader.loading[-1]["total"]

    assert reader.printed("6 * 7") == "42\n"
    scripts = [path.name for path in course.html.glob("assets/python/*.js")]
    asked = [address.rpartition("/")[2] for address in reader.python_requests]
    (cut,) = fnmatch.filter(scripts, "runtime-*-09.js")
    assert sorted(asked) == sorted([*scripts, cut])
    assert all(r.startswith((host.address, "data:", "blob:")) for r in reader.requests)
    reader.page.close()


def test_a_new_run_ends_an_endless_flood(reader):
    reader.start("while True: print('<b>' * 5)")
    reader.wait_for("notice")
    reader.page.evaluate("() => { window.flood = [outcome, events]; }")
    assert reader.printed("1") == "1\n"
    outcome, events = reader.page.evaluate("Promise.all(flood)")
    assert outcome == "stopped" and events[-1] == {"type": "notice", "kind": "cut"}
    assert len(events) < 200


@pytest.mark.parametrize(
    ("code", "words", "is_spent"),
    [
        ("import numpy as np\nnp.ones(2 * 10**8)", "MemoryError", True),
        ("x = []\nwhile True: x.append(bytearray(10**6))", "MemoryError", True),
        ("import numpy as np\nnp.zeros((10**5, 10**5))", "too big", False),
        ("def f():\n    f()\nf()", "RecursionError", False),
        ("class A:\n    def __repr__(a): return repr(a)\nA()", "RecursionError", False),
        ("\ninput()", "input()", False),
        ("\nexit()", "SystemExit", False),
    ],
)
def test_what_would_end_python_is_an_error_at_its_line(reader, code, words, is_spent):
    outcome, (error, *rest) = reader.run(code)
    assert outcome == "failed" and words in error["message"]
    assert (error["block"], error["line"]) == ("page.cell", 2)
    assert rest == [{"type": "notice", "kind": "memory"}] * is_spent
    assert is_spent or error["hint"]
    assert reader.printed("6 * 7") == "42\n"
