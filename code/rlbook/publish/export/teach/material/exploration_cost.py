"""Questions on the initial value, on the missed gain, and on the manager's bill."""

import math

import numpy as np

from rlbook.plain.learners import ImmediateReward
from rlbook.present.quiz import Question, family

STATE = 0


def _is_close_call(agent: ImmediateReward) -> bool:
    """Whether rounding could change the greedy action. Untried ones tie exactly."""
    best = agent.greedy(STATE)
    Q, N = agent.Q[STATE], agent.N[STATE]
    rivals = (a for a in range(agent.k) if a != best and N[a] + N[best] > 0)
    return any(Q[best] - Q[a] < 0.05 for a in rivals)


@family
def greedy_earnings(rng: np.random.Generator) -> Question | None:
    """What an agent that never explores earns in one state, from its initial value."""
    initial = int(rng.integers(1, 5))
    pays = (rng.integers(-20, 80, size=(4, 3)) / 10).tolist()
    agent = ImmediateReward(3, rng, epsilon=0, initial=initial)
    taken, paid, rows = [], [], []
    for pay in pays:
        if _is_close_call(agent):
            return None
        rows.append(list(agent.Q[STATE]))
        A = agent.choose(STATE)
        agent.learn(STATE, A, pay[A], STATE, False)
        taken.append(A + 1)
        paid.append(pay[A])
    if len(set(taken)) == 1 or sum(paid) < 2:
        return None
    return Question(
        sum(paid),
        places=1,
        slips=[sum(map(max, pays)), sum(pay[0] for pay in pays)],
        initial=initial,
        pays=pays,
        rows=rows,
        taken=taken,
        paid=paid,
    )


@family
def missed_gain(rng: np.random.Generator) -> Question | None:
    """The missed gain of three steps, during which the greedy action changes."""
    Q = (rng.integers(10, 50, size=2) / 10).tolist()
    N = rng.integers(1, 4, size=2).tolist()
    pays = (rng.integers(-20, 90, size=(3, 2)) / 10).tolist()
    taken = rng.integers(2, size=3).tolist()
    agent = ImmediateReward(2, rng)
    agent.Q[STATE], agent.N[STATE] = list(Q), list(N)
    rows, greedy = [], []
    for pay, A in zip(pays, taken, strict=True):
        if _is_close_call(agent):
            return None
        rows.append(list(agent.Q[STATE]))
        greedy.append(agent.greedy(STATE))
        agent.learn(STATE, A, pay[A], STATE, False)
    paid = np.choose(taken, np.transpose(pays))
    terms = np.choose(greedy, np.transpose(pays)) - paid
    missed = terms.sum()
    if abs(missed) < 1:
        return None
    regret = np.max(pays, axis=1).sum() - paid.sum()
    without_learning = sum(pay[greedy[0]] for pay in pays) - paid.sum()
    return Question(
        missed,
        places=1,
        slips=[regret, without_learning, -missed],
        Q=Q,
        N=N,
        pays=pays,
        taken=[A + 1 for A in taken],
        rows=rows,
        greedy=[A + 1 for A in greedy],
        terms=terms.tolist(),
    )


@family
def payback(rng: np.random.Generator) -> Question | None:
    """How long the frozen policy takes to earn back what the training cost."""
    episodes = 10 * int(rng.integers(5, 31))
    usual = rng.integers(150, 300) / 10
    loss, lead = rng.integers(8, 50) / 10, rng.integers(12, 60) / 10
    missed = 10 * int(rng.integers(20, 100))
    needed = episodes * loss / lead
    # Near a whole number, the student's rounding would decide.
    if not 20 < needed < 900 or not 0.1 < needed % 1 < 0.9:
        return None
    # Among decimals, a grouped 1.160 would read as one of them.
    if round(episodes * loss) >= 1000:
        return None
    slips = [missed / lead, needed + missed / lead, episodes * (loss + lead) / lead]
    return Question(
        math.ceil(needed),
        places=0,
        slips=map(math.ceil, slips),
        episodes=episodes,
        usual=usual,
        training=round(usual - loss, 1),
        frozen=round(usual + lead, 1),
        missed=missed,
        bill=episodes * loss,
        lead=lead,
        needed=needed,
    )
