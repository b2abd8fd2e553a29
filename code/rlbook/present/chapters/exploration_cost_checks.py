"""The checks of the chapter on what exploring costs."""

from collections.abc import Callable, Sequence
from functools import partial
from math import sqrt
from statistics import fmean
from typing import Any

from rlbook.core.field_visits import AGENT_SEED_OFFSET, COURSE_PROBLEM
from rlbook.plain import visits
from rlbook.present.checks import Mistake, check
from rlbook.present.probes.common import shown
from rlbook.present.probes.learners import Chance, Watched, new_learner
from rlbook.present.tables import Column, Table

K = 4
HERE, THERE, ELSEWHERE = (0, 1, 2, 0, 1), (1, 1, 2, 0, 0), (2, 0, 0, 1, 2)
LOW_START = -5
DRAWS, DEVIATIONS = 4000, 6.5
"""A right share lies further from its chance about once in a billion times."""

Make = Callable[..., Watched]


@check
def learner(Learner: Any, *, seed: int) -> Table:
    """`Learner(k, rng, epsilon, initial)` is the ε-greedy immediate-reward agent."""
    rng = Chance(seed)

    def make(initial: float = 0, epsilon: float = 0) -> Watched:
        return new_learner(Learner, K, rng, epsilon=epsilon, initial=initial)

    _require_rows(make)
    _require_means(make)
    _require_epsilon_greedy(make)
    return _field_trial(Learner, 0.2, seed)


def _teach(
    agent: Watched, A: int, rewards: Sequence[float], S: Any = HERE, S2: Any = THERE
) -> Watched:
    for R in rewards:
        agent.learn(S, A, R, S2, False)
    return agent


def _require_rows(make: Make) -> None:
    agent = make(epsilon=1)
    if any(agent.greedy(HERE) for _ in range(40)):
        raise Mistake(
            "In a new state all estimates are equal, so `greedy` must return action 0"
            " every time. It draws no lots; exploring is the job of `choose`."
        )
    agent = _teach(make(), 2, [4])
    if agent.greedy(THERE) == 2:
        raise Mistake(
            "A reward in one state changed the greedy action of another. Each state has"
            " its own row, and `learn` changes only that of `S`."
        )
    if agent.greedy(HERE) != 2:
        raise Mistake(
            "Action 2 paid more than the initial value, but `greedy` still returns"
            " {found}. Does `learn` store the new estimate, and does `greedy` return"
            " the place of the highest one?",
            found=agent.greedy(HERE),
        )
    if make().greedy(HERE) == 2:
        raise Mistake(
            "A new agent knows what an earlier one learned. Make the tables inside"
            " `__init__`, so that each agent has its own."
        )


def _require_means(make: Make) -> None:
    if _teach(_teach(make(), 0, [1] * 50), 1, [30]).greedy(HERE) != 1:
        raise Mistake(
            "Many small rewards outweigh one large reward, so your estimate is a sum."
            " It must be a mean."
        )
    agent = _teach(make(-100), 1, [0] * 9, S=ELSEWHERE)
    if _teach(_teach(agent, 0, [2] * 20), 1, [3]).greedy(HERE) != 1:
        raise Mistake(
            "The first reward of a pair must replace its initial value wholly, and"
            " yours does not. Count the tries of each pair apart, increase the count"
            " first, and then divide by it."
        )
    low, high = _teach(make(-5), 2, [-2]), _teach(make(9), 0, [7])
    if low.greedy(HERE) != 2 or high.greedy(HERE) == 0:
        raise Mistake(
            "An untried action is not valued at `initial`. Every cell must start from"
            " it, and `greedy` must compare the untried actions too."
        )
    agent = _teach(make(), 0, [50], S=ELSEWHERE)
    if _teach(_teach(agent, 0, [1], S2=ELSEWHERE), 1, [2]).greedy(HERE) != 1:
        raise Mistake(
            "Your estimate depends on the next state. This agent learns only the"
            " immediate reward, and does not use `S2`."
        )
    for rewards in [7, -2, 1, 7, -2], [-2, 7, 0, -2, 1, 1, 1, 7]:
        found = _estimate_after(make, rewards)
        if abs(found - rewards[-1]) < 1e-3:
            raise Mistake(
                "Your estimate is just the last reward, and the earlier ones are lost."
                " Is the count in `self.N` kept from one call to the next?"
            )
        if abs(found - fmean(rewards)) > 1e-3:
            raise Mistake(
                "After the rewards `{rewards}` your agent acts as if its estimate were"
                " {found:.2f}, but their mean is {mean:.2f}. Compare `learn` with the"
                " algorithm, and see that nothing is rounded to a whole number.",
                rewards=shown(rewards),
                found=found,
                mean=fmean(rewards),
            )


