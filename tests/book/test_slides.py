"""Every slide of the kit, as a projector and a printer show it."""

import io
from contextlib import contextmanager
from pathlib import Path

import pytest
import yaml
from pypdf import PdfReader

from tests.publish.courses import ROOT, Sample, cell
from tests.teach.kits import make_kit

pytestmark = pytest.mark.book

TOC = yaml.safe_load((ROOT / "_toc.yml").read_text("utf-8"))
DECKS = [
    chapter["file"].removeprefix("book/")
    for part in TOC["parts"]
    for chapter in part["chapters"]
    if not chapter["file"].endswith("/index")
    and "numbered: false" not in (ROOT / f"{chapter['file']}.md").read_text("utf-8")
]
FLOORS = {"prose": 28, "caption": 26, "table": 24, "code": 22, "formula": 24}
FLOORS |= {"figure": 18}
FAULTS = Path(__file__).with_name("slide-faults.js").read_text("utf-8")


@pytest.fixture(scope="module")
def address(book):
    kit = book.parent / "teach"
    assert kit.exists(), "make the kit first: rlbook teach"
    return lambda deck: (kit / f"{deck.replace('/', '/slides/', 1)}.html").as_uri()


@pytest.fixture(scope="module")
def tab(browser):
    """One for all decks, since a new one costs as much as a deck does."""
    size = {"width": 1280, "height": 720}
    with browser.new_context(viewport=size, offline=True) as context:
        yield context.new_page()


@contextmanager
def shown(page, address):
    """A deck's page, which may raise no error and ask for no other file."""
    faults = []

    def note(request):
        if not request.url.startswith((address.partition("?")[0], "data:")):
            faults.append(request.url)

    def note_error(found):
        faults.append(found.error)

    page.context.on("request", note)
    page.context.on("weberror", note_error)
    try:
        page.goto("about:blank")
        page.goto(address)
        page.wait_for_selector(".reveal.ready", state="attached")
        yield page
    finally:
        page.context.remove_listener("request", note)
        page.context.remove_listener("weberror", note_error)
    assert faults == []


@pytest.mark.parametrize("deck", DECKS)
def test_every_slide_fits_and_can_be_read(tab, address, deck):
    with shown(tab, address(deck)) as page:
        assert page.evaluate("document.documentElement.lang") == deck.partition("/")[0]
        assert page.evaluate("Reveal.getTotalSlides()") >= 15
        assert page.evaluate(FAULTS, FLOORS) == []
        assert page.locator(".goals").count() == 1
        assert page.locator(".block:has(.predict):not(:only-child)").count() == 0
        assert page.locator(".exercise, .solution, .hint, .answer").count() == 0


def test_the_check_of_a_slide_can_fail(tab, address):
    with shown(tab, address(DECKS[0])) as page:
        page.add_style_tag(
            content="""
            .goals { padding-top: 600px !important }
            .predict { zoom: 0.5 }
            .algorithm { height: 60px; overflow: hidden }"""
        )
        faults = " ".join(page.evaluate(FAULTS, FLOORS))
    assert all(kind in faults for kind in ("overflows", "has prose of", "is clipped"))


def test_long_blocks_are_split_and_lose_nothing(tab, tmp_path):
    methods = (f"    def m{n}(self):\n" + "        step()\n" * 6 for n in range(8))
    rows = "".join(f"| row{n} | {n} |\n" for n in range(40))
    items = "".join(f"1. item{n}\n" for n in range(30))
    text = [
        "% slide\n" + " ".join(f"Sentence{n} is here." for n in range(150)),
        "```python\nclass Long:\n" + "\n".join(methods) + f"x = '{'y' * 300}'\n```",
        f"| Head | N |\n|---|---|\n{rows}",
        f"```{{admonition}} Box\n:class: algorithm\n{items}```",
        cell("from rlbook.present import Table\nTable({'Reward': range(700, 740)})"),
        "```{caption} tab-long\nCaptionword.\n```",
        "## " + "A long title " * 10,
        "| " + "Wide | " * 40 + "\n|" + "---|" * 40 + "\n|" + " 1234 |" * 40,
        "$$\n" + " + ".join(["x^2"] * 60) + "\n$$",
    ]
    kit = make_kit(Sample.of(tmp_path, long="\n\n".join(text)))
    with shown(tab, (kit / "tr/slides/long.html").as_uri()) as page:
        last = page.evaluate("Reveal.getTotalSlides()")
        assert page.evaluate(FAULTS, dict.fromkeys(FLOORS, 0)) == []
        small = {int(fault.split()[1]) for fault in page.evaluate(FAULTS, FLOORS)}
        assert small <= {last - 1, last}  # only what is too wide is scaled
        words = "".join(page.locator(".body").all_text_contents())
        for word, count in {
            "Sentence": 150,
            "step()": 48,
            "row": 40,
            "item": 30,
        }.items():
            assert words.count(word) == count
        assert all(words.count(str(n)) == 1 for n in range(700, 740))
        assert words.count("Captionword") == page.locator("figure.table").count() > 1
        starts = page.locator(".body pre > :first-child").all_text_contents()
        assert {line.split()[0] for line in starts[1:]} <= {"def", "x"}
        assert page.locator("table:not(:has(thead))").count() == 0
        numbered = page.locator(".algorithm ol").evaluate_all(
            "lists => lists.map(list => [list.start, list.children[0].textContent])"
        )
        assert len(numbered) > 1
        assert all(first.strip() == f"item{start - 1}" for start, first in numbered)


@pytest.mark.parametrize("query", ["?print-pdf", ""])
def test_a_slide_prints_on_a_page(tab, address, query):
    with shown(tab, address("tr/bandit") + query) as page:
        if query:
            page.wait_for_selector(".pdf-page")
        titles = page.locator(".slides :is(h1, h2)").all_text_contents()
        pages = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages
    assert len(pages) == len(titles)
    for title, printed in zip(titles, pages, strict=True):
        assert printed.mediabox.width / printed.mediabox.height == pytest.approx(16 / 9)
        assert "".join(title.split()) in "".join(printed.extract_text().split())


def test_the_overview_shows_the_other_slides(tab, address):
    with shown(tab, address("tr/finale")) as page:
        page.keyboard.press("o")
        assert page.locator(".slides > section h2").nth(1).is_visible()


def test_the_speaker_view_has_thai_and_maths(tab, address):
    with shown(tab, address("th/bandit")) as page:
        page.evaluate("""Reveal.slide(
          Reveal.getSlides().findIndex(s => s.querySelector(".notes .katex")))""")
        with page.expect_popup() as opened:
            page.keyboard.press("s")
        view = opened.value
        maths = view.locator(".speaker-controls-notes .katex").first
        maths.wait_for()
        font = "element => getComputedStyle(element).fontFamily"
        assert "KaTeX" in maths.evaluate(font)
        assert "Sarabun" in view.locator(".speaker-controls-notes").evaluate(font)
        assert view.title() == "มุมมองผู้บรรยาย"
        view.close()
