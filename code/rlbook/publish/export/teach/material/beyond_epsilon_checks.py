"""The hidden checks of the chapter `beyond-epsilon`."""

from functools import partial
from math import log, sqrt
from random import Random
from statistics import fmean
from typing import Any

import numpy as np

from rlbook.present.probes.bandits import Paid, Trials
from rlbook.present.probes.comparing import near_best, require_pulls, require_shares

HOPELESS = -999


def patient(Agent: Any, tries: int, *, seed: int) -> None:
    """Each arm `tries` times in any order, and then any arm with the best mean."""

    def allowed(paid: Paid) -> list[int]:
        return _short_of(tries, paid) or near_best([fmean(R) for R in paid])

    draw, trials = Random(seed), Trials(Agent, seed)
    for k in range(2, 13):
        # Losses follow the tries, so that the lead keeps changing.
        rewards = _rewards(draw, k * tries, 3) + _rewards(draw, 40, 3, mean=-20)
        require_pulls(f"k={k}, tries={tries}", trials.new(k), rewards, allowed)


def ucb(Agent: Any, *, seed: int) -> None:
    """Each arm once, and then the highest bound. t may leave this step out."""

    def allowed(c: float, paid: Paid) -> list[int]:
        def best(t: int) -> list[int]:
            return near_best([fmean(R) + c * sqrt(log(t) / len(R)) for R in paid])

        steps = sum(map(len, paid))
        return _short_of(1, paid) or best(steps + 1) + best(steps)

    draw = Random(seed)
    for k in [*range(2, 13)] * 2:
        c = draw.randint(2, 40) / 10
        pupil = Trials(Agent, seed, c=c).new(k)
        rewards = _rewards(draw, 120, c, mean=draw.uniform(-20, 20))
        require_pulls(f"k={k}, c={c}", pupil, rewards, partial(allowed, c))


def thompson(Agent: Any, *, seed: int) -> None:
    """Each arm once, and then each as often as its posterior's draw is the highest."""
    draw, rng = Random(seed), np.random.default_rng([seed, 1])
    for k, sigma in (2, 0.2), (3, 2), (draw.randint(4, 7), 15):
        variance = round(draw.uniform(1, 2) * sigma**2, 3)
        trials, what = Trials(Agent, seed, variance=variance), f"variance={variance}"
        first = _rewards(draw, k + 1, sigma)
        require_pulls(what, trials.new(k + 1), first, partial(_short_of, 1))

        # Each arm trails the last by one of its own standard errors.
        counts = [1, *draw.sample(range(2, 10), k - 2), draw.randint(10, 20)]
        errors = np.sqrt(variance / np.array(counts))
        means = (draw.uniform(-20, 20) - np.append(errors[:-1], 0)).round(3)
        draws = rng.normal(means, errors, (100_000, k))
        chances = np.bincount(draws.argmax(axis=1), minlength=k + 1) / len(draws)

        # One more arm takes the rewards, so that the other posteriors stay.
        paid = [[Q] * n for Q, n in zip(means.tolist(), counts, strict=True)]
        pupil, chosen = trials.after([*paid, [HOPELESS]]), []
        for _ in range(4000):
            chosen.append(pupil.choose())
            pupil.learn(k, HOPELESS)
        what += f", Q={[*means.tolist(), HOPELESS]}, N={counts}: choose()"
        require_shares(what, chosen, chances.tolist(), slack=0.01)

    # With next to no noise it is greedy, which shows how it keeps its means.
    for k in range(2, 9):
        pupil = Trials(Agent, seed, variance=1e-9).new(k)
        require_pulls("variance=1e-9", pupil, _falling(draw, 50), _once_then_greedy)


def _short_of(pulls: int, paid: Paid) -> list[int]:
    return [a for a, rewards in enumerate(paid) if len(rewards) < pulls]


def _once_then_greedy(paid: Paid) -> list[int]:
    return _short_of(1, paid) or near_best([fmean(R) for R in paid])


def _rewards(draw: Random, steps: int, spread: float, mean: float = 0) -> list[float]:
    return [round(draw.gauss(mean, spread), 2) for _ in range(steps)]


def _falling(draw: Random, steps: int) -> list[float]:
    return [round(draw.gauss(-t / 4, 3), 2) for t in range(steps)]
