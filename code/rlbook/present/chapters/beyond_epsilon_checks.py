"""The checks of the chapter `beyond-epsilon`. Their cases have known outcomes."""

from math import isclose
from typing import Any

from rlbook.core.checks import require_count
from rlbook.present.checks import Mistake, check
from rlbook.present.probes.bandits import Paid, Trials, is_near
from rlbook.present.probes.common import shown

NEXT_TO_NOTHING = 1e-9
"""A setting that turns exploring off. Zero could meet an untried arm's infinity."""

WIDEST = 32
HANDICAPS = {(1, 16): 2.550, (4, 100): 1.726, (9, 1): -2.065}
"""By two arms' pulls: how far the first may trail and still be pulled, if c = 2."""

IN_OTHER_BASES = 0.659, 1.201
"""What a logarithm to base 10, or to base 2, multiplies those by."""

VARIANCE = 25
ONCE_EACH: Paid = [[70], [75]]
FOUR_EACH: Paid = [[70] * 4, [72.5] * 4]
UNEVEN: Paid = [[70], [75] * 6]
UPSETS = (ONCE_EACH, 0.2398), (FOUR_EACH, 0.2398), (UNEVEN, 0.1773)
"""The chance that Thompson sampling pulls the first arm, which trails."""


@check
def patient(Agent: Any, tries: int, *, seed: int) -> None:
    """Each arm `tries` times in any order, and then greedy on sample means."""
    require_count("tries", tries)
    trials = Trials(Agent, seed)
    trials.check_form()
    for pays in ([1, 2, 90], [90, -2, 0, 5]):
        pulled = trials.new(len(pays)).play(pays, tries * len(pays))
        counts = [pulled.count(a) for a in range(len(pays))]
        if set(counts) != {tries}:
            raise Mistake(
                "Every arm must first get exactly {tries} pulls. After {steps} steps,"
                " your agent's counts were `{counts}`. Look at how you compare each"
                " arm's count with `tries`.",
                tries=tries,
                steps=len(pulled),
                counts=shown(counts),
            )
    trials.check_settling(rounds=tries)
    rest = [-9] * (tries - 1)
    first_high, last_high, steady = [-1, *rest], [*rest, -1], [8.5 / tries - 9] * tries
    if not (
        trials.always(2, [first_high, last_high, steady])
        and trials.always(0, [steady, last_high, first_high])
    ):
        raise Mistake(
            "After its tries, your agent does not pull the arm with the highest mean"
            " reward. Choose by the estimates, which may all be negative."
        )


@check
def ucb(Agent: Any, *, seed: int) -> None:
    """Untried arms first, and then the highest upper bound, with any rule for ties."""
    wide, narrow, greedy = (Trials(Agent, seed, c=c) for c in (2, 1, NEXT_TO_NOTHING))
    wide.check_form()
    wide.check_each_arm_first()
    _check_there_is_a_bonus(wide, narrow)
    greedy.check_greedy_on_means()
    if isclose(_handicap(wide, 1, 4), _handicap(wide, 1, 4, 100), abs_tol=0.01):
        raise Mistake(
            "An arm's bonus does not grow while other arms are pulled, so an unlucky"
            " arm may be forgotten for good. The t in ln t counts the steps of the"
            " whole run."
        )
    for trials, c in (wide, 2), (narrow, 1):
        for pulls, with_two in HANDICAPS.items():
            _check_size(pulls, c, _handicap(trials, *pulls), with_two * c / 2)


def _handicap(trials: Trials, first: int, second: int, *hopeless: int) -> float:
    """How far the first arm's mean may trail the second's, after so many pulls."""
    low, high = -float(WIDEST), float(WIDEST)
    while high - low > 0.001:
        gap = (low + high) / 2
        paid = [[-gap] * first, [0.0] * second, *([-999.0] * n for n in hopeless)]
        low, high = (gap, high) if trials.after(paid).choose() == 0 else (low, gap)
    return low


