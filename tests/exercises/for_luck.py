"""Students' programs for the chapter on luck."""

HEAD = """\
import math, statistics
from itertools import product
import numpy as np
from rlbook.present.chapters import luck_checks as check
from rlbook.stats import estimate
"""


def program(heading, *lines):
    name = heading.partition("(")[0]
    body = "".join(f"    {line}\n" for line in lines)
    return f"{HEAD}\ndef {heading}:\n{body}\ncheck.{name}({name})\n"


def paired(result):
    return program("paired(X, Y)", "D, n = Y - X, len(X)", f"return {result}")


def winner(result):
    outcomes = "outcomes = list(product([-1, 1], repeat=k))"
    return program("winner_mean(k)", outcomes, f"return {result}")


def coverage(result):
    known = "found, mu = estimate(returns), returns.mean()"
    return program("coverage(returns)", known, f"return {result}")


HITS = "(abs(found.mean - mu) <= found.margin)"

RIGHT = {
    "ex-luck-paired": [
        paired("np.array([D.mean(), D.std(ddof=1) / n**0.5])"),
        paired("statistics.mean(D), math.sqrt(statistics.variance(D) / n)"),
    ],
    "ex-luck-candidates": [
        winner("np.max(outcomes, axis=1).mean()"),
        winner("1 - 2 ** (1 - k)"),
    ],
    "ex-luck-coverage": [
        coverage(f"{HITS}.mean()"),
        coverage(
            "sum(e.low < mu < e.high for e in map(estimate, returns)) / len(returns)"
        ),
    ],
}

WRONG = {
    "ex-luck-paired": [
        (paired("D.mean()"), "`{name}` must return a list"),
        (paired("-D.mean(), estimate(D).error"), "Your mean difference has the wrong"),
        (paired("estimate(D).error, D.mean()"), "Your two numbers are swapped"),
        (
            paired("D.mean(), np.hypot(estimate(X).error, estimate(Y).error)"),
            "That is the unpaired standard error",
        ),
        (paired("D.mean(), D.std() / n**0.5"), "Your standard error is a little too"),
        (paired("D.mean(), D.std(ddof=1)"), "Your second number is the spread"),
        (paired("D.mean(), D.var(ddof=1) / n"), "Your second number is the spread"),
        (paired("D.mean(), D.std(ddof=1) / n"), "You divide the standard deviation"),
        (paired("abs(D).mean(), estimate(D).error"), "For `X = {X}` and"),
    ],
    "ex-luck-candidates": [
        (winner("outcomes"), "`{name}` must return one finite number"),
        (winner("np.mean(outcomes)"), "You get 0 for any number"),
        (winner("sum(map(max, outcomes))"), "You return the total of the winners'"),
        (winner("1 - 2**-k"), "You return the chance that the winner"),
        (winner("sum(map(max, outcomes)) / (2 * k)"), "`winner_mean({k})` should be"),
    ],
    "ex-luck-coverage": [
        (coverage(f"{HITS}.sum()"), "`coverage` returned {found:.1f}"),
        (coverage("(found.low <= found.mean).mean()"), "All your intervals cover"),
        (coverage("(found.low <= mu).mean()"), "Of {runs} runs, {covering} had"),
        (
            coverage("(abs(found.mean - mu) <= 1.96 * found.error).mean()"),
            "Of {runs} runs, {covering} had",
        ),
    ],
}
