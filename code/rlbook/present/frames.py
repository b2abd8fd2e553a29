"""Show a pandas DataFrame as a table of the book."""

import math
from numbers import Integral, Real
from typing import Any

from rlbook.present.numbers import MOST_UNASKED_PLACES, exact_places, number
from rlbook.present.tables import Column, Table
from rlbook.present.words import Verbatim

# As pandas itself shows a long frame.
MOST_ROWS = 60
END_ROWS = 5


def frame_as_table(frame: Any) -> Table:
    """Its numbers take the page's format, and its words stay as they are."""
    is_long = len(frame) > MOST_ROWS
    if is_long:
        frame = frame.iloc[[*range(END_ROWS), *range(-END_ROWS, 0)]]
    levels = range(frame.index.nlevels)
    parts = [frame.index.get_level_values(level).to_series() for level in levels]
    headings = [*frame.index.names, *frame.columns]
    parts += [frame.iloc[:, n] for n in range(frame.shape[1])]
    columns: dict[Verbatim, Column] = {}
    for heading, part in zip(headings, parts, strict=True):
        name = _words(heading)
        while name in columns:  # a frame may repeat a heading
            name = Verbatim(f"{name} ")
        pairs = zip(part.tolist(), part.isna().tolist(), strict=True)
        values = [None if is_missing else value for value, is_missing in pairs]
        if is_long:
            values.insert(END_ROWS, "…")
        columns[name] = _column(values)
    return Table(columns)


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _column(values: list[Any]) -> Column:
    fractions = [v for v in values if _is_number(v) and not isinstance(v, Integral)]
    # A whole number may be a year or a seed, so it is not grouped.
    spec = f".{max(map(_places, fractions))}f" if fractions else "d"
    return Column(
        [v if v is None or _is_number(v) else _words(v) for v in values], spec
    )


def _places(value: float) -> int:
    if 0 < abs(value) < 10**-MOST_UNASKED_PLACES:
        return 1 - math.floor(math.log10(abs(value)))  # or it would read as zero
    return exact_places(round(value, MOST_UNASKED_PLACES))


def _words(value: Any) -> Verbatim:
    if isinstance(value, tuple):
        return Verbatim(" ".join(map(_words, value)))
    if isinstance(value, float) and not math.isnan(value):
        return Verbatim(number(value, f".{_places(value)}f"))
    return Verbatim("" if value is None else value)
