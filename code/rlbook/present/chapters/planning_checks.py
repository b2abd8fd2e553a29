"""The checks of the exercises on planning."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from rlbook.mdp.visits.exact import expected_rewards
from rlbook.present import Column, Table
from rlbook.present.checks import Mistake, check
from rlbook.present.probes.common import call, one_number, shown
from rlbook.present.probes.learners import watched_policy
from rlbook.present.probes.policies import EXACT_AGES, NoChance, exact_value
from rlbook.present.probes.td_updates import near
from rlbook.present.probes.values import state_values

Outcome = tuple[float, str, float, bool]
Model = Mapping[str, Mapping[str, Sequence[Outcome]]]
Backup = Callable[[list[Outcome], float], float]
"""The worth of an action with these outcomes, at a discount, if states have `LATER`."""

LATER = {"X": 20, "Y": -10}
MOST_LOOKS = 20_000
FINE = 1e-7


@check
def action_value(function: Any, *, seed: int) -> None:
    """`my_q(P, V, s, a, gamma)` is the right side of the Bellman equation."""

    def worth(outcomes: list[Outcome], gamma: float) -> float:
        P, V = _one_step(outcomes), {"start": 100, "end": 0, **LATER}
        P["start"] = {"quit": _ending(-50), **P["start"], "rest": _ending(50)}
        found = call(function, "my_q(P, V, s, a, gamma)", P, V, "start", "go", gamma)
        return one_number(found, "my_q")

    if near(worth([(1, "X", 3, False)], 0.5), 53):
        raise Mistake(
            "You add the value of `s`, where the action is taken. What follows the"
            " reward is the value of the state that the outcome leads to."
        )
    _require_sure_outcome(worth)
    _require_mean_of_outcomes(worth)


def _ending(reward: float) -> list[Outcome]:
    return [(1, "end", reward, True)]


def _one_step(outcomes: list[Outcome]) -> dict[str, dict[str, list[Outcome]]]:
    later = {s: {"go": _ending(value)} for s, value in LATER.items()}
    return {"start": {"go": outcomes}, **later, "end": {"go": _ending(0)}}


def _require_sure_outcome(worth: Backup) -> None:
    sure = worth([(1, "X", 3, False)], 0.5)
    if near(sure, 3):
        raise Mistake(
            "You count only the first reward. Unless the episode has terminated, the"
            " value of the next state counts too."
        )
    if near(sure, 23):
        raise Mistake(
            "Your sum has no discount. The next state's value lies one step ahead, and"
            " must count less than the reward."
        )
    if near(sure, 11.5):
        raise Mistake(
            "You discount this step's reward as well. It comes at once; look at your"
            " brackets."
        )
    if near(worth([(1, "X", 3, True)], 0.5), 13):
        raise Mistake(
            "You count a future after the episode has terminated. Such an outcome is"
            " worth its reward alone, whatever the next state's value is."
        )


def _require_mean_of_outcomes(worth: Backup) -> None:
    mixed: list[Outcome] = [(0.25, "X", 6, False), (0.75, "Y", 1, False)]
    found = worth(mixed, 0.5)
    if near(found, 12) or near(found, 6):
        raise Mistake(
            "You give every outcome the same weight. Each must count as much as its"
            " chance `p`."
        )
    if near(found, 4) or near(found, -3):
        raise Mistake(
            "You count only one outcome of an action. Add them all up, and use the sum"
            " only after that loop has ended."
        )
    half_ended: list[Outcome] = [(0.5, "Y", 8, True), (0.5, "X", -2, False)]
    known = [(mixed, 0.5, 1), (half_ended, 0.8, 11)]
    for outcomes, gamma, right in known:
        if not near(found := worth(outcomes, gamma), right):
            raise Mistake(
                "An action has the outcomes `{outcomes}`, the states' values are"
                " `{V}`, and γ = {gamma}. It is worth {right:.2f}, but you find"
                " {found:.2f}. Work the sum by hand.",
                outcomes=shown(outcomes),
                V=shown(LATER),
                gamma=gamma,
                right=right,
                found=found,
            )


class _Counted(list[Outcome]):
    """Outcomes that end a loop which reads them without end."""

    looks = 0

    def __iter__(self) -> Iterator[Outcome]:
        self.looks += 1
        if self.looks > MOST_LOOKS:
            raise Mistake(
                "Your sweeps never end. Measure the largest change anew in each sweep,"
                " keep the new values for the next one, and stop once that change is"
                " below `theta`."
            )
        return super().__iter__()


@check
def value_iteration(function: Any, *, seed: int) -> None:
    """`my_iteration(P, gamma, theta)` sweeps until no value changes by `theta`."""

    def solved(model: Model, gamma: float, theta: float = FINE) -> dict[str, float]:
        P = {s: {a: _Counted(model[s][a]) for a in model[s]} for s in model}
        V = call(function, "my_iteration(P, gamma, theta)", P, gamma, theta)
        return state_values(V, "my_iteration", model)

    def worth(outcomes: list[Outcome], gamma: float) -> float:
        return solved(_one_step(outcomes), gamma)["start"]

    V = solved(_one_step([(1, "X", 3, False)]), 0.5)
    if not any(V.values()):
        raise Mistake(
            "All your values are still 0. Write the sweeps in place of `...`, and"
            " return the values that the last one found."
        )
    if near(V["start"], 3):
        raise Mistake(
            "Your values look only one step ahead. Either they leave out the next"
            " state's value, or you stop after the first sweep. Compare each new value"
            " with the old one before you overwrite it."
        )
    _require_sure_outcome(worth)
    _require_best_action(solved)
    _require_mean_of_outcomes(worth)
    _require_stopping(solved)


def _require_best_action(solved: Callable[..., dict[str, float]]) -> None:
    for rewards, best in ([1, 7, 3], 7), ([-3, -5, -4], -3):
        actions = dict(zip(("go", "rest", "quit"), map(_ending, rewards), strict=True))
        model = _one_step([]) | {"start": actions}
        if not near(found := solved(model, 0.5)["start"], best):
            raise Mistake(
                "A state's actions were worth {q}, and you gave it the value"
                " {found:.2f}. It is worth as much as its best action, even if that is"
                " below 0.",
                q=rewards,
                found=found,
            )


def _require_stopping(solved: Callable[..., dict[str, float]]) -> None:
    def for_ever(reward: float, theta: float) -> float:
        """A state that pays this at every step, between two that settle at once."""
        stay, end = [(1, "X", reward, False)], {"go": _ending(0)}
        return solved({"start": end, "X": {"go": stay}, "end": end}, 0.99, theta)["X"]

    for reward, right in (1, 100), (-1, -100):
        if abs((found := for_ever(reward, FINE)) - right) > 0.01:
            raise Mistake(
                "You stop too early: a value that settles at {right} was left at"
                " {found:.2f}. Go on while any state's value changes by `theta` or"
                " more, up or down.",
                right=right,
                found=found,
            )
    # Its changes fall below 0.5 when the value is about 50.
    if for_ever(1, 0.5) > 60:
        raise Mistake(
            "Your values are right, but you go on after every change is below `theta`."
            " Let the `theta` that you are given decide when to stop."
        )


@check
def patient(make: Any, bars: Sequence[float], *, seed: int) -> Table:
    """`patient(bar)` gives the short-sighted policy that wants more than `bar`."""

    def policy(bar: float) -> Any:
        made = call(make, "patient(bar)", bar)
        if not callable(made):
            raise Mistake(
                "`patient` must return the inner function `policy` itself. Keep the"
                " line `return policy` as the stub has it."
            )
        return watched_policy(made, "policy", EXACT_AGES.actions)

    def act(ages: tuple[int, ...], bar: float) -> int:
        return int(policy(bar)(ages, 0, NoChance()))

    # Here A1 pays 1.3, A3 4.7 and A5 3.1; the other two visits lose money.
    ages, nobody = (3, 8, 3, 0, 3), EXACT_AGES.no_crew
    known = [
        (ages, 0, 2),
        (ages, 4, 2),
        ((7, 2, 2, 9, 1), 2, 0),
        ((1, 0, 2, 5, 6), 1, 4),
    ]
    r = expected_rewards(EXACT_AGES)
    for S, bar, best in known:
        # Other settings may make another visit just as good.
        tied = [i for i, g in enumerate(S) if near(r[i, g], r[best, S[best]])]
        if (A := act(S, bar)) not in tied:
            raise Mistake(
                "With the ages `{S}` and the bar {bar}, your policy took action {A},"
                " counting from 0. The visit with the highest expected reward is"
                " action {best}, and it clears the bar.",
                S=shown(S),
                bar=bar,
                A=A,
                best=best,
            )
    for S, bar in ((1, 1, 1, 1, 1), 0), (ages, 5), ((0, 0, 2, 0, 0), 3):
        if act(S, bar) != nobody:
            raise Mistake(
                "With the ages `{S}` no visit's expected reward is above the bar"
                " {bar}, yet you send the crew. Return `problem.no_crew` then.",
                S=shown(S),
                bar=bar,
            )
    values = [exact_value(policy(bar), EXACT_AGES) for bar in bars]
    return Table(
        {"Least reward worth a visit": bars, "Exact value": Column(values, ".2f")}
    )
