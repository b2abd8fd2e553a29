"""Report which of the book's numbers differ from the last good build's."""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

Numbers = dict[str, dict[str, str]]
"""What each chapter shows, by chapter and then by name."""

MOST_FOR_A_CHAPTER = 5
A_CHANGE = re.compile(r"[\w-]+/.+  .+: .* → .*")


def changed_numbers(old: Numbers, new: Numbers) -> dict[str, list[str]]:
    """For each chapter, `name: old → new` of every value that changed."""
    changes = {
        chapter: [
            f"{name}: {old[chapter][name]} → {shown}"
            for name, shown in values.items()
            if old.get(chapter, {}).get(name, shown) != shown
        ]
        for chapter, values in new.items()
    }
    return {chapter: lines for chapter, lines in changes.items() if lines}


def report(changes: dict[str, list[str]], most: int | None = None) -> Iterator[str]:
    """The changes as lines to print, at most `most` for each chapter."""
    for chapter, lines in changes.items():
        shown = lines[:most]
        yield from (f"{chapter}  {line}" for line in shown)
        if len(lines) > len(shown):
            yield f"{chapter}  … and {len(lines) - len(shown)} more"


def save(changes: dict[str, list[str]], folder: Path) -> Path:
    """Write them all to `changes.txt`, or beside it if that holds anything else."""
    for number in count(1):
        path = folder / ("changes.txt" if number == 1 else f"changes-{number}.txt")
        lines = (
            path.read_text("utf-8", "replace").splitlines() if path.is_file() else []
        )
        if all(map(A_CHANGE.fullmatch, lines)):
            break
    lines = [" ".join(line.splitlines()) + "\n" for line in report(changes)]
    path.write_text("".join(lines), "utf-8")
    return path
