"""Choosing an action, in one run."""

from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:  # the plain programs run without NumPy
    from rlbook.core.arrays import Floats


class Rng(Protocol):
    """A source of chance: NumPy's generator, or the course's own stream."""

    def random(self) -> float:
        """A uniform number from 0 up to 1."""

    def integers(self, n: int, /) -> Any:
        """A uniform whole number from 0 to n − 1."""


def argmax(scores: "list[float] | Floats", rng: Rng) -> int:
    """The action with the highest score. A tie is drawn by lot."""
    if not isinstance(scores, list):  # such as an array
        scores = [scores[a] for a in range(len(scores))]
    top = max(scores)
    if scores.count(top) == 1:
        return scores.index(top)
    tied = []
    for a in range(len(scores)):
        if scores[a] == top:
            tied.append(a)
    return tied[int(len(tied) * rng.random())]


def epsilon_greedy(greedy: int, k: int, epsilon: float, rng: Rng) -> int:
    """With chance ε any of the k actions; otherwise the greedy one."""
    if rng.random() < epsilon:
        return int(k * rng.random())
    return greedy
