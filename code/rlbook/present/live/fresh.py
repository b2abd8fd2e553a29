"""Give each run the course's modules anew, and undo what it did to the libraries."""

import builtins
import logging
import os
import random
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from rlbook.present.live import missing

OWN_PACKAGES = ("__main__", "rlbook", *missing.DRAWING)


class Libraries:
    """The attributes of each library that a program imports, as it first found them."""

    def __init__(self) -> None:
        self._before: dict[ModuleType, dict[str, Any]] = {}
        self._note(sys)
        self._note(builtins)

    def import_for_reader(self, name: str, *values: Any, **named: Any) -> ModuleType:
        """The `__import__` of a live block."""
        if name.partition(".")[0] in missing.DRAWING:
            raise missing.NoDrawingError
        module = __import__(name, *values, **named)
        self._note(module)
        return module

    def _note(self, module: ModuleType) -> None:
        if module not in self._before:
            self._before[module] = dict(vars(module))
            for part in self._before[module].values():
                inside = f"{module.__name__}."
                if isinstance(part, ModuleType) and part.__name__.startswith(inside):
                    self._note(part)

    def restore(self) -> None:
        """What a library has added stays, since it may be a part imported late."""
        for name in vars(builtins).keys() - self._before[builtins].keys():
            del vars(builtins)[name]
        for module, before in self._before.items():
            vars(module).update(before)


@contextmanager
def fresh_python(folders: Sequence[Path], hooks: Sequence[Any]) -> Iterator[Libraries]:
    """Inside, `rlbook` and the modules in `folders` are imported anew, by `hooks`."""
    libraries = Libraries()
    path, finders, environment = [*sys.path], [*sys.meta_path], dict(os.environ)
    limit, directory = sys.getrecursionlimit(), Path.cwd()
    handlers, level = [*logging.root.handlers], logging.root.level
    hidden, registered = _take_modules(folders), _take_environments()
    sys.path[:0] = map(str, folders)
    sys.meta_path[:0] = [*hooks, missing.StandIns()]
    os.environ["TQDM_DISABLE"] = "1"  # as in a build: a page cannot redraw a line
    try:
        with warnings.catch_warnings():
            yield libraries
    finally:
        libraries.restore()
        sys.setrecursionlimit(limit)
        sys.path[:], sys.meta_path[:] = path, finders
        _take_modules(folders)
        _take_environments()
        sys.modules.update(hidden)
        _registry().update(registered)
        logging.root.handlers[:] = handlers  # the run's own would write to its output
        logging.root.setLevel(level)
        os.chdir(directory)
        for name in os.environ.keys() - environment.keys():
            del os.environ[name]
        os.environ.update(environment)
        # Unseeded draws must differ from run to run, even after a run that seeded them.
        random.seed()
        np.random.seed()  # noqa: NPY002


def _take_modules(folders: Sequence[Path]) -> dict[str, ModuleType]:
    """Remove the course's modules, and matplotlib's, from those that Python knows."""
    inside = tuple(f"{folder}{os.sep}" for folder in folders)
    names = [
        name
        for name, module in sys.modules.items()
        if name.partition(".")[0] in OWN_PACKAGES
        or any(place.startswith(inside) for place in _places(module))
    ]
    return {name: sys.modules.pop(name) for name in names}


def _places(module: object) -> list[str]:
    known = vars(module) if type(module) is ModuleType else {}
    spec = known.get("__spec__")
    if spec and not spec.origin:  # a folder without __init__.py
        return [*(spec.submodule_search_locations or ())]
    return [known.get("__file__") or ""]


def _registry() -> dict[str, Any]:
    return getattr(sys.modules.get("gymnasium"), "registry", {})


def _take_environments() -> dict[str, Any]:
    """Remove all but Gymnasium's own, as it warns of one that is registered twice."""
    added = [
        name
        for name, spec in _registry().items()
        if not str(
            getattr(spec.entry_point, "__module__", spec.entry_point)
        ).startswith("gymnasium.")
    ]
    return {name: _registry().pop(name) for name in added}
