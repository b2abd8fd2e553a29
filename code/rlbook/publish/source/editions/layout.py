"""A chapter as a row of cells, paragraphs, and the anchors that editions share."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile
from typing import Any

from markdown_it.token import Token

from rlbook.files.problems import CELL_LINES, Problem
from rlbook.publish.source.cells import Cell
from rlbook.publish.source.chapter import Chapter
from rlbook.publish.source.tokens import directive_of

EDITORS_NOTES = {
    *("collapsed", "scrolled", "editable", "deletable", "trusted", "jupyter", "id"),
    *("execution", "ExecuteTime", "executionInfo", "outputId", "colab", "vscode"),
    *("pycharm", "slideshow"),
}
"""What notebook editors write among a cell's options, unasked."""
WORDED = {"alt", "caption", "code_prompt_show", "code_prompt_hide"}
"""Options that hold prose, which each edition words for itself."""
NEWLINE = re.compile(r"\r\n?|\n")
LISTS = ("bullet_list_open", "ordered_list_open")
LEADING = ("myst_target", "myst_block_break", "myst_line_comment")
"""These belong to the block below them."""


@dataclass(frozen=True, eq=False)
class Piece:
    """A cell, an anchor or else a paragraph, from `line` to before `end`."""

    line: int
    end: int
    kind: str
    anchor: str = ""
    gate: str = ""
    """The anchor that opens the exercise or solution in which it stands."""
    cell: Cell | None = None

    @property
    def is_paragraph(self) -> bool:
        """Whether only counting can find it in another edition."""
        return not self.anchor and not self.cell


@dataclass(frozen=True)
class Spot:
    """A cell's fingerprint, `below` so many paragraphs after the anchor `gap`."""

    code: str
    gap: str
    below: int | None


Outline = list[str | tuple[str, int | None]]
"""Anchors, and each cell's fingerprint with the paragraphs since the last anchor."""


@dataclass(frozen=True)
class Layout:
    """A chapter's pieces, in order."""

    chapter: Chapter
    pieces: list[Piece]

    @property
    def anchors(self) -> list[str]:
        """Its anchors, in order."""
        return [piece.anchor for piece in self.pieces if piece.anchor]

    @property
    def cells(self) -> list[Piece]:
        """Its cells, in order."""
        return [piece for piece in self.pieces if piece.cell]

    def outline(self, anchors: Collection[str]) -> Outline:
        """Where its cells stand among these anchors."""
        found: Outline = []
        below = 0
        for piece in self.pieces:
            below += piece.is_paragraph
            if piece.cell:
                found.append((fingerprint(piece.cell), below))
            elif piece.anchor in anchors:
                found.append(piece.anchor)
                below = 0
        return found

    def paragraphs(self, anchors: Collection[str]) -> Counter[str]:
        """How many paragraphs follow each of these anchors."""
        counts, gap = Counter[str](), ""
        for piece in self.pieces:
            gap = piece.anchor if piece.anchor in anchors else gap
            counts[gap] += piece.is_paragraph
        return counts


def spots(outline: Outline, anchors: Collection[str]) -> list[Spot]:
    """An outline's cells by these anchors. Past any other, the count is unknown."""
    found, gap, last = [], "", ""
    for item in outline:
        if isinstance(item, str):
            gap, last = item if item in anchors else gap, item
        else:
            found.append(Spot(item[0], gap, item[1] if gap == last else None))
    return found


def shared_anchors(layouts: Sequence[Layout]) -> set[str]:
    """The anchors that all of them have."""
    return set.intersection(*(set(layout.anchors) for layout in layouts))


def place(chapter: Chapter, line: int) -> str:
    """A line as `book/tr/index.md:3`, to name it within another file's problem."""
    root = chapter.listed.folder.parents[1]
    return Problem(chapter.path, line, "").describe(root).removesuffix(": ")


