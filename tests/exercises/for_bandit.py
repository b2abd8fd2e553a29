"""Programs for the exercises of `bandit`, and for the probes that chapters share."""


def changed(program, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in program, old
        program = program.replace(old, new)
    return program


IMPORTS = """\
import random
import numpy as np
from rlbook.core.choosing import argmax
from rlbook.present.chapters import bandit_checks as check
"""
LEARN = """
    def learn(self, A, R):
        self.N[A] += 1
        self.Q[A] += (R - self.Q[A]) / self.N[A]
"""
ONCE = f"""{IMPORTS}
class TryOnce:
    def __init__(self, k, rng):
        self.rng = rng
        self.Q = np.zeros(k)
        self.N = np.zeros(k)

    def choose(self):
        if self.N.min() == 0:
            return self.N.argmin()
        return argmax(self.Q, self.rng)
{LEARN}
check.try_once(TryOnce)
"""
ONCE_FROM_A_DECK = f"""{IMPORTS}
class TryOnce:
    def __init__(self, arms, generator):
        self.deck = list(generator.permutation(arms))
        self.seen = {{a: [] for a in range(arms)}}

    def choose(self):
        if self.deck:
            return self.deck.pop()
        return max(self.seen, key=lambda a: sum(self.seen[a]) / len(self.seen[a]))

    def learn(self, arm, reward):
        self.seen[arm].append(reward)

check.try_once(TryOnce)
"""
LOT = "self.rng.integers(self.k)"
COIN = "self.rng.random() < self.epsilon"
BEST = "self.rng.choice(np.flatnonzero(self.Q == self.Q.max()))"
EPSILON = f"""{IMPORTS}
class Mine:
    def __init__(self, k, rng, epsilon):
        self.k, self.rng, self.epsilon = k, rng, epsilon
        self.Q = np.zeros(k)
        self.N = np.zeros(k)

    def choose(self):
        if {COIN}:
            return {LOT}
        return {BEST}
{LEARN}
check.epsilon_greedy(Mine)
"""
EPSILON_IN_ONE_DRAW = f"""{IMPORTS}
class Mine:
    def __init__(self, k, rng, eps=0.1):
        self.eps, self.sums, self.counts = eps, [0] * k, [0] * k

    def choose(self):
        Q = [s / max(n, 1) for s, n in zip(self.sums, self.counts)]
        tops = [q == max(Q) for q in Q]
        pi = [self.eps / len(Q) + (1 - self.eps) * top / sum(tops) for top in tops]
        return random.choices(range(len(Q)), pi)[0]

    def learn(self, a, r):
        self.sums[a] += r
        self.counts[a] += 1

check.epsilon_greedy(Mine)
"""
STEP = "(R - self.Q[A]) / self.N[A]"
FROM_ZERO = "int(np.argmax(np.maximum(self.Q, 0)))"
GREEDY = "argmax(self.Q, self.rng)"

RIGHT = {
    "ex-bandit-program": [ONCE, ONCE_FROM_A_DECK],
    "ex-bandit-epsilon": [EPSILON, EPSILON_IN_ONE_DRAW],
}
WRONG = {
    "ex-bandit-program": [
        (changed(ONCE, *change), start)
        for *change, start in [
            ("once(TryOnce)", "once(TryOnce(3, None))", "Give the check the function"),
            ("(self, k, rng)", "(self, k)", "The check could not call"),
            ("def learn", "def lern", "Your class has no method"),
            ("return self.N.argmin()", "return", "`{name}` returns nothing yet"),
            ("self.N.argmin()", "self.Q.max()", "`choose` must return an arm"),
            ("self.N.min() == 0", "False", "Your agent must first pull every"),
            ("self.N.min() == 0", "self.N.min() < 2", "Your agent goes on exploring"),
            (STEP, "0", "Your agent does not learn"),
            (GREEDY, "self.Q.argmin()", "Your agent misses the arm"),
            (GREEDY, FROM_ZERO, "Your agent goes wrong when all rewards"),
            (STEP, "R", "Your estimate is not the mean"),
        ]
    ],
    "ex-bandit-epsilon": [
        (changed(EPSILON, *change), start)
        for *change, start in [
            (COIN, "False", "You never explore"),
            (COIN, "True", "You always explore"),
            (" < self.epsilon", " > self.epsilon", "Your two branches have changed"),
            (" < self.epsilon", " < 0.1", "With ε = 0 your agent still left"),
            (BEST, "self.Q.argmax()", "Ties always go to the first arm"),
            (
                BEST,
                "np.flatnonzero(self.Q == self.Q.max())[-1]",
                "Your agent does not break ties fairly",
            ),
            (
                LOT,
                "(self.Q.argmax() + self.rng.integers(1, self.k)) % self.k",
                "You explore among the other arms only",
            ),
            (LOT, "self.rng.integers(self.k - 1)", "Exploring never reaches arm"),
            (
                *(COIN, "(u := self.rng.random()) < self.epsilon"),
                *(LOT, "int(u * self.k)"),
                "Your agent pulls the arms with the wrong chances",
            ),
            (
                "self.N[A] += 1",
                "self.N[A] += 1; self.epsilon *= 0.999",
                "Your agent pulls the arms with the wrong chances",
            ),
            ("/ self.N[A]", "/ self.N.sum()", "You seem to divide by the total"),
            ("/ self.N[A]", "/ (self.N[A] + 1)", "Your estimate is not the mean"),
            ("/ self.N[A]", "* 0.1", "Your estimate is not the mean"),
            ("/ self.N[A]", "", "Your estimate is not the mean"),
            (STEP, "0", "Your agent does not learn"),
            ("Q = np.zeros(k)", "Q = np.array([0] * k)", "`self.Q` is a NumPy array"),
            ("Q = np.zeros(k)", "Q = np.ones(k)", "An arm that was never pulled"),
            ("= k, rng,", "= k, np.random.default_rng(1),", "Agents made from your"),
            (
                *("        self.Q = np.zeros(k)\n", ""),
                *("class Mine:", "class Mine:\n    Q = np.zeros(4)"),
                "Agents made from your",
            ),
        ]
    ],
}
