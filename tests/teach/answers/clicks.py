"""The answers to the quiz of `clicks`, by other routes."""

from fractions import Fraction
from itertools import product
from math import exp, factorial, prod


def short_test(good, bad, users, n):
    rates = [good] * n + [bad] * n
    clicks = 0
    for test in product((0, 1), repeat=2 * n):
        chance = prod(q if R else 1 - q for q, R in zip(rates, test, strict=True))
        lead = sum(test[:n]) - sum(test[n:])
        later = good if lead > 0 else bad if lead < 0 else (good + bad) / 2
        clicks += chance * (sum(test) + (users - 2 * n) * later)
    return users * good - clicks


def hoeffding_limit(n, clicks, risk):
    low, high = clicks / n, 2
    for _ in range(60):
        rate = (low + high) / 2
        is_too_likely = exp(-2 * n * (rate - clicks / n) ** 2) > risk
        low, high = (rate, high) if is_too_likely else (low, rate)
    return rate


def two_users_left(first, second):
    def chance(counts, clicks, misses):
        """Of one sequence of further results, as a ratio of Beta integrals."""

        def area(a, b):
            return Fraction(factorial(a) * factorial(b), factorial(a + b + 1))

        return area(counts[0] + clicks, counts[1] + misses) / area(*counts)

    other = chance(second, 1, 0)
    after_click = max(chance(first, 2, 0), chance(first, 1, 0) * other)
    after_miss = max(chance(first, 1, 1), chance(first, 0, 1) * other)
    return chance(first, 1, 0) + after_click + after_miss
