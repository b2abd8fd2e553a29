"""The hidden checks of the primer."""

from random import Random
from typing import Any

from rlbook.present.probes.comparing import require_equal, require_result


def share_above(function: Any, *, seed: int) -> None:
    """Lists of any length, in which a reward often equals the limit."""
    draw = Random(seed)
    for n in range(1, 41):
        unit = draw.choice([1, 0.5, 25])
        limit, *rewards = (unit * draw.randint(-6, 6) for _ in range(n + 1))
        right = sum(limit < R for R in rewards) / n
        require_result(function, rewards, limit, right=right)


def record(Record: Any, *, seed: int) -> None:
    """Several objects learn in turns, one of them only from large losses."""
    draw = Random(seed)
    for _ in range(10):
        tops = [-500, 0, 5, draw.randint(10, 900)]
        records = [Record() for _ in tops]
        seen: list[list[int]] = [[] for _ in tops]
        for _ in range(20):
            for kept, rewards, top in zip(records, seen, tops, strict=True):
                rewards.append(top - draw.randrange(12))
                kept.learn(rewards[-1])
                best = getattr(kept, "best", None)
                require_equal(f"R={rewards}: best", best, max(rewards))
