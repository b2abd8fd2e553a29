"""The three arms: five graphs of one run, for each ε and seed on offer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count, islice
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from rlbook.bandits import EpsilonGreedy, History, NormalArms, moving_average, play
from rlbook.core.arrays import Floats, Ints
from rlbook.core.checks import require_count
from rlbook.course import COURSE_SEED
from rlbook.present import charts, palette
from rlbook.present.figures import HandsOn
from rlbook.present.words import _, text

EARLY_STEPS = 100
"""The start of a run, which the reader can enlarge."""
LATER_POINTS = 200
"""How many points draw a smooth curve over the rest."""


@dataclass(frozen=True)
class Grid:
    """A run of ε-greedy for each seed and ε, as `runs[seed][epsilon]`."""

    arms: NormalArms
    runs: dict[int, dict[float, History]]

    def waits(self, epsilon: float) -> list[int | None]:
        """By seed: the step of the first pull of a best arm, if there is one."""
        return [_wait(self.arms, runs[epsilon]) for runs in self.runs.values()]


def _wait(arms: NormalArms, run: History) -> int | None:
    steps = run.t[arms.gaps[run.actions] == 0]
    return int(steps[0]) if len(steps) else None


def _starts_wrong(arms: NormalArms, seed: int) -> bool:
    return _wait(arms, play(arms, EpsilonGreedy(0), steps=1, seed=seed)) is None


def play_grid(
    arms: NormalArms,
    epsilons: Sequence[float],
    *,
    steps: int,
    seeds: int = 4,
    seed: int = COURSE_SEED,
) -> Grid:
    """Play every ε with `seeds` seeds, counting up from `seed`.

    A seed whose first greedy choice is a best arm has no wait to show, and is
    passed over.
    """
    require_count("the number of epsilons", len(epsilons))
    require_count("seeds", seeds)
    if not arms.gaps.any():
        raise ValueError(f"some arm must be worse than the best, not {arms.means}")
    unlucky = (each for each in count(seed) if _starts_wrong(arms, each))
    runs = {
        each: {
            epsilon: play(arms, EpsilonGreedy(epsilon), steps=steps, seed=each)
            for epsilon in sorted(epsilons)
        }
        for each in islice(unlucky, seeds)
    }
    return Grid(arms, runs)


def figure(grid: Grid, *, start: float, rival: float, window: int) -> HandsOn:
    """The graphs at ε = `start`, with its lead over ε = `rival` on the same seed."""
    require_count("window", window)
    first = next(iter(grid.runs.values()))
    for name, epsilon in {"start": start, "rival": rival}.items():
        if epsilon not in first:
            raise ValueError(f"{name} must be one of {list(first)}, not {epsilon}")
    return HandsOn(
        partial(_graphs, grid, start, rival, window),
        "epsilon-explorer",
        partial(_data, grid, start, rival, window),
    )


def _titles(rival: float, window: int) -> dict[str, str]:
    return {
        "estimates": _("Estimates and true values"),
        "actions": _("The arm that was pulled"),
        "rewards": _("Reward"),
        "average": _("Moving average of {n} steps", n=window),
        "cumulative": _("Cumulative reward so far"),
        "lead": _("Cumulative reward, minus that of ε = {e}", e=rival),
    }


def _curves(run: History, rival: History, window: int) -> dict[str, Floats]:
    return {
        "average": moving_average(run.rewards, window),
        "cumulative": run.cumulative_reward,
        "lead": run.cumulative_reward - rival.cumulative_reward,
    }


def _graphs(grid: Grid, start: float, rival: float, window: int) -> Figure:
    runs = next(iter(grid.runs.values()))
    run, titles = runs[start], _titles(rival, window)
    fig, panels = charts.panels(len(titles), 8, [1.6, 0.8, 1, 1, 1, 1])
    graphs = dict(zip(titles, panels, strict=True))
    for arm, mean in enumerate(grid.arms.means):
        label, style = _("Arm {n}", n=arm + 1), charts.arm_style(arm)
        graphs["estimates"].axhline(mean, color=palette.MUTED, lw=0.6, ls="-")
        graphs["estimates"].plot(run.t, run.Q[:, arm], label=label, **style)
    graphs["estimates"].grid(False)  # its lines would pass for true values
    line: dict[str, Any] = {"color": palette.INK, "linestyle": "-"}
    graphs["actions"].step(run.t, run.actions + 1, where="mid", lw=0.6, **line)
    graphs["actions"].set_yticks(range(1, len(grid.arms) + 1))
    graphs["rewards"].plot(run.t, run.rewards, lw=0.4, **line)
    for name, curve in _curves(run, runs[rival], window).items():
        graphs[name].plot(run.t, curve, lw=1.3, **line)
    graphs["lead"].axhline(0, color=palette.MUTED, lw=0.6, ls="-")
    for name, axes in graphs.items():
        axes.set_title(titles[name])
    panels[-1].set_xlabel(_("Step"))
    charts.legend(fig, columns=3)
    return fig


def _data(grid: Grid, start: float, rival: float, window: int) -> dict[str, Any]:
    first = next(iter(grid.runs.values()))
    steps = len(first[start].t)
    early = min(EARLY_STEPS, steps)
    later = np.linspace(early - 1, steps - 1, LATER_POINTS).astype(int)
    rows = np.union1d(np.arange(early), later)
    rewards = [run.rewards for runs in grid.runs.values() for run in runs.values()]
    return {
        "epsilons": [text(epsilon) for epsilon in first],
        "seeds": [text(seed, "d") for seed in grid.runs],
        "start": list(first).index(start),
        "means": [float(mean) for mean in grid.arms.means],
        "range": [np.floor(np.min(rewards, initial=0)), np.ceil(np.max(rewards))],
        "early": early,
        "sampled": (rows + 1).tolist(),
        "runs": [
            [_run(grid.arms, run, runs[rival], window, rows) for run in runs.values()]
            for runs in grid.runs.values()
        ],
        "titles": _titles(rival, window),
        "words": {
            "epsilon": "ε",
            "seed": _("Seed"),
            "step": _("Step"),
            "zoom": _("Only the first {n} steps", n=early),
        },
    }


def _run(
    arms: NormalArms, run: History, rival: History, window: int, rows: Ints
) -> dict[str, Any]:
    """Every pull, and the smooth curves at `rows`, rounded to well below a pixel."""
    curves = _curves(run, rival, window)
    return {
        "estimates": run.Q[rows].T.round(1).tolist(),
        "actions": (run.actions + 1).tolist(),
        "rewards": _whole(run.rewards),
        "average": curves["average"][rows].round(1).tolist(),
        "cumulative": _whole(curves["cumulative"][rows]),
        "lead": _whole(curves["lead"][rows]),
        "readings": _readings(arms, run, curves, len(run.t)),
        "early_readings": _readings(arms, run, curves, min(EARLY_STEPS, len(run.t))),
    }


def _readings(
    arms: NormalArms, run: History, curves: dict[str, Floats], steps: int
) -> dict[str, Any]:
    """Each graph's finding over the first `steps`; it also serves a screen reader."""
    ends = {name: curve[steps - 1] for name, curve in curves.items()}
    return {
        "estimates": [
            f"{_('Arm {n}', n=arm + 1)}: {text(Q, '.1f')}"
            for arm, Q in enumerate(run.Q[steps - 1])
        ],
        "actions": _best_arm(arms, run, steps),
        "rewards": _("on average {x:.1f}", x=run.rewards[:steps].mean()),
        "average": _("ends at {x}", x=text(ends["average"], ".1f")),
        "cumulative": _("ends at {x}", x=text(ends["cumulative"], ".0f")),
        "lead": _("ends at {x}", x=text(ends["lead"], "+.0f")),
    }


def _best_arm(arms: NormalArms, run: History, steps: int) -> str:
    wait = _wait(arms, run)
    if wait is None or wait > steps:
        return _("the best arm is never pulled")
    share = np.mean(arms.gaps[run.actions[:steps]] == 0)
    return _("best arm: first at step {t}, {share:.0%} in all", t=wait, share=share)


def _whole(values: Floats) -> list[int]:
    return [round(value) for value in values.tolist()]
