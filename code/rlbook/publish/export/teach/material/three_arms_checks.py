"""The hidden checks of the chapter `three-arms`."""

from random import Random
from statistics import pstdev
from typing import Any

from rlbook.present.probes.comparing import require_result


def spread(function: Any, *, seed: int) -> None:
    """The standard deviation of lists of any length, with repeats and losses."""
    draw = Random(seed)
    for n in [0, *draw.sample(range(1, 40), 10)]:
        whole = draw.sample(range(-9, 20), 2) + draw.choices(range(-9, 20), k=n)
        for rewards in whole, [R / 4 for R in whole], whole[:1], whole[:1] * 4:
            require_result(function, rewards, right=pstdev(rewards))


def overtakes(function: Any, *, seed: int) -> None:
    """Close races, in which the lead changes and the totals are often level."""
    draw = Random(seed)
    for _ in range(200):
        n, low = draw.randint(1, 25), draw.randint(-4, 6)
        first, second = ([low + draw.randrange(4) for _ in range(n)] for _ in range(2))
        last_not_ahead = max(
            t for t in range(n + 1) if sum(first[:t]) <= sum(second[:t])
        )
        right = 0 if last_not_ahead == n else last_not_ahead + 1
        require_result(function, first, second, right=right)
