"""The answers to the quiz of `logs`, by other routes."""

from statistics import fmean


def ips_from_counts(epsilon, shown, clicks):
    regular = clicks[0][1] * 3 / epsilon
    new = clicks[1][0] * 3 / (3 - 2 * epsilon)
    return (regular + new) / sum(map(sum, shown))


def robust_estimate(chance, stories, logged, rewards, model):
    # Correct the model's entry for the story shown, then value the policy by it.
    total = 0
    for story, b, R, row in zip(stories, logged, rewards, model, strict=True):
        mended = list(row)
        mended[story - 1] += (R - row[story - 1]) / b
        total += chance * mended[0] + (1 - chance) * mended[1]
    return total / len(rewards)


def weighted_episodes(logged, target, returns):
    pairs = zip(logged, target, strict=True)
    return fmean(returns, [pi[0] / b[0] * pi[1] / b[1] for b, pi in pairs])
