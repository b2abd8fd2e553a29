"""What a reader sees and touches in a live block. The tests play Python's part."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.book.live_course import (
    AGENT,
    FIRST,
    GREEDY,
    PLAYED_PYTHON,
    STUB,
    live_course,
)

pytestmark = pytest.mark.book

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True}
MARKUP = "<img src=x onerror=alert(1)>"
CURVES = {
    "type": "curves",
    "x": "Adım",
    "y": MARKUP,
    "spec": ".1%",
    "at": [1, 2, 1000],
    "lines": [
        {
            "name": "UCB",
            "mean": [0.1, 0.5, 0.625],
            "low": [0, 0.2, 0.5],
            "high": [0.2, 0.8, 0.75],
        },
        {"name": "A1", "mean": [0, None, -0.25], "low": None, "high": None},
    ],
}
COLOURS = """canvas => {
  const { width, height } = canvas;
  const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
  const pixels = new Set(new Uint32Array(data.buffer));
  const bytes = (pixel) => [...new Uint8Array(Uint32Array.of(pixel).buffer)];
  return [...pixels].map(bytes);
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    html = live_course(tmp_path_factory.mktemp("live")).html
    (html / "assets/live/python.js").write_text(PLAYED_PYTHON)
    return html


@pytest.fixture
def visit(browser, site):
    contexts, faults = [], []

    def opened(place="tr/lesson.html", **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.goto(f"{site.as_uri()}/{place}")
        return page

    yield opened
    for context in contexts:
        context.close()
    assert faults == []


class Block:
    def __init__(self, page, name="lesson.cell"):
        self.page, self.name = page, name
        self.host = page.locator(f'.live[data-id="{name}"]')
        self.box = self.host.get_by_role("textbox")
        self.output = self.part("output")

    def part(self, name):
        return self.host.locator(f".live-{name}")

    @property
    def code(self):
        return "\n".join(self.host.locator(".cm-line").all_text_contents())

    @property
    def saved(self):
        return self.page.evaluate("id => rlbookWork.code(id)", self.name)

    def run(self, *events, ending="done"):
        self.part("run").click()
        self.page.evaluate("events => events.forEach(send)", list(events))
        if ending:
            self.page.evaluate("ending => end(ending)", ending)


def printed(text):
    return {"type": "text", "text": text, "stream": "stdout"}


def verdict(passed, message="Sonuç"):
    return {"type": "verdict", "passed": passed, "message": message}


def error(block, line):
    hint = "`x` yok"
    return {"type": "error", "message": MARKUP, "hint": hint} | {
        "block": block,
        "line": line,
    }


def test_every_block_has_its_public_parts_even_in_a_fold(visit):
    page = visit()
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    names = []
    for host in page.locator(".live").all():
        expect(host.locator(".live-run")).to_be_visible()
        expect(host.locator(".live-output")).to_have_count(1)
        names.append(host.get_by_role("textbox").get_attribute("aria-label"))
    assert len(set(names)) == 8
    assert {"Python kodu: Alıştırma\xa01.1", "Python kodu: EpsilonGreedy"} < set(names)
    assert Block(page, AGENT).code.startswith("class EpsilonGreedy")


def test_the_keyboard_indents_and_is_never_trapped(visit):
    block = Block(page := visit())
    block.part("run").focus()
    for key in ["Tab"] * 4 + ["Shift+Tab"] * 4:
        page.keyboard.press(key)
    expect(block.part("run")).to_be_focused()
    expect(page.locator(".live.edited")).to_have_count(0)

    block.box.click()
    expect(block.part("help")).to_contain_text("Esc", use_inner_text=True)
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("if x:\ny")
    page.keyboard.press("Tab")
    assert block.code == block.saved == "if x:\n        y"
    page.keyboard.press("Shift+Tab")
    for key in ("Control+Enter", "Shift+Enter"):
        page.evaluate("window.asked = null")
        page.keyboard.press(key)
        edits = {block.name: "if x:\n    y"}
        assert page.evaluate("asked") == {"id": block.name, "edits": edits}
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(block.part("run")).to_be_focused()
    assert block.code == "if x:\n    y"


def test_pasted_code_gets_plain_spaces_and_line_ends(visit):
    block = Block(page := visit())
    block.box.click()
    page.keyboard.press("ControlOrMeta+a")
    paste = """(box, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      box.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    }"""
    block.box.evaluate(paste, "if a:\r\n\tif b:\r\n  \t\tc('\t')\r\n\xa0\xa0\xa0\xa0d")
    assert block.saved == "if a:\n    if b:\n        c('\t')\n    d"
    page.keyboard.press("ControlOrMeta+z")
    assert (block.code, block.saved) == (FIRST, None)


def test_a_phone_has_keys_in_reach_that_keep_the_focus(visit):
    block = Block(page := visit(**PHONE), "lesson.cell.3")
    block.host.evaluate("host => host.scrollIntoView({block: 'center'})")
    block.box.get_by_text("long_40").tap()
    keys = block.part("keys")
    expect(keys).to_be_in_viewport(ratio=1)
    expect(block.part("run")).not_to_be_in_viewport()
    block.box.evaluate("box => box.onblur = () => window.hasLeft = true")
    page.keyboard.press("End")
    for name in ("Girintiyi artır", "Girintiyi artır", "Girintiyi azalt", ":", "["):
        keys.get_by_role("button", name=name, exact=True).tap()
    assert block.saved.split("\n")[40] == "    long_40 = 40:["
    keys.get_by_role("button", name="Geri al").tap()
    assert "[" not in block.saved
    assert page.evaluate("window.hasLeft") is None

    # An on-screen keyboard shortens only the visual viewport.
    page.evaluate("""() => {
      Object.defineProperty(visualViewport, "height", { value: 400 });
      visualViewport.dispatchEvent(new Event("resize"));
    }""")
    place = keys.bounding_box()
    assert place["y"] + place["height"] == pytest.approx(400, abs=1)


def test_a_phone_fits_47_columns_and_scrolls_from_the_editor(visit):
    page = visit(**PHONE)
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    for name in ("lesson.cell", "ex-twice", "ex-twice.cell", AGENT):
        Block(page, name).box.fill("\n".join(["x" * 47] * 10))
        scroller = Block(page, name).host.locator(".cm-scroller")
        assert scroller.evaluate("box => box.scrollWidth - box.clientWidth") == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    Block(page, "lesson.cell.3").host.evaluate("host => host.scrollIntoView()")
    before = page.evaluate("scrollY")
    touch = page.context.new_cdp_session(page)
    for kind, ys in (("Start", [500]), ("Move", [400]), ("Move", [250]), ("End", [])):
        points = [{"x": 180, "y": y} for y in ys]
        touch.send(
            "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points}
        )
    page.wait_for_function("before => scrollY > before + 100", arg=before)


@pytest.mark.parametrize("options", [PHONE, {}], ids=["phone", "desktop"])
def test_starting_the_editors_moves_nothing(visit, options):
    heights = "hosts => hosts.map(host => host.offsetHeight)"
    page = visit("th/lesson.html", **options)
    started = page.locator("section > .live, section > * > .live").evaluate_all(heights)
    page.route("**/live/live.js", lambda route: route.fulfill(body=""))
    page.reload()
    expect(page.get_by_role("textbox")).to_have_count(0)
    static = page.locator("section > .live, section > * > .live").evaluate_all(heights)
    assert started == pytest.approx(static, abs=1)


def test_an_anchor_holds_though_saved_code_is_longer(visit, site):
    page = visit(**PHONE)
    Block(page).box.fill("size = 1\n" * 40)
    page.goto(f"{site.as_uri()}/th/lesson.html#ex-twice")
    assert Block(page).saved == "size = 1\n" * 40
    assert 50 < page.locator("#ex-twice").bounding_box()["y"] < 100


def test_a_ranking_shows_whole_and_only_a_flood_scrolls(visit):
    block = Block(visit(**PHONE))
    hidden = "box => box.scrollHeight - box.clientHeight"
    rows = [["Uzun adı olan bir politika", "28,69"]] * 20
    block.run(verdict(False), {"type": "table", "rows": rows, "numeric": [False, True]})
    assert block.output.evaluate(hidden) == 0
    block.run(printed("line\n" * 200))
    assert block.output.evaluate(hidden) > 0


def test_reset_brings_back_the_book_and_can_be_undone(visit):
    block = Block(page := visit())
    block.box.fill("mine")
    block.run(printed("own"), ending=None)
    block.part("reset").click()
    assert (block.code, block.saved) == (FIRST, None)
    expect(block.output).to_have_text("21")
    expect(block.part("stop")).to_be_hidden()
    expect(block.part("edited")).to_be_hidden()
    page.evaluate("send", printed("late"))
    expect(block.output).to_have_text("21")
    block.part("undoing").get_by_role("button").click()
    assert block.code == block.saved == "mine"
    page.reload()
    assert block.code == "mine"
    expect(block.part("edited")).to_be_visible()


def test_an_edit_in_another_tab_arrives(visit):
    page = visit()
    other = page.context.new_page()
    other.goto(page.url)
    Block(other).box.fill("elsewhere")
    expect(Block(page).box).to_have_text("elsewhere")


def test_a_result_says_when_other_code_made_it(visit):
    first = Block(page := visit())
    apart, table = Block(page, "lesson.cell.2"), Block(page, "tab-size")
    expect(page.locator(".live.stale")).to_have_count(0)
    first.box.fill("size = 5")
    expect(first.part("stale")).to_contain_text("kitaptaki")
    expect(table.part("books")).to_contain_text("Tablo 1.1")
    expect(table.part("causes").locator("a")).to_have_attribute(
        "href", "#live-lesson.cell"
    )
    expect(apart.part("causes")).to_be_hidden()
    expect(apart.part("stale")).to_be_hidden()

    table.run(printed("own"))
    expect(table.part("stale")).to_be_hidden()
    expect(table.part("causes")).to_be_visible()
    expect(page.locator("#tab-size")).to_contain_text("1,5")
    first.part("reset").click()
    expect(table.part("stale")).to_be_visible()
    expect(table.part("causes")).to_be_hidden()

    listing = Block(page, GREEDY)
    listing.box.fill("def epsilon_greedy(): pass")
    expect(apart.part("causes").locator("a")).to_have_text("epsilon_greedy")
    expect(listing.part("run")).to_contain_text("deneyi")
    listing.run(printed("own"))
    expect(listing.part("title").locator("a")).to_have_text("Tablo 1.1")
    table.box.fill("pass")
    expect(listing.part("stale")).to_be_visible()


def test_only_an_edit_that_a_block_may_use_is_named(visit):
    cases = [
        ("def f(): return 1", "f()", True),
        ("Table.x = 1\nrows.append(1)", "rows", True),
        ("n = 1", "n = n + 1", True),
        ("n = 1", "def f(k=n): pass", True),
        ("n = 1", "def f(n): pass\nn", True),
        ("n = 1", "f = lambda n: n\nn", True),
        ("n = 1", "f = lambda n: n", False),
        ("n = 1", "n = 2\nn", False),
        ("n = 1", "def f(n): return n", False),
        ("n = 1", "f(n=2).n  # n", False),
        ("def f():\n    n = 1", "n", False),
        ("Table.mro()", "Table", False),
    ]
    named = """([earlier, own]) => {
      const { blocks } = JSON.parse(document.getElementById("live-data").textContent);
      const edits = { [blocks[1].id]: earlier, [blocks[2].id]: own };
      return liveInfluence(blocks, blocks[2], edits).length > 0;
    }"""
    page = visit()
    assert [(a, b, page.evaluate(named, [a, b])) for a, b, _ in cases] == cases


def test_loading_shows_progress_and_can_be_stopped(visit):
    block = Block(page := visit())
    block.run({"type": "loading", "done": 2.7e6, "total": 10.8e6}, ending=None)
    expect(block.part("status")).to_contain_text("11 MB")
    assert block.host.locator("progress").evaluate("bar => bar.value") == 0.25
    block.part("stop").click()
    expect(block.part("status")).to_contain_text("durduruldu")
    expect(block.part("run")).to_be_focused()

    block.run(ending=None)
    (other := Block(page, "lesson.cell.2")).run(printed("second"))
    expect(block.host).to_have_attribute("data-state", "stopped")
    expect(other.output).to_have_text("second")
    said = set()
    for kind in ("cut", "memory", "unavailable"):
        block.run({"type": "notice", "kind": kind}, ending="failed")
        said.add(block.part("notice").inner_text())
    assert len(said) == 3
    block.run({"type": "notice", "kind": "unreplaced", "name": "<b>choose"})
    expect(block.part("notice")).to_contain_text("artık <b>choose tanımı yok")


def test_only_a_stubs_pass_is_kept(visit):
    stub = Block(page := visit(), "ex-twice")
    stub.run(verdict(False, f"`{MARKUP}` yanlış"))
    expect(stub.output.locator(".verdict.failed code")).to_have_text(MARKUP)
    expect(page.locator("main > .live-spoken")).to_contain_text("yanlış")
    Block(page).run(verdict(True))
    expect(page.locator(".live-passed:visible")).to_have_count(0)
    stub.run(verdict(True))
    page.reload()
    expect(page.locator(".live-passed:visible")).to_have_count(1)
    expect(stub.part("passed")).to_be_visible()
    assert stub.code == STUB


def test_a_stub_that_ran_without_its_check_says_so(visit):
    stub = Block(visit(), "ex-twice")
    stub.run(verdict(True))
    expect(stub.part("status")).to_be_hidden()
    stub.run(printed("4\n"))
    expect(stub.part("status")).to_contain_text("sınanmadı")
    stub.run(error(None, None), ending="failed")
    expect(stub.part("status")).to_be_hidden()


def test_an_error_leads_to_its_line_in_a_folded_block(visit):
    block, listing = Block(page := visit()), Block(page, AGENT)
    block.run(printed("line\n" * 3000), error(AGENT, 4), ending="failed")
    assert block.output.bounding_box()["height"] < 700
    expect(block.part("error")).to_be_in_viewport()
    expect(block.part("error").locator("samp")).to_have_text(MARKUP)
    block.part("error").get_by_role("link").click()
    expect(listing.box).to_be_focused()
    expect(listing.part("blamed")).to_be_in_viewport()
    assert listing.part("blamed").text_content() == listing.code.split("\n")[3]
    page.keyboard.type("#")
    assert listing.saved.split("\n")[3].lstrip().startswith("#")
    expect(listing.part("blamed")).to_have_count(0)

    block.run(error(None, None), ending="failed")
    expect(block.part("error").get_by_role("link")).to_have_count(0)


def test_curves_have_bands_follow_the_page_and_read_as_text(visit):
    block = Block(page := visit(**PHONE))
    assert page.evaluate("typeof uPlot") == "undefined"
    block.run(CURVES)
    canvas = block.output.locator("canvas")

    def wait_for(colour):
        near = "found.every((part, at) => Math.abs(part - colour[at]) < 6)"
        page.wait_for_function(
            f"([canvas, colour]) => ({COLOURS})(canvas).some(found => {near})",
            arg=[canvas.element_handle(), colour],
        )

    for colour in ([0x17, 0x63, 0xC6, 255], [0x17, 0x63, 0xC6, 0x33]):
        wait_for(colour)
    page.locator(".switch-theme").click()
    wait_for([0xFF, 0x8A, 0xC0, 255])
    about = block.output.get_by_role("img").get_attribute("aria-label")
    assert "(1.000)" in about and "UCB: %62,5\xa0±\xa0%12,5; A1: −%25,0" in about
    cells = block.output.locator("tbody tr").nth(1).locator("> *")
    assert cells.all_text_contents() == ["2", "%50,0\xa0±\xa0%30,0", "–"]
    expect(block.part("y")).to_have_text(MARKUP)
    page.set_viewport_size({"width": 700, "height": 360})
    page.wait_for_function("c => c.clientWidth > 600", arg=canvas.element_handle())


def test_odd_curves_are_drawn(visit):
    block = Block(visit())
    means = [[5], [None, None], [1e17, 1e17 + 16], [1, 1e300], [-1.7e308, 1.7e308]]
    means += [[1e-300, 2e-300], [1, 1 + 2e-16], [3e25, 3e25]]
    charts = [
        CURVES
        | {"spec": "", "at": [1, 2][: len(mean)]}
        | {"lines": [{"name": "A1", "mean": mean, "low": None, "high": None}]}
        for mean in means
    ]
    block.run(*charts, charts[2] | {"at": [1e17, 1e17 + 16]})
    expect(block.output.locator("canvas")).to_have_count(len(means) + 1)


def test_copy_works_with_and_without_the_clipboard_interface(visit):
    block = Block(page := visit(**PHONE))
    target = Block(page, "lesson.cell.2")
    for code in ("first\nway", "second\nway"):
        block.box.fill(code)
        block.part("copy").tap()
        expect(block.part("copy")).to_have_text("Kopyalandı")
        target.box.fill("")
        page.keyboard.press("ControlOrMeta+v")
        assert target.saved == code
        page.reload()
        page.evaluate("delete Navigator.prototype.clipboard")


def test_paper_and_a_page_without_scripts_show_the_book(visit):
    edited = Block(page := visit())
    edited.box.fill("mine")
    edited.run(printed("own"))
    page.emulate_media(media="print")
    for block in (edited, Block(visit(java_script_enabled=False))):
        assert block.host.inner_text().split() == [*FIRST.split(), "21"]
        expect(block.host.get_by_role("button")).to_have_count(0)
        room, code = block.part("source"), block.part("source").locator("pre")
        assert room.bounding_box()["height"] == code.bounding_box()["height"]


@pytest.mark.parametrize(("theme", "options"), [("light", PHONE), ("dark", {})])
def test_every_state_is_accessible(visit, theme, options):
    block = Block(page := visit("th/lesson.html", color_scheme=theme, **options))
    table = {"type": "table", "rows": [["a", "b" * 200]] * 2, "numeric": [False, True]}
    Block(page, "ex-twice").run(verdict(True), CURVES, table)
    block.box.fill("size = 'x'  # 1")
    flood = printed(("wide " * 50 + "\n") * 60)
    block.run(flood, verdict(False, "`a`"), error(block.name, 1), ending="failed")
    Block(page, GREEDY).box.fill("pass")
    expect(page.locator(".live canvas")).to_be_visible()
    found = Axe().run(page, options={"resultTypes": ["violations"]})
    assert [
        (violation["id"], violation["nodes"][0]["html"][:200])
        for violation in found.response["violations"]
        if violation["impact"] in ("serious", "critical")
    ] == []
