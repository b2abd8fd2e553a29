"""Copy a variable for prose. What `keep` would refuse fails only if it is used."""

import dataclasses
import dis
from collections import deque
from collections.abc import Callable, Mapping
from types import MappingProxyType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from rlbook.present.words import Label, Verbatim
from rlbook.publish.run.kept import MOST_KEPT_NUMBERS, Reducer, properties
from rlbook.publish.run.records import Absent, Record, SavedLabel
from rlbook.publish.source.bindings import AMBIGUOUS

MOST_IN_A_VARIABLE = 500_000
"""In an array's numbers; any other item counts as `ITEM` of them."""
ITEM = 10
DEEPEST = 12
TOO_LARGE = "this is too large for prose; give the part that it needs a name of its own"
NO_DATA = "prose cannot use a {}; give the numbers that it needs a name in a cell"
NOT_ASKED = "only a dataclass's properties are worked out; give {} a name in a cell"
IsOwn = Callable[[str], bool]
"""Whether the module of this name is the course's."""


def fields_of(value: Any, is_own: IsOwn) -> dict[str, Any] | None:
    """The data in an object or module of the course; None for a library's."""
    if isinstance(value, ModuleType):
        constants = {name: x for name, x in vars(value).items() if name.isupper()}
        return constants if is_own(value.__name__) else None
    is_data = dataclasses.is_dataclass(value) or isinstance(value, SimpleNamespace)
    if isinstance(value, type) or not (is_data or is_own(type(value).__module__)):
        return None
    shared = {
        name: x
        for kind in reversed(type(value).__mro__)
        if is_own(kind.__module__)
        for name, x in vars(kind).items()
        if name[0] != "_" and not hasattr(x, "__get__")
    }
    state: Any = object.__getstate__(value)  # with slots, it is a pair
    own, slots = state if isinstance(state, tuple) else (state, {})
    worked_out = properties(value)
    held = (shared | (own or {}) | slots).items()
    return {name: x for name, x in held if name not in worked_out}


class Copier(Reducer):
    """Copies one variable: its fields at once, and its properties in `finish`."""

    def __init__(
        self, clean: Callable[[str], str], is_own: IsOwn, ambiguous: set[str]
    ) -> None:
        super().__init__(clean)
        self.is_own = is_own
        self.ambiguous = ambiguous
        self.room = MOST_IN_A_VARIABLE
        self.depth = 0
        self.asking: tuple[type, ...] = ()
        self.postponed: deque[tuple[Record, Any, str, tuple[type, ...]]] = deque()

    def plain(self, value: Any) -> Any:
        """The copy, or why there is none."""
        self.depth += 1
        try:
            return self._within_limits(value)
        except Exception as error:
            return Absent(self.clean(str(error)))
        finally:
            self.depth -= 1

    def _within_limits(self, value: Any) -> Any:
        is_mapping = isinstance(value, dict | MappingProxyType)
        size = (
            len(value) if is_mapping or isinstance(value, list | tuple | range) else 0
        )
        size = value.size if isinstance(value, np.ndarray) else size
        if size > MOST_KEPT_NUMBERS or self.room < 0 or self.depth > DEEPEST:
            return Absent(TOO_LARGE)
        self.room -= ITEM + size
        if isinstance(value, Label):  # a page translates it if it shows it
            parts = {name: self._as_said(x) for name, x in value.values.items()}
            return SavedLabel(self.clean(value.message), **parts)
        # Any other mapping may read a file for each item.
        if isinstance(value, np.matrix | Mapping) and not is_mapping:
            return Absent(NO_DATA.format(type(value).__name__))
        copy = super().plain(value)
        lost = [key for key in copy if isinstance(key, Absent)] if is_mapping else []
        return lost[0] if lost else copy

    def _as_said(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return list(map(self._as_said, value))
        copy = self.plain(value)
        return Verbatim(copy) if isinstance(value, Verbatim) else copy

    def fill(self, record: Record, value: Any) -> None:
        """Give the record the object's public fields."""
        if (fields := fields_of(value, self.is_own)) is None:
            raise TypeError(NO_DATA.format(type(value).__name__))
        for name, field in fields.items():
            if name[0] != "_":
                setattr(record, name, self.plain(field))
        for name in (name for name in properties(value) if name[0] != "_"):
            setattr(record, name, Absent(NOT_ASKED.format(name)))
            if dataclasses.is_dataclass(value):
                self.postponed.append((record, value, name, self.asking))

    def finish(self) -> None:
        """Work out the properties, which may change what other variables hold."""
        while self.postponed:
            record, value, name, asking = self.postponed.popleft()
            self.asking = (*asking, type(value))
            # Such a property could make new objects without end.
            is_endless = type(value) in asking or self.room < 0
            copy = Absent(TOO_LARGE) if is_endless else self._ask(value, name)
            setattr(record, name, copy)

    def _ask(self, value: Any, name: str) -> Any:
        asked = getattr(type(value), name)
        function = getattr(asked, "fget", None) or asked.func
        if getattr(function, "__module__", "") == "__main__":
            for step in dis.get_instructions(function):
                if step.opname == "LOAD_GLOBAL" and step.argval in self.ambiguous:
                    return Absent(AMBIGUOUS.format(step.argval))
        try:
            return self.plain(getattr(value, name))
        except (Exception, SystemExit) as error:
            return Absent(self.clean(f"{name} raised {error!r}"))
