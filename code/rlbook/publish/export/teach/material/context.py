"""Quiz families for the chapter `context`."""

from math import sqrt

import numpy as np

from rlbook.bandits.context.problem import Problem
from rlbook.plain.context import LinUCB
from rlbook.present.quiz import Question, family


@family
def ignoring_context(rng: np.random.Generator) -> Question | None:
    """The regret of the best single headline, when the kinds are not equally common."""
    shares = ((1 + rng.multinomial(7, [1 / 3] * 3)) / 10).tolist()
    rates = rng.integers(1, 17, size=(3, 3)) / 20
    users = 20 * int(rng.integers(10, 50))
    site = Problem(np.eye(3), rates, shares)
    second, blind = np.sort(site.arm_values)[-2:]
    loss = site.best_value - blind
    if loss < 0.02 or blind - second < 0.004:
        return None
    even = Problem(np.eye(3), rates)
    return Question(
        users * loss,
        places=1,
        slips=[users * (even.best_value - even.arm_values.max()), users * blind],
        shares=shares,
        rates=rates.tolist(),
        users=users,
        tops=rates.max(axis=1).tolist(),
        best=site.best_value,
        singles=site.arm_values.tolist(),
    )


def _taught(
    groups: list[tuple[int, int, int]], lam: int, c: float, rng: np.random.Generator
) -> LinUCB:
    """One headline's agent, after groups of users: their x₁, showings and clicks."""
    agent = LinUCB(1, 2, rng, c, lam)
    for x1, shown, clicks in groups:
        for user in range(shown):
            agent.learn(np.array([1.0, x1]), 0, user < clicks)
    return agent


@family
def ridge_estimate(rng: np.random.Generator) -> Question | None:
    """The ridge estimate for a phone, from counts on two devices."""
    shown = rng.integers(3, 11, size=2).tolist()
    clicks = [int(rng.integers(1, n)) for n in shown]
    lam = int(rng.integers(1, 4))
    agent = _taught([(x1, shown[x1], clicks[x1]) for x1 in (0, 1)], lam, 0, rng)
    phone = np.ones(2)
    V, b, w = agent.V[0], agent.b[0], agent.w[0]
    penalty_everywhere = float(np.linalg.solve(V + lam * (1 - np.eye(2)), b) @ phone)
    return Question(
        agent.scores(phone)[0],
        places=3,
        slips=[
            clicks[1] / shown[1],
            clicks[1] / (lam + shown[1]),
            penalty_everywhere,
            *w,
        ],
        shown=shown,
        clicks=clicks,
        lam=lam,
        V=V.tolist(),
        b=b.tolist(),
        w=w.tolist(),
    )


@family
def linucb_score(rng: np.random.Generator) -> Question | None:
    """A headline's LinUCB score, from its inverse matrix and b."""
    while True:  # until the inverse can be shown without rounding
        shown = rng.integers(1, 7, size=3).tolist()
        total, squares = shown[1] + 2 * shown[2], shown[1] + 4 * shown[2]
        if 1000 % ((1 + sum(shown)) * (1 + squares) - total**2) == 0:
            break
    groups = [(x1, n, int(rng.integers(n + 1))) for x1, n in enumerate(shown)]
    c, read = int(rng.integers(2, 21)) / 10, int(rng.integers(1, 5))
    agent = _taught(groups, 1, c, rng)
    x = np.array([1.0, read])
    inverse = agent.inverse[0].round(3)
    Q, width = agent.w[0] @ x, x @ inverse @ x
    if not 0.1 < Q < 1:
        return None
    return Question(
        agent.scores(x)[0],
        places=3,
        slips=[Q, Q + c * width, Q + c * sqrt(x**2 @ inverse.diagonal())],
        inverse=inverse.tolist(),
        b=agent.b[0].tolist(),
        c=c,
        read=read,
        # Rounding takes off only the floats' error, which would hide an exact 0.
        w=agent.w[0].round(6).tolist(),
        u=(inverse @ x).round(6).tolist(),
        Q=round(Q, 6),
        width=round(width, 6),
    )
