"""The hidden checks of the chapter `testbed`."""

from math import exp
from random import Random
from typing import Any

from rlbook import bandits
from rlbook.present.chapters.testbed_checks import BAR, STEPS, TUNED
from rlbook.present.probes.bandits import Pupil
from rlbook.present.probes.comparing import require_result
from rlbook.stats import estimate

RUNS, ERRORS = 400, 4
"""An equal of ε-greedy fails very rarely, and one 0.08 behind nearly always."""


def gradient_step(function: Any, *, seed: int) -> None:
    """Any number of arms, and rewards on both sides of the baseline."""
    draw = Random(seed)
    for k in [*range(2, 12)] * 3:
        H = [draw.randint(-30, 30) / 10 for _ in range(k)]
        A, alpha = draw.randrange(k), draw.randint(1, 20) / 20
        R, baseline = draw.randint(-12, 12) / 2, draw.randint(-12, 12) / 2
        total = sum(map(exp, H))
        right = [
            H[a] + alpha * (R - baseline) * ((a == A) - exp(H[a]) / total)
            for a in range(k)
        ]
        require_result(function, H, A, R, baseline, alpha, right=right)


def beat_the_book(Agent: Any, *, seed: int) -> None:
    """On new problems, it must not fall clearly behind ε-greedy.

    To ask for a clear lead again would fail a narrow winner by bad luck.
    """

    def yours(k: int, rng: Any) -> Pupil:
        return Pupil(Agent(k, rng), k)

    def rewards(agent: Any) -> Any:
        problems = Random(seed).getrandbits(31)
        played = bandits.summarize(
            bandits.TESTBED, agent, steps=STEPS, runs=RUNS, seed=problems
        )
        return played.total_reward / STEPS

    entrant = Agent if isinstance(Agent, bandits.Agent) else yours
    rival = bandits.FAMILIES[BAR].make_agent(TUNED[BAR])
    lead = estimate(rewards(entrant) - rewards(rival))
    if not lead.mean >= (least := -ERRORS * lead.error):
        raise AssertionError(f"R − R(ε-greedy) -> {lead.mean:.3f} < {least:.3f}")
