"""Carry out a merge's plan on a chapter's text, and touch nothing but its cells."""

import json
import math
import re
from collections import defaultdict
from typing import Any

import yaml

from rlbook.files.problems import CELL_LINES, Problem, SourceError
from rlbook.publish.source.cells import Cell
from rlbook.publish.source.editions.layout import (
    EDITORS_NOTES,
    NEWLINE,
    WORDED,
    Layout,
    Piece,
    digest,
    shared_options,
)
from rlbook.publish.source.editions.merge import Plan

LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
BETWEEN_VALUES = re.compile(r"[\s,:]*")


def rewritten(saved: bytes, source: Layout, target: Layout, plan: Plan) -> bytes:
    """The target's file, with the BOM and line endings that it was saved with."""
    text = saved.decode("utf-8")
    bom = "\ufeff" if text.startswith("\ufeff") else ""
    newline = found[0] if (found := NEWLINE.search(text)) else "\n"
    form = _Notebook if target.chapter.path.suffix == ".ipynb" else _Markdown
    return (bom + form(text[len(bom) :], newline, source, target, plan).text()).encode()


def _cell(piece: Piece) -> Cell:
    assert piece.cell
    return piece.cell


def _options(ours: Piece, twin: Piece | None) -> dict[str, Any]:
    """The source's options, with the twin's own words and its editor's notes."""
    old = _cell(twin).metadata if twin else {}
    new = {k: v for k, v in _cell(ours).metadata.items() if k not in EDITORS_NOTES}
    new = _worded_as(new, old) | {k: v for k, v in old.items() if k in EDITORS_NOTES}
    return {name: value for name, value in new.items() if value != []}


def _worded_as(new: dict[str, Any], old: dict[str, Any]) -> dict[str, Any]:
    merged = dict(new)
    for name, value in old.items():
        if name in WORDED:
            merged[name] = value
        elif isinstance(value, dict) and (kept := _worded_as(new.get(name, {}), value)):
            merged[name] = kept
    return merged


def _option_line(option: tuple[str, Any]) -> str:
    line = yaml.safe_dump(
        dict([option]), allow_unicode=True, default_flow_style=True, width=math.inf
    )
    return f":{line.strip()[1:-1]}\n"


class _Markdown:
    def __init__(
        self, text: str, newline: str, source: Layout, target: Layout, plan: Plan
    ) -> None:
        self.lines: list[str] = LINE.findall(text)
        self.newline, self.source, self.plan = newline, source, plan

    def text(self) -> str:
        plan, lines = self.plan, self.lines
        is_ended = lines[-1].endswith(("\r", "\n"))
        if not is_ended:
            lines[-1] += self.newline
        arriving = defaultdict(list)
        for cell, following in plan.arriving.items():
            arriving[following.line if following else len(lines) + 1].append(cell)
        replaced = {plan.twins[cell].line: cell for cell in plan.changed}
        leaving = {cell.line: cell.end for cell in plan.leaving}

        new: list[str] = []
        line = 1
        while line <= len(lines) + 1:
            for cell in arriving[line]:
                new += [self.newline] if new and new[-1].strip() else []
                new += self._fence(cell)
                new += [self.newline] if line <= len(lines) else []
            if line in leaving:
                line = leaving[line]
                is_parted = line > len(lines) or not lines[line - 1].strip()
                if new and is_parted and not new[-1].strip():
                    new.pop()
                elif new and not is_parted and new[-1].strip():
                    new.append(self.newline)  # or two paragraphs would become one
            elif line in replaced:
                new += self._fence(replaced[line])
                line = plan.twins[replaced[line]].end
            else:
                new += lines[line - 1 : line]
                line += 1
        return "".join(new) if is_ended else "".join(new).removesuffix(self.newline)

    def _fence(self, ours: Piece) -> list[str]:
        twin = self.plan.twins.get(ours)
        if twin and ours not in self.plan.changed:
            return self.lines[twin.line - 1 : twin.end - 1]
        cell, options = _cell(ours), _options(ours, twin)
        is_as_written = options == {k: v for k, v in cell.metadata.items() if v != []}
        if is_as_written and self.source.chapter.path.suffix == ".md":
            lines = self.source.chapter.text.split("\n")[ours.line - 1 : ours.end - 1]
        else:
            fence = max(["``", *re.findall("`+", cell.source)], key=len) + "`"
            header = "".join(map(_option_line, options.items()))
            body = "" if "load" in options else f"{cell.source}\n"
            lines = f"{fence}{{code-cell}}\n{header}{body}{fence}".split("\n")
        return [line + self.newline for line in lines]


