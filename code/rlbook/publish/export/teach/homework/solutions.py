"""The book's own answer to a task, as the source notebook holds it."""

import ast
import re

from rlbook.present.live.needs import needed_before
from rlbook.publish.export.teach.homework.tasks import Task, defined_in
from rlbook.publish.fill.page import Page
from rlbook.publish.source.cells import Cell
from rlbook.publish.source.modules import parse

BLANK = re.compile(r"^( *)\.\.\.$", re.MULTILINE)


def solution_of(page: Page, task: Task, setup: str = "") -> str | None:
    """Its code, after whatever it needs of the chapter that `setup` lacks."""
    cells = _solution_cells(page, task)
    calls = [ast.unparse(call) for call in task.calls]
    checking = [c for c in cells if calls[-1] in ast.unparse(parse(c.source))]
    defining = [c for c in cells if defined_in(c.source) & set(task.work)]
    if not (ends := checking[:1] or defining[-1:]):
        return None
    code = "\n\n\n".join(cell.source for cell in cells if cell.line <= ends[0].line)
    has = {ast.unparse(statement) for statement in parse(setup).body}
    needs = needed_before([*page.live.values()], task.block.id, {task.block.id: code})
    lacking = [ast.unparse(node) for block, node in needs if block.kind != "stub"]
    return "\n".join([*(line for line in lacking if line not in has), code])


def with_regions(stub: str, solution: str) -> str:
    """The solution, marked so that nbgrader alone would keep the stub's own lines."""
    pieces = BLANK.split(stub)
    given, indents = pieces[::2], pieces[1::2]
    found = re.fullmatch("(.*?)".join(map(re.escape, given)), solution, re.DOTALL)
    if not found or not indents:
        return f"{stub}\n\n{_region('', solution)}"
    regions = map(_region, indents, found.groups())
    return "".join(map(str.__add__, given, regions)) + given[-1]


def _region(indent: str, code: str) -> str:
    return f"{indent}### BEGIN SOLUTION\n{code}\n{indent}### END SOLUTION"


def _solution_cells(page: Page, task: Task) -> list[Cell]:
    """Those of the last exercise above the stub, even if they are `:hidden:`."""
    exercise = solving = None
    cells = []
    for block in page.chapter.blocks:
        if isinstance(block, Cell):
            runs = not block.is_removed and "skip-execution" not in block.tags
            if runs and block.line > task.line and exercise and solving == exercise:
                cells.append(block)
        elif not block.directive:
            continue
        elif block.kind in ("exercise", "exercise-start") and block.line < task.line:
            exercise = block.directive.options.get("label")
        elif block.kind.startswith("solution-"):
            solving = block.directive.argument
    return cells