def _estimate_after(make: Make, rewards: list[int]) -> float:
    """The one reward with which another action would just win, found by halving."""
    low, high = -20.0, 20.0
    while high - low > 1e-4:
        middle = (low + high) / 2
        agent = _teach(_teach(make(-30), 1, rewards), 2, [middle])
        low, high = (low, middle) if agent.greedy(HERE) == 2 else (middle, high)
    return low


def _require_epsilon_greedy(make: Make) -> None:
    best = 2

    def counts(epsilon: float) -> list[int]:
        return _teach(make(0, epsilon), best, [4]).counts(HERE, DRAWS)

    if counts(0)[best] < DRAWS:
        raise Mistake(
            "With `epsilon` at 0, `choose` must always take the greedy action, and"
            " yours does not. Look at which way your comparison points."
        )
    for epsilon in 0.3, 0.8:
        chosen = counts(epsilon)
        if chosen[best] == DRAWS:
            raise Mistake(
                "Your agent never explores: with `epsilon` at {epsilon}, `choose` took"
                " the greedy action every time. Look at the condition that compares a"
                " random number with `epsilon`.",
                epsilon=epsilon,
            )
        if 0 in chosen:
            raise Mistake(
                "Exploring never reaches action {A} of {k}. `rng.integers(n)` gives a"
                " number from 0 up to, but not including, n.",
                A=chosen.index(0),
                k=K,
            )
        for A in best, *range(K):
            chance = epsilon / K + (1 - epsilon) * (best == A)
            spread = sqrt(chance * (1 - chance) / DRAWS)
            if abs(chosen[A] / DRAWS - chance) > DEVIATIONS * spread:
                raise Mistake(
                    "With `epsilon` at {epsilon}, action {A} was chosen {share:.0%} of"
                    " the time, and not about {chance:.0%}. A random choice gives"
                    " every action the same chance, the greedy one too.",
                    epsilon=epsilon,
                    A=A,
                    share=chosen[A] / DRAWS,
                    chance=chance,
                )


@check
def untried_first(Learner: Any, *, seed: int) -> Table:
    """It takes each action once in a state, in any order, and then the greedy one."""
    make = partial(new_learner, Learner, K, Chance(seed), epsilon=0)
    agent = make(initial=LOW_START)
    if repeated := _first_repeat(agent, HERE, [7, 1, -2, 0]):
        raise Mistake(
            "In a new state your agent chose `{chosen}`: it went back to an action"
            " while others were still untried. Look at how `choose` finds an untried"
            " action in `self.N[S]`.",
            chosen=shown(repeated),
        )
    if _first_repeat(agent, THERE, [1, -2, 7, 0]):
        raise Mistake(
            "Your agent tries every action in the first state, but not in the second."
            " An action is untried in a state until it is taken in that very state."
        )
    if _first_repeat(make(initial=0), HERE, [0] * K):
        raise Mistake(
            "Your agent repeats an action whose reward equalled the initial value. The"
            " estimate cannot tell you whether an action was tried; the count can."
        )
    for S in HERE, THERE:
        for R in [7, 7, -90, 7, -90, 7] * 3:
            A, greedy = agent.choose(S), agent.greedy(S)
            if greedy != A:
                raise Mistake(
                    "Every action had been tried, and the greedy one was {greedy}, but"
                    " `choose` returned {A}. With nothing left to try, be greedy.",
                    greedy=greedy,
                    A=A,
                )
            _teach(agent, A, [R], S)
    return _field_trial(Learner, 0, seed)


def _first_repeat(agent: Watched, S: Any, rewards: list[int]) -> list[int]:
    """The choices up to the first that was made before; none if all differ."""
    chosen: list[int] = []
    for R in rewards:
        chosen.append(agent.choose(S))
        if chosen[-1] in chosen[:-1]:
            return chosen
        _teach(agent, chosen[-1], [R], S, ELSEWHERE)
    return []


def _field_trial(Learner: Any, epsilon: float, seed: int) -> Table:
    """One run of the chapter's experiment with the student's learner."""
    k, rng = COURSE_PROBLEM.actions, Chance(seed + AGENT_SEED_OFFSET)
    agent = new_learner(Learner, k, rng, epsilon=epsilon, initial=LOW_START)
    earned, missed, _ = visits.train(agent, seed=seed)
    returns = visits.score(visits.frozen(agent), seed=seed)
    return Table(
        {
            "ε": Column([epsilon], ".2f"),
            "Once frozen": Column([fmean(returns)], ".3f"),
            "During training": Column([fmean(earned)], ".1f"),
            "Missed gain": [missed],
        }
    )
