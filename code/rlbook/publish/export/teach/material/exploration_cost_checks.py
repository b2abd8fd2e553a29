"""The hidden checks of the chapter `exploration-cost`."""

from random import Random
from statistics import fmean
from typing import Any

from rlbook.core.field_visits import COURSE_PROBLEM
from rlbook.present.probes.comparing import near_best, require_among, require_shares
from rlbook.present.probes.learners import Chance, new_learner

State = tuple[int, ...]


def learner(Learner: Any, *, seed: int) -> None:
    """Sample means from `initial`, the first action in a tie, and ε-greedy choices."""
    draw, rng = Random(seed), Chance(seed)
    for k, epsilon in (2, 0.6), (draw.randint(5, 6), 0.1), (draw.randint(7, 9), 0.45):
        initial = draw.randint(-8, 8)
        settings = {"epsilon": epsilon, "initial": initial}
        agent, paid = new_learner(Learner, k, rng, **settings), _no_rewards(draw, k)
        for _ in range(300):
            S, S2 = draw.choices(list(paid), k=2)
            Q = [fmean(rewards or [initial]) for rewards in paid[S]]
            best = near_best(Q)
            # Rounding may split a tie, except among whole numbers never averaged.
            if all(len(paid[S][a]) <= 1 for a in best):
                best = best[:1]
            what = f"{settings}, R={paid[S]}: greedy({S})"
            require_among(what, agent.greedy(S), best)
            A, R = draw.randrange(k), initial + draw.randint(-5, 4)
            agent.learn(S, A, R, S2, False)
            paid[S][A].append(R)

        agent.learn(S, A, 5000, S2, False)
        chances = [epsilon / k + (1 - epsilon) * (a == A) for a in range(k)]
        chosen = [agent.choose(S) for _ in range(4000)]
        require_shares(f"{settings}, greedy(S)={A}: choose(S)", chosen, chances)


def untried_first(Learner: Any, *, seed: int) -> None:
    """In each state, any untried action, and then any with the best mean."""
    draw, rng = Random(seed), Chance(seed)
    for k in range(2, 10):
        initial = draw.randint(-8, 8)
        agent = new_learner(Learner, k, rng, epsilon=0, initial=initial)
        paid = _no_rewards(draw, k)
        for _ in range(300):
            S, S2 = draw.choices(list(paid), k=2)
            untried = [a for a in range(k) if not paid[S][a]]
            allowed = untried or near_best([fmean(rewards) for rewards in paid[S]])
            A, R = agent.choose(S), initial + draw.randint(-5, 4)
            require_among(f"initial={initial}, R={paid[S]}: choose({S})", A, allowed)
            agent.learn(S, A, R, S2, False)
            paid[S][A].append(R)


def _no_rewards(draw: Random, k: int) -> dict[State, list[list[int]]]:
    """For a few states of the field visits, an empty list for each action."""
    classes, n = range(COURSE_PROBLEM.age_classes), COURSE_PROBLEM.subscribers
    return {
        tuple(draw.choices(classes, k=n)): [[] for _ in range(k)] for _ in range(12)
    }
