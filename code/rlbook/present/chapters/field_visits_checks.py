"""The checks of the chapter on field visits."""

from collections.abc import Sequence
from dataclasses import replace
from math import isclose
from typing import Any

import numpy as np

from rlbook.core.field_visits import COURSE_PROBLEM
from rlbook.mdp.visits.exact import policy_value
from rlbook.present.checks import Mistake, check
from rlbook.present.probes.common import (
    call,
    is_index,
    one_number,
    row_of_numbers,
    shown,
)
from rlbook.present.probes.learners import watched_policy
from rlbook.present.probes.policies import exact_value
from rlbook.present.tables import Column, Table
from rlbook.present.words import Verbatim

LEAD = 1
"""By how much a policy must beat round robin."""

REWARDS, GAMMA, RETURNS = [4, -2, 8], 0.5, [5, 2, 8]
OTHER_RETURNS: list[tuple[list[int], float, Sequence[float]]] = [
    ([7], 0.9, [7]),
    ([1, 0, -2, 7], 0, [1, 0, -2, 7]),
    ([1, 1, -2, 1, 1], 1, [2, 1, 0, 2, 1]),
    ([-2, 7, 0, 1], 0.9, [5.029, 7.81, 0.9, 1]),
]


@check
def all_returns(function: Any, *, seed: int) -> None:
    """`all_returns(rewards, gamma)` lists the return from each step on."""

    def ask(rewards: list[int], gamma: float) -> list[float]:
        found = call(function, "all_returns(rewards, gamma)", list(rewards), gamma)
        return row_of_numbers(found, "all_returns", len(rewards))

    found = ask(REWARDS, GAMMA)
    if np.allclose(found, RETURNS[::-1]):
        raise Mistake(
            "Your returns are right, but in reverse order. The list must begin with"
            " the return of the first step."
        )
    if np.allclose(found, [10, 6, 8]):
        raise Mistake(
            "Your returns are plain sums. Each reward must count less, by `gamma`, for"
            " every step that it is delayed."
        )
    if np.allclose(found, [2.5, 1, 4]):
        raise Mistake(
            "You discount the reward that comes at once too. Only what comes after it"
            " is multiplied by `gamma`."
        )
    if np.allclose(found, [5, 1, 2]):
        raise Mistake(
            "Only your first return is right. Each return counts the delay from its"
            " own step, and not from the start of the episode."
        )
    if any(np.allclose(found, past) for past in ([4, 0, 8], [8, 0, 4], [4, 3, 5])):
        raise Mistake(
            "Your returns add up the rewards so far. A return looks ahead, so start"
            " from the last reward and go back."
        )
    for rewards, gamma, returns in [(REWARDS, GAMMA, RETURNS), *OTHER_RETURNS]:
        if not np.allclose(found := ask(rewards, gamma), returns):
            raise Mistake(
                "`all_returns({rewards}, {gamma})` should give `{right}`, but gave"
                " `{found}`. Follow your loop by hand from the last reward.",
                rewards=shown(rewards),
                gamma=shown(gamma),
                right=shown(returns),
                found=shown([round(G, 4) for G in found]),
            )


@check
def policy(function: Any, *, seed: int) -> Table:
    """`my_policy(S, t, rng)` uses no chance, and beats round robin by `LEAD`."""
    ask: Any = watched_policy(function, "my_policy", COURSE_PROBLEM.actions)
    taken: set[int] = set()

    def noted(S: Any, t: int, rng: Any) -> int:
        A: int = ask(S, t, rng)
        taken.add(A)
        return A

    value = exact_value(noted)
    # Not the book's `round_robin`, which the reader may have edited.
    in_turn = policy_value(lambda S, t, rng: t % len(S))
    if taken == {COURSE_PROBLEM.no_crew}:
        raise Mistake(
            "Your policy never sends the crew, so it earns nothing. The subscribers"
            " are the actions from 0 to {last}.",
            last=COURSE_PROBLEM.subscribers - 1,
        )
    if len(taken) == 1:
        raise Mistake(
            "Your policy visits A{n} in every period, and finds equipment that was"
            " just mended. Let the action change with `t` or `S`.",
            n=taken.pop() + 1,
        )
    if isclose(value, in_turn):
        raise Mistake(
            "Your policy earns just what round robin does. Which of round robin's"
            " visits lose money on average?"
        )
    if value < in_turn + LEAD:
        raise Mistake(
            "Your policy's expected return is {value:.2f}, and it needs {bar:.2f}."
            " Visit those who worsen fast more often, but give each time to worsen."
            " Remember that A1 is action 0.",
            value=value,
            bar=in_turn + LEAD,
        )
    return Table(
        {
            "Policy": ["Round robin", "The policy you wrote"],
            "Expected return of an episode": Column([in_turn, value], ".2f"),
        }
    )


