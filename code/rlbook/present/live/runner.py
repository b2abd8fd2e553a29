"""Run one live block as the page does. It is plain Python, and runs outside one too."""

import ast
import builtins
import contextvars
import sys
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, Literal

from rlbook.present.language import Language, using
from rlbook.present.live import missing
from rlbook.present.live.blocks import LiveBlock
from rlbook.present.live.errors import error_event
from rlbook.present.live.fresh import Libraries, fresh_python
from rlbook.present.live.listings import Edited, Replacing
from rlbook.present.live.needs import needed_before
from rlbook.present.live.output import Emit, Output, Stream
from rlbook.present.live.places import Places

COURSE = Path(__file__).resolve().parents[4]
MAX_BYTES = 2**28
"""The subjects' limit of memory in a page, which may be on a phone."""
SPARE_BYTES = 2**23
"""Held back during a run, to report with if the run takes all the rest."""
FIXED = "<chapter>"
"""The file name of the cells that cannot be edited."""


def run(
    data: Mapping[str, Any],
    id: str,
    edits: Mapping[str, str],
    emit: Emit,
    course: Path = COURSE,
    language: Language | None = None,
) -> Literal["done", "failed"]:
    """Run a block of a page's `live-data`, and give `emit` each event.

    `edits` has the reader's code by block. A failed check is no failed run.
    """
    edition = course / "book" / data["language"]
    words = (language or Language.load(edition)).catalogue
    blocks = [LiveBlock(**block) for block in data["blocks"]]
    page = _Page(blocks, id, edits, Output(emit))
    folders = [(edition / data["page"]).parent, course / "code"]
    try:
        with fresh_python(folders, [page.replacing]) as libraries:
            # NumPy's and `decimal`'s settings are context variables.
            context = contextvars.Context()
            spare = bytes(SPARE_BYTES)
            try:
                context.run(page.run, libraries, data["language"], words)
            finally:
                del spare
    except BaseException as error:
        page.output.flush()
        with using(Language(data["language"], words, missing=set())):
            emit(error_event(error, page.places, {id, *page.edits}))
        if isinstance(error, MemoryError):
            emit({"type": "notice", "kind": "memory"})
        return "failed"
    finally:
        page.output.flush()
        page.output.is_muted = True  # an object of this run may outlive it
    return "done"


class _Page:
    def __init__(
        self, blocks: list[LiveBlock], id: str, edits: Mapping[str, str], output: Output
    ) -> None:
        self.blocks, self.output = blocks, output
        self.live = {block.id: block for block in blocks if block.id}
        self.block = self.live[id]
        built = {block.id: block.source for block in self.live.values()}
        self.edits = {i: edits[i] for i in built if edits.get(i, built[i]) != built[i]}
        self.places = Places(built | self.edits)
        edited = [self.live[i] for i in self.edits if self.live[i].kind == "listing"]
        edited.sort(key=lambda block: block is self.block)
        self.replacing = Replacing(edited, self.places)

    def run(
        self, libraries: Libraries, code: str, words: dict[str, set[str]] | None
    ) -> None:
        """`libraries` undoes all that this sets."""
        sys.stdin = missing.NoKeyboard()
        sys.stdout = Stream(self.output, "stdout")
        sys.stderr = Stream(self.output, "stderr")
        vars(builtins).update(
            display=self.output.display, exit=missing.leave, quit=missing.leave
        )
        own = vars(builtins) | {"__import__": libraries.import_for_reader}
        self.places.parse(self.block.id)  # its own slip is told before any other
        # This run's `rlbook` is not the one that this module belongs to.
        language = import_module("rlbook.present.language")
        language.set_page_language(language.Language(code, words, missing=set()))
        vars(import_module("rlbook.core.checks"))["MAX_BYTES"] = MAX_BYTES
        if self.block.kind != "listing":
            self._run_cell(self.block, _main(own))
        elif self._run_listing(_main(own)) and self.block.experiment:
            self._run_cell(self.live[self.block.experiment], _main(own))
        self.output.flush()
        # A renamed function would pass the book's result off as the reader's own.
        for name in sorted({n.rpartition(".")[2] for n in self.replacing.not_replaced}):
            self.output.emit({"type": "notice", "kind": "unreplaced", "name": name})

    def _run_cell(self, cell: LiveBlock, variables: dict[str, Any]) -> None:
        statements = self.places.parse(cell.id).body
        self.output.is_muted = True
        for block, statement in needed_before(self.blocks, cell.id, self.edits):
            _execute([statement], block.id or FIXED, variables)
        self.output.is_muted = False
        self._show(statements, cell.id, variables)

    def _run_listing(self, variables: dict[str, Any]) -> bool:
        """Tell whether it still defines any of the book's names."""
        listing = Edited(self.block, self.places)
        for name in self.block.names:
            found = vars(_module_of(name)).items()
            variables |= {n: value for n, value in found if not n.startswith("__")}
        self._show(listing.rest, self.block.id, variables)
        return bool(listing.definitions)

    def _show(
        self, statements: list[ast.stmt], id: str, variables: dict[str, Any]
    ) -> None:
        """Run them, and display the last one's value."""
        last = statements[-1] if statements else None
        if isinstance(last, ast.Expr) and not _is_quiet(last, self.places.sources[id]):
            # Shown from its own line, at which a value that cannot be shown points.
            variables["__show__"] = self._show_value
            call = ast.Call(ast.Name("__show__", ast.Load()), [last.value], [])
            statements = [*statements[:-1], ast.copy_location(ast.Expr(call), last)]
        _execute(statements, id, variables)

    def _show_value(self, value: object) -> None:
        if value is not None:
            self.output.display(value)


def _main(own_builtins: dict[str, Any]) -> dict[str, Any]:
    """A new namespace. Dataclasses and `pickle` look for it among the modules."""
    module = sys.modules["__main__"] = ModuleType("__main__")
    vars(module)["__builtins__"] = own_builtins
    return vars(module)


def _execute(statements: list[ast.stmt], file: str, variables: dict[str, Any]) -> None:
    module = ast.fix_missing_locations(ast.Module(statements, []))
    exec(compile(module, file, "exec"), variables)


def _is_quiet(last: ast.stmt, source: str) -> bool:
    """Whether a semicolon follows the statement."""
    line = source.encode().splitlines()[(last.end_lineno or 1) - 1]
    return line[last.end_col_offset :].lstrip().startswith(b";")


def _module_of(name: str) -> ModuleType:
    """The module that holds a listing's dotted name."""
    first, *parts = name.split(".")
    module = import_module(first)
    while hasattr(module, "__path__"):
        module = import_module(f"{module.__name__}.{parts.pop(0)}")
    return module
