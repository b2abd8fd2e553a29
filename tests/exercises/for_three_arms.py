"""Programs for the exercises of `three-arms`."""

from tests.exercises.for_bandit import changed

IMPORTS = """\
import statistics
import numpy as np
from rlbook.present.chapters import three_arms_checks as check
"""
STD = "np.std(rewards)"
SPREAD = f"""{IMPORTS}
def spread(rewards):
    return {STD}

check.spread(spread)
"""
OVERTAKES = f"""{IMPORTS}
def overtakes(first, second):
    ahead = np.cumsum(first) > np.cumsum(second)
    for t in range(len(ahead)):
        if ahead[t:].all():
            return np.int64(t + 1)
    return 0

check.overtakes(overtakes)
"""
BACKWARDS = f"""{IMPORTS}
def overtakes(first, second):
    step = 0
    while sum(first) > sum(second):
        step = len(first)
        first.pop(), second.pop()
    return step

check.overtakes(overtakes)
"""

RIGHT = {
    "ex-three-arms-spread": [SPREAD, changed(SPREAD, "np.std", "statistics.pstdev")],
    "ex-three-arms-overtakes": [OVERTAKES, BACKWARDS],
}
WRONG = {
    "ex-three-arms-spread": [
        (changed(SPREAD, STD, result), start)
        for result, start in [
            ("rewards", "`{name}` must return one finite number"),
            ("np.var(rewards)", "That is the variance"),
            ("np.mean(rewards - np.mean(rewards))", "You average the deviations"),
            ("abs(rewards - np.mean(rewards)).mean()", "You average the deviations"),
            (
                "statistics.stdev(rewards)",
                "You divide by one less than the number of r",
            ),
            ("np.mean(np.square(rewards)) ** 0.5", "The standard deviation of `"),
        ]
    ],
    "ex-three-arms-overtakes": [
        (changed(OVERTAKES, *change), start)
        for *change, start in [
            ("np.cumsum", "np.array", "You compare the rewards of single steps"),
            ("t + 1", "t", "Your answer is one step early"),
            ("ahead[t:].all()", "ahead[t]", "You stop at the first lead"),
            (" > ", " >= ", "You count equal totals as a lead"),
            ("return 0", "return len(first)", "For `{first}` against"),
        ]
    ],
}