class _Notebook:
    """Only the JSON of the cells that change is written again."""

    def __init__(
        self, text: str, newline: str, source: Layout, target: Layout, plan: Plan
    ) -> None:
        self.saved, self.newline, self.target, self.plan = text, newline, target, plan
        members = _values(text, text.index("{"))
        names = [json.loads(text[span]) for span in members[::2]]
        self.spans = _values(text, members[2 * names.index("cells") + 1].start)
        self.cells = [json.loads(text[span]) for span in self.spans]
        self.has_ids = json.loads(text).get("nbformat_minor", 0) >= 5
        self.ids = {cell.get("id") for cell in self.cells}
        first = self.spans[0].start
        self.space = text[len(text[:first].rstrip()) : first]

    def text(self) -> str:
        plan = self.plan
        arriving = defaultdict[int, dict[int, list[str]]](lambda: defaultdict(list))
        end = (len(self.cells) + 1) * CELL_LINES + 1
        for cell, following in plan.arriving.items():
            count, line = divmod(following.line if following else end, CELL_LINES)
            arriving[count - 1][line - 1].append(self._code(cell))
        replaced = {self._index(plan.twins[cell]): cell for cell in plan.changed}
        leaving = {self._index(cell) for cell in plan.leaving}

        new = []
        for index, span in enumerate(self.spans):
            if self.cells[index]["cell_type"] == "markdown" and arriving[index]:
                new += self._parted(index, arriving[index])
                continue
            new += arriving[index][0]
            if index not in leaving:
                is_new = index in replaced
                new.append(self._code(replaced[index]) if is_new else self.saved[span])
        new += arriving[len(self.spans)][0]
        before = self.saved[: self.spans[0].start]
        return before + f",{self.space}".join(new) + self.saved[self.spans[-1].stop :]

    def _index(self, piece: Piece) -> int:
        index = piece.line // CELL_LINES - 1
        if self.cells[index]["cell_type"] != "code":
            cause = "this {code-cell} is inside a Markdown cell; make it a code cell"
            raise SourceError(Problem(self.target.chapter.path, piece.line, cause))
        return index

    def _code(self, ours: Piece) -> str:
        twin = self.plan.twins.get(ours)
        if twin and ours not in self.plan.changed:
            return self.saved[self.spans[self._index(twin)]]
        old = self.cells[self._index(twin)] if twin else self._named({})
        is_same = twin and shared_options(_cell(twin)) == shared_options(_cell(ours))
        return self._json(
            old
            | {"cell_type": "code", "execution_count": None, "outputs": []}
            | {"metadata": old["metadata"] if is_same else _options(ours, twin)}
            | {"source": LINE.findall(_cell(ours).source)}
        )

    def _parted(self, index: int, arriving: dict[int, list[str]]) -> list[str]:
        """A Markdown cell, cut in pieces if code arrives between its paragraphs."""
        cell = self.cells[index]
        lines = LINE.findall("".join(cell["source"]))
        cuts = sorted(at for at in arriving if "".join(lines[:at]).strip())
        new = [code for at in arriving if at not in cuts for code in arriving[at]]
        if not cuts:
            return [*new, self.saved[self.spans[index]]]
        for start, stop in zip([0, *cuts], [*cuts, None], strict=True):
            text = "".join(lines[start:stop])
            part = cell | {
                "source": LINE.findall(text.rstrip("\r\n") if stop else text)
            }
            new += arriving[start] if start else []
            new.append(self._json(self._named(part) if start else part))
        return new

    def _named(self, cell: dict[str, Any]) -> dict[str, Any]:
        name = digest(self.saved)
        while name in self.ids:
            name = digest(name)
        self.ids.add(name)
        return cell | {"id": name} if self.has_ids else cell

    def _json(self, cell: dict[str, Any]) -> str:
        margin = NEWLINE.split(self.space)[-1]
        indent = margin[: len(margin) // 2] or None
        text = json.dumps(
            cell, ensure_ascii=False, indent=indent, sort_keys=True, default=str
        )
        return text.replace("\n", self.newline + margin)


def _values(text: str, opening: int) -> list[slice]:
    """Where each name and value stands in the JSON list or object that opens here."""
    spans, end = [], opening + 1
    while (gap := BETWEEN_VALUES.match(text, end)) and text[gap.end()] not in "]}":
        _, end = json.JSONDecoder().raw_decode(text, gap.end())
        spans.append(slice(gap.end(), end))
    return spans