def _check_there_is_a_bonus(wide: Trials, narrow: Trials) -> None:
    handicap = _handicap(wide, 1, 16)
    if abs(handicap) > WIDEST - 1:  # no reward sways it
        wide.check_learning()
        return
    if abs(handicap) < 0.01:
        raise Mistake(
            "Your agent is only greedy: an arm with 1 pull gets no more benefit of"
            " the doubt than one with 16. Add to each estimate a bonus that depends"
            " on that arm's own count, and choose by the sum."
        )
    if handicap < 0:
        raise Mistake(
            "Your agent shuns the arm that it knows less about. The bonus must be"
            " added, and must shrink as the arm's count grows; then take the highest"
            " bound."
        )
    if isclose(handicap, _handicap(narrow, 1, 16), abs_tol=0.01):
        raise Mistake(
            "Your agent chooses alike with c = 1 and with c = 2. Multiply the bonus"
            " by the `c` that `__init__` is given."
        )


def _check_size(pulls: tuple[int, int], c: float, seen: float, right: float) -> None:
    """The room lets t count the steps so far, with or without this one."""
    if isclose(seen, right, rel_tol=0.025):
        return
    if any(isclose(seen, right * factor, rel_tol=0.012) for factor in IN_OTHER_BASES):
        raise Mistake(
            "Your bonus is off by just the factor that another base of logarithm"
            " gives. ln is the natural logarithm, which Python calls `log`."
        )
    raise Mistake(
        "Your bonus has the wrong size. With c = {c}, the bonuses of arms pulled {n}"
        " and {m} times must differ by about {right:.2f}; yours differ by {seen:.2f}."
        " Compare with the equation: what stands under the root, and what outside?",
        c=c,
        n=pulls[0],
        m=pulls[1],
        right=right,
        seen=seen,
    )


@check
def thompson(Agent: Any, *, seed: int) -> None:
    """Untried arms first, and then the highest draw from the normal posteriors."""
    noisy, sure = (Trials(Agent, seed, variance=v) for v in (VARIANCE, NEXT_TO_NOTHING))
    noisy.check_form()
    noisy.check_each_arm_first()
    if 0 < sure.shares([[0.01], [0.05]], tries=60)[0] < 1:
        sure.check_learning()
        raise Mistake(
            "Your agent still chooses at random when the rewards have next to no"
            " noise. Centre each draw on the arm's estimate, and take its spread from"
            " the `variance` that `__init__` is given."
        )
    sure.check_greedy_on_means()
    tries = 2500
    once, four, uneven = seen = [noisy.shares(paid, tries)[0] for paid, _ in UPSETS]
    right = [is_near(s, c, tries) for s, (_, c) in zip(seen, UPSETS, strict=True)]
    if once == 0 and uneven > 0.02:
        raise Mistake(
            "Arms with equal counts never change places. You seem to use one random"
            " number for all the arms; draw a new one for each arm."
        )
    if once == 0:
        raise Mistake(
            "Your agent never gives a slightly worse arm a chance. At every step,"
            " draw each arm's value from a normal distribution round its estimate,"
            " and choose by those draws."
        )
    if is_near(once, 0.444, tries):
        raise Mistake(
            "Your draws are spread too widely, as if the variance were the standard"
            " deviation. A normal draw is scaled by the square root of its variance."
        )
    if right[0] and is_near(four, 0.362, tries) and not right[1]:
        raise Mistake(
            "Your agent is as unsure after four pulls of an arm as after one. Draw"
            " from your belief about the arm's mean, which narrows as its count"
            " grows, and not from its rewards."
        )
    if not all(right):
        paid, chance = UPSETS[wrong := right.index(False)]
        raise Mistake(
            "Your draws have the wrong spread. With variance {v}, after arm 0 paid"
            " `{first}` and arm 1 paid `{second}`, arm 0 must get about {chance:.0%}"
            " of the pulls; it got {seen:.0%}. How does the standard deviation of a"
            " mean depend on that arm's count?",
            v=VARIANCE,
            first=shown(paid[0]),
            second=shown(paid[1]),
            chance=chance,
            seen=seen[wrong],
        )
