"""A claim that does not hold, and how a build lists such claims."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from rlbook.files.problems import Problem


@dataclass(frozen=True, order=True)
class FalseClaim:
    """One place where a condition failed, with the values that it compared."""

    place: Problem
    """Its cause is the sentence."""
    chapter: str
    condition: str
    fault: str


def listed_once(claims: Iterable[FalseClaim], root: Path) -> list[Problem]:
    """One problem for each condition, which quotes its sentences in every edition."""
    same = defaultdict(list)
    for claim in claims:
        same[claim.chapter, "".join(claim.condition.split())].append(claim)
    problems = []
    for first, *others in same.values():
        lines = [f"false claim `{first.condition}`, where {first.fault}"]
        lines += [first.place.cause] if first.place.cause else []
        lines += dict.fromkeys(c.place.describe(root) for c in others if c != first)
        problems.append(replace(first.place, cause="\n    ".join(lines)))
    return sorted(problems)
