"""Read a page's stubs as tasks: what each one hands to its check, and its points."""

import ast
import builtins
import re
from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

from rlbook.files.problems import Problem
from rlbook.present.live.blocks import LiveBlock
from rlbook.present.live.names import IMPORTS, bound_by, read_by
from rlbook.publish.fill.page import Page
from rlbook.publish.run.results import VERDICT_MIME
from rlbook.publish.source.cells import Cell
from rlbook.publish.source.modules import parse

POINTS = 5
VISIBLE_SHARE = 0.2
"""Small, since code can be fitted to a check that the student can read."""


@dataclass(frozen=True)
class Task:
    """A stub that is homework."""

    line: int
    block: LiveBlock
    calls: tuple[ast.Call, ...]
    """Those of its checks."""
    points: float

    @property
    def grade_id(self) -> str:
        """The block's id, in the few characters that nbgrader allows."""
        return re.sub(r"[^A-Za-z0-9_-]", lambda c: f"_{ord(c[0]):x}_", self.block.id)

    @property
    def work(self) -> list[str]:
        """The names of the student's that the checks are given."""
        read = {name for call in self.calls for name in read_by(call)}
        return sorted(read & defined_in(self.block.source))

    @property
    def visible_points(self) -> float:
        """Those for the check that the student can run."""
        return round(self.points * VISIBLE_SHARE, 6)


def assignment_name(page: Page) -> str:
    """The chapter's name, without folders or the signs that nbgrader misreads."""
    return re.sub(r"[/+*?\[\]]", "-", page.chapter.listed.name)


def defined_in(source: str) -> set[str]:
    """The names that code sets, other than by importing."""
    statements = (s for s in parse(source).body if not isinstance(s, IMPORTS))
    return {name for statement in statements for name in bound_by(statement)}


def check_name(call: ast.Call) -> str:
    """The last part of what is called."""
    return ast.unparse(call.func).rpartition(".")[2]


def arguments_of(call: ast.Call) -> str:
    """What stands between its brackets."""
    return ", ".join(map(ast.unparse, call.args))


def tasks_of(page: Page) -> list[Task]:
    """The stubs that can be marked, and are worth anything."""
    return [t for t in _read(page) if isinstance(t, Task) and t.points]


def task_problems(page: Page) -> list[Problem]:
    """Why the others cannot be marked. Only `rlbook teach` minds."""
    return [found for found in _read(page) if isinstance(found, Problem)]


def _read(page: Page) -> Iterator[Task | Problem]:
    for cell in page.cells:
        block = page.live.get(cell.line)
        if not block or block.kind != "stub" or block.in_solution:
            continue
        points, calls = cell.metadata.get("points", POINTS), _check_calls(page, cell)
        if type(points) not in (int, float) or not 0 <= points < inf:
            cause = f"points are a number from 0 up, as in `:points: 10`, not {points}"
            yield Problem(page.chapter.path, cell.line, cause)
        elif points and not calls:
            cause = (
                f"{block.id} cannot be marked: give each check a line of its own, with "
                "a name that the stub defines, as in `check.twice(twice)`; or leave it "
                "out of the homework with `:points: 0`"
            )
            yield Problem(page.chapter.path, cell.line, cause)
        else:
            yield Task(cell.line, block, calls, points)


def _check_calls(page: Page, cell: Cell) -> tuple[ast.Call, ...]:
    """As many as the build saw verdicts, or none if it is unclear which they are."""
    own = defined_in(cell.source)
    calls = [
        statement.value
        for statement in parse(cell.source).body
        if isinstance(statement, ast.Expr)
        and isinstance(statement.value, ast.Call)
        and read_by(statement) & own
        and not read_by(statement.value.func) & (own | {*vars(builtins), "display"})
    ]
    verdicts = sum(VERDICT_MIME in o.get("data", {}) for o in page.outputs_of(cell))
    if len(calls) > verdicts:
        calls = [call for call in calls if "check" in ast.unparse(call.func)]
    return tuple(calls) if len(calls) == verdicts else ()
