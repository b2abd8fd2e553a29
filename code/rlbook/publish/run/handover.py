"""Runs inside a kernel, and finds what shown cells get from the removed ones.

A downloaded notebook has no removed cell, so it must need nothing of theirs.
"""

import dis
import pickle
import sys
import zlib
from collections.abc import Callable, Iterator
from random import Random
from types import CodeType, GeneratorType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from rlbook.publish.run.witness import shared_generators

SHARED_STATE = "a generator, setting or environment that a module holds"


class Handover:
    """Compares the names that later cells read, before and after a removed cell."""

    def __init__(
        self,
        names: dict[str, Any],
        shown: list[str | None],
        modules: Callable[[], list[ModuleType]],
    ) -> None:
        """`shown` has each cell's Python, or None if the cell is removed."""
        self.names = names
        self.modules = modules
        self.text = "\n".join(filter(None, shown))
        self.handed_on: dict[int, set[str]] = {}
        self.needed: dict[int, set[str]] = {}
        self.before: dict[str, Any] = {}
        uses = [list(global_uses(_compiled(source or ""))) for source in shown]
        # A function looks its names up whenever it is called.
        late = {name for cell in uses for how, name in cell if how == "LOAD_GLOBAL"}
        needed: set[str] = set()
        is_last = True
        for index in reversed(range(len(shown))):
            is_last &= shown[index] is None
            if shown[index] is None and not is_last:
                self.needed[index] = needed | late | {SHARED_STATE}
            for how, name in reversed(uses[index]):
                needed = needed - {name} if how == "STORE_NAME" else needed | {name}

    def before_cell(self, index: int) -> None:
        """Note the values that matter."""
        for name in self.needed.get(index, ()):
            self._state(name)  # the first pickling of an object may leave it a cache
        self.before = {name: self._state(name) for name in self.needed.get(index, ())}

    def after_cell(self, index: int) -> None:
        """Note which of them changed."""
        changed = {
            name for name, was in self.before.items() if self._state(name) != was
        }
        if changed:
            self.handed_on[index] = changed

    def _state(self, name: str) -> Any:
        if name == SHARED_STATE:
            return shared_generators(), np.get_printoptions(), self._elsewhere()
        if name == "get_ipython":
            return None  # a % command reads it, and every cell changes the shell
        value = self.names.get(name)
        if isinstance(value, GeneratorType):
            return id(value), str(getattr(value.gi_frame, "f_locals", None))
        if isinstance(value, ModuleType):
            return {
                name: id(member)
                for name, member in vars(value).items()
                if name[0] != "_" and not isinstance(member, ModuleType)
            }
        return name in self.names and _checksum(value)

    def _elsewhere(self) -> list[Any]:
        """The generators in the course's modules, and the environments in use."""
        members = (m for module in self.modules() for m in vars(module).values())
        generators = [m for m in members if isinstance(m, np.random.Generator | Random)]
        registry = getattr(sys.modules.get("gymnasium"), "registry", ())
        return [*map(_checksum, generators), *(n for n in registry if n in self.text)]


def _checksum(value: Any) -> int | tuple[int, int]:
    checksum = _Checksum()
    try:
        # By value, so that a closure or a class of the cells counts too.
        cloudpickle.dump(value, checksum, protocol=5)
    except Exception:
        return id(value), checksum.value  # as far as it could be read
    return checksum.value


class _Checksum:
    value = 0

    def write(self, data: Any) -> None:
        raw = data.raw() if isinstance(data, pickle.PickleBuffer) else data
        self.value = zlib.crc32(raw, self.value)


def _compiled(source: str) -> CodeType:
    try:
        return compile(source, "cell", "exec")
    except SyntaxError:
        return compile("", "cell", "exec")  # its own run reports it


def global_uses(code: CodeType) -> Iterator[tuple[str, str]]:
    """How the code uses each global name, in order."""
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_NAME", "LOAD_GLOBAL", "STORE_NAME"):
            yield step.opname, step.argval
        elif isinstance(inner := step.argval, CodeType):
            runs_now = inner.co_name.endswith("comp>") or inner.co_name == "<genexpr>"
            for how, name in global_uses(inner):
                if how != "STORE_NAME":
                    yield "LOAD_NAME" if runs_now else "LOAD_GLOBAL", name
