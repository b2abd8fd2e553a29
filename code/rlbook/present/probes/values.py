"""Read the value that a student's code gives each state."""

from collections.abc import Iterable, Mapping
from typing import Any

from rlbook.present.checks import Mistake
from rlbook.present.probes.common import finished, is_number, shown
from rlbook.present.words import Verbatim


def state_values(result: Any, name: str, states: Iterable[str]) -> dict[str, float]:
    """The result, if it is a dictionary with a finite number for each state."""
    V = finished(result, name)
    if not isinstance(V, Mapping) or not all(is_number(V.get(S)) for S in states):
        raise Mistake(
            "`{name}` must return the dictionary `V`, with one finite number for each"
            " state, but it returned `{value}`.",
            name=Verbatim(name),
            value=shown(result),
        )
    return {S: float(V[S]) for S in states}
