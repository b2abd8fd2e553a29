"""Every live block of the book runs in the page, and its check judges rightly."""

import json
import multiprocessing
import re
import textwrap
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import pytest
from bs4 import BeautifulSoup
from numpy.testing import assert_allclose

from rlbook.present.checks import Verdict
from rlbook.present.language import Language, using
from tests.book.pages import COURSE, LANGUAGES, soup
from tests.book.results import (
    built_parts,
    drawn,
    events_of,
    numbers_of,
    points_of,
    shown_in,
)
from tests.exercises.chapters import chapters_of, stubs_of
from tests.exercises.programs import OTHER_SEEDS, WRONG, messages_from
from tests.publish.courses import ROOT, python_files

pytestmark = pytest.mark.book

CHAPTERS = chapters_of(ROOT)
# The editions have the same cells, so they take the chapters in turn.
NAMES = [
    entry.name
    for entry in COURSE.editions[0].chapters
    if any(cell.is_live for cell in CHAPTERS[f"{LANGUAGES[0]}/{entry.name}"].cells)
]
PAGES = [f"{LANGUAGES[at % len(LANGUAGES)]}/{name}" for at, name in enumerate(NAMES)]

# A chart keeps its numbers to itself, so they are noted on their way to it.
WATCH = """() => {
  document.querySelectorAll("details").forEach((fold) => (fold.open = true));
  const { run } = rlbookPython;
  rlbookPython.run = (request, onEvent) => {
    window.events = [];
    const note = (event) => (events.push(event), onEvent(event));
    return (window.outcome = run(request, note));
  };
}"""
ENDED = """async (host) => {
  await outcome;
  return [host.dataset.state, host.querySelector(".live-output").outerHTML];
}"""
ON_OTHER_SEEDS = """\
import unittest.mock
for other_seed in {seeds}:
    with unittest.mock.patch("rlbook.present.checks.COURSE_SEED", other_seed):
{code}"""


class Built:
    """A page of the book. Its runs in CPython go on while the browser works."""

    def __init__(self, book, name, in_cpython):
        self.name, self.html = name, soup(book, name)
        data = json.loads(self.html.select_one("#live-data").string)
        self.blocks = {block["id"]: block for block in data["blocks"] if block["id"]}
        self.language = Language.load(ROOT / "book" / data["language"])
        self.stubs = stubs_of(CHAPTERS[name])
        self.curves = {
            cell: in_cpython(data, cell, {}, "curves")
            for cell, block in self.blocks.items()
            if block["kind"] == "cell"
            and shown_in(*built_parts(self.html, cell))["charts"]
        }
        solved = {stub.label: stub.solved for stub in self.stubs}
        self.seeded = {
            label: in_cpython(
                data, label, solved | {label: on_other_seeds(code)}, "verdict"
            )
            for label, code in solved.items()
        }


def on_other_seeds(code):
    return ON_OTHER_SEEDS.format(seeds=OTHER_SEEDS, code=textwrap.indent(code, " " * 8))


class Tab:
    def __init__(self, page):
        self.page = page

    def block(self, block_id):
        return self.page.locator(f'.live[data-id="{block_id}"]')

    def run(self, block_id, code=None):
        """What the block shows after its Run button, with this code typed into it."""
        block = self.block(block_id)
        if code is not None:
            block.locator("[role=textbox]").focus()
            self.page.keyboard.press("ControlOrMeta+a")
            self.page.keyboard.insert_text(code)
            assert self.page.evaluate("id => rlbookWork.code(id)", block_id) == code
        self.page.evaluate("window.outcome = null")
        block.locator(".live-run").click()
        assert self.page.evaluate("outcome !== null"), self.page.page_errors()
        self.page.wait_for_function("outcome.then(() => true)", timeout=120_000)
        state, output = block.evaluate(ENDED)
        shown = shown_in(BeautifulSoup(output, "html.parser"))
        assert (state, shown["faults"]) == ("done", []), code or block_id
        return shown

    @property
    def curves(self):
        return self.page.evaluate("events.filter(({ type }) => type === 'curves')")


