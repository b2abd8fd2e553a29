from itertools import count
from statistics import mean


def greedy_earnings(initial, pays):
    seen = [[], [], []]
    for pay in pays:
        best = max(range(3), key=lambda a: mean(seen[a] or [initial]))
        seen[best].append(pay[best])
    return sum(map(sum, seen))


def missed_gain(Q, N, pays, taken):
    seen = [[q] * n for q, n in zip(Q, N, strict=True)]
    missed = 0
    for pay, who in zip(pays, taken, strict=True):
        greedy = int(mean(seen[1]) > mean(seen[0]))
        missed += pay[greedy] - pay[who - 1]
        seen[who - 1].append(pay[who - 1])
    return missed


def payback(episodes, usual, training, frozen):
    return next(
        n for n in count() if episodes * training + n * frozen >= (episodes + n) * usual
    )
