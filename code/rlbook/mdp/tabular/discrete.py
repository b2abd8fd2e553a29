"""Number a Gymnasium space's elements, so that they index a table.

Gymnasium is imported only where it is used, since that takes a page a second.
"""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from rlbook.core.arrays import Ints

if TYPE_CHECKING:
    from gymnasium import Space


class Numbering:
    """The elements of a discrete space, numbered from 0.

    It takes Discrete, MultiDiscrete and MultiBinary spaces, and
    Tuples and Dicts of such.
    The last component varies fastest, as in `np.ravel_multi_index`.
    """

    def __init__(self, space: "Space[Any]", name: str) -> None:
        from gymnasium import spaces

        if isinstance(space, spaces.MultiBinary):
            space = spaces.MultiDiscrete(np.full(space.shape, 2), dtype=np.int8)
        self._space: Any = space
        self._is_array = isinstance(space, spaces.MultiDiscrete)
        self._keys = [*space] if isinstance(space, spaces.Dict) else []
        self._parts: list[Numbering] = []
        self._start = 0
        if isinstance(space, spaces.Discrete):
            self._start = int(space.start)
            self.size = int(space.n)
            return
        if isinstance(space, spaces.MultiDiscrete):
            parts: Any = [
                spaces.Discrete(int(n), start=int(start))
                for n, start in zip(space.nvec.flat, space.start.flat, strict=True)
            ]
        elif isinstance(space, spaces.Tuple):
            parts = space.spaces
        elif isinstance(space, spaces.Dict):
            parts = space.values()
        else:
            raise ValueError(
                f"the {name} space must be discrete (Discrete, MultiDiscrete, "
                f"MultiBinary, or a Tuple or Dict of them), not {space}"
            )
        self._parts = [Numbering(part, name) for part in parts]
        self.size = math.prod(part.size for part in self._parts)

    def number(self, element: Any) -> int:
        """The number of an element."""
        if not self._parts:
            number = int(element) - self._start
            if not 0 <= number < self.size:
                raise ValueError(f"{element} is not in {self._space}")
            return number
        if self._is_array:
            element = np.ravel(element)
        elif self._keys:
            element = [element[key] for key in self._keys]
        number = 0
        for part, component in zip(self._parts, element, strict=True):
            number = number * part.size + part.number(component)
        return number

    def element(self, number: int) -> Any:
        """The element with this number."""
        if not self._parts:
            return number + self._start
        digits = np.unravel_index(number, [part.size for part in self._parts])
        components = tuple(
            part.element(int(digit))
            for part, digit in zip(self._parts, digits, strict=True)
        )
        if self._is_array:
            return np.array(components, self._space.dtype).reshape(self._space.shape)
        if self._keys:
            return dict(zip(self._keys, components, strict=True))
        return components


def require_environment(env: object) -> None:
    """Refuse anything else, such as an environment's name."""
    from gymnasium import Env

    if not isinstance(env, Env):
        raise ValueError(f"env must come from gymnasium.make(…), and {env!r} does not")


def as_policy(policy: ArrayLike, states: int, actions: int) -> Ints:
    """Refuse anything but the number of an action for each state."""
    table = np.asarray(policy)
    if table.shape != (states,) or not np.isin(table, range(actions)).all():
        raise ValueError(
            f"a policy needs a whole action from 0 to {actions - 1} "
            f"for each of {states} states"
        )
    return table.astype(int)
