"""Which cells of a chapter's solutions a notebook must still run.

The others are folded away as text, so that running every cell neither gives an
answer away nor replaces the student's own code.
"""

from collections.abc import Iterator
from dataclasses import replace

from rlbook.present.live.needs import needed_before
from rlbook.publish.fill.live import blocks_by_line
from rlbook.publish.fill.page import Page
from rlbook.publish.source.cells import Cell


def needed_solution_cells(page: Page) -> set[int]:
    """The lines of each solution on which a later cell outside it may depend."""
    solutions = list(_solutions(page))
    inside = set().union(*solutions)
    shown = [cell.line for cell in page.cells if not cell.is_removed]
    running = set(shown) - inside
    known = blocks_by_line(page, carrying=False)
    blocks = [replace(block, id=str(line)) for line, block in known.items()]
    for line in reversed(shown):
        if line in running and line > min(inside, default=line):
            if blocks:
                needed = {int(b.id) for b, _ in needed_before(blocks, str(line), {})}
            else:  # only a page with live blocks knows what each statement changes
                needed = {above for above in inside if above < line}
            running.update(*(lines for lines in solutions if lines & needed))
    return running & inside


def _solutions(page: Page) -> Iterator[set[int]]:
    lines: set[int] = set()
    for block in page.blocks:
        if isinstance(block, Cell):
            lines.add(block.line)
        elif block.kind == "solution-start":
            lines = set()
        elif block.kind == "solution-end":
            yield set(lines)
