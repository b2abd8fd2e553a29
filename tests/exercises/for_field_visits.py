"""Students' programs for the chapter on field visits."""

from textwrap import indent

HEAD = """\
import numpy as np
from rlbook.present.chapters import field_visits_checks as check
"""


def function(heading, body, checked, before=""):
    name = heading.partition("(")[0]
    body = indent(body.strip("\n"), "    ")
    return f"{HEAD}{before}\ndef {heading}:\n{body}\n\ncheck.{checked}({name})\n"


def returns(body):
    return function("all_returns(rewards, gamma)", body, "all_returns")


def backwards(update="R + gamma * G", order="reversed(rewards)", end="Gs[::-1]"):
    return returns(f"""
G, Gs = 0, []
for R in {order}:
    G = {update}
    Gs.append(G)
return {end}""")


def policy(body, before=""):
    return function("my_policy(S, t, rng)", body, "policy", before)


def play(*changes):
    body = """
S, info = env.reset(seed=seed)
G, t = 0, 0
while True:
    S, R, terminated, truncated, info = env.step(t % len(S))
    G += 0.9**t * R
    t += 1
    if terminated or truncated:
        return G"""
    for old, new in changes:
        assert old in body
        body = body.replace(old, new)
    return function("play(env, seed)", body, "play")


RIGHT = {
    "ex-field-visits-returns": [
        backwards(),
        returns("""
R = np.array(rewards)
return np.array([R[t:] @ gamma ** np.arange(len(R) - t) for t in range(len(R))])"""),
        returns("""
for t in range(len(rewards) - 2, -1, -1):
    rewards[t] += gamma * rewards[t + 1]
return tuple(rewards)"""),
    ],
    "ex-field-visits-policy": [
        policy("return np.array([2, 4, 0, 3])[t % 4]"),
        policy("return np.argmax((np.array(S) + 0.5) * [3, 0.5, 6, 1.5, 4.5] * S)"),
    ],
    "ex-field-visits-gymnasium": [
        play(),
        play(("t % len(S)", "np.int64(t) % (env.action_space.n - 1)")),
    ],
}

WRONG = {
    "ex-field-visits-returns": [
        (returns("..."), "`{name}` returns nothing yet"),
        (backwards(end="G"), "`{name}` must return a list"),
        (backwards(end="Gs"), "Your returns are right, but in reverse"),
        (backwards("R + G"), "Your returns are plain sums"),
        (backwards("gamma * (R + G)"), "You discount the reward that comes at once"),
        (backwards(order="rewards", end="Gs"), "Your returns add up the rewards so"),
        (backwards("R + 0.5 * G"), "`all_returns({rewards}, {gamma})` should"),
        (
            returns("""
terms = [gamma**t * R for t, R in enumerate(rewards)]
return [sum(terms[t:]) for t in range(len(terms))]"""),
            "Only your first return is right",
        ),
    ],
    "ex-field-visits-policy": [
        (policy("..."), "`{name}` returns nothing yet"),
        (policy("return t"), "`{name}` must return the number of an action"),
        (policy("return -1"), "`{name}` must return the number of an action"),
        (policy("return rng.choice([0, 2])"), "Your policy uses chance, or"),
        (
            policy("seen.append(t)\nreturn [0, 2, 3, 4][len(seen) % 4]", "seen = []"),
            "Your policy uses chance, or",
        ),
        (policy("return 5"), "Your policy never sends the crew"),
        (policy("return 2"), "Your policy visits A{n} in every period"),
        (policy("return t % 5"), "Your policy earns just what round robin"),
        (policy("return [0, 1, 3, 4][t % 4]"), "Your policy's expected return is"),
        (
            policy("return S.index(max(S)) if max(S) else 5"),
            "Your policy's expected return is",
        ),
    ],
    "ex-field-visits-gymnasium": [
        (play(("seed=seed", "")), "`reset` did not get the seed"),
        (play(("t += 1", "env.reset(seed=seed)")), "You call `reset` again"),
        (play(("env.reset(seed=seed)", "[0] * 5, 0")), "You call `step` before"),
        (play(("terminated or ", "")), "You call `step` again after"),
        (play((" or truncated", "")), "You call `step` again after"),
        (play(("t % len(S)", "t % 6")), "At t = {t} you take the action"),
        (play(("or truncated", "or t == 30")), "`play` stopped after"),
        (play(("0.9**t * R", "R")), "`play` returns the plain sum"),
        (play(("**t", "**(t + 1)")), "`play` discounts every reward once"),
        (play(("+= 0.9**t * R", "= R + 0.9 * G")), "Your steps are right, but `play`"),
    ],
}
