"""Quiz families for the appendix `primer`."""

from math import sqrt

import numpy as np

from rlbook.present.quiz import Question, family


def _chances(rng: np.random.Generator) -> list[float]:
    """Three chances in twentieths, none of them 0."""
    low, high = sorted(rng.choice(range(1, 20), size=2, replace=False).tolist())
    return [low / 20, (high - low) / 20, (20 - high) / 20]


@family
def standard_error(rng: np.random.Generator) -> Question | None:
    """The standard error of the mean of many draws from a lottery."""
    prizes = np.sort(rng.choice(41, size=3, replace=False))
    chances = _chances(rng)
    n = int(rng.integers(5, 61))
    mean = float(prizes @ chances)
    variance = float((prizes - mean) ** 2 @ chances)
    return Question(
        sqrt(variance / n),
        places=2,
        slips=[
            sqrt(variance),
            sqrt(variance) / n,
            variance / n,
            sqrt(prizes.var() / n),
        ],
        prizes=prizes.tolist(),
        chances=chances,
        n=n,
        mean=mean,
        variance=variance,
    )


@family
def higher_prize(rng: np.random.Generator) -> Question | None:
    """The chance that one lottery pays more than another, independent one."""
    X, Y = (np.sort(rng.choice(12, size=3, replace=False)) for _ in "XY")
    p, r = _chances(rng), _chances(rng)
    below = np.greater.outer(X, Y) @ r
    chance = float(below @ p)
    if not 0.1 < chance < 0.9 or len(set(below)) < 3:
        return None
    return Question(
        chance,
        places=3,
        slips=[
            float(np.greater_equal.outer(X, Y) @ r @ p),
            np.greater.outer(X, Y).mean(),
        ],
        X=X.tolist(),
        Y=Y.tolist(),
        p=p,
        r=r,
        below=below.tolist(),
    )
