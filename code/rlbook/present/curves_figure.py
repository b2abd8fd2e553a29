"""`Curves`, as a build or a notebook draws them."""

from typing import TYPE_CHECKING

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from rlbook.present import charts, images
from rlbook.present.figures import figure
from rlbook.present.words import text

if TYPE_CHECKING:
    from rlbook.present.curves import Curves

LONGEST_IN_TWO_COLUMNS = 20


@figure
def draw(curves: "Curves") -> Figure:
    """Each line in its own colour and dashes, under a key."""
    fig, axes = charts.chart(curves.x, curves.y)
    names = [text(name) for name in curves.lines]
    for index, (mean, *ends) in enumerate(curves.lines.values()):
        style, marker = charts.series(index), "o" if len(mean) == 1 else ""
        axes.plot(curves.at, mean, marker=marker, label=names[index], **style)
        if ends:
            charts.shade(axes, curves.at, ends[0], ends[1], style["color"])
    if (curves.at % 1 == 0).all():
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    if curves.spec:
        axes.yaxis.set_major_formatter(images.LocalTicks(curves.spec))
    charts.legend(fig, 2 if max(map(len, names)) <= LONGEST_IN_TWO_COLUMNS else 1)
    return fig
