"""The answers to the quiz of `context`, by other routes."""

from itertools import product
from math import sqrt


def ignoring_context(shares, rates, users):
    def regret(arm):
        gaps = [max(row) - row[arm] for row in rates]
        return sum(share * gap for share, gap in zip(shares, gaps, strict=True))

    return users * min(map(regret, range(3)))


def ridge_estimate(shown, clicks, lam):
    # The loss, in the two devices' estimates, is minimised in each by turns.
    computer = phone = 0
    for _ in range(60):
        computer = (clicks[0] + lam * phone) / (shown[0] + 2 * lam)
        phone = (clicks[1] + lam * computer) / (shown[1] + lam)
    return phone


def linucb_score(inverse, b, c, read):
    x = 1, read
    cells = list(product((0, 1), repeat=2))
    estimate = sum(x[i] * inverse[i][j] * b[j] for i, j in cells)
    return estimate + c * sqrt(sum(x[i] * inverse[i][j] * x[j] for i, j in cells))
