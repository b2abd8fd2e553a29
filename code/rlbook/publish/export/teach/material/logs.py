"""Quiz families for the chapter `logs`."""

import numpy as np

from rlbook.bandits.theory import greedy_share
from rlbook.plain.logs import doubly_robust, ips, self_normalised
from rlbook.present.quiz import Question, family

ROUND_CHANCES = (0.2, 0.25, 0.4, 0.5, 0.8)
"""Dividing by one of these gives a short decimal."""


@family
def ips_from_counts(rng: np.random.Generator) -> Question | None:
    """IPS from an ε-greedy site's counts, for two kinds of user and three stories."""
    epsilon = 3 * int(rng.integers(2, 5)) / 20
    usual, rare = greedy_share(3, epsilon), epsilon / 3
    chances = [usual, rare, rare]
    shown = rng.multinomial(10 * rng.integers(6, 16, size=2), chances)
    clicks = rng.binomial(shown, rng.uniform(0.1, 0.7, size=(2, 3)))
    # The target shows regular users the second story, and new users the first.
    matches = np.array([[0, 1, 0], [1, 0, 0]])
    if not (shown.all() and clicks[0, 1] and clicks[1, 0]):
        return None
    rewards = [
        float(row < clicked)
        for n, clicked in zip(shown.flat, clicks.flat, strict=True)
        for row in range(n)
    ]
    logged = np.repeat(chances * 2, shown.ravel()).tolist()
    target = np.repeat(matches.ravel(), shown.ravel()).tolist()
    value, rows = ips(rewards, logged, target), len(rewards)
    if value >= 1:
        return None
    return Question(
        value,
        places=3,
        slips=[
            clicks.sum() / rows,
            (clicks * matches).sum() / (shown * matches).sum(),
            self_normalised(rewards, logged, target),
            (clicks[0, 1] / rare + clicks[1, 0] / (1 - epsilon)) / rows,
        ],
        epsilon=epsilon,
        shown=shown.tolist(),
        clicks=clicks.tolist(),
        usual=usual,
        rare=rare,
        rows=rows,
    )


@family
def robust_estimate(rng: np.random.Generator) -> Question | None:
    """The doubly robust estimate from three rows and a model of two stories."""
    chance = int(rng.choice([2, 3, 4, 6, 7, 8])) / 10
    stories, rewards = rng.integers(2, size=(2, 3)).tolist()
    logged = rng.choice(ROUND_CHANCES, size=3).tolist()
    model = rng.integers(1, 10, size=(3, 2)) / 10
    policy = [chance, 1 - chance]
    target = [policy[story] for story in stories]
    q, v = model[range(3), stories].tolist(), (model @ policy).tolist()
    value = doubly_robust(rewards, logged, target, q, v)
    if len(set(stories)) == 1 or len(set(rewards)) == 1 or not 0.1 < value < 1:
        return None
    weights = np.divide(target, logged)
    return Question(
        value,
        places=3,
        slips=[
            sum(v) / 3,
            ips(rewards, logged, target),
            doubly_robust(rewards, logged, target, q, q),
            doubly_robust(rewards, logged, target, v, v),
        ],
        chance=chance,
        stories=[story + 1 for story in stories],
        logged=logged,
        rewards=rewards,
        model=model.tolist(),
        q=q,
        v=v,
        weights=weights.tolist(),
        # Rounding takes off only the floats' error, which would hide an exact 0.
        terms=(v + weights * np.subtract(rewards, q)).round(6).tolist(),
    )


@family
def weighted_episodes(rng: np.random.Generator) -> Question | None:
    """The self-normalised return of three episodes, each of two decisions."""
    logged = rng.choice(ROUND_CHANCES, size=(3, 2))
    target = rng.integers(2, 10, size=(3, 2)) / 10
    returns = rng.choice(np.arange(2, 41), size=3, replace=False).tolist()
    b, pi = logged.prod(axis=1).tolist(), target.prod(axis=1).tolist()
    weights = np.divide(pi, b)
    if weights.sum() < 1:  # or weights kept to four decimals would not do
        return None
    added = (target / logged).sum(axis=1)
    return Question(
        self_normalised(returns, b, pi),
        places=2,
        slips=[
            sum(returns) / 3,
            ips(returns, b, pi),
            self_normalised(returns, pi, b),
            added @ returns / added.sum(),
        ],
        logged=logged.tolist(),
        target=target.tolist(),
        returns=returns,
        weights=weights.tolist(),
        weighted=float(weights @ returns),
    )
