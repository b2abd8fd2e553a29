"""The hidden checks of the chapter `context`."""

from itertools import product
from random import Random
from statistics import NormalDist
from typing import Any

import numpy as np

from rlbook.present.probes.common import row_of_numbers
from rlbook.present.probes.comparing import (
    require_equal,
    require_result,
    require_shares,
)


def one_hot(function: Any, *, seed: int) -> None:
    """Every user, three times and in any order. Each group has a place of its own."""
    users = [(1, *answers) for answers in product((0, 1), repeat=5)] * 3
    Random(seed).shuffle(users)
    places: dict[tuple[int, ...], list[float]] = {}
    for x in users:
        found = function(np.array(x, dtype=float))
        marks = np.asarray(found, dtype=float).tolist()  # True counts as 1
        require_equal(f"one_hot({x})", marks, places.setdefault(x[1:3], marks))
    rows = sorted(places.values(), reverse=True)
    require_equal("one_hot(x), x[1:3] = 00, 01, 10, 11", rows, np.eye(4).tolist())


def ridge(function: Any, *, seed: int) -> None:
    """From one feature up, and with fewer users than features too."""
    rng = np.random.default_rng(seed)
    for d in range(1, 9):
        for rows in max(d - 1, 2), rng.integers(10, 40):
            X = np.column_stack([np.ones(rows), rng.normal(0, 1, (rows, d - 1))])
            R, lam = rng.normal(1, 3, rows), round(rng.uniform(0.1, 8), 2)
            right = np.linalg.solve(X.T @ X + lam * np.eye(d), X.T @ R)
            require_result(function, X, R, lam, right=right)


def thompson(Agent: Any, *, seed: int) -> None:
    """Each arm's score is its own normal draw, round w·x and as wide as the bonus."""
    rng = np.random.default_rng(seed)
    k, d = rng.integers(3, 6, size=2).tolist()
    c = round(rng.uniform(1.8, 4), 2)
    agent = Agent(k, d, rng, c)
    V, b = np.array([np.eye(d)] * k), np.zeros((k, d))
    for A in rng.integers(1, k, size=25).tolist():  # arm 0 stays untried
        x, R = np.append(1, rng.random(d - 1).round()), int(rng.random() < 0.7)
        agent.learn(x.copy(), A, R)
        V[A] += np.outer(x, x)
        b[A] += R * x

    users = np.column_stack([np.ones(3000), rng.random((3000, d - 1)).round()])
    scores = [row_of_numbers(agent.scores(x.copy()), "scores", k) for x in users]
    inverse = np.linalg.inv(V)
    estimates = np.einsum("aij,aj,ni->na", inverse, b, users)
    bonuses = c * np.sqrt(np.einsum("ni,aij,nj->na", users, inverse, users))
    z = (np.array(scores) - estimates) / bonuses

    edges = [-1.5, -0.5, 0.5, 1.5]
    chances = np.diff([0, *map(NormalDist().cdf, edges), 1]).tolist()
    for a in range(k):
        what = f"k={k}, d={d}, c={c}: z[{a}]"
        bins = np.digitize(z[:, a], edges).tolist()
        require_shares(f"digitize({what}, {edges})", bins, chances)
        same_side = (z[:, a] * z[:, a - 1] > 0).tolist()
        require_shares(f"{what} * z[{a - 1}] > 0", same_side, [0.5, 0.5])
