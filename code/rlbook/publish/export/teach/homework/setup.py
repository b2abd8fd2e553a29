"""The chapter's earlier statements that a homework notebook must run."""

import ast
import keyword
from collections.abc import Iterable, Iterator

from rlbook.present.live.blocks import LiveBlock
from rlbook.present.live.names import IMPORTS, bound_by
from rlbook.present.live.needs import needed_before
from rlbook.publish.export.teach.homework.tasks import Task
from rlbook.publish.fill.page import Page
from rlbook.publish.source.modules import parse


def public_blocks(page: Page) -> dict[int, LiveBlock]:
    """By line, those that every edition has."""
    return {line: block for line, block in page.live.items() if not block.in_solution}


def setups(page: Page, named: dict[int, set[str]], tasks: list[Task]) -> list[str]:
    """The code to run before each task. `named` has what its text shows as code."""
    blocks = public_blocks(page)
    lines = {id(block): line for line, block in blocks.items()}
    answered = {task.line for task in tasks}
    needed: dict[tuple[int, int, int], str] = {}
    for task in tasks:
        above = (block for line, block in blocks.items() if line < task.line)
        offered = {*_tools(above), *named[task.line]} - _own_names(task)
        wish = "\n".join([*sorted(offered - set(keyword.kwlist)), task.block.source])
        for block, node in needed_before(
            [*blocks.values()], task.block.id, {task.block.id: wish}
        ):
            if (line := lines[id(block)]) not in answered:
                needed[line, node.lineno, node.col_offset] = ast.unparse(node)
    starts = [0, *(task.line for task in tasks)]
    return [
        "\n".join(needed[at] for at in sorted(needed) if start <= at[0] < task.line)
        for start, task in zip(starts, tasks, strict=False)
    ]


def _tools(blocks: Iterable[LiveBlock]) -> Iterator[str]:
    """What the chapter imports to compute with, which any answer may want."""
    for block in blocks:
        for node in parse(block.source).body if block.kind != "listing" else []:
            if isinstance(node, IMPORTS) and "rlbook.present" not in ast.unparse(node):
                yield from filter(str.isidentifier, bound_by(node))


def _own_names(task: Task) -> set[str]:
    """A parameter's name in the text means the parameter."""
    parts = ast.walk(parse(task.block.source))
    return {part.arg for part in parts if isinstance(part, ast.arg)} | {*task.work}
