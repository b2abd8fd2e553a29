"""The checks of the chapter on luck."""

from collections.abc import Sequence
from math import isclose, sqrt
from typing import Any

import numpy as np

from rlbook.present.checks import Mistake, check
from rlbook.present.probes.common import call, one_number, row_of_numbers, shown

# The differences are 1, 1, 1 and 9: their mean is 3, and their variance 16.
X, Y, MEAN, ERROR = [10, 30, 20, 40], [11, 31, 21, 49], 3, 2
UNPAIRED_ERROR = sqrt((500 + 788) / 3 / 4)
OTHER_PAIRS = [
    ([5, 8], [4, 3], -3, 2),
    ([3, -1, 7], [5.5, 1.5, 9.5], 2.5, 0),
    ([1, 2, 3, 4, 5], [6, 2, -2, 4, 5], 0, sqrt(2.5)),
]


def _is(found: float, right: float) -> bool:
    return isclose(found, right, abs_tol=1e-6)


@check
def paired(function: Any, *, seed: int) -> None:
    """`paired(X, Y)` gives the mean of Y − X, and its standard error."""

    def ask(X: Any, Y: Any) -> list[float]:
        found = call(function, "paired(X, Y)", np.array(X, float), np.array(Y, float))
        return row_of_numbers(found, "paired", 2)

    mean, error = ask(X, Y)
    if _is(mean, -MEAN):
        raise Mistake(
            "Your mean difference has the wrong sign. It must be positive when `Y` is"
            " ahead."
        )
    if _is(mean, ERROR) and _is(error, MEAN):
        raise Mistake("Your two numbers are swapped. Return the mean difference first.")
    if _is(error, UNPAIRED_ERROR):
        raise Mistake(
            "That is the unpaired standard error, which keeps the luck that both"
            " share. Take the difference in each episode first."
        )
    if _is(error, sqrt(3)):
        raise Mistake(
            "Your standard error is a little too small. The estimate of the variance"
            " divides the squares by n − 1, and not by n."
        )
    if _is(error, 4):
        raise Mistake(
            "Your second number is the spread of single differences, or a variance."
            " The standard error is the standard deviation over the root of n."
        )
    if _is(error, 1):
        raise Mistake(
            "You divide the standard deviation by n. The error of a mean falls only"
            " with the square root of n."
        )
    for first, second, *right in [(X, Y, MEAN, ERROR), *OTHER_PAIRS]:
        if not all(map(_is, found := ask(first, second), right)):
            raise Mistake(
                "For `X = {X}` and `Y = {Y}` you return `{found}`, and not `{right}`."
                " Print the differences, their mean and their variance, and compare"
                " each with a calculation by hand.",
                X=shown(first),
                Y=shown(second),
                found=shown([round(each, 3) for each in found]),
                right=shown([round(each, 3) for each in right]),
            )


WINNERS_MEANS = {1: 0, 2: 0.5, 4: 0.875, 5: 0.9375, 9: 0.99609375}


@check
def winner_mean(function: Any, *, seed: int) -> None:
    """`winner_mean(k)` is the expected highest of k errors of ±1."""
    found = {
        k: one_number(call(function, "winner_mean(k)", k), "winner_mean")
        for k in WINNERS_MEANS
    }
    if not any(found.values()):
        raise Mistake(
            "You get 0 for any number of candidates, which is the mean of all their"
            " scores. In each outcome, only the highest score counts."
        )
    if _is(found[2], 2) and _is(found[4], 14):
        raise Mistake(
            "You return the total of the winners' scores. Divide it by the number of"
            " outcomes."
        )
    if _is(found[1], 0.5) and _is(found[2], 0.75):
        raise Mistake(
            "You return the chance that the winner scores +1. An outcome in which the"
            " winner scores −1 must lower the mean."
        )
    for k, right in WINNERS_MEANS.items():
        if not _is(found[k], right):
            raise Mistake(
                "`winner_mean({k})` should be {right:.4f}, but is {found:.4f}. Count"
                " every outcome once, without drawing lots. How many are there?",
                k=k,
                right=right,
                found=found[k],
            )


# Each run's interval reaches 1.15 from its mean, and the mean of all is 20.
RUN_MEANS = [20, 19.2, 21, 18, 17, 17.3, 27.5]
EPISODES = [-1, 1, -1, 1, -1, 1]
COVERING = 3


@check
def coverage(function: Any, *, seed: int) -> None:
    """`coverage(returns)` is the share of rows whose interval holds the mean of all."""

    def ask(means: Sequence[float]) -> float:
        returns = np.add.outer(means, EPISODES)
        return one_number(call(function, "coverage(returns)", returns), "coverage")

    found = ask(RUN_MEANS)
    if found > 1:
        raise Mistake(
            "`coverage` returned {found:.1f}. Return a share between 0 and 1, and not"
            " a count or a percentage.",
            found=found,
        )
    if _is(found, 1):
        raise Mistake(
            "All your intervals cover the mean, even for runs that lie far from it."
            " Make one interval from each row, and compare it with the mean of the"
            " whole array."
        )
    for means, covering in (RUN_MEANS, COVERING), ([-3, 3], 0), ([5, 5, 5.5], 3):
        runs = len(means)
        if not _is(found := ask(means), covering / runs):
            raise Mistake(
                "Of {runs} runs, {covering} had an interval that covers the mean of all"
                " runs, but you returned {found:.3f}. Use the intervals of `estimate`,"
                " and look at both their ends.",
                runs=runs,
                covering=covering,
                found=found,
            )
