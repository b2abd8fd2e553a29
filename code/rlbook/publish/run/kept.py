"""Reduce a value to plain data, which prose can use without the chapter's code."""

import dataclasses
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from rlbook.present.words import Label
from rlbook.publish.run.records import NamedItems, Record
from rlbook.stats import Estimate

MOST_KEPT_NUMBERS = 10_000


class Reducer:
    """Copies what `keep` is given, with labels in the current language."""

    def __init__(self, clean: Callable[[str], str] = str) -> None:
        self.clean = clean

    def plain(self, value: Any) -> Any:
        """The copy; an object becomes a `Record`."""
        match value:
            case np.generic():
                return self.plain(value.item())
            case None | bool():
                return value
            case int():
                return int(value)
            case float():
                return float(value)
            case str() | Label():
                text = value if isinstance(value, str) else str(value)
                return "".join(self.clean(text))
            case np.ndarray():
                return self._array(value)
            case Estimate():
                parts = (value.mean, value.error, value.factor)
                return Estimate(*map(self.plain, parts))
            case tuple():
                return self._tuple(value)
            case list() | range():
                return list(map(self.plain, value))
            case Mapping():
                return {self.plain(k): self.plain(item) for k, item in value.items()}
        names = self.attributes(value)
        record = Record(**{name: self.part(value, name) for name in names})
        if hasattr(value, "__len__"):
            record._length = len(value)
        return record

    def attributes(self, value: Any) -> list[str]:
        """What of an object is copied."""
        if not dataclasses.is_dataclass(value) or isinstance(value, type):
            raise TypeError(
                f"a {type(value).__name__} cannot be kept; keep its numbers"
            )
        return [*(f.name for f in dataclasses.fields(value)), *properties(value)]

    def part(self, value: Any, name: str) -> Any:
        """The copy of one attribute."""
        return self.plain(getattr(value, name))

    def _array(self, value: np.ndarray) -> np.ndarray:
        if value.size > MOST_KEPT_NUMBERS:
            raise ValueError(
                f"an array of {value.size:,} numbers is past the limit of "
                f"{MOST_KEPT_NUMBERS:,}; keep only what the prose needs"
            )
        if isinstance(value, np.ma.MaskedArray):
            value = np.ma.filled(value.astype(float), np.nan)
        # Widened, so that prose's own arithmetic does not overflow.
        widest = {"b": bool, "i": np.int64, "f": float}.get(value.dtype.kind)
        return np.array(value if widest else self.plain(value.tolist()), widest)

    def _tuple(self, value: tuple[Any, ...]) -> tuple[Any, ...]:
        items = tuple(map(self.plain, value))
        if not hasattr(value, "_fields"):
            return items
        named = NamedItems(items)
        vars(named).update(zip(value._fields, items, strict=True))
        return named


def properties(value: Any) -> list[str]:
    """The attributes that an object works out when asked."""
    kinds = reversed(type(value).__mro__)
    found = {name: x for kind in kinds for name, x in vars(kind).items()}.items()
    return [name for name, x in found if isinstance(x, property | cached_property)]
