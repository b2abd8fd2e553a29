"""Load a chapter's families of questions, and draw from them."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from rlbook.files.problems import Problem, SourceError
from rlbook.files.text import read_text
from rlbook.present.quiz import Family, Question

MOST_DRAWS = 2000


@dataclass(frozen=True)
class Loaded:
    """A family, with its name and its file."""

    name: str
    family: Family
    path: Path

    def error(self, cause: str) -> SourceError:
        """A fault of the family as a whole."""
        code = getattr(self.family.draw, "__code__", None)
        line = code.co_firstlineno if code and code.co_filename == str(self.path) else 1
        return SourceError(Problem(self.path, line, f"{self.name} {cause}"))

    def questions(self, seed: int) -> Iterator[Question]:
        """Those that the family accepts, and in which no slip would pass."""
        rng = np.random.default_rng(seed)
        for _ in range(MOST_DRAWS):
            with _blamed_on(self.path):
                question: object = self.family.draw(rng)
            if not isinstance(question, Question | None):
                raise self.error(f"must return a Question or None, not {question!r}")
            if question and question.tells_slips_apart:
                yield question


def load_families(paths: list[Path]) -> dict[str, Loaded | None]:
    """By name. A later file replaces a family, or drops it with `name = None`."""
    found: dict[str, Loaded | None] = {}
    for path in paths:
        names: dict[str, Any] = {"__name__": path.stem, "__file__": str(path)}
        source = read_text(path)
        with _blamed_on(path):
            exec(compile(source, str(path), "exec"), names)
        for name, value in names.items():
            if isinstance(value, Family):
                found[name] = Loaded(name, value, path)
            elif value is None and name in found:
                found[name] = None
    return found


@contextmanager
def _blamed_on(path: Path) -> Iterator[None]:
    try:
        yield
    except SyntaxError as error:
        place = Path(error.filename or path)
        raise SourceError(Problem(place, error.lineno or 1, error.msg)) from None
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno or 1 for frame in frames if frame.filename == str(path)]
        cause = f"{type(error).__name__}: {error}"
        raise SourceError(Problem(path, [1, *lines][-1], cause)) from None
