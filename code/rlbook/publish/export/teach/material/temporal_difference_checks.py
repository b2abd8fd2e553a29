"""The hidden checks of the chapter `temporal-difference`."""

from random import Random
from statistics import fmean
from typing import Any

import numpy as np

from rlbook.present.probes.comparing import (
    near_best,
    require_among,
    require_equal,
    require_result,
    require_shares,
)
from rlbook.present.probes.learners import new_learner


def td_zero(function: Any, *, seed: int) -> None:
    """Episodes that come back to a state, and that terminate or are cut short."""
    draw = Random(seed)
    for n in range(1, 31):
        end, *states = draw.sample("ABCDEFGH", draw.randint(3, 8))
        V = {S: draw.randint(-40, 40) / 2 for S in [*states, end]}
        gamma, alpha = draw.randint(1, 20) / 20, draw.randint(1, 20) / 20
        path = [*draw.choices(states, k=n), draw.choice([end, states[0]])]
        steps = [
            (path[t], 0, draw.randint(-9, 9), path[t + 1], path[t + 1] == end)
            for t in range(n)
        ]
        right = {S: V[S] for S in states}  # the terminal state's estimate is free
        for S, _, R, S2, terminated in steps:
            target = R if terminated else R + gamma * right[S2]
            right[S] += alpha * (target - right[S])
        require_result(function, V, steps, gamma, alpha, right=right)


def expected_sarsa(rule: Any, *, seed: int) -> None:
    """Rows of any length, often with a tie for the best, and any ε."""
    draw = Random(seed)
    for k in [*range(2, 10)] * 6:
        low, epsilon = draw.randint(-20, 10), draw.randint(0, 20) / 20
        row = [low + 1.5 * draw.randrange(6) for _ in range(k)]
        right = (1 - epsilon) * max(row) + epsilon * fmean(row)
        require_result(rule, row, draw.randrange(k), epsilon, right=right)


def q_learning(Learner: Any, *, seed: int) -> None:
    """Its table follows Q-learning's, step by step, and it chooses ε-greedily."""
    draw = Random(seed)
    for k, epsilon in (2, 0.85), (draw.randint(4, 5), 0.1), (draw.randint(6, 9), 0.4):
        gamma, alpha = draw.randint(6, 19) / 20, draw.randint(2, 18) / 20
        settings = {"gamma": gamma, "alpha": alpha, "epsilon": epsilon}
        agent = new_learner(Learner, k, np.random.default_rng(seed), **settings)
        Q = [[0.0] * k for _ in range(5)]
        for t in range(200):
            S, A, S2 = draw.randrange(5), draw.randrange(k), draw.randrange(5)
            R, terminated = draw.randint(-12, 4), draw.random() < 0.2
            if t == 199:  # so that one action clearly leads
                R, terminated = 5000, True
            what = f"{settings}, Q={Q}: learn{S, A, R, S2, terminated}"
            for met in S, S2:  # it may make a row only when it meets the state
                agent.choose(met)
                require_among(
                    f"Q={Q}: greedy({met})", agent.greedy(met), near_best(Q[met])
                )
            agent.learn(S, A, R, S2, terminated)
            target = R if terminated else R + gamma * max(Q[S2])
            Q[S][A] += alpha * (target - Q[S][A])
            for met in S, S2:
                row = [agent.learner.Q[met][a] for a in range(k)]
                require_equal(f"{what}: Q[{met}]", row, Q[met])
        chances = [epsilon / k + (1 - epsilon) * (a == A) for a in range(k)]
        chosen = [agent.choose(S) for _ in range(4000)]
        require_shares(f"{settings}, Q[S]={Q[S]}: choose(S)", chosen, chances)

    # All its chance must come from `rng`.
    twins = (
        new_learner(Learner, k, np.random.default_rng(seed), **settings)
        for _ in range(2)
    )
    one, other = ([twin.choose(S) for _ in range(100)] for twin in twins)
    require_equal("rng=default_rng(seed), × 2: choose(S)", one, other)
