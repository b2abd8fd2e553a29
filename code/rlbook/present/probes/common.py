"""Call a student's code and read its result, with a message for each slip of form.

`name` is what the student calls the function, and `heading` is how its `def` line
should read, such as `learn(self, A, R)`.
"""

from collections.abc import Callable
from math import isfinite
from numbers import Real
from typing import Any

import numpy as np

from rlbook.present.checks import Mistake
from rlbook.present.words import Verbatim

LONGEST_SHOWN = 60


def shown(value: object) -> Verbatim:
    """A value as Python writes it, short enough to stand in backticks."""
    if isinstance(value, np.generic):
        value = value.item()
    written = " ".join(repr(value).replace("`", "'").split())
    is_long = len(written) > LONGEST_SHOWN
    return Verbatim(written[:LONGEST_SHOWN] + "…" if is_long else written)


def call(function: Any, heading: str, /, *values: Any, **named: Any) -> Any:
    """Call a function, method or class, if it takes these values."""
    if not callable(function):
        raise Mistake(
            "Give the check the function or class itself: its name, with no brackets"
            " after it. It got `{value}`.",
            value=shown(function),
        )
    try:
        return function(*values, **named)
    except TypeError as error:
        if error.__traceback__ and error.__traceback__.tb_next:
            raise  # it came from a line of the student's
        raise Mistake(
            "The check could not call your code. Keep this line as the stub has it:"
            " `def {heading}:`",
            heading=Verbatim(heading),
        ) from None


def method(owner: object, heading: str) -> Callable[..., Any]:
    """The method that `heading` names."""
    found = getattr(owner, heading.partition("(")[0], None)
    if not callable(found):
        raise Mistake(
            "Your class has no method `{heading}`. Look at its spelling, and indent"
            " it so that it stands inside the class.",
            heading=Verbatim(heading),
        )
    return found  # type: ignore[no-any-return]


def call_method(owner: object, heading: str, /, *values: Any) -> Any:
    """Call that method, if it is there and takes these values."""
    return call(method(owner, heading), heading, *values)


def finished(result: Any, name: str) -> Any:
    """The result, unless it is what an unfinished stub gives."""
    if result is None or result is ...:
        raise Mistake(
            "`{name}` returns nothing yet. Write your code in place of `...`, and"
            " end every path through it with `return`.",
            name=Verbatim(name),
        )
    return result


def is_number(value: Any) -> bool:
    """Whether this is one finite number, of Python or of NumPy."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    return isinstance(value, Real) and not isinstance(value, bool) and isfinite(value)


def is_index(value: Any, count: int) -> bool:
    """Whether this is a whole number from 0 to `count` − 1, of Python or of NumPy."""
    is_whole = isinstance(value, int | np.integer) and not isinstance(value, bool)
    return bool(is_whole and 0 <= value < count)


def one_number(result: Any, name: str) -> float:
    """The result, if it is one finite number."""
    if not is_number(finished(result, name)):
        raise Mistake(
            "`{name}` must return one finite number, but it returned `{value}`.",
            name=Verbatim(name),
            value=shown(result),
        )
    return float(result)


def row_of_numbers(result: Any, name: str, count: int) -> list[float]:
    """The result, if it is a list, tuple or array of `count` finite numbers."""
    row = finished(result, name)
    row = row.tolist() if isinstance(row, np.ndarray) else row
    if not (
        isinstance(row, list | tuple) and len(row) == count and all(map(is_number, row))
    ):
        raise Mistake(
            "`{name}` must return a list of {count} finite numbers here, but it"
            " returned `{value}`.",
            name=Verbatim(name),
            count=count,
            value=shown(result),
        )
    return [float(each) for each in row]
