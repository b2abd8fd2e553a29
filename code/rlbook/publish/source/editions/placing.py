"""Find where a new or moved cell belongs among another edition's prose."""

import difflib
from collections.abc import Collection, Hashable

from rlbook.files.problems import Problem, SourceError
from rlbook.publish.source.editions.layout import Layout, Piece, place

LANDMARKS = (
    "substitution_inline",
    "myst_role",
    "math_inline",
    "math_block",
    "code_inline",
)
"""Tokens by which a paragraph may be known in any language."""


def slot_for(
    cell: Piece,
    source: Layout,
    target: Layout,
    fixed: dict[Piece, Piece],
    leaving: Collection[Piece],
) -> Piece | None:
    """The piece that is to follow the cell; None at the chapter's end.

    `fixed` has the source's pieces whose place in the target is known.
    """

    def refuse(cause: str) -> SourceError:
        near = place(target.chapter, (left or target.pieces[0]).line)
        cause = f"cannot tell where this cell belongs after {near}: {cause}"
        return SourceError(Problem(source.chapter.path, cell.line, cause))

    at = source.pieces.index(cell)
    start = max((n for n in range(at) if source.pieces[n] in fixed), default=-1) + 1
    stop = next((n for n, p in enumerate(source.pieces) if n > at and p in fixed), None)
    left = fixed[source.pieces[start - 1]] if start else None
    right = fixed[source.pieces[stop]] if stop else None
    rest = [piece for piece in target.pieces if piece not in leaving]
    theirs = rest[: rest.index(right)] if right else rest
    theirs = theirs[rest.index(left) + 1 :] if left else theirs
    ours = source.pieces[start:stop]

    code = target.chapter.edition
    if cell.gate and cell.gate not in target.anchors:
        raise refuse(f"{code} has no {cell.gate}; add that and its end first")
    count = _paragraphs_before(cell, source, ours, target, theirs)
    if count is None:
        raise refuse(
            f"{code} has another number of paragraphs there; translate the new "
            "prose first, or paste the cell there by hand"
        )
    following = [*theirs, right]
    slots = [
        n
        for n in range(len(following))
        if sum(piece.is_paragraph for piece in theirs[:n]) == count
    ]
    if any(piece.cell for piece in theirs[slots[0] : slots[-1]]):
        raise refuse(f"{code} put a cell there too; paste this one there by hand")
    for n in slots:
        piece = following[n]
        ahead = [p.kind for p in theirs[n:] if not p.is_paragraph]
        if (piece.gate if piece else "") == cell.gate and ahead[:1] != ["caption"]:
            return piece
    raise refuse(
        f"only {code} has a caption, exercise or solution there; make those the "
        "same first, or paste the cell there by hand"
    )


def _paragraphs_before(
    cell: Piece, source: Layout, ours: list[Piece], target: Layout, theirs: list[Piece]
) -> int | None:
    """How many of the target's paragraphs in this stretch come before the cell."""
    before = sum(piece.is_paragraph for piece in ours[: ours.index(cell)])
    one, other = ([p for p in row if p.is_paragraph] for row in (ours, theirs))
    if len(one) == len(other):
        return before
    start, stop = (0, 0), (len(one), len(other))
    matcher = difflib.SequenceMatcher(
        a=_landmarks(source, one), b=_landmarks(target, other), autojunk=False
    )
    for i, j, size in matcher.get_matching_blocks():
        for n in range(size):
            if i + n < before:
                start = (i + n + 1, j + n + 1)
            else:
                stop = min(stop, (i + n, j + n))
    is_captioned = ours[-1] is cell
    if before == stop[0] and (is_captioned or before > start[0]):
        return stop[1]
    if before == start[0] or start[1] == stop[1]:
        return start[1]
    if stop[0] - start[0] == stop[1] - start[1]:
        return start[1] + before - start[0]
    is_in_new_section = any(
        piece.anchor and piece.kind == "heading_open" and piece.line < cell.line
        for piece in ours
    ) and not any(piece.anchor for piece in theirs)
    is_unseen = cell.cell is not None and "remove-cell" in cell.cell.tags
    if is_in_new_section or (is_unseen and sum(bool(p.cell) for p in ours) == 1):
        return stop[1]
    return None


def _landmarks(layout: Layout, paragraphs: list[Piece]) -> list[Hashable]:
    """For each paragraph, what tells it from the rest; or else what equals nothing."""
    found = [
        (
            piece.kind,
            frozenset(
                "".join(token.content.rpartition("<")[2].split())
                for line, token in layout.chapter.tokens
                if piece.line <= line < piece.end and token.type in LANDMARKS
            ),
        )
        for piece in paragraphs
    ]
    plain = ("paragraph_open", frozenset[str]())
    return [x if x != plain and found.count(x) == 1 else object() for x in found]
