"""Figures and tables of the chapter on temporal-difference learning."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from rlbook.core.arrays import Floats
from rlbook.core.checks import require_count
from rlbook.mdp import CliffRuns, TDRuns
from rlbook.present import Column, Curves, Table, charts, palette
from rlbook.present.figures import figure
from rlbook.present.words import Label, _, text
from rlbook.stats import estimate

ROWS, COLUMNS = 4, 12
GOAL = ROWS * COLUMNS - 1
Values = Mapping[Any, float]
Budgets = Mapping[str, Sequence[TDRuns]]


def estimates(states: Sequence[str], named: Mapping[str, Values]) -> Table:
    """Each method's estimate of each state."""
    columns = {name: Column([V[S] for S in states], ".3f") for name, V in named.items()}
    return Table({"State": states, **columns})


@figure
def backwards(
    path: Sequence[int], exact: Floats, learned: Mapping[int, Values]
) -> Figure:
    """Estimates along a path after each number of episodes, and the true values."""
    fig, axes = charts.chart("Steps left to the goal", "Estimate", 3.5)
    states = list(path[:-1])
    left = np.arange(len(states), 0, -1)
    for index, (episodes, V) in enumerate(learned.items()):
        label = _("Episode {n}", n=episodes)
        axes.plot(left, [V[S] for S in states], label=label, **charts.series(index))
    axes.plot(left, exact[states], "o", color=palette.INK, label=_("Exact value"))
    axes.set_xticks(left[::2])
    axes.invert_xaxis()
    charts.legend(fig)
    return fig


def arrivals(runs: CliffRuns) -> list[list[int]]:
    """The greedy paths that reach the goal."""
    return [path for path in runs.paths if path[-1] == GOAL]


def usual_path(runs: CliffRuns) -> list[int]:
    """The commonest of the greedy paths that reach the goal."""
    return list(Counter(map(tuple, arrivals(runs))).most_common(1)[0][0])


@figure
def paths(named: Mapping[str, CliffRuns]) -> Figure:
    """The cliff from above, with each learner's usual path."""
    fig, (axes,) = charts.panels(1, 2.2)
    for row, column in np.ndindex(ROWS, COLUMNS):
        corner = (column - 0.5, row - 0.5)
        axes.add_patch(Rectangle(corner, 1, 1, fill=False, ec=palette.GRID))
    corner = (0.5, ROWS - 1.5)
    axes.add_patch(Rectangle(corner, COLUMNS - 2, 1, fc=palette.WASH, ec=palette.INK))
    axes.text((COLUMNS - 1) / 2, ROWS - 1, _("Cliff"), ha="center", va="center")
    axes.text(-0.5, ROWS - 0.35, _("Start square"), va="top")
    axes.text(COLUMNS - 0.5, ROWS - 0.35, _("Goal square"), ha="right", va="top")
    for index, (name, runs) in enumerate(named.items()):
        rows, columns = np.divmod(usual_path(runs), COLUMNS)
        apart = 0.1 if index else -0.1  # the paths share some squares
        style = charts.series(index)
        axes.plot(columns + apart, rows, label=text(name), lw=2.4, **style)
    axes.set(xlim=(-0.6, COLUMNS - 0.4), ylim=(ROWS + 0.3, -0.6), aspect="equal")
    axes.set_axis_off()
    charts.legend(fig)
    return fig


def in_blocks(named: Mapping[Any, Floats], block: int, y: str) -> Curves:
    """Results by [run, episode], averaged in whole blocks of episodes."""
    require_count("block", block)
    episodes = min(results.shape[1] for results in named.values())
    require_count("episodes", episodes, least=block)
    ends = np.arange(block, episodes + 1, block)
    lines = {}
    for name, results in named.items():
        means = results[:, : ends[-1]].reshape(len(results), -1, block).mean(axis=2)
        lines[name] = estimate(means, axis=0) if len(means) > 1 else means[0]
    return Curves(lines, "Episode", y, at=ends)


def cliff_rewards(named: Mapping[Any, CliffRuns], block: int) -> Curves:
    """An episode's total reward while learning, averaged in blocks of episodes."""
    totals = {name: runs.episode_rewards for name, runs in named.items()}
    return in_blocks(totals, block, "Total reward")


def values(study: Budgets) -> dict[str, Floats]:
    """Each learner's exact values, by [budget, run]."""
    return {name: np.array([r.values for r in row]) for name, row in study.items()}


def budget_values(study: Budgets) -> Table:
    """The mean exact value of each learner at each budget."""
    means = [estimate(runs) for runs in values(study).values()]
    columns = {
        Label("{n} episodes", n=runs.learner.episodes): Column(
            [mean[index] for mean in means], ".1f"
        )
        for index, runs in enumerate(next(iter(study.values())))
    }
    return Table({"Agent": list(study), **columns})
