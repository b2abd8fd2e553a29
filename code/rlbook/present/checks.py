"""Checks of a student's code, which work alike in a page, a notebook and a build."""

import builtins
from collections.abc import Callable
from dataclasses import dataclass
from inspect import signature
from typing import Any

from rlbook.course import COURSE_SEED
from rlbook.present.curves import Curves
from rlbook.present.tables import Table
from rlbook.present.words import Label

Shown = Table | Curves
Judge = Callable[..., Shown | tuple[Shown, ...] | None]


class Mistake(Exception):
    """What a check raises to name a mistake. It is worded as a `Label` is."""

    def __init__(self, message: str, /, **values: Any) -> None:
        super().__init__(message)
        self.label = Label(message, **values)
        self.results: tuple[Shown, ...] = ()

    def __str__(self) -> str:
        """A hidden check's mistake is read in a traceback, and nothing has tried it."""
        try:
            return str(self.label)
        except (AttributeError, LookupError, TypeError, ValueError):
            return f"{self.label.message} {self.label.values or ''}".rstrip()

    def showing(self, *results: Shown) -> "Mistake":
        """The same mistake, with tables and curves to show under it."""
        self.results = results
        return self


@dataclass(frozen=True, repr=False)
class Verdict:
    """How a check ended, with any tables and curves that it has to show."""

    mistake: Label | None = None
    results: tuple[Shown, ...] = ()

    @property
    def passed(self) -> bool:
        """Whether the check found no mistake."""
        return self.mistake is None

    def __str__(self) -> str:
        return str(self.mistake or Label("Well done: your code passes the check."))

    def __repr__(self) -> str:
        return "<passed>" if self.passed else "<failed>"

    def _repr_markdown_(self) -> str:
        return f"{'✓' if self.passed else '✗'} {self}"


@dataclass(frozen=True)
class Check:
    """Call it with the student's work, to show its verdict."""

    function: Judge

    def judge(self, *work: Any, seed: int | None = None) -> Verdict:
        """The verdict. An error in the student's code is raised as it is."""
        try:
            found = self.function(*work, seed=COURSE_SEED if seed is None else seed)
        except Mistake as mistake:
            return Verdict(mistake.label, mistake.results)
        results = found if isinstance(found, tuple) else (found,)
        for result in results:
            # `return False`, or a returned `Mistake`, would pass a wrong program.
            if result is not None and not isinstance(result, Shown):
                raise TypeError(
                    "a check fails by `raise Mistake(…)`, and may return only a Table"
                    f" or Curves; this one returned {result!r}"
                )
        return Verdict(results=tuple(filter(None, results)))

    def __call__(self, *work: Any) -> None:
        verdict = self.judge(*work)
        for shown in (verdict, *verdict.results):
            # Notebooks and the page have `display`, and a plain script has not.
            getattr(builtins, "display", print)(shown)


def check(function: Judge) -> Check:
    """Make a check of `function(work, *, seed)`.

    It raises a `Mistake`, or returns what to show: nothing, a `Table`, `Curves`,
    or a tuple of those.
    """
    try:
        signature(function).bind_partial(seed=0)
    except TypeError:
        raise TypeError(
            "a check takes a seed, even if it draws nothing: end its parameters with"
            " `*, seed`"
        ) from None
    return Check(function)
