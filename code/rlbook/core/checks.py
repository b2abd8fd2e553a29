"""Refuse impossible settings, by name, before any work is done."""

import math
from numbers import Integral, Real

MAX_BYTES = 2**30
"""The most memory that one simulation or planning problem may ask for."""


def require_number(
    name: str, value: object, low: float = -math.inf, high: float = math.inf
) -> None:
    """Refuse anything but a finite number from `low` to `high`."""
    if isinstance(value, tuple | str):
        # Python reads 0,1 as the pair (0, 1).
        raise ValueError(
            f"{name} must be one number, not {value!r}; "
            "write a decimal with a point, as in 0.1"
        )
    if not isinstance(value, Real) or not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number, not {value}")
    if not low <= float(value) <= high:
        bounds = f"at least {low}" if high == math.inf else f"from {low} to {high}"
        raise ValueError(f"{name} must be {bounds}, not {value}")


def require_probability(name: str, value: object) -> None:
    """Refuse anything but a number from 0 to 1."""
    require_number(name, value, 0, 1)


def require_count(name: str, value: object, least: int = 1) -> None:
    """Refuse anything but a whole number of at least `least`."""
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(
            f"{name} must be a whole number of at least {least}, not {value!r}"
        )


def require_memory(work: str, size_in_bytes: float) -> None:
    """Refuse work that would allocate more than `MAX_BYTES`."""
    if size_in_bytes > MAX_BYTES:
        raise ValueError(
            f"{work} would need {size_in_bytes / 2**30:,.1f} GiB of memory, "
            f"and the limit is {MAX_BYTES / 2**30:g} GiB"
        )
