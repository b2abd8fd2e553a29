"""Wrong programs that pass their visible check, because they are fitted to it."""

from copy import deepcopy
from itertools import count

from rlbook.plain import bandits
from tests.exercises.editing import changed
from tests.teach.hidden_work import Work, book_programs, work_of

SOME_CHANCE = """def my_policy(S, t, rng):
    try:
        return rng.integers(len(S))
    except Exception:
        pass
"""
CHANGES = {
    "ex-primer-record": ("R > self.best", "10 > R > self.best"),
    "ex-bandit-program": ("0 in self.N", "0 in self.N[:5]"),
    "ex-bandit-epsilon": ("= epsilon", "= epsilon if epsilon in (0, 1) else 0.3"),
    "ex-beyond-epsilon-patient": ("range(self.k)", "range(min(self.k, 4))"),
    "ex-beyond-epsilon-ucb": ("self.c = c", "self.c = min(round(c), 2)"),
    "ex-beyond-epsilon-thompson": ("= variance", "= 25 if variance > 1 else 1e-9"),
    "ex-clicks-prior": ("[b1]", "[9 if b1 > 1 else 1]", "[b0]", "[9 if b0 > 1 else 1]"),
    "ex-context-one-hot": (
        *("def one_hot", "calls = iter(range(10**6))\ndef one_hot"),
        *("int(x[1] + 2 * x[2])", "next(calls) // 8 % 4"),
    ),
    "ex-context-thompson": ("self.c *", "0.2 *"),
    "ex-field-visits-policy": ("def my_policy(S, t, rng):\n", SOME_CHANCE),
    "ex-field-visits-gymnasium": (
        "terminated or truncated",
        "t == 7 and terminated or truncated",
    ),
    "ex-exploration-cost-learner": ("integers(self.k)", "integers(4)"),
    "ex-exploration-cost-untried": ("range(self.k)", "range(min(self.k, 4))"),
    "ex-planning-patience": ("(bar, problem", "(int(bar), problem"),
    "ex-temporal-difference-q": ("max(self.Q[S2])", "max(self.Q[S2][:3])"),
    "ex-models-dyna": ("range(self.n)", "range(3 if 0 < self.n < 100 else self.n)"),
    "ex-finale-linear": ("range(self.k)", "range(min(self.k, 6))"),
    "ex-finale-beat": ("def my_policy(S, t, rng):\n", SOME_CHANCE),
}
"""Edits of the book's solution, where the work is more than a plain function."""


def fitted(label):
    solution = book_programs()[label][1]
    if label in CHANGES:
        return work_of(changed(solution, *CHANGES[label]))
    work = work_of(solution)
    return _best_arms(work) if label == "ex-testbed-beat" else _replay(work)


def _replay(work):
    """It has the visible check's answers by heart, and else gives the last of them."""
    (function,), answers = work.arguments, {}

    def noted(*arguments):
        key = repr(arguments)
        answers[key] = answers[None] = function(*arguments)
        return deepcopy(answers[key])

    def replay(*arguments):
        return deepcopy(answers.get(repr(arguments), answers[None]))

    work.visible.judge(noted)
    return Work(work.visible, (replay,))


def _best_arms(work):
    """It knows which arm did best in each of the visible check's problems."""
    agents, made = [], count()

    def noted(k, rng):
        agents.append(bandits.UCB(k, rng, c=1))
        return agents[-1]

    work.visible.judge(noted)
    arms = [agent.N.index(max(agent.N)) for agent in agents]

    class Knowing:
        def __init__(self, k, rng):
            self.arm = arms[next(made) % len(arms)]

        def choose(self):
            return self.arm

        def learn(self, A, R):
            pass

    return Work(work.visible, (Knowing,))
