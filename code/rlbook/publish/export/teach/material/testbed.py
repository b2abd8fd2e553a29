"""Quiz families for the chapter `testbed`."""

from math import log

import numpy as np

from rlbook.bandits.theory import step_size_weights
from rlbook.core.rules import update_by_step
from rlbook.plain.bandits import GradientBandit, softmax
from rlbook.present.quiz import Question, family


@family
def corrected_reward(rng: np.random.Generator) -> Question | None:
    """A constant-step estimate, once an old reward turns out to be mistyped."""
    alpha = int(rng.integers(2, 9)) / 20
    n = int(rng.integers(8, 31))
    j = n - int(rng.integers(2, 7))
    Q = int(rng.integers(150, 500)) / 10
    typed, true = rng.integers(5, 80, size=2).tolist()
    weights = step_size_weights(alpha, n)
    change = true - typed
    if abs(change) < 10:
        return None
    wrong_weights = 1 / n, alpha, weights[j - 1], weights[j + 1], weights[j] / alpha
    return Question(
        Q + weights[j] * change,
        places=2,
        slips=[Q + weight * change for weight in wrong_weights],
        alpha=alpha,
        n=n,
        j=j,
        Q=Q,
        typed=typed,
        true=true,
        weight=weights[j],
    )


@family
def fading_optimism(rng: np.random.Generator) -> Question | None:
    """The pulls that bring an optimistic estimate below a level."""
    alpha = int(rng.integers(3, 10)) / 100
    R = int(rng.integers(1, 10))
    level, start = R + int(rng.integers(1, 6)), int(rng.integers(20, 101))
    crossing = log((level - R) / (start - R)) / log(1 - alpha)
    # Far from a whole number, so that rounded logarithms give the same count.
    if not 0.25 < crossing % 1 < 0.75 or crossing > 90:
        return None
    Q, pulls = float(start), 0
    while level <= Q:
        Q, pulls = update_by_step(Q, R, alpha), pulls + 1
    return Question(
        pulls,
        places=0,
        slips=[np.ceil(log(level / start) / log(1 - alpha))],
        alpha=alpha,
        R=R,
        level=level,
        start=start,
        crossing=crossing,
    )


@family
def other_preference(rng: np.random.Generator) -> Question | None:
    """What a gradient step does to an arm that was not pulled."""
    H = (rng.choice(np.arange(-10, 16), size=3, replace=False) / 10).tolist()
    A, other, _ = rng.permutation(3).tolist()
    alpha = int(rng.integers(1, 6)) / 10
    R, baseline = int(rng.integers(1, 13)), int(rng.integers(20, 100)) / 10
    agent = GradientBandit(3, rng, alpha)
    agent.H, agent.baseline, agent.t = list(H), baseline, 1
    agent.pi = pi = softmax(H)
    agent.learn(A, R)
    if abs(R - baseline) < 1 or abs(agent.H[other]) < 0.1:
        return None
    step = alpha * (R - baseline)
    wrong_changes = (
        0,
        step * pi[other],
        step * (1 - pi[other]),
        -step * pi[A],
        -alpha * R * pi[other],
    )
    return Question(
        agent.H[other],
        places=3,
        slips=[H[other] + change for change in wrong_changes],
        H=H,
        pulled=A + 1,
        other=other + 1,
        alpha=alpha,
        R=R,
        baseline=baseline,
        old=H[other],
        chance=pi[other],
    )
