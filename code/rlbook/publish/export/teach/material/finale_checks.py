"""The hidden checks of the finale."""

from collections import defaultdict
from random import Random
from typing import Any

import numpy as np

from rlbook.plain import visits
from rlbook.present.probes.comparing import (
    near_best,
    require_among,
    require_equal,
    require_shares,
)
from rlbook.present.probes.learners import new_learner, watched_policy
from rlbook.present.probes.policies import EXACT_AGES, NoChance, exact_value


def linear(Learner: Any, *, seed: int) -> None:
    """Its estimates follow linear Q-learning's, step by step, and it is ε-greedy."""
    draw, n = Random(seed), EXACT_AGES.subscribers
    w: dict[tuple[int, int, int], float] = defaultdict(float)

    def q(S: tuple[int, ...]) -> list[float]:
        return [sum(w[a, i, age] for i, age in enumerate(S)) for a in range(k)]

    for k, epsilon in (2, 0.85), (draw.randint(4, 5), 0.1), (draw.randint(7, 9), 0.4):
        gamma, alpha = draw.randint(6, 18) / 20, round(draw.uniform(0.1, 0.6) / n, 4)
        settings = {"gamma": gamma, "alpha": alpha, "epsilon": epsilon}
        agent = new_learner(Learner, k, np.random.default_rng(seed), **settings)
        ages = draw.sample(range(16), 4)  # few, so that states share weights
        w.clear()
        for t in range(200):
            S, S2 = (tuple(draw.choices(ages, k=n)) for _ in range(2))
            A, R = draw.randrange(k), draw.randint(-12, 4)
            terminated = draw.random() < 0.2
            if t == 199:  # so that one action clearly leads
                R, terminated = 5000, True
            require_among(f"q={q(S)}: greedy({S})", agent.greedy(S), near_best(q(S)))
            what = f"{settings}, q={q(S)}, {q(S2)}: learn{S, A, R, S2, terminated}"
            agent.learn(S, A, R, S2, terminated)
            error = (R if terminated else R + gamma * max(q(S2))) - q(S)[A]
            for i, age in enumerate(S):
                w[A, i, age] += alpha * error
            for met in S, S2:
                row = [agent.learner.q(met, a) for a in range(k)]
                require_equal(f"{what}: q({met}, A)", row, q(met))
        moved = {key: weight for key, weight in w.items() if weight}
        require_equal("w", getattr(agent.learner, "w", None), moved)
        chances = [epsilon / k + (1 - epsilon) * (a == A) for a in range(k)]
        chosen = [agent.choose(S) for _ in range(4000)]
        require_shares(f"{settings}, q={q(S)}: choose(S)", chosen, chances)

    # All its chance must come from `rng`.
    twins = (
        new_learner(Learner, k, np.random.default_rng(seed), **settings)
        for _ in range(2)
    )
    one, other = ([twin.choose(S) for _ in range(100)] for twin in twins)
    require_equal("rng=default_rng(seed), × 2: choose(S)", one, other)


def beat_the_book(policy: Any, book: Any, goal: float, *, seed: int) -> None:
    """Its exact value reaches `goal`, and in new episodes it is that same policy."""
    ask: Any = watched_policy(policy, "my_policy", EXACT_AGES.actions)
    if not (value := exact_value(ask, EXACT_AGES)) >= goal:
        raise AssertionError(f"E[G] -> {value:.3f} < {goal:.3f}")

    def with_chance(S: Any, t: int, rng: Any) -> int:
        A: int = ask(S, t, rng)
        require_among(f"my_policy({S}, {t}, rng)", A, [ask(S, t, NoChance())])
        return A

    visits.score(with_chance, episodes=30, seed=seed, problem=EXACT_AGES)
