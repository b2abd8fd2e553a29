"""What shown cells get from removed ones, which no notebook or live block has."""

import ast
import copy

from rlbook.publish.fill.page import Page
from rlbook.publish.source.modules import parse


def carried_imports(page: Page) -> dict[tuple[int, str], str]:
    """The imports of removed cells that shown ones need, by line and name."""
    carried = {}
    for cell in page.cells:
        for node in parse(cell.source).body if cell.line in page.handed_on else []:
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    name = alias.asname or alias.name.partition(".")[0]
                    if name in page.handed_on[cell.line]:
                        alone = copy.copy(node)
                        alone.names = [alias]
                        carried[cell.line, name] = ast.unparse(alone)
    return carried


def lost_names(page: Page) -> dict[int, list[str]]:
    """By a removed cell's line: what it hands on beside those imports."""
    carried = carried_imports(page)
    lost = {
        line: sorted(name for name in names if (line, name) not in carried)
        for line, names in page.handed_on.items()
    }
    return {line: names for line, names in lost.items() if names}
