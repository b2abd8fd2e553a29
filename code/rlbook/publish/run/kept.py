"""Reduce a kept value to plain data, which prose can use without the chapter's code."""

import dataclasses
from collections.abc import Callable, Mapping
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from rlbook.present.words import Label
from rlbook.stats import Estimate

MOST_KEPT_NUMBERS = 10_000


def plain(value: Any, clean: Callable[[str], str] = str) -> Any:
    """A copy with labels in the current language, and a dataclass as a record."""
    inner = partial(plain, clean=clean)
    match value:
        case np.generic():
            return inner(value.item())
        case None | bool():
            return value
        case int():
            return int(value)
        case float():
            return float(value)
        case str() | Label():
            return "".join(clean(value if isinstance(value, str) else str(value)))
        case np.ndarray() if value.size > MOST_KEPT_NUMBERS:
            raise ValueError(
                f"an array of {value.size:,} numbers is past the limit of "
                f"{MOST_KEPT_NUMBERS:,}; keep only what the prose needs"
            )
        case np.ma.MaskedArray():
            return inner(np.ma.filled(value.astype(float), np.nan))
        case np.ndarray():
            items = value.tolist()
            return np.array(items if value.dtype.kind in "biuf" else inner(items))
        case Estimate():
            return Estimate(*inner([value.mean, value.error, value.factor]))
        case tuple():
            return tuple(map(inner, value))
        case list() | range():
            return list(map(inner, value))
        case Mapping():
            return {inner(key): inner(item) for key, item in value.items()}
        case _ if dataclasses.is_dataclass(value):
            names = [field.name for field in dataclasses.fields(value)]
            names += [
                name
                for name in dir(type(value))
                if isinstance(getattr(type(value), name, None), property)
            ]
            return SimpleNamespace(**{n: inner(getattr(value, n)) for n in names})
    raise TypeError(f"a {type(value).__name__} cannot be kept; keep its numbers")
