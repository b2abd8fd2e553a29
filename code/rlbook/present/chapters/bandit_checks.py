"""The checks of the chapter on the k-armed bandit."""

from typing import Any

from rlbook.present.checks import Mistake, check
from rlbook.present.probes.bandits import Trials, is_near

CLEAR = [[1], [2], [90], [3]]
GREEDY = 2
"""The arm that leads after `CLEAR`."""


@check
def try_once(Agent: Any, *, seed: int) -> None:
    """Each arm once, and then greedy on sample means, with any rule for ties."""
    trials = Trials(Agent, seed)
    trials.check_form()
    trials.check_each_arm_first()
    trials.check_settling(rounds=1)
    trials.check_greedy_on_means()


@check
def epsilon_greedy(Agent: Any, *, seed: int) -> None:
    """The algorithm box: sample means from zero, ties by lot, and any arm by ε."""
    never, sometimes, always = (Trials(Agent, seed, epsilon=e) for e in (0, 0.3, 1))
    sometimes.check_form()
    _check_no_exploring(never, always)
    never.check_greedy_on_means()
    if not (never.always(0, [[0.1], []]) and never.always(1, [[-0.1], []])):
        raise Mistake(
            "An arm that was never pulled must have the estimate 0. Your agent ranks"
            " it otherwise. Look at the initial values in `__init__`."
        )
    _check_ties(never)
    _check_the_lot(always)
    _check_how_often(sometimes)


def _check_no_exploring(never: Trials, always: Trials) -> None:
    shares = never.shares(CLEAR, tries=400)
    if max(shares) == 1:
        return
    never.check_learning()
    if always.always(GREEDY, CLEAR):
        raise Mistake(
            "Your two branches have changed places: the agent explores with ε = 0,"
            " and is greedy with ε = 1. Look at the direction of your comparison."
        )
    if min(shares) > 0 and shares[GREEDY] < 0.45:
        raise Mistake(
            "You always explore: even with ε = 0 your agent pulls arms at random."
            " It must draw lots only with the chance ε, and otherwise take the arm"
            " with the highest estimate."
        )
    if shares[GREEDY] >= 0.45:
        raise Mistake(
            "With ε = 0 your agent still left the greedy arm in {share:.0%} of its"
            " choices. Use the `epsilon` that `__init__` is given, and no number of"
            " your own.",
            share=1 - shares[GREEDY],
        )


def _check_ties(never: Trials, tries: int = 600) -> None:
    for paid, tied in ([[], [], []], [0, 1, 2]), ([[-4], [0], [-1], [0]], [1, 3]):
        shares = never.shares(paid, tries)
        if shares[tied[0]] == 1:
            raise Mistake(
                "Ties always go to the first arm. When several arms share the highest"
                " estimate, collect them all, and draw one of them by lot."
            )
        fair = [(a in tied) / len(tied) for a in range(len(paid))]
        if not _all_near(shares, fair, tries):
            raise Mistake(
                "Your agent does not break ties fairly. Arms {tied} shared the highest"
                " estimate, and the arms from 0 up got {shares:.0%} of the choices."
                " Each tied arm must have the same chance, and the others none.",
                tied=tied,
                shares=shares,
            )


def _check_the_lot(always: Trials) -> None:
    shares = always.shares(CLEAR, tries=400)
    if shares[GREEDY] == 1:
        raise Mistake(
            "You never explore: even with ε = 1 your agent always takes the greedy"
            " arm. At every step, draw a new random number and compare it with ε."
        )
    if shares[GREEDY] == 0:
        raise Mistake(
            "You explore among the other arms only. The greedy arm takes part in the"
            " lot too, so each of the k arms has the same chance in it."
        )
    if 0 in shares:
        raise Mistake(
            "Exploring never reaches arm {arm}, counting from 0. Look at the two ends"
            " of the range from which you draw an arm.",
            arm=shares.index(0),
        )


def _check_how_often(sometimes: Trials, tries: int = 3000) -> None:
    """In new agents, and then late in one long run, where ε must not have changed."""
    k, epsilon = len(CLEAR), sometimes.settings["epsilon"]
    fair = [epsilon / k + (a == GREEDY) * (1 - epsilon) for a in range(k)]
    late = sometimes.after(CLEAR).play([R for (R,) in CLEAR], steps=tries)
    for shares in (
        sometimes.shares(CLEAR, tries),
        [late.count(a) / tries for a in range(k)],
    ):
        if not _all_near(shares, fair, tries):
            raise Mistake(
                "Your agent pulls the arms with the wrong chances. With ε = {e} and"
                " arm {arm} greedy, the arms from 0 up got {shares:.0%} of the pulls,"
                " in place of about {fair:.0%}. Keep ε fixed, and use one new random"
                " number to decide whether to explore and another to pick the arm.",
                e=epsilon,
                arm=GREEDY,
                shares=shares,
                fair=fair,
            )


def _all_near(shares: list[float], chances: list[float], tries: int) -> bool:
    return all(is_near(s, c, tries) for s, c in zip(shares, chances, strict=True))
