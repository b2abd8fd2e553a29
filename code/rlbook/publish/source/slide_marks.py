"""The comments `% slide` and `% no slide`, which choose a chapter's slides."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it.token import Token

from rlbook.publish.source.cells import Block, Cell
from rlbook.publish.source.chapter import Chapter

ON, OFF = "slide", "no slide"
NAMES = {
    "heading_open": "a heading",
    "paragraph_open": "a paragraph",
    "bullet_list_open": "a list",
    "ordered_list_open": "a list",
}
UNSEEN = ("myst_target", "myst_line_comment")
OF_EXERCISES = ("{exercise", "{solution", "{answer")


@dataclass(frozen=True)
class Mark:
    """A mark, with the kind of block below it; and that block, if it is a cell."""

    line: int
    word: str
    kind: str
    cell: Cell | None = None
    slip: str = ""


@dataclass
class _Item:
    line: int
    kind: str
    cell: Cell | None = None
    is_in_exercise: bool = False
    splits: bool = False
    """Whether, being a mark, it cuts a paragraph or a list in two."""


def words_in(comment: str) -> list[tuple[int, str]]:
    """The marks among a comment's lines, each with its line from 0."""
    lines = (" ".join(line.split()) for line in comment.split("\n"))
    return [(below, line) for below, line in enumerate(lines) if line in (ON, OFF)]


def marks_of(chapter: Chapter) -> list[Mark]:
    """The marks at the top level of a chapter's own file."""
    items = list(_items(chapter)) if "slide" in chapter.text else []
    _widen_exercises(items)
    pairs = zip(items, [*items[1:], None], strict=False)
    return [
        Mark(
            item.line,
            item.kind,
            below.kind if below else "nothing",
            below.cell if below else None,
            _slip(item, below),
        )
        for item, below in pairs
        if item.kind in (ON, OFF)
    ]


def mark_slips(chapter: Chapter) -> Iterator[tuple[int, str]]:
    """The marks that would do nothing, and the comments that just miss being one."""
    marks = {mark.line: mark for mark in marks_of(chapter)}
    yield from ((line, mark.slip) for line, mark in marks.items() if mark.slip)
    for first, token in chapter.tokens:
        if token.type != "myst_line_comment":
            continue
        for line, text in enumerate(token.content.split("\n"), first):
            if words_in(text) and line not in marks:
                yield (
                    line,
                    "a slide mark stands at the top level; put it above this block",
                )
            elif not words_in(text) and _is_near(text):
                yield line, f"write a slide mark as `% {ON}` or `% {OFF}`, and no more"


def _is_near(comment: str) -> bool:
    letters = re.sub(r"[\W_]", "", comment.lower())
    known = [ON, "noslide", "slayt", "สไลด"]
    is_followed = re.match(r"\W*(no\W*)?slide *[:=]", comment.lower())
    return bool(is_followed or difflib.get_close_matches(letters, known, cutoff=0.8))


def _slip(mark: _Item, below: _Item | None) -> str:
    if not below or below.kind in (ON, OFF):
        return "this slide mark has no block below it"
    if below.cell and "remove-cell" in below.cell.tags:
        return "this slide mark stands above a removed cell, which no slide shows"
    if mark.kind == ON and below.is_in_exercise:
        return "exercises, hints and solutions are never on slides; remove this mark"
    if mark.splits:
        return "this slide mark cuts a paragraph or a list in two; put it above that"
    return ""


def _widen_exercises(items: list[_Item]) -> None:
    """An exercise reaches to its solution, and has the hints down to a heading."""
    opened, has_exercise = None, False
    for at, item in enumerate(items):
        if item.kind == "a heading":
            opened, has_exercise = None, False
        elif item.kind.startswith("{exercise"):
            opened, has_exercise = at, True
        elif item.kind.startswith("{solution") and opened is not None:
            for between in items[opened:at]:
                between.is_in_exercise = True
            opened = None
        item.is_in_exercise |= has_exercise and item.kind in ("{hint}", "{tip}")


def _items(chapter: Chapter) -> Iterator[_Item]:
    is_gated = False
    for block in chapter.blocks:
        if isinstance(block, Cell):
            yield _Item(block.line, "a cell", block, is_gated or "stub" in block.tags)
        elif block.directive:
            kind = f"{{{block.kind}}}"
            is_part = kind.startswith(OF_EXERCISES)
            if is_part and "-" in kind:
                is_gated = block.kind.endswith("-start")
            yield _Item(block.line, kind, None, is_gated or is_part)
        else:
            yield from _in_prose(chapter, block, is_gated)


def _in_prose(chapter: Chapter, block: Block, is_gated: bool) -> Iterator[_Item]:
    tokens: list[Token] = []
    chapter.parser.block.parse(f"\n{block.text}\n", chapter.parser, {}, tokens)
    tops = [token for token in tokens if not token.level and token.map]
    for at, token in enumerate(tops):
        line = block.line - 1 + (token.map or [0])[0]
        if token.type == "myst_line_comment":
            splits = 0 < at < len(tops) - 1 and _splits(*tops[at - 1 : at + 2])
            for below, word in words_in(token.content):
                yield _Item(line + below, word, splits=splits)
        elif token.type not in UNSEEN:
            yield _Item(line, NAMES.get(token.type, "a block"), None, is_gated)


def _splits(above: Token, mark: Token, below: Token) -> bool:
    if (above.type, above.markup) != (below.type, below.markup):
        return False
    touches = bool(above.map and mark.map and above.map[1] == mark.map[0])
    return "list" in above.type or (above.type == "paragraph_open" and touches)
