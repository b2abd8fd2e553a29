"""Quiz families for the chapter `clicks`."""

from math import comb, log, log10, sqrt

import numpy as np

from rlbook.bandits import BernoulliArms
from rlbook.bandits.theory import commit_chances, commit_regret
from rlbook.plain.clicks import pull_value
from rlbook.present.quiz import Question, family


@family
def short_test(rng: np.random.Generator) -> Question | None:
    """The exact regret of an A/B test that shows each headline twice."""
    n = 2
    bad, good = (np.sort(rng.choice(9, size=2, replace=False) + 1) / 10).tolist()
    users = int(rng.integers(40, 301))
    arms = BernoulliArms([good, bad])
    gap, wrong = arms.gaps[1], commit_chances(arms, n)[1]
    of_good, of_bad = (
        [comb(n, c) * q**c * (1 - q) ** (n - c) for c in range(n + 1)]
        for q in (good, bad)
    )
    tie = float(np.dot(of_good, of_bad))
    regret = commit_regret(arms, n, users)
    after = (users - 2 * n) * gap
    return Question(
        regret,
        places=1,
        slips=[n * gap, regret - after * tie / 2, regret + after * tie / 2],
        good=good,
        bad=bad,
        users=users,
        n=n,
        gap=gap,
        of_good=of_good,
        of_bad=of_bad,
        tie=tie,
        beaten=wrong - tie / 2,
        wrong=wrong,
    )


@family
def hoeffding_limit(rng: np.random.Generator) -> Question | None:
    """The upper limit that Hoeffding's inequality puts on a click rate."""
    n = int(rng.integers(40, 201))
    clicks = int(rng.integers(n // 10, 7 * n // 10))
    risk = float(rng.choice([0.01, 0.02, 0.05, 0.1]))
    x = sqrt(log(1 / risk) / (2 * n))
    wrong_margins = (
        x**2,
        x * sqrt(2),
        sqrt(log(2 / risk) / (2 * n)),
        sqrt(log10(1 / risk) / (2 * n)),
    )
    return Question(
        clicks / n + x,
        places=3,
        slips=[x, *(clicks / n + margin for margin in wrong_margins)],
        n=n,
        clicks=clicks,
        risk=risk,
        x=x,
    )


@family
def two_users_left(rng: np.random.Generator) -> Question | None:
    """The clicks to expect from two pulls, where the first decides the second."""
    n1, n0 = rng.integers(0, 7, size=2).tolist()
    m1, m0 = rng.integers(1, 25, size=2).tolist()

    def mean(clicks: int, misses: int) -> float:
        """A last pull of this arm, beside a twin, is worth its posterior mean."""
        return pull_value((clicks, misses), (clicks, misses), 1)

    p, other = mean(n1, n0), mean(m1, m0)
    up, down = mean(n1 + 1, n0), mean(n1, n0 + 1)
    if not down + 0.01 < other < up - 0.01 or abs(p - other) < 0.01:
        return None
    return Question(
        pull_value((n1, n0), (m1, m0), 2),
        places=3,
        slips=[2 * p, p + other, p * up + (1 - p) * other],
        first=[n1, n0],
        second=[m1, m0],
        p=p,
        other=other,
        up=up,
        down=down,
    )
