"""What a page's Python lacks, and how a program is told so."""

import io
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn

DRAWING = ("matplotlib", "mpl_toolkits", "pylab", "cycler", "fontpkg_sarabun")
"""Libraries that a module may import for figures which the page never draws."""


class NoDrawingError(RuntimeError):
    """A program asked for matplotlib."""

    def __init__(self) -> None:
        super().__init__("matplotlib does not run in the page")


class NoInputError(RuntimeError):
    """A program asked for the keyboard."""


class NoKeyboard(io.TextIOBase):
    """Stands in for `sys.stdin`."""

    def read(self, size: int | None = -1, /) -> NoReturn:
        raise NoInputError("input() does not work in the page")

    readline = read


def leave(code: object = None) -> NoReturn:
    """`exit()`, which unlike Python's own closes no stream."""
    raise SystemExit(code)


class _Absent(type):
    """Any part of such a library: fit for an annotation or a base, but not to use."""

    def __getattr__(cls, name: str) -> Any:
        return _part(name)

    def __truediv__(cls, name: str) -> Any:
        return cls

    def __call__(cls, *values: Any, **named: Any) -> NoReturn:
        raise NoDrawingError

    __getitem__ = __setitem__ = __call__


def _part(name: str) -> _Absent:
    if name.startswith("_"):
        raise AttributeError(name)
    return _Absent(name, (), {})


class StandIns:
    """An import hook, by which a chapter's module of figures still gives its tables."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name.partition(".")[0] not in DRAWING:
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = _part


def of_this_run(module: str, name: str) -> Any:
    """A class of the `rlbook` that the running program imported, for `isinstance`."""
    return getattr(sys.modules.get(f"rlbook.present.{module}"), name, ())
