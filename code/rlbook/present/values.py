"""The results that a chapter keeps for its prose and claims."""

from collections.abc import Callable
from typing import Any

listeners: list[Callable[[str, Any], None]] = []


def keep(**values: Any) -> None:
    """Name results, so that prose can show them and claims can test them.

    A value is a number, string, `Label`, `Estimate`, array, or a list, dict or
    dataclass of those. Outside a build this does nothing.
    """
    for name, value in values.items():
        for listener in listeners:
            listener(name, value)
