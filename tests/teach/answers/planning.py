from itertools import product

import numpy as np


def best_backup(gamma, old, p, r):
    a = np.dot([p[0], 1 - p[0]], np.add(r[:2], gamma * np.array(old)))
    b = p[1] * r[2] + (1 - p[1]) * r[3] + gamma * p[1] * old[1]
    return max(a, b)


def endless_value(gamma, stay, pay, cost):
    moves = np.array([[stay, 1 - stay], [1, 0]])
    return np.linalg.solve(np.eye(2) - gamma * moves, [pay, -cost])[0]


def three_periods_left(gamma, r):
    def worth(schedule):
        age, total = 2, 0
        for t, goes in enumerate(schedule):
            total += goes * gamma**t * r[age]
            age = 0 if goes else age + 1
        return total

    return max(map(worth, product([False, True], repeat=3)))