def digest(text: str) -> str:
    """A short name for a text. The record stores these, so it must not change."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def fingerprint(cell: Cell) -> str:
    """The same for cells that differ only in prose, or in unseen spaces."""
    lines = [code for _, code in code_lines(cell)]
    return digest(json.dumps([lines, shared_options(cell)], default=str))


def code_lines(cell: Cell) -> list[tuple[int, str]]:
    """Its lines with their numbers, less the spaces that an editor may add or trim."""
    lines = enumerate((line.rstrip() for line in cell.source.split("\n")), cell.line)
    return list(dropwhile(lambda line: not line[1], lines))


def shared_options(cell: Cell) -> dict[str, Any]:
    """The options that every edition's cell has."""
    options = {k: v for k, v in cell.metadata.items() if k not in EDITORS_NOTES}
    return _unworded(options | {"tags": sorted(cell.tags)})


def _unworded(options: dict[str, Any]) -> dict[str, Any]:
    kept = {
        str(name): _unworded(value) if isinstance(value, dict) else value
        for name, value in options.items()
        if name not in WORDED
    }
    return {name: kept[name] for name in sorted(kept) if kept[name] not in ({}, [])}


def lay_out(chapter: Chapter) -> Layout:
    """Cut a chapter wherever a cell could stand."""
    pieces: list[Piece] = []
    cells, seen, gate = iter(chapter.cells), Counter[str](), ""
    for piece in _joined(_pieces(chapter)):
        anchor = piece.anchor
        if piece.kind.endswith("-end"):
            anchor += f" of {gate}"
        if anchor:
            seen[anchor] += 1
            anchor += f" #{seen[anchor]}" if seen[anchor] > 1 else ""
        cell = next(cells) if piece.kind == "code-cell" else None
        pieces.append(replace(piece, anchor=anchor, gate=gate, cell=cell))
        if piece.kind.endswith(("-start", "-end")):
            gate = anchor if piece.kind.endswith("-start") else ""
    return Layout(chapter, pieces)


def _pieces(chapter: Chapter) -> Iterator[Piece]:
    if chapter.path.suffix != ".ipynb":
        yield from _blocks(chapter, chapter.text, 1)
        return
    removed = {block.line for block in chapter.removed}
    for count, cell in enumerate(json.loads(chapter.text)["cells"], 1):
        line = count * CELL_LINES + 1
        if cell["cell_type"] == "markdown" and line not in removed:
            yield from _blocks(chapter, "\n" + "".join(cell["source"]), line - 1)
        else:
            kind = "code-cell" if cell["cell_type"] == "code" else "raw-cell"
            yield Piece(line, line + CELL_LINES - 1, kind)


def _blocks(chapter: Chapter, text: str, first_line: int) -> Iterator[Piece]:
    tokens: list[Token] = []
    text = NEWLINE.sub("\n", text).rstrip("\n") + "\n"
    chapter.parser.block.parse(text, chapter.parser, {}, tokens)
    for token in tokens:
        # A cell between two items cuts a list in two, so each item counts.
        is_item = token.level == 1 and token.type == "list_item_open"
        is_block = not token.level and token.type not in (*LISTS, "front_matter")
        if token.map and token.nesting >= 0 and (is_item or is_block):
            first, end = (first_line + line for line in token.map)
            yield Piece(first, end, *_kind_and_anchor(token))


def _kind_and_anchor(token: Token) -> tuple[str, str]:
    if token.type in ("myst_target", "math_block_label"):
        return token.type, f"({token.info or token.content})"
    if not (found := directive_of(token)):
        return token.type, ""
    name = found.options.get("label") or found.options.get("name") or ""
    if found.name.startswith(("caption", "source", "solution")):
        name = " ".join(found.argument.split())
    is_gate = found.name.endswith(("-start", "-end"))
    is_anchor = (name or is_gate) and found.name != "code-cell"
    return found.name, f"{{{found.name}}} {name}".strip() if is_anchor else ""


def _joined(pieces: Iterator[Piece]) -> Iterator[Piece]:
    """No cell may part a label from what it names."""
    lead: Piece | None = None
    for piece in pieces:
        if lead and piece.kind == "code-cell":
            yield from [lead] if lead.anchor else []
        elif lead:
            piece = replace(piece, line=lead.line, anchor=piece.anchor or lead.anchor)
        lead = piece if piece.kind in LEADING else None
        if not lead:
            yield piece
