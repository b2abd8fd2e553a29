"""Compare a student's work with what a homework's hidden check expects.

This module is public, so it holds no case and no answer. A failure is an
`AssertionError` in no language: `call -> what came back != what was expected`.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from copy import deepcopy
from math import inf, isclose, log
from typing import Any

import numpy as np

from rlbook.present.probes.bandits import Paid, Pupil
from rlbook.present.probes.common import is_number

TOLERANCE = 1e-3
"""Enough for any order of arithmetic, in 32 bits too."""
SURPRISE = 25
"""A right share fails with a chance below 2·exp(−25), or 3 in 10¹¹ (Chernoff)."""


def require_result(
    function: Any, *arguments: Any, right: Any, tolerance: float = TOLERANCE
) -> None:
    """`function(*arguments)` must give `right`. It may change its own copies."""
    found = function(*deepcopy(arguments))
    if not _agrees(found, right, tolerance):
        name = getattr(function, "__name__", "f")
        written = ", ".join(map(repr, arguments))
        raise AssertionError(f"{name}({written}) -> {found!r} != {right!r}")


def require_equal(what: str, found: Any, right: Any) -> None:
    """The same truth value, number, row of numbers or dictionary of them."""
    if not _agrees(found, right, TOLERANCE):
        raise AssertionError(f"{what} -> {found!r} != {right!r}")


def _agrees(found: Any, right: Any, tolerance: float) -> bool:
    if isinstance(found, np.ndarray | np.generic):
        found = found.tolist()
    if isinstance(right, bool):
        return found is right
    if isinstance(right, Mapping):  # it leaves out the keys whose values are free
        return isinstance(found, Mapping) and all(
            _agrees(found.get(key), right[key], tolerance) for key in right
        )
    if isinstance(right, list | tuple | np.ndarray):
        return (
            isinstance(found, list | tuple)
            and len(found) == len(right)
            and all(_agrees(f, r, tolerance) for f, r in zip(found, right, strict=True))
        )
    return is_number(found) and isclose(found, right, rel_tol=1e-6, abs_tol=tolerance)


def near_best(scores: Sequence[float]) -> list[int]:
    """The places of the highest score, and of any that rounding could put first."""
    least = max(scores) - TOLERANCE
    return [place for place, score in enumerate(scores) if score >= least]


def require_among(what: str, found: int, allowed: Collection[int]) -> None:
    """An action must be one of those that the exercise allows."""
    if found not in allowed:
        raise AssertionError(f"{what} -> {found} ∉ {sorted(allowed)}")


def require_pulls(
    what: str,
    pupil: Pupil,
    rewards: Sequence[float],
    allowed: Callable[[Paid], Collection[int]],
) -> None:
    """Each pull gets the next reward, and must be `allowed` by those before it."""
    paid: list[list[float]] = [[] for _ in range(pupil.k)]
    for R in rewards:
        if (A := pupil.choose()) not in (arms := allowed(paid)):
            require_among(f"{what}, R={paid}: choose()", A, arms)
        pupil.learn(A, R)
        paid[A].append(R)


def require_shares(
    what: str, chosen: Sequence[int], chances: Sequence[float], slack: float = 0
) -> None:
    """Luck must explain how often each choice came. A chance may be off by `slack`."""
    shares = [chosen.count(a) / len(chosen) for a in range(len(chances))]
    for share, chance in zip(shares, chances, strict=True):
        nearest = min(max(share, chance - slack), chance + slack)
        if len(chosen) * _divergence(share, nearest) > SURPRISE:
            found, right = (np.round(row, 3).tolist() for row in (shares, chances))
            raise AssertionError(f"{what} × {len(chosen)} -> {found} != {right}")


def _divergence(share: float, chance: float) -> float:
    sides = (share, chance), (1 - share, 1 - chance)
    return sum(s * log(s / c) if c > 0 else inf for s, c in sides if s)
