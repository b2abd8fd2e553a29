"""The hidden checks of the chapter `clicks`."""

from math import sqrt
from random import Random
from typing import Any

import numpy as np

from rlbook.present.probes.bandits import Trials
from rlbook.present.probes.comparing import require_result, require_shares
from rlbook.stats import Z

Counts = tuple[int, int]


def thompson(Agent: Any, *, seed: int) -> None:
    """Other priors and pasts, with no data at all, or with an untried arm."""
    draw, rng = Random(seed), np.random.default_rng([seed, 1])
    strong, weak = draw.randint(12, 30), draw.randint(2, 4)

    def clicks(pulls: int, rate: float) -> list[int]:
        return [int(draw.random() < rate) for _ in range(pulls)]

    cases: list[tuple[int, int, list[list[int]]]] = [
        (weak, weak, [[]] * draw.randint(3, 7)),
        (1, 1, [[0, 0], [1, 1]]),
        (weak, strong, [clicks(8, 0.3), []]),
        (strong, weak, [[], clicks(8, 0.7)]),
        (weak, 5, [[], *(clicks(12, 0.5) for _ in range(draw.randint(3, 6)))]),
    ]
    for b1, b0, paid in cases:
        k = len(paid)
        n1, n0 = (np.array([past.count(R) for past in paid]) for R in (1, 0))
        draws = rng.beta(b1 + n1, b0 + n0, (100_000, k))
        chances = np.bincount(draws.argmax(axis=1), minlength=k) / len(draws)
        pupil = Trials(Agent, seed, b1=b1, b0=b0).after(paid)
        chosen = [pupil.choose() for _ in range(4000)]
        what = f"b1={b1}, b0={b0}, R={paid}: choose()"
        require_shares(what, chosen, chances.tolist(), slack=0.01)


def peeking(alarm: Any, *, seed: int) -> None:
    """Any number of looks and of days between them. About half of the cases ring."""
    draw = Random(seed)
    for _ in range(300):
        looks, every = draw.randint(1, 8), draw.randint(1, 9)
        days = [round(draw.gauss(0, 1.7), 2) for _ in range(looks * every)]
        seen = range(every, len(days) + 1, every)
        highest = max(abs(sum(days[:n])) / sqrt(n) for n in seen)
        if abs(highest - Z) > 0.01:  # else rounding could decide
            require_result(alarm, days, looks, right=bool(highest > Z))


def greedy_value(function: Any, *, seed: int) -> None:
    """Other counts, and ties between an arm with few pulls and one with more."""
    draw = Random(seed)
    for h in [*range(8)] * 2:
        first, second = ((draw.randint(0, 8), draw.randint(0, 8)) for _ in range(2))
        level = 2 * first[0] + 1, 2 * first[1] + 1
        for arms in (first, second), (first, level), (level, first):
            require_result(function, *arms, h, right=_value(*arms, h), tolerance=1e-5)


def _value(first: Counts, second: Counts, h: int) -> float:
    if h == 0:
        return 0
    p, q = ((1 + n1) / (2 + n1 + n0) for n1, n0 in (first, second))
    n1, n0 = first if p >= q else second
    hit, miss = (
        _value(new, second, h - 1) if p >= q else _value(first, new, h - 1)
        for new in ((n1 + 1, n0), (n1, n0 + 1))
    )
    return max(p, q) * (1 + hit) + (1 - max(p, q)) * miss
