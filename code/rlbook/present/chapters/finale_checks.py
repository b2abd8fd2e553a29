"""The checks of the finale: the linear agent, and a policy against the book's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rlbook.plain import visits
from rlbook.present import Column, Curves, Label, Table
from rlbook.present.chapters.finale import training_returns
from rlbook.present.checks import Mistake, check
from rlbook.present.probes.common import call_method, one_number, shown
from rlbook.present.probes.learners import Watched, new_learner, watched_policy
from rlbook.present.probes.policies import EXACT_AGES, exact_value
from rlbook.present.probes.q_learners import TAKEN, Estimates, K, QProbe
from rlbook.present.probes.td_updates import PLAIN, near
from rlbook.stats import Estimate

IN_THE_FIELD = {"gamma": EXACT_AGES.discount, "alpha": 0.05, "epsilon": 0.1}
YOURS = "The policy you wrote"
ROUNDING = 1e-9


class _Weights(Estimates):
    here, there = (5, 0, 1, 4, 2), (6, 1, 0, 5, 3)
    weights = len(here)

    def put(self, agent: Watched, S: Any, row: Sequence[float]) -> None:
        for A, estimate in enumerate(row):
            for i, age in enumerate(S):
                _weights(agent)[A, i, age] = estimate / self.weights

    def row(self, agent: Watched, S: Any) -> list[float]:
        return [_q(agent, S, A) for A in range(K)]


def _weights(agent: Watched) -> dict[Any, float]:
    if not isinstance(w := getattr(agent.learner, "w", None), dict):
        raise Mistake(
            "The check found no dictionary `self.w`. Keep the weights as the stub"
            " makes them, so that `self.w[A, i, age]` is one weight."
        )
    return w


def _q(agent: Watched, S: Any, A: int) -> float:
    return one_number(call_method(agent.learner, "q(self, S, A)", S, A), "q")


@check
def linear(Learner: Any, *, seed: int) -> Curves:
    """`Learner(k, rng, gamma, alpha, epsilon)` is linear Q-learning with `w`, `q`."""
    probe = QProbe(Learner, _Weights(), seed)
    probe.require_fresh_start()
    _require_sum(probe.new())
    probe.require_choosing()
    _require_equal_shares(probe.after(PLAIN))
    probe.require_learning()

    problem, returns = replace(EXACT_AGES, age_classes=16), []
    for run in range(4):
        rng = np.random.default_rng([seed, run])
        agent = new_learner(Learner, problem.actions, rng, **IN_THE_FIELD)
        returns.append(visits.train(agent, 100, seed + run, problem)[0])
    return training_returns({"Your linear agent": np.array(returns)}, block=20)


def _require_sum(agent: Watched) -> None:
    S, used = (3, 0, 3, 7, 1), [1, 2, 4, 8, 16]
    for i, age in enumerate(S):
        _weights(agent)[1, i, age] = used[i]
        _weights(agent)[0, i, age] = _weights(agent)[1, i, age + 1] = 100
    if not near(found := _q(agent, S, 1), 31):
        raise Mistake(
            "In the state `{S}` the action's weights `self.w[A, i, age]` were {used},"
            " but `q` returned {found:.1f}. It must add up one weight for each"
            " subscriber, the one for that subscriber's age.",
            S=shown(S),
            used=used,
            found=found,
        )


def _require_equal_shares(agent: Watched) -> None:
    """Each of the five weights was 0.8, and the error was 9."""
    keys = [(TAKEN, i, age) for i, age in enumerate(_Weights.here)]
    moves = [_weights(agent)[key] - 0.8 for key in keys]
    if 0 < (moved := sum(not near(move, 0) for move in moves)) < len(keys):
        raise Mistake(
            "Only {moved} of the {n} weights in the estimate moved. Each weight that"
            " `q` adds up has a part in the error.",
            moved=moved,
            n=len(keys),
        )
    if not near(min(moves), max(moves)):
        raise Mistake(
            "The weights of one estimate moved by different amounts. Work the error"
            " out once, before the loop that changes them."
        )
    if near(moves[0], 0.09):
        raise Mistake(
            "You divide the correction among the weights. In this algorithm each"
            " weight gets the whole of it."
        )
    if near(moves[0], 0.61):
        raise Mistake(
            "You pull each weight towards the target on its own. The error compares"
            " the target with the whole estimate, which is their sum."
        )


@check
def beat_the_book(
    policy: Any, book: Mapping[str, Estimate], goal: float, *, seed: int
) -> Table:
    """`my_policy(S, t, rng)` sees exact ages, and is worth `goal` or more."""
    ask = watched_policy(policy, "my_policy", EXACT_AGES.actions)
    value = exact_value(ask, EXACT_AGES)
    table = _placed(value, book)
    if value < goal:
        raise Mistake(
            "Your policy works, and its exact value is {value:.3f}. To pass, it needs"
            " {goal:.3f}. The table shows where it stands. Is each of its visits"
            " worth more than waiting?",
            value=value,
            goal=goal,
        ).showing(table)
    return table


def _placed(value: float, book: Mapping[str, Estimate]) -> Table:
    """The book's ranking with this value in it. Equal values share a place."""
    values = {name: float(found.mean) for name, found in book.items()} | {YOURS: value}
    place = {
        name: 1 + sum(other > own + ROUNDING for other in values.values())
        for name, own in values.items()
    }
    order = sorted(values, key=place.__getitem__)
    marks = dict.fromkeys(book, "{n}. {name}") | {YOURS: "{n}. {name} ←"}
    exact = {name: found if found.error else found.mean for name, found in book.items()}
    best = values[order[0]]
    return Table(
        {
            "Policy": [Label(marks[name], n=place[name], name=name) for name in order],
            "Exact value": Column([exact.get(name, value) for name in order], ".2f"),
            "Short of the optimum": Column([best - values[n] for n in order], ".2f"),
        }
    )
