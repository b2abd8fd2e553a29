"""The chart that a live block can draw: it needs matplotlib only outside the page."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from rlbook.present.numbers import number
from rlbook.present.words import text
from rlbook.stats import Estimate

if TYPE_CHECKING:
    from rlbook.present.figures import Plot


class Curves:
    """A line for each name. An `Estimate` of arrays is drawn inside its interval.

    `x` and `y` name the axes, `at` has the x values (1, 2, … by default), and
    `spec` is the format of the y axis, such as `.0%`.
    """

    def __init__(
        self,
        lines: Mapping[Any, Estimate | ArrayLike],
        x: Any = "Step",
        y: Any = "Mean reward",
        at: ArrayLike | None = None,
        spec: str = "",
    ) -> None:
        if not isinstance(lines, Mapping) or not lines:
            raise TypeError('curves need names, as in Curves({"UCB": result.reward})')
        self.lines = {name: _band(name, line) for name, line in lines.items()}
        lengths = {name: len(band[0]) for name, band in self.lines.items()}
        steps = range(1, max(lengths.values()) + 1)
        self.at = _row("at", steps if at is None else at)
        if set(lengths.values()) != {len(self.at)}:
            lengths |= {} if at is None else {"at": len(self.at)}
            raise ValueError(f"curves need one length, not {lengths}")
        if not np.isfinite(self.at).all() or (np.diff(self.at) <= 0).any():
            raise ValueError("the x values in `at` must be finite, and must rise")
        self.x, self.y, self.spec = x, y, spec

    def data(self) -> dict[str, Any]:
        """What the page draws, in the current language."""
        number(0, self.spec)  # it refuses an unknown format
        lines = [
            {"name": str(text(name)), "low": None, "high": None}
            | dict(zip(("mean", "low", "high"), map(_listed, band), strict=False))
            for name, band in self.lines.items()
        ]
        axes = {"x": str(text(self.x)), "y": str(text(self.y)), "spec": self.spec}
        return axes | {"at": self.at.tolist(), "lines": lines}

    def plot(self) -> "Plot":
        """The same as a matplotlib figure of the book."""
        from rlbook.present.curves_figure import draw  # the page has no matplotlib

        return draw(self)

    def _repr_png_(self) -> bytes:
        return self.plot()._repr_png_()

    def __repr__(self) -> str:
        return "<figure>"


def _band(name: Any, line: Estimate | ArrayLike) -> list[np.ndarray]:
    """The mean, and then the ends of its interval if it has one."""
    if isinstance(line, list | tuple) and line and isinstance(line[0], Estimate):
        parts: Any = zip(*((e.mean, e.low, e.high) for e in line), strict=True)
    elif isinstance(line, Estimate):
        parts = line.mean, line.low, line.high
    else:
        parts = [line]
    return [_row(name, part) for part in parts]


def _row(name: Any, numbers: Any) -> np.ndarray:
    row = np.array(numbers, dtype=float)
    if row.ndim != 1 or not row.size:
        raise ValueError(f"{name!r} must be a row of numbers, not of shape {row.shape}")
    return row


def _listed(row: np.ndarray) -> list[float | None]:
    return [
        y if is_finite else None
        for y, is_finite in zip(row.tolist(), np.isfinite(row), strict=True)
    ]
