"""The hidden checks of the chapter `luck`."""

from random import Random
from typing import Any

import numpy as np

from rlbook.present.probes.comparing import require_result
from rlbook.stats import estimate


def paired(function: Any, *, seed: int) -> None:
    """Returns that share their luck, from two episodes up."""
    rng = np.random.default_rng(seed)
    for n in [2, 3, *rng.integers(4, 60, size=10)]:
        X = rng.normal(10, 15, n)
        Y = X + rng.normal(rng.uniform(-5, 5), rng.uniform(1, 6), n)
        right = [float((Y - X).mean()), float((Y - X).std(ddof=1) / n**0.5)]
        require_result(function, X, Y, right=right)


def winner_mean(function: Any, *, seed: int) -> None:
    """Other numbers of candidates, few enough to list every outcome."""
    draw = Random(seed)
    for k in draw.sample(range(1, 14), 11):
        require_result(function, k, right=1 - 2 / 2**k, tolerance=1e-6)


def coverage(function: Any, *, seed: int) -> None:
    """Any numbers of runs and episodes, and runs with spreads of their own."""
    rng = np.random.default_rng(seed)
    for _ in range(20):
        runs, episodes = rng.integers(2, 25), rng.integers(3, 30)
        means = rng.normal(rng.uniform(-20, 20), 1.5, (runs, 1))
        returns = rng.normal(means, rng.uniform(1, 6, (runs, 1)), (runs, episodes))
        found = [estimate(row) for row in returns]
        room = np.array([e.margin - abs(e.mean - returns.mean()) for e in found])
        if abs(room).min() > 1e-4:  # else rounding could decide
            require_result(function, returns, right=float((room > 0).mean()))
