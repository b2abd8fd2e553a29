"""The hidden checks of the chapter `planning`."""

from collections.abc import Iterator, Sequence
from math import floor, log
from random import Random
from typing import Any

from rlbook import mdp
from rlbook.core.field_visits import COURSE_PROBLEM
from rlbook.present.probes.comparing import near_best, require_among, require_result
from rlbook.present.probes.learners import watched_policy
from rlbook.present.probes.policies import NoChance

Outcome = tuple[float, str, float, bool]
Model = dict[str, dict[str, list[Outcome]]]


def action_value(function: Any, *, seed: int) -> None:
    """Each pair of a few models. A state in which an episode ends has a value too."""
    draw = Random(seed)
    for _ in range(5):
        P, gamma = _model(draw), draw.randint(1, 20) / 20
        V = {s: draw.randint(-60, 60) / 2 for s in P}
        for s in P:
            for a, outcomes in P[s].items():
                right = _q(outcomes, V, gamma)
                require_result(function, P, V, s, a, gamma, right=right)


def value_iteration(function: Any, *, seed: int) -> None:
    """It finds the best values of any model, and stops when `theta` says so."""
    draw = Random(seed)
    for _ in range(8):
        P, gamma = _model(draw), draw.randint(6, 18) / 20
        V = dict.fromkeys(P, 0.0)
        for _ in range(200):
            V = {s: max(_q(each, V, gamma) for each in P[s].values()) for s in P}
        require_result(function, P, gamma, 1e-7, right=V)

    # One state that pays R for ever: sweep n + 1 changes it by R·γⁿ.
    for sign in 1, -1:
        R, gamma = sign * draw.randint(2, 9), draw.randint(90, 98) / 100
        theta = draw.randint(1, 30) / 100
        sweeps = floor(log(theta / abs(R), gamma)) + 2
        right = {"X": R * (1 - gamma**sweeps) / (1 - gamma)}
        P = {"X": {"stay": _Counted([(1, "X", R, False)])}}
        # It may return the values from just before or after its last sweep.
        require_result(function, P, gamma, theta, right=right, tolerance=3 * theta)


def patient(make: Any, bars: Sequence[float], *, seed: int) -> None:
    """Other ages and bars. A tie, between visits or with the bar, may go either way."""
    draw, r = Random(seed), mdp.expected_rewards().tolist()
    highest, oldest = max(map(max, r)), min(12, COURSE_PROBLEM.oldest_age - 1)
    drawn = [round(draw.uniform(0, highest + 1), 2) for _ in range(12)]
    policies: dict[float, Any] = {
        bar: watched_policy(make(bar), "policy", COURSE_PROBLEM.actions)
        for bar in [*bars, *drawn]
    }
    for bar, policy in [*policies.items()] * 40:
        reach = draw.randint(0, oldest)
        S = tuple(draw.randint(0, reach) for _ in range(COURSE_PROBLEM.subscribers))
        t = draw.randrange(COURSE_PROBLEM.horizon)
        # The last action sends no crew, and is as good as the bar.
        allowed = near_best([*(r[i][g] for i, g in enumerate(S)), bar])
        A = policy(S, t, NoChance())
        require_among(f"patient({bar})({S}, {t}, rng)", A, allowed)


class _Counted(list[Outcome]):
    """Outcomes that end a loop which reads them without end."""

    looks = 0

    def __iter__(self) -> Iterator[Outcome]:
        self.looks += 1
        if self.looks > 20_000:
            raise AssertionError("P[s][a] × 20000")
        return super().__iter__()


def _model(draw: Random) -> Model:
    """Each state has actions of its own, and some have only losses."""
    states = draw.sample("ABCDEFGH", draw.randint(2, 6))

    def outcomes(top: int) -> list[Outcome]:
        chances = draw.choice([[1.0], [0.3, 0.7], [0.5, 0.1, 0.4], [0.25] * 4])
        return _Counted(
            (p, draw.choice(states), top - draw.randint(0, 9), draw.random() < 0.25)
            for p in chances
        )

    tops = {s: draw.randint(-6, 12) for s in states}
    return {
        s: {a: outcomes(tops[s]) for a in draw.sample("wxyz", draw.randint(1, 4))}
        for s in states
    }


def _q(outcomes: list[Outcome], V: dict[str, float], gamma: float) -> float:
    return sum(p * (r + (0 if end else gamma * V[s2])) for p, s2, r, end in outcomes)
