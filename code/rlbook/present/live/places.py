"""Compile a reader's code so that a traceback leads back to its block and line."""

import ast
import copy
import linecache
import warnings
from collections.abc import Mapping
from types import CodeType

BLOCK_LINES = 1_000_000
"""Inside a module of the book, line 2 of the third block counts as line 3,000,002."""


class Places:
    """The code of a page's live blocks, by id. An id is its block's file name too."""

    def __init__(self, sources: Mapping[str, str]) -> None:
        self.sources = sources
        self._ids = list(sources)
        for id, source in sources.items():  # for `inspect` and for warnings
            lines = [f"{line}\n" for line in source.split("\n")]
            linecache.cache[id] = (len(source), None, lines, id)

    def parse(self, id: str) -> ast.Module:
        """A block's statements, with the errors that only compiling finds raised."""
        with warnings.catch_warnings(action="ignore"):  # they come when it is run
            tree = ast.parse(self.sources[id], id)
            compile(tree, id, "exec")
        return tree

    def marked(self, id: str, statement: ast.stmt) -> ast.stmt:
        """A block's statement, to stand among those of a module."""
        offset = BLOCK_LINES * (self._ids.index(id) + 1)
        return ast.increment_lineno(copy.deepcopy(statement), offset)

    def unmarked(self, code: CodeType) -> CodeType:
        """A module's code, in which marked functions have their own file and lines."""
        parts = (
            self.unmarked(c) if isinstance(c, CodeType) else c for c in code.co_consts
        )
        code = code.replace(co_consts=tuple(parts))
        if place := self.find(code.co_filename, code.co_firstlineno):
            return code.replace(co_filename=place[0], co_firstlineno=place[1])
        return code

    def find(self, file: str | None, line: int | None) -> tuple[str, int] | None:
        """The block and line that a frame names, if they are a live block's."""
        count, line = divmod(line or 1, BLOCK_LINES)
        if 0 < count <= len(self._ids):
            return self._ids[count - 1], line
        return (file, line) if file and file in self.sources else None
