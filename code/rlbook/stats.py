"""Means over independent runs, with their uncertainty."""

import math
from dataclasses import astuple, dataclass
from functools import cache
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

CONFIDENCE = 0.95
Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
MOST_SUMMED = 500
"""With more degrees of freedom, the expansion of t is right to 13 digits."""


@dataclass(frozen=True)
class Estimate:
    """A mean and its standard error: two numbers, or two arrays of one shape."""

    mean: Any
    error: Any
    factor: Any = Z
    """How many standard errors the interval reaches on each side.

    It is an array too where masks leave samples of several sizes.
    """

    @property
    def margin(self) -> Any:
        """Half the width of the confidence interval."""
        return self.factor * self.error

    @property
    def low(self) -> Any:
        """The lower end of the confidence interval."""
        return self.mean - self.margin

    @property
    def high(self) -> Any:
        """The upper end of the confidence interval."""
        return self.mean + self.margin

    def __getitem__(self, index: Any) -> "Estimate":
        factor = self.factor[index] if np.ndim(self.factor) else self.factor
        return Estimate(self.mean[index], self.error[index], factor)


@cache  # a summary asks at every step
def interval_factor(n: int) -> float:
    """Student's t for n samples: above Z, as their spread is only estimated."""
    if n < 2:
        raise ValueError(f"a standard error needs at least 2 samples, not {n}")
    freedom = n - 1
    if freedom > MOST_SUMMED:
        # Abramowitz and Stegun, 26.7.5.
        terms = (
            Z,
            (Z**3 + Z) / 4,
            (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
            (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
            (79 * Z**9 + 776 * Z**7 + 1482 * Z**5 - 1920 * Z**3 - 945 * Z) / 92160,
        )
        return sum(term * (1 / freedom) ** k for k, term in enumerate(terms))
    low, high = 0.0, math.pi / 2
    while low < (angle := (low + high) / 2) < high:
        is_short = _coverage(angle, freedom) < CONFIDENCE
        low, high = (angle, high) if is_short else (low, angle)
    return math.sqrt(freedom) * math.tan(angle)


def _coverage(angle: float, freedom: int) -> float:
    """The chance that |t| < √freedom · tan(angle): Abramowitz and Stegun, 26.7.3–4."""
    is_odd = freedom % 2
    sine, cosine = math.sin(angle), math.cos(angle)
    total, term = 0.0, sine * cosine**is_odd
    for k in range(1 + is_odd, freedom, 2):
        total += term
        term *= cosine**2 * k / (k + 1)
    return (angle + total) * 2 / math.pi if is_odd else total


def estimate(samples: ArrayLike, axis: int = -1) -> Estimate:
    """The mean of independent samples along `axis`, and its standard error."""
    if _has_masked(samples):
        return _without_masked(samples, axis)
    values = np.asarray(samples, dtype=float)
    n = values.shape[axis]
    factor = interval_factor(n)
    error = values.std(axis, ddof=1) / np.sqrt(n)
    return Estimate(values.mean(axis), error, factor)


def _has_masked(samples: ArrayLike) -> bool:
    """By the types first, since a masked copy costs more than the estimate itself."""
    parts = samples if isinstance(samples, list | tuple) else [samples]
    may_have = any(issubclass(t, np.ma.MaskedArray) for t in set(map(type, parts)))
    return may_have and np.ma.is_masked(np.ma.array(samples))


def _without_masked(samples: ArrayLike, axis: int) -> Estimate:
    """Row by row, as each may be left with another number of samples."""
    rows: Any = np.moveaxis(np.ma.array(samples), axis, -1)
    shape = rows.shape[:-1]
    each = [astuple(estimate(rows[at].compressed())) for at in np.ndindex(shape)]
    return Estimate(*np.transpose(each).reshape(3, *shape))


def unpaired_difference(a: Estimate, b: Estimate) -> Estimate:
    """a − b, from independent samples. The smaller sample sets the factor."""
    error = np.hypot(a.error, b.error)
    return Estimate(a.mean - b.mean, error, np.maximum(a.factor, b.factor))
