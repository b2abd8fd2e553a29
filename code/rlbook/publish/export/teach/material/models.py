"""Questions on a counted model, on the bonus in a plan, and on Bayes' rule."""

import numpy as np

from rlbook.plain.models import LEFT, RIGHT, BonusPlanner, Planner
from rlbook.plain.visit_model import likelihood
from rlbook.present.quiz import Question, family

Page = tuple[int, int, list[int], float]
"""A state, an action, how often they led to each state, and their mean reward."""


def _plan(agent: Planner, notebook: list[Page]) -> dict[int, dict[int, list[float]]]:
    """The agent's action values, by steps left and state, after these counts."""
    for S, A, arrivals, R in notebook:
        for S2, times in enumerate(arrivals):
            for _ in range(times):
                agent.count(S, A, R, S2, False)
    agent.start_episode()
    return agent.plan


@family
def counted_plan(rng: np.random.Generator) -> Question | None:
    """An action's value with two steps left, in a model made of counts."""
    counts = rng.integers(1, 10, size=(4, 2)).tolist()
    totals = [*rng.integers(1, 20, size=2).tolist(), *rng.integers(10, 60, 2).tolist()]
    means = [total / sum(row) for total, row in zip(totals, counts, strict=True)]
    notebook = [(j // 2, j % 2, counts[j], means[j]) for j in range(4)]
    plan = _plan(Planner(2, rng, states=2, horizon=2), notebook)
    last = [max(plan[1][S]) for S in range(2)]
    return Question(
        plan[2][0][RIGHT],
        places=2,
        slips=[means[1], means[1] + last[1], means[1] + sum(last) / 2],
        counts=counts,
        totals=totals,
        means=means,
        last=last,
    )


@family
def enough_bonus(rng: np.random.Generator) -> Question | None:
    """The c at which an untried action one step away outweighs a sure reward."""
    small = rng.integers(2, 20) / 20
    waited = int(rng.choice([16, 25, 64, 100]))
    tries = waited + int(rng.integers(0, 21))
    moved = int(rng.integers(tries // 3, tries - 2))
    notebook = [
        (0, LEFT, [waited, 0], small),
        (0, RIGHT, [tries - moved, moved], 0.0),
        (1, LEFT, [moved, 0], 0.0),
    ]
    # Left has no more tries than right, so no last action depends on c, and each
    # value is a straight line in c.
    base, at_one = (
        np.array(_plan(BonusPlanner(2, rng, c, states=2, horizon=2), notebook)[2][0])
        for c in (0, 1)
    )
    slope = at_one - base
    lead, catching_up = base[LEFT] - base[RIGHT], slope[RIGHT] - slope[LEFT]
    if catching_up < 0.25:
        return None
    return Question(
        lead / catching_up,
        places=2,
        slips=[lead / (moved / tries), small / catching_up],
        small=small,
        waited=waited,
        tries=tries,
        moved=moved,
        near=1 / waited**0.5,
        base=base.tolist(),
        slope=slope.tolist(),
    )


@family
def posterior_chance(rng: np.random.Generator) -> Question | None:
    """The posterior mean of a chance of worsening, after one visit."""
    rhos = np.sort(rng.choice(np.arange(1, 9), size=3, replace=False)) / 10
    prior = (1 + rng.multinomial(7, [1 / 3] * 3)) / 10
    g, d = int(rng.integers(2, 4)), int(rng.integers(3))
    fits = np.array([likelihood(rho, g, d) for rho in rhos])
    products = prior * fits
    if products.sum() < 0.15:
        return None
    return Question(
        np.average(rhos, weights=products),
        places=3,
        slips=[rhos @ prior, np.average(rhos, weights=fits), rhos @ products],
        rhos=rhos.tolist(),
        prior=prior.tolist(),
        g=g,
        d=d,
        fits=fits.tolist(),
        products=products.tolist(),
        weighted=float(rhos @ products),
    )
