"""Write plain data as Python, so that a page can carry it in place of its making."""

import math
from dataclasses import astuple
from typing import Any

import numpy as np

from rlbook.present.words import Label
from rlbook.stats import Estimate

MOST_ITEMS = 10_000
IMPORTS = """\
import numpy as _np
from rlbook.present.words import Label as _Label
from rlbook.stats import Estimate as _Estimate"""
"""What the written values need, under names that no cell has."""


class Literal:
    """The code of one value, which gives the same value with the same types."""

    def __init__(self) -> None:
        self.room = MOST_ITEMS

    def of(self, value: Any) -> str:
        """Raise a `ValueError` if it is no plain data, or too much of it."""
        kind = type(value)
        self.room -= value.size if kind is np.ndarray else 1
        if self.room < 0:
            raise ValueError(f"it has more than {MOST_ITEMS:,} items")
        if kind is float and not math.isfinite(value):
            return f"float('{value}')"
        if value is None or kind in (bool, int, float, str, range):
            return repr(value)
        if kind in (list, tuple):
            items = "".join(f"{self.of(item)}, " for item in value)
            return f"[{items}]" if kind is list else f"({items})"
        if kind is dict:
            pairs = (f"{self.of(key)}: {self.of(item)}" for key, item in value.items())
            return f"{{{', '.join(pairs)}}}"
        if kind is Estimate:
            return f"_Estimate{self.of(astuple(value))}"
        if kind is Label:
            return f"_Label({value.message!r}, **{self.of(value.values)})"
        is_numpy = kind is np.ndarray or isinstance(value, np.generic)
        if is_numpy and value.dtype.kind in "biuf":
            self.room += value.size  # its items are counted as they are written
            array = f"_np.array({self.of(value.ravel().tolist())}, '{value.dtype}')"
            return (
                f"{array}.reshape({value.shape})"
                if kind is np.ndarray
                else f"{array}[0]"
            )
        raise ValueError(f"a {kind.__name__} is no plain data")
