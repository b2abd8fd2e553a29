"""Stand in for cells that have not run, so that a slip is found before any wait."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from IPython.core.inputtransformer2 import TransformerManager

from rlbook.files.problems import Problem
from rlbook.files.text import read_text
from rlbook.publish.export.shipping import shipped_code
from rlbook.publish.fill.page import Eval, Page, make_page
from rlbook.publish.fill.scope import Foreseen
from rlbook.publish.run.results import (
    RESULT_MIME,
    Execution,
    Output,
    TableResult,
    Worded,
)
from rlbook.publish.run.runner import decimal_hint
from rlbook.publish.run.seal import breach
from rlbook.publish.source.bindings import Bindings
from rlbook.publish.source.cells import Block, Cell
from rlbook.publish.source.chapter import Chapter
from rlbook.publish.source.modules import Modules, parse

BARE_COMMAND = re.compile(r"\w+ +[^=\s].*")
"""A cell of one line may be a command without its %, such as `pip list`."""
MAKES_LABELS = re.compile(r"glue|eval:figure|'figure'|markdown_format")
NEEDS_OUTPUTS = r"glue|eval|label|\[ref\.|xref"
WRITES = re.compile(r"save|write|dump|tofile|print_")
NEEDS_FILES = r"file|path|not found"


def bindings_of(chapter: Chapter, ran: Sequence[Cell]) -> Bindings:
    """What a chapter will give to its prose, which may borrow from cells left out."""
    modules = _modules_of(chapter)
    may_keep = (tree for path, tree in modules.items() if "keep" in read_text(path))
    whole = Bindings.of([parse(cell.source) for cell in chapter.cells], may_keep)
    return replace(whole, rebound=Bindings.of([parse(c.source) for c in ran]).rebound)


def _modules_of(chapter: Chapter) -> dict[Path, ast.Module]:
    sources = (cell.source for cell in chapter.cells)
    return Modules(chapter.path.parent).follow(sources).files


def syntax_slips(chapter: Chapter, cells: Sequence[Cell]) -> Iterator[Problem]:
    """The cells that are no Python, unless they are meant to fail."""
    for cell in cells:
        if "raises-exception" in cell.tags or BARE_COMMAND.fullmatch(cell.source):
            continue
        try:
            with warnings.catch_warnings(action="ignore"):  # the run reports them
                code = TransformerManager().transform_cell(cell.source)  # type: ignore[no-untyped-call]
                compile(code, "cell", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        except SyntaxError as error:
            cause = f"{type(error).__name__}: {error.msg}"
            cause += decimal_hint(error.text or "")
            yield Problem(chapter.path, cell.line + (error.lineno or 1) - 1, cause)


def stand_in(
    chapter: Chapter, blocks: list[Block | Cell], ran: tuple[Cell, ...]
) -> Page:
    """The page with an empty table for each caption, and one number for each value."""
    outputs: list[list[Output]] = [
        [_showing({"text/plain": str(Foreseen.STAND_IN)})] * isinstance(cell, Eval)
        for cell in ran
    ]
    worded = Worded()
    for caption in (b for b in blocks if isinstance(b, Block) and b.kind == "caption"):
        above = [
            at
            for at, cell in enumerate(ran)
            if cell.line < caption.line and cell.shows_output and cell in blocks
        ]
        if above:
            index = {"index": len(worded.results)}
            outputs[above[-1]].append(_showing({RESULT_MIME: index}))
            worded.results.append(TableResult("", "", [[]]))
    page = make_page(chapter, blocks, ran, Execution(outputs, worded))
    page.foreseen = bindings_of(chapter, ran)
    return page


def certain(problems: list[Problem], pages: Sequence[Page]) -> list[Problem]:
    """Those problems of a rehearsal that are new, and that no stand-in has caused."""
    unrun = [page.chapter for page in pages if page.foreseen] if problems else []
    doubts = [r"\W?".join(str(Foreseen.STAND_IN)), "Number of columns"]
    if any(map(_may_write, unrun)):
        doubts += [NEEDS_FILES, NEEDS_OUTPUTS]
    if any(MAKES_LABELS.search(f"{c.text} {c.cells}") for c in unrun):
        doubts.append(NEEDS_OUTPUTS)
    known = {(problem.path, problem.line) for p in pages for problem in p.problems}
    return [
        problem
        for problem in problems
        if (problem.path, problem.line) not in known
        and not re.search("|".join(doubts), problem.cause, re.I)
    ]


def _may_write(chapter: Chapter) -> bool:
    """Whether its cells may make a file that a page shows."""
    own = _modules_of(chapter).keys() - shipped_code()
    code = [*(cell.source for cell in chapter.cells), *map(read_text, own)]
    is_unsealed = breach(chapter.path, chapter.cells, Modules(chapter.path.parent))
    return bool(is_unsealed or WRITES.search("\n".join(code)))


def _showing(data: dict[str, object]) -> Output:
    return {"output_type": "display_data", "data": data, "metadata": {}}
