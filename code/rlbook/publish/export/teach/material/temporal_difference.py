"""Questions on the targets of Monte Carlo, TD(0), Sarsa and Q-learning."""

import numpy as np

from rlbook.core.rules import q_learning, sarsa, td_target, update_by_step
from rlbook.plain.learners import Step
from rlbook.plain.prediction import monte_carlo
from rlbook.present.quiz import Question, family


def _episode(states: str, rewards: list[int]) -> list[Step]:
    """One that leaves these states in turn, and then terminates."""
    path = [*states, None]
    return [
        (path[t], 0, R, path[t + 1], not path[t + 1]) for t, R in enumerate(rewards)
    ]


@family
def mean_of_returns(rng: np.random.Generator) -> Question | None:
    """Monte Carlo's estimate of a state that two episodes pass three times."""
    gamma = rng.integers(5, 10) / 10
    first, second = rng.integers(-4, 13, size=(2, 3)).tolist()
    value = monte_carlo([_episode("XYX", first), _episode("YXY", second)], gamma)["X"]
    if abs(value) < 1:
        return None
    one, other = (monte_carlo([_episode("abc", R)], gamma) for R in (first, second))
    returns = [one["a"], one["c"], other["b"]]
    return Question(
        value,
        places=2,
        slips=[(first[0] + first[2] + second[1]) / 3, (one["a"] + other["b"]) / 2],
        gamma=gamma,
        first=first,
        second=second,
        returns=returns,
    )


@family
def td_until_cut(rng: np.random.Generator) -> Question | None:
    """TD(0) over three steps, the last of which is truncated."""
    gamma, alpha = rng.integers(5, 10) / 10, rng.integers(2, 6) / 10
    start = rng.integers(2, 16, size=2).tolist()
    R = rng.integers(-3, 10, size=3).tolist()
    V = dict(zip("XY", start, strict=True))
    targets, new = [], []
    for S, reward, S2 in zip("XYX", R, "YXY", strict=True):
        targets.append(td_target(reward, V[S2], gamma, False))
        V[S] = update_by_step(V[S], targets[-1], alpha)
        new.append(V[S])
    if min(new) < 1:
        return None
    as_if_ended = update_by_step(new[0], R[2], alpha)
    stale = update_by_step(new[0], td_target(R[2], start[1], gamma, False), alpha)
    return Question(
        V["X"],
        places=2,
        slips=[as_if_ended, stale],
        gamma=gamma,
        alpha=alpha,
        start=start,
        R=R,
        targets=targets,
        new=new,
        as_if_ended=as_if_ended,
    )


@family
def after_exploring(rng: np.random.Generator) -> Question | None:
    """An update by Sarsa or by Q-learning, when the next action explores."""
    gamma, alpha = rng.integers(5, 10) / 10, rng.integers(1, 6) / 10
    here = rng.integers(1, 20, size=3).tolist()
    there = rng.choice(np.arange(1, 20), size=3, replace=False).tolist()
    A, A2 = rng.integers(3, size=2).tolist()
    R, is_sarsa = int(rng.integers(-5, 10)), bool(rng.integers(2))
    rules = (sarsa, q_learning) if is_sarsa else (q_learning, sarsa)
    later = [rule(there, A2) for rule in rules]
    targets = [td_target(R, worth, gamma, False) for worth in later]
    new, by_other = (update_by_step(here[A], target, alpha) for target in targets)
    if new < 1:
        return None
    return Question(
        new,
        places=2,
        slips=[by_other, targets[0], here[A] + alpha * targets[0]],
        gamma=gamma,
        alpha=alpha,
        here=here,
        there=there,
        A=A + 1,
        A2=A2 + 1,
        R=R,
        is_sarsa=is_sarsa,
        old=here[A],
        later=later[0],
        target=targets[0],
        by_other=by_other,
    )
