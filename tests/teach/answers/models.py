from math import comb, sqrt


def counted_plan(counts, totals):
    means = [total / sum(row) for total, row in zip(totals, counts, strict=True)]
    stayed, moved = counts[1]
    after = stayed * max(means[:2]) + moved * max(means[2:])
    return (totals[1] + after) / (stayed + moved)


def enough_bonus(small, waited, tries, moved):
    def prefers_right(c):
        left, right = small + c / sqrt(waited), c / sqrt(tries)
        near, far = max(left, right), max(c / sqrt(moved), c)
        return right + ((tries - moved) * near + moved * far) / tries > left + near

    low, high = 0, 100
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (low, middle) if prefers_right(middle) else (middle, high)
    return low


def posterior_chance(rhos, prior, g, d):
    joint = [
        (rho, w * comb(g, n) * rho**n * (1 - rho) ** (g - n))
        for rho, w in zip(rhos, prior, strict=True)
        for n in range(g + 1)
        if min(n, 2) == d
    ]
    return sum(rho * p for rho, p in joint) / sum(p for _, p in joint)
