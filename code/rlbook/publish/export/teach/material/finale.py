"""Questions on estimates that are sums of shared weights."""

import numpy as np

from rlbook.core.rules import td_target, update_by_step
from rlbook.plain.learners import LinearQLearning
from rlbook.present.quiz import Question, family


@family
def linear_update(rng: np.random.Generator) -> Question | None:
    """The estimate after one step of linear Q-learning, from a table of weights."""
    gamma, alpha = rng.integers(5, 10) / 10, rng.integers(1, 5) / 10
    w = rng.integers(1, 10, size=(2, 2, 3))
    S = rng.integers(2, size=2).tolist()
    A, R = int(rng.integers(2)), int(rng.integers(-2, 10))
    S[A] += 1
    S2 = [0 if i == A else age + 1 for i, age in enumerate(S)]
    agent = LinearQLearning(2, rng, gamma, steps=1, alpha=alpha)
    for a, i, age in np.ndindex(2, 2, 3):
        agent.w[a, i, age] = int(w[a, i, age])
    old, later = agent.q(S, A), [agent.q(S2, a) for a in range(2)]
    if later[0] == later[1]:
        return None
    target = td_target(R, max(later), gamma, False)
    agent.learn(S, A, R, S2, False)
    return Question(
        agent.q(S, A),
        places=2,
        slips=[update_by_step(old, target, alpha), target],
        gamma=gamma,
        alpha=alpha,
        w=w.tolist(),
        S=S,
        A=A + 1,
        R=R,
        S2=S2,
        old=old,
        later=later,
        delta=target - old,
    )


@family
def unseen_state(rng: np.random.Generator) -> Question | None:
    """What one update does to another state, which shares some of the weights."""
    n, cap = 5, int(rng.integers(4, 7))
    alpha = rng.integers(2, 16) / 100
    S = rng.choice(10, size=n, replace=False)
    other = np.where(rng.random(n) < 0.4, S, rng.integers(10, size=n))
    seen, unseen = (np.minimum(ages, cap).tolist() for ages in (S, other))
    is_shared = np.equal(seen, unseen)
    shared = int(is_shared.sum())
    old, other_old, target = rng.integers(10, 40, size=3).tolist()
    if not 1 < shared < n:
        return None
    # Any weights with these two sums give the same answer.
    agent = LinearQLearning(1, rng, gamma=0, steps=1, alpha=alpha)
    own = int(is_shared.argmin())
    agent.w[0, own, seen[own]], agent.w[0, own, unseen[own]] = old, other_old
    agent.learn(seen, 0, target, seen, True)
    nudge = alpha * (target - old)
    return Question(
        agent.q(unseen, 0),
        places=2,
        slips=[other_old + count * nudge for count in (0, 1, n, (other == S).sum())],
        cap=cap,
        alpha=alpha,
        S=S.tolist(),
        other=other.tolist(),
        old=old,
        other_old=other_old,
        target=target,
        seen=seen,
        unseen=unseen,
        shared=shared,
        nudge=nudge,
    )


@family
def forced_estimate(rng: np.random.Generator) -> Question | None:
    """The estimate that four others leave no choice about, as effects add up."""
    short, long = rng.integers(0, 3, size=3), rng.integers(3, 8, size=3)
    agent = LinearQLearning(1, rng, gamma=0, steps=1)
    for i in range(3):
        for age in (short[i], long[i]):
            agent.w[0, i, int(age)] = rng.integers(10, 100) / 10
    # The third and fourth states each differ from the second in one subscriber.
    is_long = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [1, 0, 1], [0, 1, 1]]
    *states, asked = np.where(is_long, long, short).tolist()
    known = [agent.q(S, 0) for S in states]
    effects = [known[2] - known[1], known[3] - known[1]]
    if min(map(abs, effects)) < 0.5:
        return None
    return Question(
        agent.q(asked, 0),
        places=1,
        slips=[known[2] + known[3] - known[0], known[1] + sum(effects)],
        states=states,
        known=known,
        asked=asked,
        effects=effects,
    )
