"""Quiz families for the chapter `bandit`."""

from itertools import combinations

import numpy as np

from rlbook.bandits.theory import greedy_share
from rlbook.core.rules import update_by_step, update_mean
from rlbook.plain.bandits import ConstantStep, EpsilonGreedy
from rlbook.present.quiz import Question, family

GREEDY_STEPS = 6


@family
def running_estimate(rng: np.random.Generator) -> Question | None:
    """An arm's sample mean after four more steps, of which two are its own."""
    Q = (rng.integers(50, 300, size=3) / 10).tolist()
    N = rng.integers(2, 9, size=3).tolist()
    A, *others = rng.permutation(3).tolist()
    pulled = rng.permutation([A, A, *others]).tolist()
    rewards = rng.integers(1, 40, size=4).tolist()
    R1, R2 = (R for a, R in zip(pulled, rewards, strict=True) if a == A)
    n = N[A]
    between = update_mean(Q[A], R1, n + 1)
    by_all_steps = Q[A]
    for t, (a, R) in enumerate(zip(pulled, rewards, strict=True), sum(N) + 1):
        if a == A:
            by_all_steps = update_mean(by_all_steps, R, t)
    counted_late = update_mean(update_mean(Q[A], R1, n), R2, n + 1)
    uncounted = update_by_step(update_by_step(Q[A], R1, 1 / 2), R2, 1 / 2)
    return Question(
        update_mean(between, R2, n + 2),
        places=2,
        slips=[by_all_steps, counted_late, uncounted],
        Q=Q,
        N=N,
        arm=A + 1,
        arms=[a + 1 for a in pulled],
        rewards=rewards,
        own=[R1, R2],
        old=Q[A],
        n=n,
        between=between,
    )


def _play(
    agent: EpsilonGreedy, decks: list[list[int]]
) -> list[tuple[int, int, list[float]]]:
    """Each greedy step's arm, reward and new estimates. A tie goes to the lowest."""
    left = [iter(deck) for deck in decks]
    steps = []
    for _ in range(GREEDY_STEPS):
        A = agent.Q.index(max(agent.Q))
        R = next(left[A])
        agent.learn(A, R)
        steps.append((A, R, list(agent.Q)))
    return steps


@family
def greedy_run(rng: np.random.Generator) -> Question | None:
    """The total reward of a greedy agent, followed by hand."""
    start = int(rng.integers(20, 46))
    decks = rng.integers(1, 70, size=(3, GREEDY_STEPS)).tolist()
    steps = _play(EpsilonGreedy(3, rng, 0, start), decks)
    arms, rewards, estimates = zip(*steps, strict=True)
    # Apart from the untried arms' tie, no choice may hang on rounding.
    is_close = any(
        abs(one - other) < 0.1 and not one == other == start
        for Q in estimates
        for one, other in combinations(Q, 2)
    )
    if is_close or len(set(arms)) == 1:
        return None
    by_last_reward = _play(ConstantStep(3, rng, 1, 0, start), decks)
    return Question(
        sum(rewards),
        places=0,
        slips=[sum(R for _, R, _ in by_last_reward), sum(decks[0])],
        start=start,
        decks=decks,
        arms=[A + 1 for A in arms],
        rewards=list(rewards),
        new=[Q[A] for A, _, Q in steps],
    )


@family
def next_reward(rng: np.random.Generator) -> Question | None:
    """The expected reward of one ε-greedy step, when the best arm looks worse."""
    k = 4
    epsilon = int(rng.integers(2, 13)) / 20
    Q = rng.choice(np.arange(5, 40), size=k, replace=False).tolist()
    means = rng.choice(np.arange(5, 40), size=k, replace=False).tolist()
    greedy = Q.index(max(Q))
    if means[greedy] == max(means):
        return None
    share = greedy_share(k, epsilon)

    def expected(values: list[int], arm: int) -> float:
        return share * values[arm] + epsilon / k * (sum(values) - values[arm])

    rest = sum(means) - means[greedy]
    return Question(
        expected(means, greedy),
        places=2,
        slips=[
            expected(Q, greedy),
            expected(means, means.index(max(means))),
            (1 - epsilon) * means[greedy] + epsilon * rest / (k - 1),
            (1 - epsilon) * means[greedy] + epsilon * rest / k,
        ],
        epsilon=epsilon,
        Q=Q,
        means=means,
        k=k,
        greedy=greedy + 1,
        share=share,
        others=[mean for a, mean in enumerate(means) if a != greedy],
    )
