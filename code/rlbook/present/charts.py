"""The parts that the chapters' figures are made of."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch
from matplotlib.text import Text
from numpy.typing import ArrayLike

from rlbook.present import images, palette
from rlbook.present.words import text
from rlbook.stats import Estimate

Point = tuple[float, float]
MOST_BAND_POINTS = 300


def panels(
    rows: int, height: float, heights: Sequence[float] | None = None
) -> tuple[Figure, list[Axes]]:
    """Panels one above another, as a phone needs them, sharing their x axis."""
    figure = Figure(figsize=(images.WIDTH_INCHES, height))
    grid = figure.subplots(rows, sharex=True, squeeze=False, height_ratios=heights)
    for axes in grid.flat:
        axes.grid(axis="y")
    return figure, list(grid.flat)


def chart(x: Any, y: Any, height: float = 3.2) -> tuple[Figure, Axes]:
    """One panel, with its axes named by English strings or labels."""
    figure, (axes,) = panels(1, height)
    axes.set(xlabel=text(x), ylabel=text(y))
    return figure, axes


def series(index: int) -> dict[str, Any]:
    """The colour and dashes of a chart's nth line; colour is never the only cue."""
    index %= len(palette.SERIES)
    return {"color": palette.SERIES[index], "linestyle": palette.DASHES[index]}


def arm_style(arm: int) -> dict[str, Any]:
    """An arm's colour and dashes. Blue and pink come last: they name two agents."""
    return series(arm) | {"color": series(arm + 2)["color"]}


def band(axes: Axes, x: ArrayLike, y: Estimate, **style: Any) -> Line2D:
    """A mean curve inside its confidence interval."""
    (line,) = axes.plot(x, y.mean, **style)
    shade(axes, np.asarray(x), y.low, y.high, line.get_color())
    return line


def shade(
    axes: Axes, x: np.ndarray, low: np.ndarray, high: np.ndarray, colour: Any
) -> None:
    """The area between the ends of an interval."""
    # Matplotlib simplifies lines but not areas, which would swell the page.
    at = np.unique(np.linspace(0, len(x) - 1, MOST_BAND_POINTS).astype(int))
    axes.fill_between(x[at], low[at], high[at], color=colour, alpha=0.2, lw=0)


def curves(axes: Axes, x: ArrayLike, named: Mapping[Any, Estimate]) -> None:
    """A band for each name, labelled for `legend`."""
    for index, (name, y) in enumerate(named.items()):
        band(axes, x, y, label=text(name), **series(index))


def ranking(named: Mapping[Any, Estimate], x: Any, spec: str) -> tuple[Figure, Axes]:
    """A dot with its interval for each name, from the top down in the order given."""
    figure, (axes,) = panels(1, 0.7 + 0.52 * len(named))
    for row, (name, value) in enumerate(named.items()):
        axes.errorbar(
            value.mean, row, xerr=value.margin, fmt="o", color=palette.BLUE, capsize=3
        )
        shown = text(value if value.error else value.mean, spec)
        # Above the dot, a long name has the whole width of a phone.
        across = axes.get_yaxis_transform()
        axes.text(0, row - 0.2, text(name), transform=across)
        axes.text(1, row - 0.2, shown, transform=across, ha="right")
    axes.set(xlabel=text(x), ylim=(len(named) - 0.6, -0.7), yticks=range(len(named)))
    axes.tick_params(left=False, labelleft=False)
    axes.spines["left"].set_visible(False)
    return figure, axes


def legend(figure: Figure, columns: int = 2) -> None:
    """A key above the figure, where it covers no data."""
    entries = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    figure.legend(
        list(entries.values()),
        list(entries),
        loc="outside upper left",
        ncols=columns,
        columnspacing=1.2,
        labelspacing=0.25,
    )


def diagram(height: float) -> tuple[Figure, Axes]:
    """A blank sheet measured in inches: 4.8 wide and `height` high."""
    figure = Figure(figsize=(images.WIDTH_INCHES, height))
    axes = figure.add_subplot()
    axes.set_position((0, 0, 1, 1))
    axes.set(xlim=(0, images.WIDTH_INCHES), ylim=(0, height))
    axes.set_axis_off()
    return figure, axes


def box(axes: Axes, centre: Point, label: Any, colour: str = palette.INK) -> Text:
    """A rounded box that fits its text in any language."""
    frame = {"boxstyle": "round,pad=0.55", "fc": palette.WASH, "ec": colour, "lw": 1.4}
    return axes.text(
        *centre, text(label), ha="center", va="center", bbox=frame, linespacing=1.4
    )


def arrow(
    axes: Axes, start: Text, end: Text, bend: float = 0, colour: str = palette.MUTED
) -> None:
    """An arrow from the edge of one box to the edge of another."""
    patch = FancyArrowPatch(
        start.get_position(),
        end.get_position(),
        patchA=start.get_bbox_patch(),
        patchB=end.get_bbox_patch(),
        arrowstyle="-|>",
        connectionstyle=f"arc3,rad={bend}",
        mutation_scale=14,
        color=colour,
        linewidth=1.4,
        zorder=start.get_zorder() + 1,  # a box knows its size only once drawn
    )
    axes.add_patch(patch)
