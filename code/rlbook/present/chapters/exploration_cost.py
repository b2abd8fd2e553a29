"""The figures and tables of the chapter on what exploring costs."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import fmean

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rlbook.core.arrays import Floats
from rlbook.mdp import COURSE_PROBLEM, state_classes
from rlbook.present import Column, Curves, Label, Table, charts, palette
from rlbook.present.chapters.exploration_cost_measures import Run, ledger
from rlbook.present.chapters.field_visits import POLICY_NAMES, action_names
from rlbook.present.figures import figure
from rlbook.present.words import _, text
from rlbook.stats import estimate

ACTIONS = action_names(COURSE_PROBLEM)


def _column(runs: Sequence[Run], key: str, spec: str = "") -> Column:
    return Column((run[key] for run in runs), spec)


def _outcome(runs: Sequence[Run]) -> dict[str, Column]:
    """Three columns that mislead unless they are read together."""
    untried = [np.flatnonzero(row) for row in ledger(runs).never_tried]
    return {
        "ε": _column(runs, "epsilon", ".2f"),
        "Return": _column(runs, "score", ".3f"),
        "Missed gain": _column(runs, "missed"),
        "Never tried": Column([ACTIONS[a] for a in row] for row in untried),
    }


def accounts(runs: Sequence[Run]) -> Table:
    """What each run learned, what it missed and how much it saw."""
    return Table(
        {
            **_outcome(runs),
            "Exploring steps": _column(runs, "exploring"),
            "States seen": _column(runs, "states"),
            "Pairs tried": _column(runs, "pairs"),
        }
    )


def tries(run: Run) -> Table:
    """How often a single run took each action."""
    return Table({"Action": ACTIONS, "Times tried": run["tries"]})


def starts(runs: Sequence[Run]) -> Table:
    """Runs from different initial values."""
    return Table(
        {
            "Q₁": _column(runs, "initial"),
            **_outcome(runs),
            "Pairs tried": _column(runs, "pairs"),
        }
    )


def price_of_learning(runs: Sequence[Run]) -> Table:
    """The frozen policy's return beside the return earned while training."""
    return Table(
        {
            "ε": _column(runs, "epsilon", ".2f"),
            "Once frozen": _column(runs, "score", ".1f"),
            "During training": _column(runs, "earned", ".1f"),
            "Difference": Column(ledger(runs).price, ".1f"),
        }
    )


def _epsilon_chart(runs: Sequence[Run], height: float) -> tuple[Figure, Axes, range]:
    """A chart with the runs evenly spaced, so that small ε stay apart."""
    fig, axes = charts.chart("ε", "Mean return", height)
    places = range(len(runs))
    axes.set_xticks(places, [text(run["epsilon"], ".2f") for run in runs])
    return fig, axes, places


@figure
def return_by_epsilon(
    runs: Sequence[Run], baselines: Mapping[str, list[float]]
) -> Figure:
    """The frozen policies' returns, against the hand-written policies'."""
    fig, axes, places = _epsilon_chart(runs, 4.4)
    axes.grid(False)
    for index, (name, returns) in enumerate(reversed(list(baselines.items())), 1):
        label = text(POLICY_NAMES[name])
        axes.axhline(fmean(returns), label=label, lw=1.3, **charts.series(index))
    score = estimate([run["returns"] for run in runs])
    charts.band(
        axes, places, score, marker="o", label=_("Learning agent"), **charts.series(0)
    )
    top = int(score.mean.argmax())
    axes.annotate(
        text(score.mean[top], ".1f"),
        (top, score.mean[top]),
        (0, 9),
        textcoords="offset points",
        ha="center",
        color=palette.BLUE,
    )
    axes.margins(y=0.1)
    charts.legend(fig)
    return fig


@figure
def return_by_cost(runs: Sequence[Run]) -> Figure:
    """What each run learned against what it missed, each labelled with its ε."""
    fig, axes = charts.chart("Missed gain", "Mean return")
    found = ledger(runs)
    missed, returns = found.missed, found.score
    axes.plot(missed, returns, marker="o", **charts.series(0))
    for i, run in enumerate(runs):
        # The line leaves room above its peak and its end, and elsewhere below.
        above = i in (returns.argmax(), len(missed) - 1)
        axes.annotate(
            _("ε = {e:.2f}", e=run["epsilon"]),
            (missed[i], returns[i]),
            (0, 9) if above else (6, -13),
            textcoords="offset points",
            ha="center" if above else "left",
        )
    axes.margins(x=0.09, y=0.16)
    axes.locator_params(axis="x", nbins=4)
    return fig


def learning_curves(
    epsilons: Sequence[float], checkpoints: Sequence[int], curves: Floats
) -> Curves:
    """The return of each run's table, had it been frozen at each checkpoint."""
    names = [Label("ε = {e:.2f}", e=epsilon) for epsilon in epsilons]
    lines = dict(zip(names, curves, strict=True))
    return Curves(lines, "Episodes trained on", "Mean return", at=checkpoints)


def while_training(returns: Mapping[str, Floats], width: int) -> Curves:
    """Training returns, with a row for each run, as means of `width` episodes."""
    episodes = min(len(runs[0]) for runs in returns.values())
    ends = [*range(width, episodes, width), episodes]
    spans = list(pairwise([0, *ends]))
    lines = {
        name: estimate([runs[:, start:end].mean(axis=1) for start, end in spans])
        for name, runs in returns.items()
    }
    return Curves(lines, "Episodes trained on", "Return during training", at=ends)


@figure
def frozen_and_training(runs: Sequence[Run]) -> Figure:
    """The gap between what a table is worth and what learning it earned."""
    fig, axes, places = _epsilon_chart(runs, 3.4)
    found = ledger(runs)
    frozen, earned = found.score, found.earned
    axes.plot(places, frozen, marker="o", label=_("Once frozen"), **charts.series(0))
    axes.plot(
        places, earned, marker="s", label=_("During training"), **charts.series(1)
    )
    axes.fill_between(places, earned, frozen, color=palette.MUTED, alpha=0.15, lw=0)
    charts.legend(fig)
    return fig


@figure
def filled_cells(runs: Sequence[Run]) -> Figure:
    """A panel for each run's table, dark where a pair has been tried."""
    fig, panels = charts.panels(len(runs), 1.85 * len(runs))
    states = list(map(tuple, state_classes(COURSE_PROBLEM).tolist()))
    unseen = [0] * len(ACTIONS)
    for axes, run in zip(panels, runs, strict=True):
        counts = np.array([run["agent"].N.get(state, unseen) for state in states])
        for action, tried in enumerate(counts.T > 0):
            # One broken line for a row weighs far less than a box for each cell.
            ends = np.flatnonzero(np.diff(tried, prepend=False, append=False))
            x = np.insert(ends.astype(float), range(2, len(ends), 2), np.nan)
            y = np.full(len(x), action)
            axes.plot(x, y, "-", color=palette.BLUE, lw=10, solid_capstyle="butt")
        axes.set_yticks(range(len(ACTIONS)), [text(name) for name in ACTIONS])
        axes.set(xlim=(0, len(counts)), ylim=(len(ACTIONS) - 0.4, -0.6))
        axes.grid(False)
        filled = np.count_nonzero(counts)
        heading = Label("ε = {e:.2f}: {n} cells filled", e=run["epsilon"], n=filled)
        axes.text(0, 1.08, text(heading), transform=axes.transAxes)
    panels[-1].set_xlabel(_("State number"))
    return fig
