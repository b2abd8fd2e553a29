"""The checks of the chapter `testbed`."""

from math import log
from typing import Any

import numpy as np

from rlbook import bandits
from rlbook.bandits import Summary
from rlbook.present import Column, Curves, Label, Table
from rlbook.present.checks import Mistake, check
from rlbook.present.probes.bandits import Pupil, Trials
from rlbook.present.probes.common import call, row_of_numbers, shown
from rlbook.stats import Estimate, estimate

STEPS, RUNS = 1000, 100
"""As many steps as the rivals were tuned for, and as many runs as a phone can bear."""

TUNED = {"epsilon_greedy": 1 / 16, "gradient": 1 / 4, "ucb": 1 / 2, "optimistic": 1}
"""The rivals' settings. A claim holds them to the peaks of the chapter's study."""

BAR = "epsilon_greedy"
NAMES = {
    "you": "You",
    "epsilon_greedy": "ε-greedy",
    "gradient": "Gradient",
    "ucb": "UCB",
    "optimistic": "Optimistic",
}
CURVE_POINTS = 100

EVEN = [0.0, 0.0, 0.0, 0.0]
UNEVEN = [0.0, log(2), log(5)]
"""Preferences whose chances are 1/8, 2/8 and 5/8."""


@check
def gradient_step(step: Any, *, seed: int) -> None:
    """`step(H, A, R, baseline, alpha)` gives the preferences after one update."""

    def moves(H: list[float], *pull: float) -> np.ndarray:
        heading = "gradient_step(H, A, R, baseline, alpha)"
        after = call(step, heading, list(H), *pull)
        new_H = row_of_numbers(after, "gradient_step", len(H))
        return np.array([new - old for new, old in zip(new_H, H, strict=True)])

    first = moves(EVEN, 1, 3, 1, 0.4)
    if not first.any():
        raise Mistake(
            "Your function returns the preferences unchanged, though the reward was"
            " above the baseline. Store each arm's new preference in the list that"
            " you return."
        )
    if first[1] <= 0:
        raise Mistake(
            "A reward above the baseline must raise the pulled arm's preference, but"
            " yours changed by {move:.2f}. Look at the order in each difference.",
            move=first[1],
        )
    if not first[[0, 2, 3]].any():
        raise Mistake(
            "You update only the pulled arm. The equation holds for every arm: the"
            " others move the opposite way."
        )
    if np.allclose(first, moves(EVEN, 1, 3, 2, 0.4)):
        raise Mistake(
            "The baseline makes no difference to your update. What counts is how far"
            " the reward is above or below it."
        )
    if np.allclose(first, moves([7.0] * 4, 1, 3, 1, 0.4) + 7):
        raise Mistake(
            "You return only the changes. Add each one to that arm's old preference."
        )
    if abs(first[0] - first[3]) > 1e-6:
        raise Mistake(
            "Arms with equal preferences moved by different amounts. Work out the"
            " chances once, from the old preferences, before you change any."
        )
    for H, pull, right in (
        (EVEN, (1, 3, 1, 0.4), [-0.2, 0.6, -0.2, -0.2]),
        (UNEVEN, (1, 2, 6, 0.5), [0.25, -1.5, 1.25]),
        (UNEVEN, (2, -1, -9, 0.1), [-0.1, -0.2, 0.3]),
    ):
        if not np.allclose(seen := moves(H, *pull), right, atol=1e-6):
            raise Mistake(
                "With `A, R, baseline, alpha = {pull}`, the preferences {H:.2f} must"
                " change by {right:+.2f}; yours changed by {seen:+.2f}. Each arm's"
                " term uses that arm's own chance under softmax.",
                pull=shown(pull),
                H=H,
                right=right,
                seen=seen,
            )


@check
def beat_the_book(Agent: Any, *, seed: int) -> tuple[Table, Table, Curves]:
    """Rank any agent among the tuned ones. It passes by clearly beating ε-greedy."""
    agents = {"you": _entrant(Agent, seed)} | {
        name: bandits.FAMILIES[name].make_agent(value) for name, value in TUNED.items()
    }
    played = {
        name: bandits.summarize(
            bandits.TESTBED, agent, steps=STEPS, runs=RUNS, seed=seed
        )
        for name, agent in agents.items()
    }
    scores = {name: result.total_reward / STEPS for name, result in played.items()}
    order = sorted(scores, key=lambda name: -scores[name].mean())
    leads = {n: estimate(scores["you"] - scores[n]) for n in order if n != "you"}
    ranking = Table(
        {
            "Agent": [
                Label("{n}. {name}", n=n, name=NAMES[name])
                for n, name in enumerate(order, start=1)
            ],
            "Mean reward": Column([estimate(scores[name]) for name in order], ".2f"),
        }
    )
    results = ranking, _against_each(leads), _regrets(played)
    if leads[BAR].low <= 0:
        raise Mistake(
            "Your agent plays, but does not yet beat ε-greedy by more than chance:"
            " its lead per step is {lead:+.3f}. Spend your exploring on the arms that"
            " may still be the best.",
            lead=leads[BAR],
        ).showing(*results)
    return results


def _entrant(Agent: Any, seed: int) -> bandits.AnyAgent:
    if isinstance(Agent, bandits.Agent):
        return Agent
    Trials(Agent, seed).check_form(len(bandits.TESTBED))
    return lambda k, rng: Pupil(Agent(k, rng), k)


def _against_each(leads: dict[str, Estimate]) -> Table:
    return Table(
        {
            "Rival": [NAMES[name] for name in leads],
            "Your lead, run by run": Column(leads.values(), "+.3f"),
            "What that shows": list(map(_conclusion, leads.values())),
        }
    )


def _conclusion(lead: Estimate) -> Label:
    if lead.low > 0:
        return Label("You are ahead")
    return Label("You are behind") if lead.high < 0 else Label("It may be chance")


def _regrets(played: dict[str, Summary]) -> Curves:
    at = np.linspace(1, STEPS, CURVE_POINTS).round().astype(int)
    lines = {NAMES[name]: result.regret[at - 1] for name, result in played.items()}
    return Curves(lines, y="Regret", at=at)
