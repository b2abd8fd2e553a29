"""The hidden checks of the chapter `models`."""

from math import comb, log, sqrt
from random import Random
from typing import Any

import numpy as np

from rlbook.present.probes.comparing import (
    require_equal,
    require_result,
    require_shares,
)
from rlbook.present.probes.learners import Watched, new_learner

Outcome = tuple[float, str, float, bool]


def posterior(function: Any, *, seed: int) -> None:
    """Any candidates and weights, and each level that g periods can bring."""
    draw = Random(seed)
    for g in range(1, 13):
        for d in range(min(g, 2) + 1):
            rhos = [n / 20 for n in draw.sample(range(1, 16), draw.randint(2, 7))]
            parts = [draw.randint(1, 9) for _ in rhos]
            weights = [part / sum(parts) for part in parts]
            worsenings = range(2, g + 1) if d == 2 else [d]
            products = [
                w * sum(comb(g, n) * p**n * (1 - p) ** (g - n) for n in worsenings)
                for p, w in zip(rhos, weights, strict=True)
            ]
            right = [product / sum(products) for product in products]
            require_result(function, rhos, weights, g, d, right=right)


def optimistic_values(function: Any, *, seed: int) -> None:
    """Other models, with losses and endings, and other counts, bonuses and depths."""
    draw = Random(seed)

    def outcomes(states: list[str]) -> list[Outcome]:
        return [
            (p, draw.choice(states), draw.randint(-12, 6), draw.random() < 0.2)
            for p in draw.choice([[1.0], [0.3, 0.7], [0.5, 0.1, 0.4]])
        ]

    def q(outcomes: list[Outcome], V: dict[str, float]) -> float:
        return sum(p * (r + (0 if end else V[s2])) for p, s2, r, end in outcomes)

    for h in [*range(1, 9)] * 2:
        states, k = draw.sample("ABCDEFGH", draw.randint(2, 6)), draw.randint(1, 4)
        P = {s: {a: outcomes(states) for a in range(k)} for s in states}
        N = {s: {a: draw.randint(1, 30) for a in range(k)} for s in states}
        c, V = draw.randint(0, 12), dict.fromkeys(states, 0.0)
        for _ in range(h):
            V = {s: max(q(P[s][a], V) + c / sqrt(N[s][a]) for a in P[s]) for s in P}
        require_result(function, P, N, c, h, right=V)


def dyna(Learner: Any, *, seed: int) -> None:
    """Q-learning's update on the real step, and on n stored ones drawn fairly."""
    draw = Random(seed)
    k, gamma = draw.randint(3, 6), draw.randint(11, 19) / 20

    def new(alpha: float, n: int) -> Watched:
        rng = np.random.default_rng(seed)
        return new_learner(Learner, k, rng, gamma=gamma, alpha=alpha, n=n)

    # With one step stored, all n + 1 updates are known.
    for n in range(12):
        alpha, A, R = (
            draw.randint(1, 8) / 20,
            draw.randrange(k),
            draw.randint(4, 40) / 4,
        )
        for terminated in False, True:
            agent, Q = new(alpha, n), 0.0
            agent.learn(0, A, R, 0, terminated)
            for _ in range(n + 1):
                Q += alpha * (R + (0 if terminated else gamma * Q) - Q)
            what = f"{gamma=}, {alpha=}, {n=}: learn{0, A, R, 0, terminated}: Q[0][{A}]"
            require_equal(what, agent.learner.Q[0][A], Q)

    # Replays carry the last reward back along a path, by each state's best action.
    agent, R = new(1, 400), draw.randint(5, 20)
    path = [(S, draw.randrange(k), R * (S == 3), S + 1, S == 3) for S in range(4)]
    for step in path:
        agent.learn(*step)
    found = [agent.learner.Q[S][A] for S, A, *_ in path]
    right = [R * gamma ** (3 - S) for S in range(4)]
    require_equal(f"{gamma=}, alpha=1, n=400: learn{path}: Q", found, right)

    # Each step pays 1 and ends, so m updates leave its estimate at 1 − (1 − α)ᵐ.
    alpha, n = 1e-4, 2000
    agent, stored = new(alpha, n), [0, 0, 0, *range(1, draw.randint(3, 5))]
    updates = np.zeros(max(stored) + 1, int)
    for S in stored:
        agent.learn(S, 1, 1, 9, True)
        estimates = [agent.learner.Q[s][1] for s in range(len(updates))]
        before = updates
        updates = np.array([round(log(1 - Q, 1 - alpha)) for Q in estimates])
    replays = updates - before
    replays[-1] -= 1  # the real step
    what = f"{n=}, S={stored}: learn(S, 1, 1, 9, True)"
    require_equal(f"{what}: n", replays.sum(), n)
    chosen = np.repeat(range(len(replays)), replays).tolist()
    require_shares(what, chosen, (np.bincount(stored) / len(stored)).tolist())

    # All its chance must come from `rng`.
    twins = new(0.02, 10), new(0.02, 10)
    for twin in twins:
        for S in range(20):
            twin.learn(S, 1, 100, 20, True)
    one, other = ([twin.learner.Q[S][1] for S in range(20)] for twin in twins)
    require_equal("rng=default_rng(seed), × 2: Q[S][1]", one, other)
