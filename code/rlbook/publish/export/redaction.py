"""A chapter's source for the wheel: all that builds it again, and no more."""

import ast
import json
import re
from collections.abc import Iterator

from rlbook.files.problems import CELL_LINES
from rlbook.publish.fill.expressions import wanted_by
from rlbook.publish.fill.page import Page
from rlbook.publish.fill.scope import FUNCTIONS
from rlbook.publish.source.cells import Block, Cell
from rlbook.publish.source.modules import names_in, parse

QUIET_END = re.compile(r";(\s*#.*)*\s*$")
"""A cell that ends so does not show its last value."""


def published_source(page: Page) -> str:
    """Without what is hidden, a notebook's stored outputs, or idle removed code."""
    text = page.chapter.text
    edits = [(block, "") for block in page.withheld] + list(_trimmed_cells(page))
    edits.sort(key=lambda edit: -edit[0].line)
    if page.chapter.path.suffix != ".ipynb":
        return _edited(text, edits, 0)
    notebook = json.loads(text)
    notebook["metadata"].pop("widgets", None)
    for count, cell in enumerate(notebook["cells"], 1):
        own = [edit for edit in edits if edit[0].line // CELL_LINES == count]
        # A Markdown cell is read below a blank line, which is its line 0.
        source = "\n" + "".join(cell["source"])
        cell["source"] = _edited(source, own, count * CELL_LINES - 1).removeprefix("\n")
        if not cell["source"].strip():
            cell.pop("attachments", None)
        if cell["cell_type"] == "code":
            cell |= {"outputs": [], "execution_count": None}
    return json.dumps(notebook, ensure_ascii=False, indent=1)


def published_removed_code(page: Page) -> list[str]:
    """What that source keeps of each removed cell."""
    trimmed = {cell.line: code for cell, code in _trimmed_cells(page)}
    return [trimmed.get(c.line, c.source) for c in page.cells if c.is_removed]


def _edited(text: str, edits: list[tuple[Block | Cell, str]], skipped: int) -> str:
    lines = text.split("\n")
    for block, new in edits:
        old = block.source if isinstance(block, Cell) else block.text
        if old and "load" not in getattr(block, "metadata", ()):
            start = block.line - skipped - 1
            lines[start : start + old.count("\n") + 1] = [new]
    return "\n".join(lines)


def _trimmed_cells(page: Page) -> Iterator[tuple[Block | Cell, str]]:
    """Each removed cell that has a comment, or a statement on which nothing depends."""
    if not any(cell.is_removed for cell in page.cells):
        return
    words = wanted_by(page.chapter, page.blocks)
    if words is None:
        words = {*page.execution.worded.kept, *page.execution.variables.values}
    code = [word for cell in page.cells for word in re.findall(r"\w+", cell.source)]
    for cell in page.cells:
        if not cell.is_removed or "get_ipython" in names_in(tree := parse(cell.source)):
            continue
        kept = [s for s in tree.body if not _is_idle(s, cell, code, words)]
        if len(kept) < len(tree.body) or (
            "#" in cell.source and "#" not in ast.unparse(tree)
        ):
            is_quiet = kept[-1:] != tree.body[-1:] or QUIET_END.search(cell.source)
            ending = ";" if is_quiet and cell.shows_output else ""
            yield cell, (ast.unparse(ast.Module(kept, [])) or "pass") + ending


def _is_idle(statement: ast.stmt, cell: Cell, code: list[str], prose: set[str]) -> bool:
    """`code` has every word of every cell, and `prose` those of values and claims."""
    calls = [node for node in ast.walk(statement) if isinstance(node, ast.Call)]
    match statement:
        case ast.FunctionDef(name=name, decorator_list=[]) | ast.ClassDef(name=name):
            return code.count(name) == 1 and name not in prose
        case ast.Assign(targets=[ast.Name(id=name)], value=value):
            used = {node.id for node in ast.walk(value) if isinstance(node, ast.Name)}
            can_act = calls and not used <= set(FUNCTIONS) | {"str"}
            return not can_act and code.count(name) == 1 and name not in prose
        case ast.Expr(ast.Call(ast.Name(id="keep"), keywords=named)):
            return len(calls) == 1 and all(k.arg and k.arg not in prose for k in named)
        case ast.Expr(ast.Call(ast.Name(id="print"))):
            return len(calls) == 1 and not cell.shows_output
    return isinstance(statement, ast.Expr) and not calls and not cell.shows_output
