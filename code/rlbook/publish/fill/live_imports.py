"""Refuse a live block that needs a library which the page's Python lacks."""

import ast
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from rlbook.files.problems import Problem
from rlbook.present.live.missing import DRAWING
from rlbook.present.live.needs import needed_before
from rlbook.publish.browser.python import MODULES
from rlbook.publish.export.libraries import IN_A_PAGE
from rlbook.publish.fill.live import blocks_by_line
from rlbook.publish.fill.page import Page
from rlbook.publish.html.libraries import browser_libraries
from rlbook.publish.source.modules import Modules, imports, parse

HAS = "a page has only NumPy, Gymnasium, Babel and the course's own code"


def lacking_libraries(page: Page) -> Iterator[Problem]:
    """Each at the line of its import, or of the live cell that needs that line."""
    blocks = blocks_by_line(page)
    folder = page.chapter.path.parent
    for line, block in blocks.items():
        if block.kind not in ("cell", "stub"):
            continue
        own = [(line + at - 1, name) for at, _, name in imports(parse(block.source))]
        try:
            before = needed_before([*blocks.values()], block.id, {})
        except SyntaxError:
            continue  # it is reported as such
        earlier = [(line, name) for _, s in before for _, _, name in imports(s)]
        for at, name in [*own, *earlier]:
            if lack := _lack(name, folder):
                cause = f"this live cell needs {lack}, and {HAS}"
                yield Problem(page.chapter.path, at, cause)
                break


def _lack(name: str, folder: Path) -> str | None:
    """The library that an import lacks, with the course's file that asks for it."""
    modules = Modules(folder)
    due: list[tuple[str, Path | None]] = [(name, None)]
    seen: set[Path] = set()
    while due:
        name, asker = due.pop()
        top = name.partition(".")[0]
        parts = name.split(".")
        steps = (".".join(parts[: n + 1]) for n in range(len(parts)))
        files = set(filter(None, map(modules.find, steps)))
        is_own = files or any((f / top).is_dir() for f in modules.folders)
        if not (is_own or top in _available() or (asker and top in DRAWING)):
            return f"{top} (which {asker.name} imports)" if asker else top
        for path in sorted(files - seen):
            seen.add(path)
            # One inside a function or a `try` may never be needed.
            kinds = (ast.Import, ast.ImportFrom)
            at_once = [s for s in modules.files[path].body if isinstance(s, kinds)]
            found = imports(ast.Module([*at_once], []), modules.package_of(path))
            due += [(imported, path) for _, _, imported in found]
    return None


@cache
def _available() -> set[str]:
    built_in = json.loads((browser_libraries() / "python" / MODULES).read_bytes())
    return {*built_in, *IN_A_PAGE}
