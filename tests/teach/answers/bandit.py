"""The answers to the quiz of `bandit`, by other routes."""

from fractions import Fraction


def running_estimate(Q, N, arm, arms, rewards):
    own = [R for a, R in zip(arms, rewards, strict=True) if a == arm]
    return (Q[arm - 1] * N[arm - 1] + sum(own)) / (N[arm - 1] + len(own))


def greedy_run(start, decks):
    pulls = [0, 0, 0]
    for _ in decks[0]:
        means = [
            Fraction(sum(deck[:n]), n) if n else start
            for deck, n in zip(decks, pulls, strict=True)
        ]
        pulls[means.index(max(means))] += 1
    return sum(sum(deck[:n]) for deck, n in zip(decks, pulls, strict=True))


def next_reward(epsilon, Q, means):
    _, of_greedy = max(zip(Q, means, strict=True))
    return (1 - epsilon) * of_greedy + epsilon * sum(means) / len(means)
