"""Programs for the exercises of `testbed`."""

from tests.exercises.for_bandit import changed

IMPORTS = """\
import numpy as np
from rlbook import bandits
from rlbook.plain import bandits as plain
from rlbook.present.chapters import testbed_checks as check
"""
ARRAYS = f"""{IMPORTS}
def gradient_step(H, A, R, baseline, alpha):
    pi = np.exp(H) / np.exp(H).sum()
    return H + alpha * (R - baseline) * (np.eye(len(H))[A] - pi)

check.gradient_step(gradient_step)
"""
IN_PLACE = f"""{IMPORTS}
def gradient_step(H, A, R, baseline, alpha):
    pi = plain.softmax(H)
    for a in range(len(H)):
        H[a] += alpha * (R - baseline) * ((a == A) - pi[a])
    return H

check.gradient_step(gradient_step)
"""
ENTRY = f"""{IMPORTS}
check.beat_the_book(lambda k, rng: plain.UCB(k, rng, c=1))
"""

RIGHT = {"ex-testbed-gradient": [ARRAYS, IN_PLACE], "ex-testbed-beat": [ENTRY]}
WRONG = {
    "ex-testbed-gradient": [
        (changed(IN_PLACE, *change), start)
        for *change, start in [
            ("return H", "return H[A]", "`{name}` must return a list of"),
            ("H[a] +=", "new = H[a] +", "Your function returns the preferences"),
            ("range(len(H))", "[]", "Your function returns the preferences"),
            ("R - baseline", "baseline - R", "A reward above the baseline must"),
            ("range(len(H))", "[A]", "You update only the pulled arm"),
            ("R - baseline", "R", "The baseline makes no difference"),
            ("H[a] +=", "H[a] =", "You return only the changes"),
            ("pi[a]", "plain.softmax(H)[a]", "Arms with equal preferences moved"),
            ("pi[a]", "pi[A]", "With `A, R, baseline, alpha"),
            ("pi[a]", "1 / len(H)", "With `A, R, baseline, alpha"),
        ]
    ],
    "ex-testbed-beat": [
        (
            changed(ENTRY, "UCB(k, rng, c=1)", "EpsilonGreedy(k, rng, 0.5)"),
            "Your agent plays, but does not yet",
        )
    ],
}
