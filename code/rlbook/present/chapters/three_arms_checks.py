"""The checks of the chapter `three-arms`."""

from math import isclose
from typing import Any

from rlbook.present.checks import Mistake, check
from rlbook.present.probes.common import call, one_number, shown

REWARDS = [2, 4, 4, 4, 5, 5, 7, 9]
"""Their mean is 5, and their standard deviation 2."""

SPREADS = (REWARDS, 2), ([7, 13], 3), ([6, 6, 6], 0), ([-1.5] * 4 + [1], 1)

CATCHES_UP = [0, 5, 5, 5, 5], [7, 2, 2, 2, 2]
FALLS_BACK = [9, 0, 0, 9, 9], [1, 5, 5, 1, 1]
DRAWS_LEVEL = [0, 4, 4, 4], [2, 2, 2, 2]
RACES = [
    (*CATCHES_UP, 4),
    (*FALLS_BACK, 4),
    (*DRAWS_LEVEL, 3),
    ([5, 5, 5], [1, 1, 1], 1),
    ([1, 1, 9], [2, 2, 2], 3),
    ([1, 1, 1], [5, 5, 5], 0),
    ([9, 1, 1], [1, 1, 9.5], 0),
    ([3, 1], [1, 3], 0),
    ([9, 0, 9, 0, 9, 0], [1, 9, 1, 9, 1, 1], 5),
]


@check
def spread(spread: Any, *, seed: int) -> None:
    """The standard deviation of equally likely rewards."""

    def of(rewards: Any) -> float:
        return one_number(call(spread, "spread(rewards)", list(rewards)), "spread")

    def near(seen: float, value: float) -> bool:
        return isclose(seen, value, abs_tol=1e-3)

    seen = of(REWARDS)
    if near(seen, 4):
        raise Mistake(
            "That is the variance, whose unit is the square of a point. One more step"
            " turns it into the standard deviation."
        )
    if near(seen, 0) or near(seen, 1.5):
        raise Mistake(
            "You average the deviations, or their sizes. The variance averages their"
            " squares."
        )
    if near(seen, 2.138):
        raise Mistake(
            "You divide by one less than the number of rewards. Here the list holds"
            " every outcome, each as likely as the next, so take a plain mean."
        )
    for rewards, right in SPREADS:
        if not near(seen := of(rewards), right):
            raise Mistake(
                "The standard deviation of `{rewards}` is {right}, but you returned"
                " {seen:.3f}. Measure each reward from the mean of all of them, and"
                " average the squares before you take the root.",
                rewards=shown(rewards),
                right=right,
                seen=seen,
            )


@check
def overtakes(overtakes: Any, *, seed: int) -> None:
    """The step, from 1, from which the first total stays strictly ahead; else 0."""

    def of(first: Any, second: Any) -> float:
        step = call(overtakes, "overtakes(first, second)", list(first), list(second))
        return one_number(step, "overtakes")

    if of(*CATCHES_UP) == 2:
        raise Mistake(
            "You compare the rewards of single steps. To be ahead is to have the"
            " larger total so far."
        )
    if of(*CATCHES_UP) == 3:
        raise Mistake(
            "Your answer is one step early. Steps are counted from 1, and the answer"
            " is the first step of the lead, not the last one without it."
        )
    if of(*FALLS_BACK) == 1:
        raise Mistake(
            "You stop at the first lead, but that lead may be lost again. Look for"
            " the lead that lasts to the end."
        )
    if of(*DRAWS_LEVEL) == 2:
        raise Mistake(
            "You count equal totals as a lead. To be level is not to be ahead."
        )
    for first, second, right in RACES:
        if (seen := of(first, second)) != right:
            raise Mistake(
                "For `{first}` against `{second}` the answer is {right}, but you"
                " returned `{seen}`. Write out the two totals step by step. If the"
                " first agent does not end ahead, the answer is 0.",
                first=shown(first),
                second=shown(second),
                right=right,
                seen=shown(int(seen) if seen.is_integer() else seen),
            )
