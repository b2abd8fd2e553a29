def mean_of_returns(gamma, first, second):
    tails = [first, first[2:], second[1:]]
    return sum(gamma**t * R for tail in tails for t, R in enumerate(tail)) / 3


def td_until_cut(gamma, alpha, start, R):
    here, there = start
    for reward in R:
        here, there = there, (1 - alpha) * here + alpha * (reward + gamma * there)
    return there


def after_exploring(gamma, alpha, here, there, A, A2, R, is_sarsa):
    later = there[A2 - 1] if is_sarsa else sorted(there)[-1]
    return (1 - alpha) * here[A - 1] + alpha * R + alpha * gamma * later
