"""Runs inside a kernel, and saves every variable, since prose may come to name any."""

import ast
import dataclasses
import io
import pickle
import sys
import warnings
import zlib
from collections.abc import Callable, Mapping
from contextlib import redirect_stderr, redirect_stdout, suppress
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from rlbook.present.words import Label, Verbatim
from rlbook.publish.run.handover import Checksum
from rlbook.publish.run.kept import MOST_KEPT_NUMBERS, Reducer, properties
from rlbook.publish.run.records import Absent
from rlbook.publish.run.results import Variables
from rlbook.publish.source.bindings import AMBIGUOUS, conditions_in, rebound_in

MOST_IN_A_VARIABLE = 500_000
"""In an array's numbers; any other item counts as `ITEM` of them."""
ITEM = 10
DEEPEST = 12
TOO_LARGE = "this is too large for prose; give the part that it needs a name of its own"
NO_DATA = "prose cannot use a {}; give the numbers that it needs a name in a cell"
Fields = Callable[[Any], dict[str, Any] | None]


class Watch:
    """Notes which variables take a second value, and copies the rest at the end."""

    def __init__(
        self,
        names: dict[str, Any],
        is_library: Callable[[str], bool],
        clean: Callable[[str], str],
    ) -> None:
        self.names = names
        self.is_library = is_library
        self.clean = clean
        self.jupyters = dict(names)
        self.first: dict[str, int] = {}
        self.ambiguous: set[str] = set()
        self.conditions: dict[str, str] = {}

    def after_cell(self, code: str) -> None:
        """Compare each variable with its first value."""
        try:
            tree = ast.parse(code)
        except SyntaxError:
            return  # the cell is tagged to raise, and has done nothing
        self.ambiguous |= rebound_in(tree)
        self.conditions.update(conditions_in(tree))
        own = self._own()
        self.ambiguous |= self.first.keys() - own.keys()
        for name in own.keys() - self.ambiguous:
            state = _State(self._fields).of(own[name])
            if self.first.setdefault(name, state) != state:
                self.ambiguous.add(name)

    def variables(self) -> Variables:
        """What prose gets of each."""
        values = {name: Absent(AMBIGUOUS.format(name)) for name in self.ambiguous}
        # No cell asked for these properties, so what they print or warn of is no fault.
        with (
            warnings.catch_warnings(action="ignore"),
            redirect_stdout(io.StringIO()),
            redirect_stderr(io.StringIO()),
        ):
            for name, value in self._own().items():
                if name not in values:
                    values[name] = _Copier(self.clean, self._fields).plain(value)
        pickled = {name: pickle.dumps(values[name]) for name in sorted(values)}
        return Variables(pickled, self.conditions)

    def _own(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in self.names.items()
            if name[0] != "_" and self.jupyters.get(name, self) is not value
        }

    def _fields(self, value: Any) -> dict[str, Any] | None:
        """The data in an object or module of the course; None for a library's."""
        if isinstance(value, ModuleType):
            members = vars(value) if self._is_own(value) else None
            return members and {n: x for n, x in members.items() if n.isupper()}
        if isinstance(value, type):
            return None
        if dataclasses.is_dataclass(value):
            names = (field.name for field in dataclasses.fields(value))
            fields = {name: getattr(value, name, None) for name in names}
        elif isinstance(value, SimpleNamespace) or self._is_own(
            sys.modules.get(type(value).__module__)
        ):
            fields = {}
        else:
            return None
        worked_out = properties(value)
        held = getattr(value, "__dict__", {}).items()
        return fields | {name: x for name, x in held if name not in worked_out}

    def _is_own(self, module: ModuleType | None) -> bool:
        file = getattr(module, "__file__", None)
        top = getattr(module, "__name__", "").partition(".")[0]
        return top in ("__main__", "rlbook") or (
            file is not None and not self.is_library(file)
        )


class _Copier(Reducer):
    """Copies one variable. A part that `keep` would refuse fails only if it is used."""

    def __init__(self, clean: Callable[[str], str], fields: Fields) -> None:
        super().__init__(clean)
        self.fields = fields
        self.room = MOST_IN_A_VARIABLE
        self.depth = 0
        self.asking: list[type] = []

    def plain(self, value: Any) -> Any:
        is_array = isinstance(value, np.ndarray)
        is_long = isinstance(value, list | tuple | range | Mapping)
        self.depth += 1
        try:
            size = value.size if is_array else len(value) if is_long else 0
            if size > MOST_KEPT_NUMBERS or self.room < 0 or self.depth > DEEPEST:
                return Absent(TOO_LARGE)
            self.room -= ITEM + size
            if isinstance(value, Label):  # a page translates it if it shows it
                parts = {name: self._as_said(x) for name, x in value.values.items()}
                return Label(self.clean(value.message), **parts)
            return super().plain(value)
        except Exception as error:
            return Absent(self.clean(str(error)))
        finally:
            self.depth -= 1

    def _as_said(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return list(map(self._as_said, value))
        copy = self.plain(value)
        return Verbatim(copy) if isinstance(value, Verbatim) else copy

    def attributes(self, value: Any) -> list[str]:
        if (fields := self.fields(value)) is None:
            raise TypeError(NO_DATA.format(type(value).__name__))
        return [n for n in (*fields, *properties(value)) if n[0] != "_"]

    def part(self, value: Any, name: str) -> Any:
        if name not in properties(value):
            return super().part(value, name)
        if type(value) in self.asking:  # it could make new objects without end
            return Absent(TOO_LARGE)
        self.asking.append(type(value))
        try:
            return super().part(value, name)
        except Exception as error:
            return Absent(self.clean(f"{name} raised {error!r}"))
        finally:
            self.asking.pop()


class _State(pickle.Pickler):
    """A checksum of the data in a value, which runs none of the course's code."""

    def __init__(self, fields: Fields) -> None:
        self.checksum = Checksum()
        super().__init__(self.checksum, protocol=5)
        self.fields = fields

    def of(self, value: Any) -> int:
        if isinstance(value, np.ndarray) and value.size > MOST_KEPT_NUMBERS:
            return 0  # prose gets none of it
        with suppress(RecursionError):
            self.dump(value)
        return self.checksum.value

    def reducer_override(self, value: Any) -> Any:
        match value:
            case _ if value is list:
                return NotImplemented
            case np.ndarray() if value.dtype.kind in "biuf":
                # Prose sees a large one only through properties, so a sample will do.
                sample = value.flat[:: value.size // MOST_KEPT_NUMBERS | 1]
                mask = np.ma.getmask(sample).tobytes()
                state: Any = [value.shape, zlib.crc32(sample.tobytes() + mask)]
            case np.ndarray() | np.generic():
                state = value.tolist()
            case Mapping():
                state = list(value.items())
            case list() | tuple():
                state = list(value)
            case str() | int() | float() | range():
                state = repr(value)
            case _:
                state = self.fields(value)
        # As an item, which pickle writes once it knows the object: it may hold itself.
        return list, (), None, iter([state])
