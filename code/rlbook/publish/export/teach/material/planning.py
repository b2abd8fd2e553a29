"""Questions on a Bellman backup, on a policy's value, and on backward induction."""

import numpy as np

from rlbook.core.field_visits import FieldVisits
from rlbook.mdp.visits.exact import expected_rewards
from rlbook.plain.planning import Model, action_value, evaluate_policy, value_iteration
from rlbook.present.quiz import Question, family

SWEEPS = 250
"""Enough for ten digits at the highest discount that is drawn."""


@family
def best_backup(rng: np.random.Generator) -> Question | None:
    """A state's value after one sweep, where one outcome ends the episode."""
    gamma = rng.integers(5, 10) / 10
    old = rng.choice(np.arange(2, 20), size=2, replace=False).tolist()
    p = (rng.integers(1, 10, size=2) / 10).tolist()
    r = [*rng.integers(-4, 8, size=3).tolist(), int(rng.integers(5, 25))]
    V = {"X": old[0], "Y": old[1]}
    P: Model = {
        "X": {
            "a": [(p[0], "X", r[0], False), (1 - p[0], "Y", r[1], False)],
            "b": [(p[1], "Y", r[2], False), (1 - p[1], "X", r[3], True)],
        }
    }
    q = [action_value(P, V, "X", a, gamma) for a in "ab"]
    undiscounted = max(action_value(P, V, "X", a, 1) for a in "ab")
    return Question(
        max(q),
        places=2,
        slips=[sum(q) / 2, undiscounted],
        gamma=gamma,
        old=old,
        p=p,
        r=r,
        q=q,
    )


@family
def endless_value(rng: np.random.Generator) -> Question | None:
    """A policy's value in a loop of two states, from its Bellman equations."""
    gamma, stay = rng.integers(5, 10) / 10, rng.integers(4, 19) / 20
    pay, cost = int(rng.integers(3, 16)), int(rng.integers(1, 10))
    P: Model = {
        "X": {0: [(stay, "X", pay, False), (1 - stay, "Y", pay, False)]},
        "Y": {0: [(1.0, "X", -cost, False)]},
    }
    policy = dict.fromkeys(P, 0)
    value = evaluate_policy(P, policy, gamma, SWEEPS)["X"]
    if value < 1:
        return None
    constant = pay - gamma * (1 - stay) * cost
    two_steps = evaluate_policy(P, policy, gamma, 2)["X"]
    ending_in_y = constant / (1 - gamma * stay)
    return Question(
        value,
        places=2,
        slips=[two_steps, ending_in_y, pay / (1 - gamma)],
        gamma=gamma,
        stay=stay,
        pay=pay,
        cost=cost,
        constant=constant,
        slope=gamma * stay + gamma**2 * (1 - stay),
    )


@family
def three_periods_left(rng: np.random.Generator) -> Question | None:
    """The best value for one subscriber, where either going or waiting may be best."""
    gamma, rho = rng.integers(12, 20) / 20, rng.integers(40, 90) / 100
    gains = (0, int(rng.integers(2, 8)), int(rng.integers(9, 20)))
    problem = FieldVisits((rho,), gains, int(rng.integers(1, 4)), horizon=1)
    r = expected_rewards(problem)[0, :5].round(1).tolist()
    # Going at once must leave time for a second visit that pays.
    if r[1] <= 0:
        return None
    P: Model = {
        g: {
            "visit": [(1.0, 0, r[g], False)],
            "wait": [(1.0, min(g + 1, len(r) - 1), 0.0, False)],
        }
        for g in range(len(r))
    }
    last, before_last, now = (value_iteration(P, gamma, h) for h in (1, 2, 3))
    q = [action_value(P, before_last, 2, a, gamma) for a in P[2]]
    return Question(
        now[2],
        places=2,
        slips=[min(q), value_iteration(P, 1, 3)[2]],
        gamma=gamma,
        r=r,
        last=list(last.values()),
        before_last=list(before_last.values()),
        q=q,
    )
