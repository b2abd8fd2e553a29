"""The checks of the exercises on temporal-difference learning."""

from collections.abc import Sequence
from typing import Any

from rlbook import mdp
from rlbook.mdp.checked import Make
from rlbook.plain import learners
from rlbook.present import Curves
from rlbook.present.chapters.temporal_difference import cliff_rewards
from rlbook.present.checks import Mistake, check
from rlbook.present.probes.common import call, is_number, one_number, shown
from rlbook.present.probes.learners import Watched, new_learner
from rlbook.present.probes.q_learners import Estimates, K, QProbe
from rlbook.present.probes.td_updates import Step, near, require_td_update
from rlbook.present.probes.values import state_values

ON_THE_CLIFF = {"gamma": 1, "alpha": 0.5, "epsilon": 0.1}
THERE_AND_BACK = [
    ("X", 0, 2, "Y", False),
    ("Y", 0, 4, "X", False),
    ("X", 0, 8, "Z", True),
]


@check
def td_zero(function: Any, *, seed: int) -> None:
    """`my_td_zero(V, steps, gamma, alpha)` learns from one episode, and returns V."""

    def learned(V: dict[str, float], *rest: Any) -> dict[str, float]:
        result = call(function, "my_td_zero(V, steps, gamma, alpha)", dict(V), *rest)
        return state_values(result, "my_td_zero", V)

    def update(step: Step) -> float:
        steps = [("X", 0, step.R, "Y", step.terminated)]
        V = learned({"X": step.old, "Y": step.later}, steps, step.gamma, step.alpha)
        if not step.terminated and not near(V["Y"], step.later):
            raise Mistake(
                "You changed the estimate of `S2`. A step corrects the state that it"
                " leaves, and only reads the next one."
            )
        return V["X"]

    require_td_update(update)
    V = learned(dict.fromkeys("XYZ", 0.0), list(THERE_AND_BACK), 0.5, 0.5)
    if near(V["Y"], 0):
        raise Mistake(
            "You learn from only one step of an episode. Look at the indentation: the"
            " update belongs inside the loop, and `return` after it."
        )
    if not (near(V["X"], 4.5) and near(V["Y"], 2.25)):
        raise Mistake(
            "One step is right, but an episode that goes X, Y, X, Z is not. Take the"
            " steps from first to last, and let each use the estimates as the step"
            " before it left them."
        )


@check
def expected_sarsa(rule: Any, *, seed: int) -> Curves:
    """`expected_sarsa(row, A2, epsilon)` is what an ε-greedy choice gets on average."""

    def worth(row: Sequence[float], A2: int, epsilon: float) -> float:
        heading = "expected_sarsa(row, A2, epsilon=epsilon)"
        return one_number(call(rule, heading, list(row), A2, epsilon), "expected_sarsa")

    row = [10, 20, 6, 4]
    found, *others = [worth(row, A2, 0.2) for A2 in [*range(len(row))] * 10]
    if not all(near(other, found) for other in others):
        raise Mistake(
            "Your rule depends on `A2` or on chance. An expected value weighs every"
            " action by its chance, whichever is drawn."
        )
    if near(found, 20):
        raise Mistake(
            "Your rule gives the highest estimate, as Q-learning does. With the chance"
            " ε the agent explores, and that must count too."
        )
    if near(found, 12):
        raise Mistake(
            "Your two chances have changed places. ε is the chance of exploring."
        )
    if near(found, 17.33333) or near(found, 17):
        raise Mistake(
            "Your rule leaves the greedy action out of exploring. A random choice may"
            " fall on any action of the row, the best one too."
        )
    known = [(row, 0.2, 18), ([5, 5, -1], 0.3, 4.4), ([-8, -4], 0.5, -5)]
    for estimates, epsilon, right in known:
        if not near(found := worth(estimates, 0, epsilon), right):
            raise Mistake(
                "For the row `{row}` and ε = {e}, your rule gives {found:.2f}, in place"
                " of {right:.2f}. Write down each action's chance, and see that they"
                " add up to one.",
                row=shown(estimates),
                e=epsilon,
                found=found,
                right=right,
            )

    def yours(k: int, rng: Any) -> learners.Sarsa:
        def later(row: list[float], A2: int) -> float:
            return float(rule(row, A2, ON_THE_CLIFF["epsilon"]))

        return learners.Sarsa(k, rng, later, **ON_THE_CLIFF)

    def theirs(k: int, rng: Any) -> learners.QLearning:
        return learners.QLearning(k, rng, **ON_THE_CLIFF)

    return _on_the_cliff({"Expected Sarsa": yours, "Q-learning": theirs}, seed)


class _Table(Estimates):
    here, there = 0, 1

    def put(self, agent: Watched, S: Any, row: Sequence[float]) -> None:
        self.row(agent, S)
        for A, estimate in enumerate(row):
            agent.learner.Q[S][A] = estimate

    def row(self, agent: Watched, S: Any) -> list[float]:
        agent.greedy(S)  # it may make the row only when it meets the state
        try:
            row = [agent.learner.Q[S][A] for A in range(K)]
        except (AttributeError, LookupError, TypeError):
            row = [None]
        if not all(map(is_number, row)):
            raise Mistake(
                "The check found no number at `self.Q[S][A]`. Keep the table as the"
                " stub makes it: a row of `k` estimates for each state."
            )
        return [float(estimate) for estimate in row]


@check
def q_learning(Learner: Any, *, seed: int) -> Curves:
    """`Learner(k, rng, gamma, alpha, epsilon)` is Q-learning, with the table `Q`."""
    probe = QProbe(Learner, _Table(), seed)
    probe.require_fresh_start()
    probe.require_choosing()
    probe.require_learning()

    def yours(k: int, rng: Any) -> Watched:
        return new_learner(Learner, k, rng, **ON_THE_CLIFF)

    return _on_the_cliff({"Your Q-learning": yours}, seed)


def _on_the_cliff(makers: dict[str, Make], seed: int) -> Curves:
    walks = {
        name: mdp.cliff_walking(make, runs=4, episodes=120, seed=seed)
        for name, make in makers.items()
    }
    return cliff_rewards(walks, block=20)
