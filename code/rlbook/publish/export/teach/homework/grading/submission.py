"""Find a student's code in their notebook, whatever has become of its cells."""

import ast
import re
from collections.abc import Iterable
from typing import Any

from rlbook.present.live.names import bound_by

Json = dict[str, Any]
COMMAND = re.compile(r"^([ \t]*)[%!].*", re.MULTILINE)
UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


def text_of(cell: Json) -> str:
    """A cell's source, which a file may hold as a list of lines."""
    return "".join(cell.get("source", "")).replace("\r\n", "\n")


def grade_id_of(cell: Json) -> str:
    """Empty for a cell that the student added."""
    return str(cell.get("metadata", {}).get("nbgrader", {}).get("grade_id", ""))


def block_of(cell: Json) -> str:
    """The page's block that the cell is an edit of, if the page saved it."""
    return str(cell.get("metadata", {}).get("rlbook", {}).get("block", ""))


def plain_python(code: str) -> str:
    """Without a notebook's `%` and `!` commands."""
    return code if statements(code) is not None else COMMAND.sub(r"\1pass", code)


def statements(code: str) -> list[ast.stmt] | None:
    """None if it is no Python."""
    try:
        return ast.parse(code).body
    except UNREADABLE:
        return None


def answer_cell(cells: list[Json], task: Json) -> Json | None:
    """The last changed copy of the task's cell, or else a cell that stands in."""
    stub = task["stub"].split()
    changed = [c for c in cells if text_of(c).split() not in (stub, [])]
    own = [c for c in changed if grade_id_of(c) == task["grade_id"]]
    unmarked = [
        cell
        for cell in changed
        if cell["cell_type"] == "code"
        and not (grade_id_of(cell) or block_of(cell))
        and _defined(text_of(cell)) & set(task["work"])
    ]
    checking = [c for c in unmarked if f"{task['checks'][0][0]}(" in text_of(c)]
    return next(reversed(own or checking or unmarked), None)


def other_cells(cells: list[Json], known: Iterable[str]) -> list[Json]:
    """The code cells that hold none of the `known` sources."""
    seen = {"", *(source.strip() for source in known)}
    code = (cell for cell in cells if cell["cell_type"] == "code")
    return [cell for cell in code if text_of(cell).strip() not in seen]


def _defined(code: str) -> set[str]:
    return {n for s in statements(plain_python(code)) or [] for n in bound_by(s)}
