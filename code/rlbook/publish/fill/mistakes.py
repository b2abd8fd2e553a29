"""The messages that a page's checks may give. A build sees only the stub's."""

import ast
from collections.abc import Iterator
from pathlib import Path

from rlbook.files.text import read_text
from rlbook.publish.fill.page import Page
from rlbook.publish.source.modules import parse


def messages_of_checks(page: Page, root: Path) -> Iterator[tuple[str, int]]:
    """Each one in its cells and in the modules that they use, with the stub's line."""
    if not (stubs := [cell.line for cell in page.cells if "stub" in cell.tags]):
        return
    files = [root / place for place in sorted(page.execution.modules)]
    modules = [read_text(file) for file in files if file.suffix == ".py"]
    for source in [*(cell.source for cell in page.cells), *modules]:
        yield from ((message, stubs[0]) for message in mistakes_in(source))


def mistakes_in(source: str) -> Iterator[str]:
    """The literal message of each `Mistake` that the code makes."""
    for node in ast.walk(parse(source)) if "Mistake(" in source else []:
        match node:
            case ast.Call(
                ast.Name("Mistake") | ast.Attribute(attr="Mistake"),
                [ast.Constant(str(message))],
            ):
                yield message
