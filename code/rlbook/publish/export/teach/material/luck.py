"""Questions on pairing, on what counts as a sample, and on the winner's score."""

import math
from itertools import product

import numpy as np

from rlbook.present.quiz import Question, family
from rlbook.stats import Estimate, estimate


@family
def paired_error(rng: np.random.Generator) -> Question | None:
    """The standard error of a paired difference, from the correlation."""
    spreads = (rng.integers(40, 130, size=2) / 10).tolist()
    correlation = rng.integers(6, 19) / 20
    n = 5 * int(rng.integers(2, 13))
    x, y = spreads
    variance = x**2 + y**2 - 2 * correlation * x * y
    unpaired = math.hypot(x, y) / math.sqrt(n)
    without_the_two = math.sqrt((variance + correlation * x * y) / n)
    return Question(
        math.sqrt(variance / n),
        places=2,
        slips=[unpaired, without_the_two, math.sqrt(variance), variance / n],
        spreads=spreads,
        correlation=correlation,
        n=n,
        variance=variance,
        unpaired=unpaired,
    )


@family
def method_interval(rng: np.random.Generator) -> Question | None:
    """The lower end of a method's interval, whose samples are runs."""
    runs, episodes = int(rng.integers(4, 6)), 50 * int(rng.integers(2, 9))
    means = rng.integers(15, 40) + rng.integers(-4, 5, size=runs)
    found = estimate(means)
    if found.error < 0.5:
        return None
    factor = round(found.factor, 2)
    wrong_errors = (
        found.error / math.sqrt(episodes),
        found.error * math.sqrt(runs),
        means.std() / math.sqrt(runs),
    )
    return Question(
        Estimate(found.mean, found.error, factor).low,
        places=2,
        slips=[Estimate(found.mean, error, factor).low for error in wrong_errors],
        runs=runs,
        episodes=episodes,
        means=means.tolist(),
        factor=factor,
        mean=found.mean,
        squares=runs * means.var(),
        error=found.error,
    )


@family
def winners_excess(rng: np.random.Generator) -> Question | None:
    """How far the better-scoring of two unequal candidates is overrated."""
    true = rng.integers(15, 40) + rng.integers(0, 40, size=2) / 10
    noise = rng.integers(10, 80, size=2) / 10
    scores = true + noise * np.array([*product([1, -1], repeat=2)])
    winners = scores.argmax(axis=1)
    has_tie = np.isclose(scores[:, 0], scores[:, 1]).any()
    if has_tie or len(set(winners)) == 1:
        return None
    best = scores.max(axis=1)
    excess = best - true[winners]
    return Question(
        excess.mean(),
        places=2,
        slips=[0, best.mean() - true.max(), best.mean() - true.mean()],
        true=true.tolist(),
        noise=noise.tolist(),
        scores=scores.tolist(),
        winners=winners.tolist(),
        excess=excess.tolist(),
    )
