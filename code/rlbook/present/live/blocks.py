"""A page's code, as the build hands it to the browser."""

from dataclasses import dataclass, field
from typing import Literal

SHARED = "*"
"""Stands among a statement's changes for state that any later one may depend on."""


@dataclass(frozen=True)
class LiveBlock:
    """A cell or listing. A `fixed` cell is not edited, but others may need it."""

    id: str
    kind: Literal["fixed", "cell", "stub", "listing"]
    source: str
    changes: list[list[str]] = field(default_factory=list)
    """For each statement that ran in the build, the variables that it changed."""
    in_solution: bool = False
    base: str = ""
    """A digest of the shipped code, the same in every edition."""
    names: list[str] = field(default_factory=list)
    """The dotted names that a listing defines."""
    experiment: str = ""
    """The id of the cell that a listing runs."""
