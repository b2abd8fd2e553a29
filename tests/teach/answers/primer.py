"""The answers to the quiz of `primer`, by other routes."""

from itertools import product
from math import sqrt
from statistics import fmean, pstdev


def _tickets(prizes, chances):
    """Twenty equally likely tickets."""
    pairs = zip(prizes, chances, strict=True)
    return [prize for prize, chance in pairs for _ in range(round(20 * chance))]


def standard_error(prizes, chances, n):
    return pstdev(_tickets(prizes, chances)) / sqrt(n)


def higher_prize(X, Y, p, r):
    return fmean(x > y for x, y in product(_tickets(X, p), _tickets(Y, r)))
