"""Students' programs for the chapter on what exploring costs."""

LEARNER = """\
from collections import defaultdict
import numpy as np
from rlbook.present.chapters import exploration_cost_checks as check

class MyLearner:
    def __init__(self, k, rng, epsilon, initial):
        self.k, self.rng, self.epsilon = k, rng, epsilon
        self.Q = defaultdict(lambda: np.full(k, float(initial)))
        self.N = defaultdict(lambda: np.zeros(k))

    def greedy(self, S):
        return self.Q[S].argmax()

    def choose(self, S):
        if self.rng.random() < self.epsilon:
            return self.rng.integers(self.k)
        return self.greedy(S)

    def learn(self, S, A, R, S2, terminated):
        self.N[S][A] += 1
        self.Q[S][A] += (R - self.Q[S][A]) / self.N[S][A]

check.learner(MyLearner)
"""

FROM_TOTALS = """\
from rlbook.present.chapters import exploration_cost_checks as check

class Mine:
    def __init__(me, actions, chance, e, start):
        me.actions, me.chance, me.e, me.start = actions, chance, e, start
        me.seen = {}

    def value(me, s, a):
        total, n = me.seen.get((s, a), (me.start, 1))
        return total / n

    def greedy(me, s):
        return max(range(me.actions), key=lambda a: me.value(s, a))

    def choose(me, s):
        u = me.chance.random()
        return me.greedy(s) if u >= me.e else int(u / me.e * me.actions)

    def learn(me, s, a, r, *rest):
        total, n = me.seen.get((s, a), (0, 0))
        me.seen[s, a] = total + r, n + 1

check.learner(Mine)
"""

UPDATE = "+= (R - self.Q[S][A]) / self.N[S][A]"
DRAW = "self.rng.integers(self.k)"


def learner(*changes):
    program = LEARNER
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in program
        program = program.replace(old, new)
    return program


def untried(untried_actions, pick="left[0]", otherwise="self.greedy(S)"):
    return f"""\
from rlbook.plain import learners
from rlbook.present.chapters import exploration_cost_checks as check

class UntriedFirst(learners.ImmediateReward):
    def choose(self, S):
        left = [A for A in range(self.k) if {untried_actions}]
        return {pick} if left else {otherwise}

check.untried_first(UntriedFirst)
"""


NEVER_HERE = "self.N[S][A] == 0"

RIGHT = {
    "ex-exploration-cost-learner": [LEARNER, FROM_TOTALS],
    "ex-exploration-cost-untried": [
        untried(NEVER_HERE, "left[-1]", "super().choose(S)"),
        untried("not self.N[S][A]", "left[self.rng.integers(len(left))]"),
    ],
}

WRONG = {
    "ex-exploration-cost-learner": [
        (learner("return self.Q[S].argmax()", "..."), "`{name}` returns nothing yet"),
        (learner("argmax()", "max()"), "`{name}` must return the number of an action"),
        (learner("def learn", "def update"), "Your class has no method"),
        (learner(", S2, terminated", ""), "The check could not call your code"),
        (learner("rng.integers", "rng.choice"), "This `rng` has no"),
        (
            learner("self.Q[S].argmax()", "self.k - 1 - self.Q[S][::-1].argmax()"),
            "In a new state all estimates are equal",
        ),
        (learner("Q[S]", "Q[0]"), "A reward in one state changed"),
        (learner("Q[S][A]", "Q[S2][A]"), "A reward in one state changed"),
        (learner("self.Q[S][A] +=", "Q ="), "Action 2 paid more than the initial"),
        (learner("argmax", "argmin"), "Action 2 paid more than the initial"),
        (
            learner(
                "class MyLearner:",
                "class MyLearner:\n    Q = defaultdict(lambda: np.zeros(4))",
                "self.Q = ",
                "",
            ),
            "A new agent knows what an earlier one",
        ),
        (learner("float(initial)", "0.0"), "An untried action is not valued"),
        (learner(UPDATE, "+= R"), "Many small rewards outweigh"),
        (
            learner(UPDATE, "= R + self.Q[S][A] * (self.N[S][A] > 1)"),
            "Many small rewards outweigh",
        ),
        (learner("/ self.N[S][A]", "* 0.1"), "The first reward of a pair must"),
        (learner("np.zeros(k)", "np.ones(k)"), "The first reward of a pair must"),
        (learner("N[S]", "N[0]"), "The first reward of a pair must"),
        (
            learner("(R -", "(R + 0.1 * self.Q[S2].max() -"),
            "Your estimate depends on the next state",
        ),
        (learner("[A] += 1", "[A] = 1"), "Your estimate is just the last reward"),
        (learner("float(initial)", "initial"), "After the rewards `{rewards}` your"),
        (learner("() < self", "() > self"), "With `epsilon` at 0, `choose` must"),
        (learner(DRAW, "self.greedy(S)"), "Your agent never explores: with `epsilon`"),
        (
            learner("integers(self.k)", "integers(self.k - 1)"),
            "Exploring never reaches action {A} of",
        ),
        (
            learner(DRAW, "(self.greedy(S) + 1 + self.rng.integers(self.k - 1)) % 4"),
            "With `epsilon` at {epsilon}, action {A} was chosen",
        ),
    ],
    "ex-exploration-cost-untried": [
        (untried(NEVER_HERE, otherwise="None"), "`{name}` returns nothing yet"),
        (untried("False"), "In a new state your agent chose"),
        (untried("self.N[S][A] < 2"), "In a new state your agent chose"),
        (
            untried("not any(row[A] for row in self.N.values())"),
            "Your agent tries every action in the first state",
        ),
        (
            untried("self.Q[S][A] == self.Q['new'][A]"),
            "Your agent repeats an action whose reward",
        ),
        (untried("self.N[S][A] == min(self.N[S])"), "Every action had been tried"),
        (untried(NEVER_HERE, otherwise="0"), "Every action had been tried"),
    ],
}
