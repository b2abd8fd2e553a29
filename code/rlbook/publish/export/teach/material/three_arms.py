"""Quiz families for the chapter `three-arms`."""

import numpy as np

from rlbook.bandits import NormalArms
from rlbook.bandits.theory import greedy_share, long_run_regret
from rlbook.present.quiz import Question, family


@family
def gap_in_deviations(rng: np.random.Generator) -> Question | None:
    """An arm's gap, measured in its own standard deviations."""
    rewards = sorted(rng.choice(np.arange(1, 25), size=4, replace=False).tolist())
    mean, variance = float(np.mean(rewards)), float(np.var(rewards))
    if not mean.is_integer():
        return None
    gap = int(rng.integers(3, 30))
    arms = NormalArms([mean, mean + gap], variance)
    return Question(
        arms.gaps[0] / arms.deviation,
        places=2,
        slips=[gap / variance, gap / float(np.std(rewards, ddof=1))],
        rewards=rewards,
        best=mean + gap,
        mean=mean,
        squares=[(R - mean) ** 2 for R in rewards],
        variance=variance,
    )


@family
def finding_the_best(rng: np.random.Generator) -> Question | None:
    """The chance that an agent on a wrong arm tries the best one in time."""
    k = int(rng.choice([4, 5, 8, 10]))
    epsilon = int(rng.integers(2, 21)) / 50
    steps = int(rng.integers(8, 81))
    chance = (1 - greedy_share(k, epsilon)) / (k - 1)
    found = 1 - (1 - chance) ** steps
    if not 0.15 < found < 0.95:
        return None
    return Question(
        found,
        places=3,
        slips=[
            steps * chance,
            1 - found,
            1 - (1 - epsilon) ** steps,
            1 - (1 - epsilon / (k - 1)) ** steps,
        ],
        k=k,
        epsilon=epsilon,
        steps=steps,
        chance=chance,
    )


@family
def catching_up(rng: np.random.Generator) -> Question | None:
    """The steps in which the agent that explores less makes up its late start."""
    k = int(rng.integers(4, 6))
    means = rng.choice(np.arange(10, 60), size=k, replace=False).tolist()
    small, large = int(rng.integers(1, 9)) / 100, int(rng.integers(2, 9)) / 20
    behind = 10 * int(rng.integers(10, 100))
    arms = NormalArms(means)
    losses = [long_run_regret(arms, epsilon) for epsilon in (small, large)]
    steps = behind / (losses[1] - losses[0])
    if steps > 700:
        return None
    return Question(
        steps,
        places=1,
        slips=[behind / losses[1], steps * (k - 1) / k, steps / k],
        means=means,
        small=small,
        large=large,
        behind=behind,
        k=k,
        gaps=arms.gaps.tolist(),
        losses=losses,
    )
