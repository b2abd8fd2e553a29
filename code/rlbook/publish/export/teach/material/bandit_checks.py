"""The hidden checks of the chapter `bandit`."""

from random import Random
from statistics import fmean
from typing import Any

from rlbook.present.probes.bandits import Paid, Trials
from rlbook.present.probes.comparing import near_best, require_pulls, require_shares


def try_once(Agent: Any, *, seed: int) -> None:
    """Each arm once in any order, and then any arm with the best sample mean."""

    def allowed(paid: Paid) -> list[int]:
        untried = [a for a, rewards in enumerate(paid) if not rewards]
        return untried or _greedy(paid)

    draw, trials = Random(seed), Trials(Agent, seed)
    for k in [*range(2, 13)] * 3:
        require_pulls(f"k={k}", trials.new(k), _rewards(draw, k + 40), allowed)


def epsilon_greedy(Agent: Any, *, seed: int) -> None:
    """Sample means from zero, ties by lot, and any arm with the chance ε."""
    draw, never = Random(seed), Trials(Agent, seed, epsilon=0)
    for k in [*range(2, 13)] * 3:
        require_pulls(f"k={k}, epsilon=0", never.new(k), _rewards(draw, 50), _greedy)

    k, top = draw.randint(6, 8), draw.randint(-9, 9)
    tied = draw.sample(range(k), draw.randint(4, 5))
    paid = [[top if a in tied else top - 1] for a in range(k)]
    chosen = [never.after(paid).choose() for _ in range(600)]
    chances = [(a in tied) / len(tied) for a in range(k)]
    require_shares(f"epsilon=0, R={paid}: choose()", chosen, chances)

    for low, high in (0.05, 0.15), (0.45, 0.6), (0.7, 0.9):
        k, epsilon = draw.randint(2, 9), round(draw.uniform(low, high), 2)
        pays = draw.sample(range(-20, 20), k)
        pupil = Trials(Agent, seed, epsilon=epsilon).after([[R] for R in pays])
        chances = [epsilon / k + (1 - epsilon) * (max(pays) == R) for R in pays]
        what = f"epsilon={epsilon}, Q={pays}: choose()"
        require_shares(what, pupil.play(pays, steps=4000), chances)


def _greedy(paid: Paid) -> list[int]:
    return near_best([fmean(rewards or [0]) for rewards in paid])


def _rewards(draw: Random, steps: int) -> list[float]:
    """They drift down, so that the lead keeps changing. Some are exactly 0."""
    start = draw.uniform(-5, 10)
    return [round(draw.gauss(start - t / 4, 3), 1) for t in range(steps)]
