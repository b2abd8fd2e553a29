"""Faults in a course's sources, each with its place and cause."""

from dataclasses import dataclass
from pathlib import Path

CELL_LINES = 100_000
"""Line 2 of a notebook's third cell counts as line 300,002 of its file."""


@dataclass(frozen=True, order=True)
class Problem:
    """One thing to mend."""

    path: Path
    line: int
    cause: str

    def describe(self, root: Path) -> str:
        """The problem as `file:line: cause`, with the file relative to `root`."""
        inside = self.path.is_relative_to(root)
        path = self.path.relative_to(root) if inside else self.path
        if path.suffix == ".ipynb" and self.line > CELL_LINES:
            cell, line = divmod(self.line, CELL_LINES)
            return f"{path.as_posix()}:{line}: in cell {cell}: {self.cause}"
        return f"{path.as_posix()}:{self.line}: {self.cause}"


class SourceError(Exception):
    """The sources cannot be built until these problems are mended."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = sorted(set(problems))

    def __str__(self) -> str:
        return "\n".join(problem.describe(Path.cwd()) for problem in self.problems)
