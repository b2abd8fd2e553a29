from itertools import product
from math import prod
from statistics import mean


def later_return(gains, cost, gamma, found):
    visits = zip([1, 3, 4], found[1:], strict=True)
    return sum(gamma ** (t - 1) * (gains[d] - cost) for t, d in visits)


def visit_after_route(gains, cost, rho, route, who):
    age = route[::-1].index(who)
    return -cost + sum(
        prod(rho if worse else 1 - rho for worse in past) * gains[min(2, sum(past))]
        for past in product([0, 1], repeat=age)
    )


def wasted_visit(rho, width, classes, seen):
    assert seen < classes - 1
    return mean((1 - rho) ** (seen * width + extra) for extra in range(width))