@pytest.fixture(scope="module")
def in_cpython(book, tmp_path_factory):
    """Starts `events_of` in another process, on the Python that the book ships."""
    folder = tmp_path_factory.mktemp("shipped")
    for name, content in python_files(book, "course").items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        yield partial(pool.submit, events_of, folder / "course")


@pytest.fixture(scope="module", params=PAGES)
def built(request, book, in_cpython):
    return Built(book, request.param, in_cpython)


@pytest.fixture(scope="module")
def opened(browser, book, built):
    """One tab for a page's tests, so that its Python starts once."""
    with browser.new_context(reduced_motion="reduce") as context:
        page = context.new_page()
        page.goto((book / f"{built.name}.html").as_uri())
        page.evaluate(WATCH)
        yield page


@pytest.fixture
def tab(opened):
    yield Tab(opened)
    opened.locator(".live.edited .live-reset").evaluate_all(
        "all => all.forEach(b => b.click())"
    )
    assert [str(fault) for fault in opened.page_errors()] == []


def test_no_page_with_a_live_block_is_left_out(book):
    for code in LANGUAGES:
        pages = (name for name in CHAPTERS if name.startswith(f"{code}/"))
        live = [name for name in pages if soup(book, name).select(".live")]
        assert live == [f"{code}/{name}" for name in NAMES]


def test_every_block_gives_its_built_result(book, built, tab):
    assert [host["data-id"] for host in built.html.select(".live")] == [*built.blocks]
    for block_id, block in built.blocks.items():
        if block["kind"] == "stub":
            continue
        cell = block["experiment"] if block["kind"] == "listing" else block_id
        assert cell, f"{block_id} has no experiment below it"
        parts = built_parts(built.html, cell)
        assert tab.run(block_id) == shown_in(*parts), block_id
        figures = [image for part in parts for image in part.select("img.only-light")]
        natives = built.curves[cell].result() if figures else []
        for curves, native, figure in zip(tab.curves, natives, figures, strict=True):
            assert_allclose(
                numbers_of(curves), numbers_of(native), 1e-9, 1e-12, err_msg=block_id
            )
            # Both of those skip the statements that the block seems not to need.
            svg = (book / built.name).parent / figure["src"].partition("?")[0]
            points = points_of(drawn(curves, built.language))
            assert_allclose(
                points, points_of(svg.read_text("utf-8")), 0, 0.02, err_msg=block_id
            )


def test_every_stub_fails_and_its_solution_passes(built, tab):
    stubs = [name for name, block in built.blocks.items() if block["kind"] == "stub"]
    assert stubs == [stub.label for stub in built.stubs]
    for label in stubs:
        assert [passed for passed, _ in tab.run(label)["verdicts"]] == [False], label
        assert not tab.block(label).locator(".live-passed").is_visible()
    with using(built.language):
        praise = str(Verdict())
    for stub in built.stubs:  # in order, since one may build on another
        assert tab.run(stub.label, stub.solved)["verdicts"] == [(True, praise)]
        assert tab.block(stub.label).locator(".live-passed").is_visible()


def pattern_of(message):
    """What the page makes of a message, whatever its values."""
    words = re.split(r"\{[^{}]*\}", message.replace("`", ""))
    return "(?s)" + ".+".join(map(re.escape, words))


def test_every_wrong_program_gets_its_own_message(built, tab):
    for stub in built.stubs:
        programs = [pair for label, *pair in WRONG if label == stub.label]
        assert programs, stub.label
        for program, start in programs:
            (message,) = messages_from(start)
            ((passed, said),) = tab.run(stub.label, program)["verdicts"]
            own = pattern_of(built.language.translate(message))
            assert not passed and re.fullmatch(own, said), (program, message, said)


def test_every_solution_passes_on_other_seeds(built):
    for label, verdicts in built.seeded.items():
        seeded = zip(OTHER_SEEDS, verdicts.result(), strict=True)
        assert {n: v["message"] for n, v in seeded if not v["passed"]} == {}, label
