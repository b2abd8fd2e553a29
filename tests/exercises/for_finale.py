"""Students' programs for the finale."""

from functools import partial

from tests.exercises.editing import changed

HEAD = """\
import random
from collections import defaultdict
import numpy as np
from rlbook import mdp
from rlbook.present.chapters import finale_checks as check
from rlbook.stats import Estimate
"""
LINEAR = """
class Mine:
    def __init__(self, k, rng, gamma, alpha, epsilon):
        self.k, self.rng, self.epsilon = k, rng, epsilon
        self.gamma, self.alpha, self.w = gamma, alpha, {}
    def q(self, S, A):
        return sum(self.w.get((A, i, S[i]), 0) for i in range(5))
    def greedy(self, S):
        return max(reversed(range(self.k)), key=lambda A: self.q(S, A))
    def choose(self, S):
        if self.rng.uniform() < self.epsilon:
            return self.rng.choice(self.k)
        return self.greedy(S)
    def learn(self, S, A, R, S2, terminated):
        later = 0 if terminated else self.q(S2, self.greedy(S2))
        target, old = R + self.gamma * later, self.q(S, A)
        for i, age in enumerate(S):
            w = self.w.get((A, i, age), 0)
            self.w[A, i, age] = w + self.alpha * (target - old)
check.linear(Mine)
"""
BEAT = """
r = mdp.expected_rewards().tolist()
book = {"The optimum (model)": Estimate(28.685, 0), "Round robin": Estimate(20.19, 0)}
def my_policy(S, t, rng):
    paid = [r[i][g] for i, g in enumerate(S)] + [3]
    return paid.index(max(paid))
check.beat_the_book(my_policy, book, 28)
"""
linear, beat = (partial(changed, HEAD + program) for program in (LINEAR, BEAT))
NOT_EXACT = "Your policy uses chance, or remembers"

RIGHT = {"ex-finale-linear": [linear()], "ex-finale-beat": [beat()]}
WRONG = {
    "ex-finale-linear": [
        (linear("self.w", "self.weights"), "The check found no dictionary `self.w`"),
        (linear("range(5)", "range(4)"), "In the state `{S}` the action's weights"),
        (
            linear("(A, i, S[i])", "(A, S.index(S[i]), S[i])"),
            "In the state `{S}` the action's weights",
        ),
        (linear("< self.epsilon", "< 0"), "Your learner never explores"),
        (
            linear("    self.w[A, i, age] =", "self.w[A, i, age] ="),
            "Only {moved} of the {n} weights",
        ),
        (linear("- old", "- self.q(S, A)"), "The weights of one estimate moved by"),
        (linear("- old)", "- old) / 5"), "You divide the correction among"),
        (linear("- old", "- w"), "You pull each weight towards the target"),
        (
            linear("enumerate(S)", "enumerate(S2)"),
            "`learn` changed the estimate of another",
        ),
        (
            linear("self.greedy(S2)", "self.choose(S2)"),
            "Your target follows one action",
        ),
        (linear("0 if terminated else ", ""), "You bootstrap from a terminal state"),
        (linear("self.gamma * ", ""), "Your target has no discount"),
    ],
    "ex-finale-beat": [
        (beat("[3]", "[0]"), "Your policy works, and its exact value"),
        (beat("[3]", "[rng.normal(3)]"), NOT_EXACT),
        (beat("[3]", "[0]; book[0] = book.get(0, 0) + 1"), NOT_EXACT),
        (
            beat("paid.index(max(paid))", "-1"),
            "`{name}` must return the number of an action",
        ),
    ],
}
