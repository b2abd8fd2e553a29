"""Students' programs for the chapter on temporal-difference learning."""

from functools import partial

from tests.exercises.editing import changed

HEAD = """\
import random
from collections import defaultdict
import numpy as np
from rlbook.present.chapters import temporal_difference_checks as check
"""
TD = """
def my_td_zero(V, steps, gamma, alpha):
    for S, A, R, S2, terminated in steps:
        later = 0 if terminated else V[S2]
        V[S] += alpha * (R + gamma * later - V[S])
    return V
check.td_zero(my_td_zero)
"""
EXPECTED = """
def expected_sarsa(row, A2, epsilon=0.1):
    chances = np.full(len(row), epsilon / len(row))
    chances[np.argmax(row)] += 1 - epsilon
    return chances @ row
check.expected_sarsa(expected_sarsa)
"""
Q = """
class Mine:
    def __init__(self, k, rng, gamma, alpha, epsilon):
        self.k, self.rng, self.epsilon = k, rng, epsilon
        self.gamma, self.alpha = gamma, alpha
        self.Q = defaultdict(lambda: np.zeros(k))
    def greedy(self, S):
        return self.Q[S].argmax()
    def choose(self, S):
        if self.rng.uniform() < self.epsilon:
            return self.rng.choice(self.k)
        return self.greedy(S)
    def learn(self, S, A, R, S2, terminated):
        later = self.Q[S2].max() * (not terminated)
        self.Q[S][A] += self.alpha * (R + self.gamma * later - self.Q[S][A])
check.q_learning(Mine)
"""
td, expected, q = (partial(changed, HEAD + program) for program in (TD, EXPECTED, Q))

RIGHT = {
    "ex-temporal-difference-td": [
        td(),
        td("    for", "    V = {S: np.float32(v) for S, v in V.items()}\n    for"),
        td(
            "later = 0 if terminated else V[S2]",
            "later = V[S2] = V[S2] * (1 - terminated)",
        ),
    ],
    "ex-temporal-difference-expected": [expected()],
    "ex-temporal-difference-q": [
        q(
            *("defaultdict(lambda: np.zeros(k))", "{}"),
            "return self.Q[S].argmax()",
            "row = self.Q.setdefault(S, [0] * self.k)\n"
            "        return max(self.rng.permutation(self.k), key=row.__getitem__)",
            *("self.Q[S2].max()", "self.Q.get(S2, [0] * self.k)[self.greedy(S2)]"),
            *("        later =", "        self.greedy(S)\n        later ="),
        ),
    ],
}
WRONG = {
    "ex-temporal-difference-td": [
        (td("V[S] +=", "new ="), "The estimate did not change after a step"),
        (
            td("return V", "return list(V.values())"),
            "`{name}` must return the dictionary `V`",
        ),
        (td("alpha * (", "("), "Your update is the same whatever the step size"),
        (
            td("if terminated", "if S2 == steps[-1][3]"),
            "Your target is the reward alone",
        ),
        (td("gamma * later", "later"), "Your target has no discount"),
        (
            td("gamma * later", "0.9 * later"),
            "Your update is the same whatever the discount",
        ),
        (td(" - V[S])", ")"), "You add a share of the target itself"),
        (td("+=", "-="), "The estimate moved away from its target"),
        (td("+=", "="), "The correction took the place of the old estimate"),
        (td("later - V[S]", "(later - V[S])"), "Work this step by hand"),
        (td("0 if terminated else ", ""), "You bootstrap from a terminal state"),
        (
            td("        later =", "        if terminated: break\n        later ="),
            "You learn nothing from the step that terminates",
        ),
        (td("V[S] +=", "V[S2] +="), "You changed the estimate of `S2`"),
        (td("    return", "        return"), "You learn from only one step"),
        (td("in steps", "in reversed(steps)"), "One step is right, but an episode"),
    ],
    "ex-temporal-difference-expected": [
        (expected("@ row", "* row"), "`{name}` must return one finite number"),
        (expected("np.argmax(row)", "A2"), "Your rule depends on `A2`"),
        (expected("chances @ row", "max(row)"), "Your rule gives the highest estimate"),
        (
            expected("    chances =", "    epsilon = 1 - epsilon\n    chances ="),
            "Your two chances have changed places",
        ),
        (expected("+= 1", "= 1"), "Your rule leaves the greedy action out"),
        (
            expected("+= 1", "= 1", "/ len(row)", "/ (len(row) - 1)"),
            "Your rule leaves the greedy action out",
        ),
        (
            expected("np.argmax(row)", "np.equal(row, max(row))"),
            "For the row `{row}` and ε",
        ),
    ],
    "ex-temporal-difference-q": [
        (q("self.Q", "self.table"), "The check found no number at `self.Q[S][A]`"),
        (q("np.zeros", "np.ones"), "A new learner's estimates are not all 0"),
        (
            q("self.Q = ", "Mine.Q = getattr(Mine, 'Q', 0) or "),
            "A new learner's estimates are not all 0",
        ),
        (q("argmax", "argmin"), "With the estimates {row}, `greedy` returned"),
        (
            q("self.rng.uniform()", "random.random()"),
            "Two learners with the same seed chose",
        ),
        (q("< self.epsilon", "> self.epsilon"), "Even with ε = 0, `choose` does not"),
        (q("< self.epsilon", "< 0"), "Your learner never explores"),
        (
            q("choice(self.k)", "choice(self.k - 1)"),
            "With ε = {e}, `choose` gave the actions",
        ),
        (q("[S2].max()", "[S2][self.choose(S2)]"), "Your target follows one action"),
        (q("[S2].max()", "[S2][A]"), "Your target follows one action"),
        (q("[S2].max()", "[S2].argmax()"), "Your target holds the number of the best"),
        (q("[S2].max()", "[S].max()"), "Your target looks at the estimates of `S`"),
        (q("[S][A] +=", "[S] +="), "`learn` changed the estimate of another"),
        (q(" * (not terminated)", ""), "You bootstrap from a terminal state"),
        (q("self.gamma * later", "later"), "Your target has no discount"),
        (q("self.Q[S2].max()", "max(0, *self.Q[S2])"), "Work this step by hand"),
    ],
}
