"""Compare two editions' cells with those that they last shared."""

import difflib
from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from rlbook.files.problems import Problem, SourceError
from rlbook.publish.source.editions.layout import (
    Layout,
    Outline,
    Piece,
    Spot,
    place,
    shared_anchors,
    spots,
)
from rlbook.publish.source.editions.placing import slot_for

BY_HAND = "make the two the same by hand, and sync again"


@dataclass
class Plan:
    """What to do to the target's cells."""

    twins: dict[Piece, Piece] = field(default_factory=dict)
    """For a cell of the source, the target's version of it."""
    changed: list[Piece] = field(default_factory=list)
    """Cells of the source whose text replaces their twins'."""
    leaving: list[Piece] = field(default_factory=list)
    """Cells of the target that go, or go elsewhere."""
    arriving: dict[Piece, Piece | None] = field(default_factory=dict)
    """Cells of the source, each with the target's piece that is to follow it."""
    kept: list[Problem] = field(default_factory=list)
    """The target's own edits, which stay."""

    def __bool__(self) -> bool:
        return bool(self.changed or self.leaving or self.arriving)


def plan_merge(source: Layout, target: Layout, base: Outline) -> Plan:
    """Carry what the source did since `base`, and keep what the target did."""
    return _Merge(source, target, base).plan()


class _Side:
    """One edition's cells, each known by its number in the base if it has one."""

    def __init__(self, layout: Layout, shared: set[str], base: Outline) -> None:
        self.layout = layout
        outline = layout.outline(shared)
        self.now = dict(zip(layout.cells, spots(outline, shared), strict=True))
        known = shared.intersection(base)
        self.base, by_known = spots(base, known), spots(outline, known)
        numbers = _identify(self.base, by_known)
        self.cells = {n: layout.cells[at] for at, n in sorted(numbers.items())}
        self.spots = {n: by_known[at] for at, n in sorted(numbers.items())}
        self.added = [c for at, c in enumerate(layout.cells) if at not in numbers]

    def changed(self, number: int) -> bool:
        return self.spots[number].code != self.base[number].code

    def moved(self, number: int, counted: set[str]) -> bool:
        old, new = self.base[number], self.spots[number]
        beside = [
            n for n, s in self.spots.items() if s.gap == self.base[n].gap == new.gap
        ]
        if number not in beside:
            return True
        is_counted = new.gap in counted and None not in (old.below, new.below)
        before = set(beside[: beside.index(number)])
        return (is_counted and old.below != new.below) or before != {
            n for n in beside if n < number
        }


def _identify(base: list[Spot], cells: list[Spot]) -> dict[int, int]:
    """Which of the base's cells each one is: by its text, or else by its place."""
    found: dict[int, int] = {}

    def pair(key: Callable[[Spot], Hashable]) -> None:
        groups = defaultdict[Hashable, tuple[list[int], list[int]]](lambda: ([], []))
        for number in sorted(set(range(len(base))) - set(found.values())):
            groups[key(base[number])][0].append(number)
        for at in sorted(set(range(len(cells))) - set(found)):
            groups[key(cells[at])][1].append(at)
        for old, new in groups.values():
            for at in list(new) if len(old) != len(new) else []:
                if same := [n for n in old if base[n].below == cells[at].below]:
                    found[at] = same[0]
                    old.remove(same[0])
                    new.remove(at)
            found.update(zip(new, old, strict=False))

    pair(lambda spot: (spot.gap, spot.code))
    pair(lambda spot: spot.code)
    pair(lambda spot: spot.gap)
    return found


