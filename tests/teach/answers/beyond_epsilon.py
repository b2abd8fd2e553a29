"""The answers to the quiz of `beyond-epsilon`, by other routes."""

from math import log, sqrt
from statistics import NormalDist


def optimists_regret(means, first, start, steps):
    # Later rewards are the true values, so the arm must stay ahead as the text says.
    seen = [[] for _ in means]
    regret = 0
    for _ in range(steps):
        Q = [sum(rewards) / len(rewards) if rewards else start for rewards in seen]
        A = Q.index(max(Q))
        seen[A].append(means[A] if seen[A] else first[A])
        regret += max(means) - means[A]
    return regret


def ucb_threshold(Q, N, t):
    assert t == sum(N) + 1
    low, high = 0, 1000
    for _ in range(60):
        c = (low + high) / 2
        first, second = (Q[a] + c * sqrt(log(t) / N[a]) for a in (0, 1))
        low, high = (low, c) if second > first else (c, high)
    return c


def thompson_draw(variance, Q, N, z):
    return max(
        NormalDist(Q[a], sqrt(variance / N[a])).inv_cdf(NormalDist().cdf(z[a]))
        for a in range(3)
    )
