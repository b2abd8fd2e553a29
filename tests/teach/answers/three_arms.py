"""The answers to the quiz of `three-arms`, by other routes."""

from statistics import mean, pstdev


def gap_in_deviations(rewards, best):
    return (best - mean(rewards)) / pstdev(rewards)


def finding_the_best(k, epsilon, steps):
    missed = 1 - epsilon + epsilon * (k - 1) / k
    return sum(missed**waited * epsilon / k for waited in range(steps))


def catching_up(means, small, large, behind):
    def reward(epsilon):
        return (1 - epsilon) * max(means) + epsilon * mean(means)

    return behind / (reward(small) - reward(large))