class _Merge:
    def __init__(self, source: Layout, target: Layout, base: Outline) -> None:
        self.source, self.target = source, target
        self.shared = shared_anchors([source, target])
        self.ours = _Side(source, self.shared, base)
        self.theirs = _Side(target, self.shared, base)
        one, other = source.paragraphs(self.shared), target.paragraphs(self.shared)
        self.counted = {gap for gap in one if one[gap] == other[gap]}
        """The anchors after which both editions have as many paragraphs."""
        self.numbers = {cell: number for number, cell in self.ours.cells.items()}
        self.result = Plan()
        self.problems: list[Problem] = []

    def plan(self) -> Plan:
        arriving = self._added()
        for number in range(len(self.ours.base)):
            self._compare(number)
        fixed = self._staying()
        for ours, theirs in self.result.twins.items():
            if ours not in fixed and self._is_to_move(ours, theirs):
                arriving.append(ours)
                self.result.leaving.append(theirs)
        for ours in fixed.keys() & set(self.result.changed):
            if bool(ours.gate) != bool(fixed[ours].gate):
                cause = (
                    "only one of this cell and {} is inside an exercise or solution; "
                    "make those the same first"
                )
                self._refuse(ours, fixed[ours].line, cause)
        if arriving or self.result.leaving:
            self._refuse_crossed_anchors()
        if self.problems:
            raise SourceError(*self.problems)
        anchors = {p.anchor: p for p in self.target.pieces if p.anchor}
        fixed |= {
            p: anchors[p.anchor] for p in self.source.pieces if p.anchor in anchors
        }
        for cell in sorted(arriving, key=lambda piece: piece.line):
            self.result.arriving[cell] = slot_for(
                cell, self.source, self.target, fixed, self.result.leaving
            )
        return self.result

    def _refuse(self, ours: Piece, line: int, cause: str) -> None:
        cause = cause.format(place(self.source.chapter, ours.line))
        self.problems.append(Problem(self.target.chapter.path, line, cause))

    def _keep(self, layout: Layout, cell: Piece, deed: str) -> None:
        code = self.target.chapter.edition
        cause = (
            f"this cell was {deed} in {code} only; "
            f"to carry that over, run `rlbook sync --from {code}`"
        )
        self.result.kept.append(Problem(layout.chapter.path, cell.line, cause))

    def _added(self) -> list[Piece]:
        """The cells that only the source added."""
        only_ours, only_theirs = [], list(self.theirs.added)
        for ours in self.ours.added:
            spot = self.ours.now[ours]
            same = [c for c in only_theirs if self.theirs.now[c].code == spot.code]
            if same:
                twin = min(same, key=lambda cell: self.theirs.now[cell] != spot)
                self.result.twins[ours] = twin
                only_theirs.remove(twin)
            else:
                only_ours.append(ours)
        is_one_gone = len(self.ours.cells | self.theirs.cells) < len(self.ours.base)
        for theirs in only_theirs:
            self._keep(self.target, theirs, "added")
            if is_one_gone and only_ours:
                cause = "this cell and {} may be one, changed differently in each; "
                self._refuse(only_ours[0], theirs.line, cause + BY_HAND)
        return only_ours

    def _compare(self, number: int) -> None:
        ours, theirs = self.ours.cells.get(number), self.theirs.cells.get(number)
        if ours and theirs:
            self.result.twins[ours] = theirs
            if self.ours.now[ours].code == self.theirs.now[theirs].code:
                return
            if not self.theirs.changed(number):
                self.result.changed.append(ours)
            elif not self.ours.changed(number):
                self._keep(self.target, theirs, "changed")
            else:
                cause = "this cell and {} were both changed, and differently; "
                self._refuse(ours, theirs.line, cause + BY_HAND)
        elif ours and self._may_go(number, self.ours, self.target):
            self._keep(self.source, ours, "removed")
        elif theirs and self._may_go(number, self.theirs, self.source):
            self.result.leaving.append(theirs)

    def _may_go(self, number: int, having: _Side, lacking: Layout) -> bool:
        is_moved = having.spots[number].gap != having.base[number].gap
        if not is_moved and not having.changed(number):
            return True
        cause = (
            f"this cell was {'moved' if is_moved else 'changed'} here, but is gone "
            f"from its place in {lacking.chapter.edition}; {BY_HAND}"
        )
        path = having.layout.chapter.path
        self.problems.append(Problem(path, having.cells[number].line, cause))
        return False

    def _staying(self) -> dict[Piece, Piece]:
        """The twins that stand in the same place, and in the same order."""
        twins = self.result.twins
        ours = [cell for cell in self.source.cells if cell in twins]
        theirs = [cell for cell in self.target.cells if cell in twins.values()]
        keys = [cell if self._is_level(cell, twins[cell]) else None for cell in ours]
        matcher = difflib.SequenceMatcher(
            a=[key and twins[key] for key in keys], b=theirs, autojunk=False
        )
        runs = matcher.get_matching_blocks()
        return {c: twins[c] for at, _, size in runs for c in ours[at : at + size]}

    def _is_level(self, ours: Piece, theirs: Piece) -> bool:
        one, other = self.ours.now[ours], self.theirs.now[theirs]
        number = self.numbers.get(ours)
        is_known = number is not None and self.ours.base[number].below is not None
        is_counted = is_known and one.gap in self.counted
        return one.gap == other.gap and (one.below == other.below or not is_counted)

    def _is_to_move(self, ours: Piece, theirs: Piece) -> bool:
        number = self.numbers.get(ours)
        if number is not None and not self.theirs.moved(number, self.counted):
            return True
        if number is not None and not self.ours.moved(number, self.counted):
            self._keep(self.target, theirs, "moved")
        else:
            cause = "this cell and {} were each put in a different place; "
            self._refuse(ours, theirs.line, cause + BY_HAND)
        return False

    def _refuse_crossed_anchors(self) -> None:
        ours, theirs = (
            [piece for piece in layout.pieces if piece.anchor in self.shared]
            for layout in (self.source, self.target)
        )
        for one, other in zip(ours, theirs, strict=True):
            if one.anchor != other.anchor:
                cause = (
                    f"has {other.anchor} where {place(self.source.chapter, one.line)} "
                    f"has {one.anchor}; sync moves no prose, so put them in the same "
                    "order, each with its cells, and sync again"
                )
                raise SourceError(Problem(self.target.chapter.path, other.line, cause))
