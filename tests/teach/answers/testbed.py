"""The answers to the quiz of `testbed`, by other routes."""

from fractions import Fraction
from itertools import count
from math import exp


def corrected_reward(alpha, n, j, Q, typed, true):
    def estimate(odd):
        found = 0
        for pull in range(1, n + 1):
            found += alpha * ((odd if pull == j else 1) - found)
        return found

    return Q + estimate(true) - estimate(typed)


def fading_optimism(alpha, R, level, start):
    kept = 1 - Fraction(str(alpha))
    return next(n for n in count() if kept**n * start + (1 - kept**n) * R < level)


def other_preference(H, pulled, other, alpha, R, baseline):
    assert other != pulled
    chance = 1 / sum(exp(h - H[other - 1]) for h in H)
    return H[other - 1] + alpha * (baseline - R) * chance
