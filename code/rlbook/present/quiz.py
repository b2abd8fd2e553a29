"""Families of numeric questions, from which `rlbook teach` draws a quiz's variants."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

MOST_PLACES = 6


class Question:
    """One variant: its answer, and by name the values that its text shows.

    The student gives `places` decimals, and may be one unit off in the last. With
    none, the answer is a whole number and must be exact. `slips` are the results of
    usual mistakes: a variant in which one would pass is drawn again.
    """

    def __init__(
        self, answer: float, /, places: int, slips: Iterable[float] = (), **values: Any
    ) -> None:
        is_number = isinstance(answer, Real) and not isinstance(answer, bool)
        if not is_number or not math.isfinite(answer):
            raise ValueError(f"the answer must be one finite number, not {answer!r}")
        if not isinstance(places, int) or not 0 <= places <= MOST_PLACES:
            raise ValueError(f"places must be from 0 to {MOST_PLACES}, not {places!r}")
        if places == 0 and not math.isclose(answer, round(answer), abs_tol=1e-9):
            raise ValueError(f"the answer {answer} is not whole, so it needs places")
        self.answer = float(answer) if places else round(answer)
        self.places = places
        self.slips = [float(slip) for slip in slips]
        self.values = values

    @property
    def tolerance(self) -> float:
        """How far from the rounded answer a right one may be."""
        return 10**-self.places if self.places else 0

    @property
    def tells_slips_apart(self) -> bool:
        """Whether each slip is wrong, however it and the answer are rounded."""
        margin = 3 * self.tolerance or 0.5
        return all(abs(slip - self.answer) > margin for slip in self.slips)


@dataclass(frozen=True)
class Family:
    """Draws a question, or None for numbers that make a poor one."""

    draw: Callable[[np.random.Generator], Question | None]


def family(draw: Callable[[np.random.Generator], Question | None]) -> Family:
    """Make a family of `draw(rng)`, which takes all its chance from `rng`."""
    return Family(draw)
