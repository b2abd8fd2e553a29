"""Programs for the exercises of `beyond-epsilon`."""

from tests.exercises.for_bandit import LEARN, STEP, changed

IMPORTS = """\
from math import inf, log, log10, sqrt
import numpy as np
from rlbook.plain import bandits as plain
from rlbook.present.chapters import beyond_epsilon_checks as check
"""
PATIENT = f"""{IMPORTS}
class Patient(plain.EpsilonGreedy):
    def choose(self):
        if sum(self.N) < 10 * self.k:
            return sum(self.N) % self.k
        return np.argmax(self.Q)

check.patient(Patient, 10)
"""


def agent(setting, score, check):
    return f"""{IMPORTS}
class Mine:
    def __init__(self, k, rng, setting):
        self.rng, self.{setting} = rng, setting
        self.Q, self.N, self.t = np.zeros(k), np.zeros(k), 0

    def choose(self):
        self.t += 1
        if self.N.min() == 0:
            return self.N.argmin()
        return np.argmax({score})
{LEARN}
check.{check}(Mine)
"""


BONUS = "self.c * np.sqrt(log(self.t) / self.N)"
UCB = agent("c", f"self.Q + {BONUS}", "ucb")
SPREAD = "np.sqrt(self.variance / self.N)"
DRAWS = "self.rng.standard_normal(len(self.N))"
THOMPSON = agent("variance", f"self.Q + {SPREAD} * {DRAWS}", "thompson")
FROM_LISTS = f"""{IMPORTS}
import random

class Mine:
    def __init__(self, k, rng, setting):
        self.setting, self.seen = setting, [[] for _ in range(k)]

    def score(self, paid):
        n, t = len(paid), sum(map(len, self.seen))
        return SCORE if paid else inf

    def choose(self):
        return self.seen.index(max(reversed(self.seen), key=self.score))

    def learn(self, A, R):
        self.seen[A].append(R)

check.CHECK(Mine)
"""

RIGHT = {
    "ex-beyond-epsilon-patient": [
        PATIENT,
        changed(PATIENT, "sum(self.N) % self.k", "sum(self.N) // 10"),
    ],
    "ex-beyond-epsilon-ucb": [
        UCB,
        changed(
            FROM_LISTS,
            *("SCORE", "sum(paid) / n + self.setting * sqrt(log(t) / n)"),
            *("CHECK", "ucb"),
        ),
    ],
    "ex-beyond-epsilon-thompson": [
        THOMPSON,
        changed(
            FROM_LISTS,
            *("SCORE", "random.gauss(sum(paid) / n, sqrt(self.setting / n))"),
            *("CHECK", "thompson"),
        ),
    ],
}
WRONG = {
    "ex-beyond-epsilon-patient": [
        (changed(PATIENT, *change), start)
        for *change, start in [
            ("< 10 * self.k", "< 9 * self.k", "Every arm must first get exactly"),
            ("< 10 * self.k", "< 11 * self.k", "Your agent goes on exploring"),
            ("np.argmax(self.Q)", "super().choose()", "Your agent goes on exploring"),
            ("argmax(self.Q)", "argmax(self.N)", "After its tries, your agent"),
        ]
    ],
    "ex-beyond-epsilon-ucb": [
        (changed(UCB, *change), start)
        for *change, start in [
            ("return self.N.argmin()", "return 0", "Your agent must first pull"),
            (BONUS, "0", "Your agent is only greedy"),
            ("self.Q + ", "self.Q - ", "Your agent shuns the arm"),
            ("self.c * ", "2 * ", "Your agent chooses alike with c"),
            ("log(self.t)", "2", "An arm's bonus does not grow"),
            ("log(self.t)", "log10(self.t)", "Your bonus is off by just the factor"),
            ("log(self.t)", "np.log2(self.t)", "Your bonus is off by just the factor"),
            ("log(self.t)", "self.t", "Your bonus has the wrong size"),
            ("log(self.t)", "2 * log(self.t)", "Your bonus has the wrong size"),
            ("t) / self.N)", "t)) / self.N", "Your bonus has the wrong size"),
            ("/ self.N)", "/ (self.N + 1))", "Your bonus has the wrong size"),
            ("c * np.sqrt(", "c**0.5 * np.sqrt(", "Your bonus has the wrong size"),
            ("/ self.N[A]", "/ self.t", "You seem to divide by the total"),
            ("/ self.N[A]", "* 0.1", "Your estimate is not the mean"),
            (STEP, "0", "Your agent does not learn"),
        ]
    ],
    "ex-beyond-epsilon-thompson": [
        (changed(THOMPSON, *change), start)
        for *change, start in [
            ("self.variance / ", "1 / ", "Your agent still chooses at random"),
            (DRAWS, "self.rng.standard_normal()", "Arms with equal counts never"),
            (DRAWS, "0", "Your agent never gives a slightly worse"),
            ("standard_normal", "random", "Your agent never gives a slightly worse"),
            (SPREAD, "self.variance / self.N", "Your draws are spread too widely"),
            (SPREAD, "sqrt(self.variance)", "Your agent is as unsure after four"),
            (SPREAD, "sqrt(self.variance) / self.N", "Your draws have the wrong"),
            ("/ self.N)", "/ self.t)", "Your draws have the wrong"),
            ("/ self.N)", "/ (self.N + 1))", "Your draws have the wrong"),
            ("/ self.N[A]", "/ self.t", "You seem to divide by the total"),
            (STEP, "0", "Your agent does not learn"),
        ]
    ],
}