class _Recorded:
    """Field visits that end after `steps`, by one flag or the other."""

    def __init__(self, steps: int, seed: int, terminates: bool) -> None:
        from rlbook.envs import FieldVisitEnv  # Gymnasium is slow to load in a page

        self._env = FieldVisitEnv(replace(COURSE_PROBLEM, horizon=steps))
        self._steps, self._seed, self._terminates = steps, seed, terminates
        self._was_reset = False
        self.paid: list[float] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self._env, name)

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        if seed != self._seed:
            raise Mistake(
                "`reset` did not get the seed that `play` was given, so another"
                " episode would be played. Pass it on by name."
            )
        if self.paid:
            raise Mistake(
                "You call `reset` again after a step, which starts the episode anew."
                " Call it once, before the loop."
            )
        self._was_reset = True
        return self._env.reset(seed=seed)

    def step(self, A: Any) -> Any:
        t = len(self.paid)
        if not self._was_reset:
            raise Mistake("You call `step` before `reset`. Start the episode first.")
        if t == self._steps:
            raise Mistake(
                "You call `step` again after it returned `{flag}=True`. Either of the"
                " two flags ends an episode, whatever its length.",
                flag=Verbatim("terminated" if self._terminates else "truncated"),
            )
        turn = t % COURSE_PROBLEM.subscribers
        if not is_index(A, COURSE_PROBLEM.actions) or turn != A:
            raise Mistake(
                "At t = {t} you take the action `{action}`, but it is the turn of"
                " A{n}. Start with action 0, and go back to it after the last"
                " subscriber.",
                t=t,
                action=shown(A),
                n=turn + 1,
            )
        S, R, _, is_over, info = self._env.step(turn)
        self.paid.append(R)
        ends = is_over and self._terminates, is_over and not self._terminates
        return S, R, *ends, info


@check
def play(function: Any, *, seed: int) -> None:
    """`play(env, seed)` visits in turn until the episode ends, and gives its return."""
    gamma = COURSE_PROBLEM.discount
    for steps, terminates in (COURSE_PROBLEM.horizon, False), (7, True), (43, False):
        env = _Recorded(steps, seed + steps, terminates)
        G = one_number(call(function, "play(env, seed)", env, seed + steps), "play")
        if len(env.paid) < steps:
            raise Mistake(
                "`play` stopped after {done} steps of an episode that has {steps}. Go"
                " on until `step` says that it is over.",
                done=len(env.paid),
                steps=steps,
            )
        right = float(np.polyval(env.paid[::-1], gamma))
        if isclose(G, right, abs_tol=1e-9):
            continue
        if isclose(G, sum(env.paid)):
            raise Mistake(
                "`play` returns the plain sum of the rewards. Discount them with"
                " `problem.discount`."
            )
        if isclose(G, gamma * right):
            raise Mistake(
                "`play` discounts every reward once too often. The first has no delay;"
                " look at where you increase `t`."
            )
        raise Mistake(
            "Your steps are right, but `play` returned {found:.3f} for an episode whose"
            " return is {right:.3f}. Every reward counts, the last one too, and later"
            " ones count less.",
            found=G,
            right=right,
        )
