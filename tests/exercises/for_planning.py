"""Students' programs for the chapter on planning."""

from functools import partial

from tests.exercises.editing import changed

HEAD = """\
import numpy as np
from rlbook import mdp
from rlbook.plain import planning
from rlbook.present.chapters import planning_checks as check
"""
BACKUP = """
def my_q(P, V, s, a, gamma):
    terms = [p * (r + gamma * V[s2] * (not end)) for p, s2, r, end in P[s][a]]
    return np.sum(terms)
"""
ITERATION = """
def my_iteration(P, gamma, theta):
    V = dict.fromkeys(P, 0.0)
    while True:
        old = dict(V)
        for s in P:
            V[s] = max([my_q(P, V, s, a, gamma) for a in P[s]])
        if all(abs(V[s] - old[s]) < theta for s in P):
            return V
check.value_iteration(my_iteration)
"""
PATIENT = """
rewards = mdp.expected_rewards()
def patient(bar):
    def policy(S, t, rng):
        paid = rewards[range(5), S]
        return paid.argmax() if paid.max() >= bar else 5
    return policy
check.patient(patient, [0])
"""
backup = partial(changed, HEAD + BACKUP + "check.action_value(my_q)")
iteration = partial(changed, HEAD + BACKUP.replace("np.sum", "sum") + ITERATION)
patient = partial(changed, HEAD + PATIENT)
SOLVE = "    while True:"

RIGHT = {
    "ex-planning-backup": [backup()],
    "ex-planning-iteration": [
        iteration(),
        iteration(
            "my_q(P, V, s, a, gamma) for",
            "my_q(P, old, s, a, gamma) for",
            "return V",
            "return old",
        ),
    ],
    "ex-planning-patience": [patient()],
}
WRONG = {
    "ex-planning-backup": [
        (backup("V[s2]", "V[s]"), "You add the value of `s`"),
        (backup("V[s2]", "0"), "You count only the first reward"),
        (backup("gamma * ", ""), "Your sum has no discount"),
        (backup("(r + gamma * ", "gamma * (r + "), "You discount this step's reward"),
        (backup(" * (not end)", ""), "You count a future after the episode"),
        (backup("p * ", ""), "You give every outcome the same weight"),
        (backup("np.sum(terms)", "terms[-1]"), "You count only one outcome"),
        (backup("p * (r + ", "(p * r + "), "An action has the outcomes"),
        (backup("gamma * ", "0.5 * "), "An action has the outcomes"),
    ],
    "ex-planning-iteration": [
        (iteration(SOLVE, "    return V\n" + SOLVE), "All your values are still 0"),
        (iteration("dict(V)", "V"), "Your values look only one step ahead"),
        (iteration("< theta", "< 0"), "Your sweeps never end"),
        (iteration("gamma * ", ""), "Your sum has no discount"),
        (iteration(" * (not end)", ""), "You count a future after the episode"),
        (iteration("max(", "min("), "A state's actions were worth"),
        (iteration("max([", "max([0] + ["), "A state's actions were worth"),
        (iteration("abs(", "("), "You stop too early"),
        (iteration("all(", "any("), "Your values look only one step ahead"),
        (
            iteration(
                SOLVE, "    return planning.value_iteration(P, gamma, 1500)\n" + SOLVE
            ),
            "Your values are right, but you go on",
        ),
    ],
    "ex-planning-patience": [
        (patient("return policy", "policy"), "`patient` must return the inner"),
        (
            patient("paid.argmax()", "(paid >= bar).argmax()"),
            "With the ages `{S}` and the bar",
        ),
        (patient(">= bar", ">= 0"), "With the ages `{S}` no visit's"),
    ],
}
