"""Ask a student's policy or learner for actions, and name each slip of form."""

from typing import Any

from rlbook.plain.stream import Stream
from rlbook.plain.visits import Policy
from rlbook.present.checks import Mistake
from rlbook.present.probes.common import call, finished, is_index, method, shown
from rlbook.present.words import Verbatim

GREEDY, CHOOSE = "greedy(self, S)", "choose(self, S)"
LEARN = "learn(self, S, A, R, S2, terminated)"


class Chance(Stream):
    """The `rng` of the field visits, which says what it lacks of NumPy's."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        raise Mistake(
            "This `rng` has no `{name}`. It has only `rng.random()`, a number from 0"
            " up to 1, and `rng.integers(n)`, a whole number below n.",
            name=Verbatim(name),
        )


def action(result: Any, name: str, k: int) -> int:
    """The result, if it is one of k actions. Python would take −1 for the last."""
    if not is_index(finished(result, name), k):
        raise Mistake(
            "`{name}` must return the number of an action, a whole number from 0 to"
            " {last}, but it returned `{value}`.",
            name=Verbatim(name),
            last=k - 1,
            value=shown(result),
        )
    return int(result)


def watched_policy(policy: Any, name: str, k: int) -> Policy:
    """The same policy, with each of its actions checked."""
    heading = f"{name}(S, t, rng)"
    return lambda S, t, rng: action(call(policy, heading, S, t, rng), name, k)


class Watched:
    """A student's learner, with its three methods found and its actions checked."""

    def __init__(self, learner: Any, k: int) -> None:
        self.learner, self.k = learner, k
        self._methods = {
            name: method(learner, name) for name in (GREEDY, CHOOSE, LEARN)
        }

    def greedy(self, S: Any) -> int:
        return action(call(self._methods[GREEDY], GREEDY, S), "greedy", self.k)

    def choose(self, S: Any) -> int:
        return action(call(self._methods[CHOOSE], CHOOSE, S), "choose", self.k)

    def learn(self, S: Any, A: int, R: float, S2: Any, terminated: bool) -> None:
        call(self._methods[LEARN], LEARN, S, A, R, S2, terminated)

    def counts(self, S: Any, times: int) -> list[int]:
        """How often it chooses each action in this state, learning nothing between."""
        chosen = [self.choose(S) for _ in range(times)]
        return [chosen.count(A) for A in range(self.k)]


def new_learner(Learner: Any, k: int, rng: Any, **settings: Any) -> Watched:
    """`Learner(k, rng, …)`, with the settings passed in their order."""
    heading = f"__init__({', '.join(['self', 'k', 'rng', *settings])})"
    return Watched(call(Learner, heading, k, rng, *settings.values()), k)
