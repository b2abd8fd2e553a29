"""The hidden checks of the chapter `logs`."""

from typing import Any

import numpy as np

from rlbook.core.arrays import Floats
from rlbook.present.probes.comparing import require_result


def clipped(function: Any, *, seed: int) -> None:
    """Logs of any length, with weights of 0 and weights on both sides of the cap."""
    rng = np.random.default_rng(seed)
    for n in range(1, 31):
        rewards, logged, target = _log(rng, n, rarest=1)
        cap = int(rng.integers(1, 12))
        right = float(np.mean(np.minimum(target / logged, cap) * rewards))
        require_result(function, rewards, logged, target, cap, right=right)


def per_decision(function: Any, *, seed: int) -> None:
    """Episodes of any length, some of which leave the target policy on the way."""
    rng = np.random.default_rng(seed)
    for n in [*range(1, 11)] * 4:
        rewards, logged, target = _log(rng, n, rarest=6)
        gamma = int(rng.integers(4, 21)) / 20
        weights = np.cumprod(target / logged)
        right = float(np.sum(gamma ** np.arange(n) * weights * rewards))
        require_result(function, rewards, logged, target, gamma, right=right)


def _log(rng: np.random.Generator, n: int, rarest: int) -> tuple[Floats, ...]:
    """Rewards, and both policies' chances in twentieths."""
    return (
        rng.integers(-8, 20, n) / 2,
        rng.integers(rarest, 21, n) / 20,
        rng.integers(0, 21, n) / 20,
    )
