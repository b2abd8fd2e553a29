"""Quiz families for the chapter `beyond-epsilon`."""

from math import log, log10, sqrt

import numpy as np

from rlbook.bandits import NormalArms
from rlbook.bandits.theory import cost_of_trying_each
from rlbook.plain.bandits import EpsilonGreedy
from rlbook.present.quiz import Question, family


@family
def optimists_regret(rng: np.random.Generator) -> Question | None:
    """The regret of an optimistic agent that its first rewards mislead."""
    k = 4
    means = rng.choice(np.arange(20, 33), size=k, replace=False).tolist()
    first = (means + rng.integers(-7, 8, size=k)).tolist()
    start, steps = 10 * int(rng.integers(6, 11)), int(rng.integers(30, 121))
    arms = NormalArms(means)
    first[arms.best_arm] = max(means) - int(rng.integers(5, 13))
    agent = EpsilonGreedy(k, rng, 0, start)
    for A, R in enumerate(first):
        agent.learn(A, R)
    kept = agent.choose()
    # The text has the arm stay ahead, which needs a true value above the others' luck.
    if kept == arms.best_arm or sorted(first)[-2] >= min(first[kept], means[kept]):
        return None
    trying, gap = cost_of_trying_each(arms), arms.gaps[kept]
    regret = trying + (steps - k) * gap
    if regret >= 1000:
        return None
    return Question(
        regret,
        places=0,
        slips=[trying, steps * gap, trying + steps * gap, (steps - k) * gap],
        means=means,
        first=first,
        start=start,
        steps=steps,
        k=k,
        kept=kept + 1,
        gaps=arms.gaps.tolist(),
        trying=trying,
    )


@family
def ucb_threshold(rng: np.random.Generator) -> Question | None:
    """The c above which UCB takes the arm that looks worse but is less known."""
    N = [int(rng.integers(15, 61)), int(rng.integers(2, 8))]
    worse, lead = int(rng.integers(50, 200)), int(rng.integers(8, 60))
    Q = [(worse + lead) / 10, worse / 10]
    t = sum(N) + 1
    widths = [sqrt(log(t) / n) for n in N]
    c = (Q[0] - Q[1]) / (widths[1] - widths[0])
    if c > 10:  # or roots kept to four decimals would not do
        return None
    return Question(
        c,
        places=2,
        slips=[
            c * sqrt(log(t) / log10(t)),
            (Q[0] - Q[1]) / widths[1],
            (Q[0] - Q[1]) / (widths[1] ** 2 - widths[0] ** 2),
        ],
        Q=Q,
        N=N,
        t=t,
        widths=widths,
    )


@family
def thompson_draw(rng: np.random.Generator) -> Question | None:
    """The winning draw of a Thompson step that passes over the greedy arm."""
    variance = int(rng.integers(3, 10)) ** 2
    Q = (int(rng.integers(100, 400)) + rng.choice(40, size=3, replace=False)) / 10
    N = rng.choice(np.arange(2, 21), size=3, replace=False)
    z = rng.choice([*range(-15, 0), *range(1, 21)], size=3) / 10
    spreads = np.sqrt(variance / N)
    draws = Q + spreads * z
    second, top = np.sort(draws)[-2:]
    if draws.argmax() == Q.argmax() or top - second < 0.1:
        return None
    wrong_spreads = variance / N, sqrt(variance) / N, sqrt(variance)
    return Question(
        top,
        places=2,
        slips=[draws[Q.argmax()], *(max(Q + each * z) for each in wrong_spreads)],
        variance=variance,
        Q=Q.tolist(),
        N=N.tolist(),
        z=z.tolist(),
        draws=draws.tolist(),
        chosen=int(draws.argmax()) + 1,
        greedy=int(Q.argmax()) + 1,
    )
