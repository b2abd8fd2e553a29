"""Give a student's Q-learner known estimates, and watch it choose and learn."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from rlbook.present.checks import Mistake
from rlbook.present.probes.learners import Watched, new_learner
from rlbook.present.probes.td_updates import PLAIN, Step, near, require_td_update

K, TAKEN = 3, 2
DRAWS = 4_000
LEEWAY = 0.055
"""Seven standard errors of a share of `DRAWS` choices, at the least."""


class Estimates(ABC):
    """How one kind of learner keeps its estimates, and two states that share none."""

    here: Any
    there: Any
    weights = 1
    """How many numbers add up to one estimate."""

    @abstractmethod
    def put(self, agent: Watched, S: Any, row: Sequence[float]) -> None:
        """Give each action in S its estimate."""

    @abstractmethod
    def row(self, agent: Watched, S: Any) -> list[float]:
        """Each action's estimate in S."""


class QProbe:
    """The trials of `Learner(k, rng, gamma, alpha, epsilon)`."""

    def __init__(self, Learner: Any, estimates: Estimates, seed: int) -> None:
        self.Learner, self.estimates, self.seed = Learner, estimates, seed
        self.rng = np.random.default_rng(seed)

    def new(self, epsilon: float = 1, step: Step = PLAIN, rng: Any = None) -> Watched:
        """A new learner, whose estimates move by the step's α in all."""
        alpha = step.alpha / self.estimates.weights
        settings = {"gamma": step.gamma, "alpha": alpha, "epsilon": epsilon}
        return new_learner(self.Learner, K, rng or self.rng, **settings)

    def require_choosing(self) -> None:
        """`greedy` finds the best action, and `choose` is ε-greedy."""
        here = self.estimates.here
        for row, best in ([1, 5, 3], 1), ([-4, -6, -2], 2), ([7, 0, 2], 0):
            agent = self._knowing(row, epsilon=1)
            if wrong := {agent.greedy(here) for _ in range(30)} - {best}:
                raise Mistake(
                    "With the estimates {row}, `greedy` returned action {A}, counting"
                    " from 0. It must give the action with the highest estimate, and"
                    " never explore.",
                    row=row,
                    A=min(wrong),
                )
        twins = [self._knowing([1, 5, 3], 0.5, self.seed) for _ in range(2)]
        one, other = ([twin.choose(here) for _ in range(100)] for twin in twins)
        if one != other:
            raise Mistake(
                "Two learners with the same seed chose differently, so a run could not"
                " be repeated. Take all chance from `self.rng`."
            )
        self._require_exploring()

    def _require_exploring(self) -> None:
        def shares(epsilon: float, draws: int) -> Any:
            agent = self._knowing([1, 5, 3], epsilon)
            return np.array(agent.counts(self.estimates.here, draws)) / draws

        if shares(0, 200)[1] < 1:
            raise Mistake(
                "Even with ε = 0, `choose` does not always take the greedy action."
                " Compare a random number with `self.epsilon`, and look at which"
                " branch explores."
            )
        found, fair = shares(0.6, DRAWS), [0.2, 0.6, 0.2]
        if found[1] == 1:
            raise Mistake(
                "Your learner never explores: `choose` took the greedy action every"
                " time. With the chance ε it must draw an action at random."
            )
        if abs(found - fair).max() > LEEWAY:
            raise Mistake(
                "With ε = {e}, `choose` gave the actions the shares {found:.0%}, in"
                " place of about {fair:.0%}. When it explores, each of the `k` actions"
                " must have the same chance, the greedy one included.",
                e=0.6,
                found=found,
                fair=fair,
            )

    def _knowing(
        self, row: Sequence[float], epsilon: float, seed: int | None = None
    ) -> Watched:
        rng = None if seed is None else np.random.default_rng(seed)
        agent = self.new(epsilon, rng=rng)
        self.estimates.put(agent, self.estimates.here, row)
        return agent

    def require_fresh_start(self) -> None:
        """A new learner knows nothing, whatever an earlier one learned."""
        self._knowing([1, 5, 3], epsilon=1)
        if any(self.estimates.row(self.new(), self.estimates.here)):
            raise Mistake(
                "A new learner's estimates are not all 0. Give each learner its own,"
                " in `__init__`, as the stub does."
            )

    def require_learning(self) -> None:
        """`learn` makes Q-learning's update."""
        # It explores at every step, so Sarsa's target soon shows.
        for found in [self.update(PLAIN) for _ in range(30)]:
            if near(found, 4.75) or near(found, 5.25):
                raise Mistake(
                    "Your target follows one action of the next state, as Sarsa's"
                    " does, and that action was not the best. Q-learning counts on the"
                    " highest estimate there, whichever action is taken."
                )
            if near(found, 3.875):
                raise Mistake(
                    "Your target holds the number of the best action, where it needs"
                    " that action's estimate."
                )
            if near(found, 4.5):
                raise Mistake(
                    "Your target looks at the estimates of `S`. The future starts from"
                    " the next state, `S2`."
                )
        require_td_update(self.update, self.estimates.weights)

    def after(self, step: Step) -> Watched:
        """A learner that has just taken this step, from `here` to `there`."""
        agent, known = self.new(step=step), self.estimates
        # An earlier update shows up a step size that does not stay as it is.
        agent.learn(known.here, TAKEN, 1, known.there, False)
        for S, row in zip((known.here, known.there), _rows(step), strict=True):
            known.put(agent, S, row)
        agent.learn(known.here, TAKEN, step.R, known.there, step.terminated)
        return agent

    def update(self, step: Step) -> float:
        """The new estimate of the action taken. No other may change."""
        agent, known = self.after(step), self.estimates
        now = known.row(agent, known.here) + known.row(agent, known.there)
        before = [estimate for row in _rows(step) for estimate in row]
        new, _ = now.pop(TAKEN), before.pop(TAKEN)
        if not all(map(near, now, before)):
            raise Mistake(
                "`learn` changed the estimate of another action or state. A step"
                " corrects only the action `A` in the state `S`, where it began."
            )
        return new


def _rows(step: Step) -> list[list[float]]:
    """The best action is another one in each state, and is never the one taken."""
    return [
        [step.old + 2, step.old - 2, step.old],
        [step.later - 12, step.later, step.later - 8],
    ]
