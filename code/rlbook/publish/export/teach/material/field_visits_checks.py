"""The hidden checks of the chapter `field-visits`."""

from dataclasses import replace
from random import Random
from typing import Any

from rlbook.core.field_visits import COURSE_PROBLEM
from rlbook.envs import FieldVisitEnv
from rlbook.plain import visits
from rlbook.present.chapters.field_visits_checks import LEAD
from rlbook.present.probes.comparing import require_among, require_equal, require_result
from rlbook.present.probes.learners import watched_policy
from rlbook.present.probes.policies import NoChance, exact_value


def all_returns(function: Any, *, seed: int) -> None:
    """Episodes of any length, with any discount from 0 to 1."""
    draw = Random(seed)
    for n in range(1, 41):
        rewards = [draw.randint(-9, 12) for _ in range(n)]
        gamma = draw.choice([0, 1, *(draw.randint(1, 99) / 100 for _ in range(6))])
        right = [
            sum(gamma**delay * R for delay, R in enumerate(rewards[t:]))
            for t in range(n)
        ]
        require_result(function, rewards, gamma, right=right)


def policy(function: Any, *, seed: int) -> None:
    """Its exact value clears the bar, and in new episodes it is that same policy."""
    ask: Any = watched_policy(function, "my_policy", COURSE_PROBLEM.actions)
    value, bar = exact_value(ask), exact_value(lambda S, t, rng: t % len(S)) + LEAD
    if not value >= bar - 1e-9:
        raise AssertionError(f"E[G] -> {value:.3f} < {bar:.3f}")

    def with_chance(S: Any, t: int, rng: Any) -> int:
        A: int = ask(S, t, rng)
        require_among(f"my_policy({S}, {t}, rng)", A, [ask(S, t, NoChance())])
        return A

    visits.score(with_chance, episodes=30, seed=seed)


class _Episode(FieldVisitEnv):
    """Field visits that note each action, and end by one flag or the other."""

    def __init__(self, steps: int, terminates: bool) -> None:
        super().__init__(replace(COURSE_PROBLEM, horizon=steps))
        self.steps, self.terminates = steps, terminates
        self.taken: list[int] = []

    def step(self, action: Any) -> Any:
        self.taken.append(action)
        if len(self.taken) > self.steps:
            raise AssertionError(f"step() × {len(self.taken)} > {self.steps}")
        S, R, _, is_over, info = super().step(action)
        return S, R, is_over and self.terminates, is_over and not self.terminates, info


def play(function: Any, *, seed: int) -> None:
    """Other seeds, and episodes of other lengths that end by either flag."""
    draw = Random(seed)
    for steps in 1, draw.randint(2, 6), draw.randint(8, 29), draw.randint(101, 150):
        for terminates in False, True:
            env, twin = _Episode(steps, terminates), _Episode(steps, terminates)
            start = draw.getrandbits(30)
            twin.reset(seed=start)
            rewards = [
                twin.step(t % COURSE_PROBLEM.subscribers)[1] for t in range(steps)
            ]
            right = sum(COURSE_PROBLEM.discount**t * R for t, R in enumerate(rewards))
            what = f"horizon={steps}, terminated={terminates}: play(env, {start})"
            require_equal(what, function(env, start), right)
            require_equal(f"{what}: A", env.taken, twin.taken)
