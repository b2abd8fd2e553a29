"""Name the sections whose prose has changed since the editions last agreed."""

from itertools import combinations, permutations

from rlbook.files.problems import Problem
from rlbook.publish.source.chapter import Chapter
from rlbook.publish.source.editions.layout import place
from rlbook.publish.source.editions.record import Record, key_of
from rlbook.publish.source.editions.sections import Sectioned

ACCEPT = "run `rlbook sync --accept`"


def record_prose(editions: list[Sectioned], record: Record) -> None:
    """Note that these editions of a chapter say the same."""
    for (one, ours), (other, theirs) in combinations(editions, 2):
        record.prose[key_of(one, other)] = {
            label: {
                one.edition: section.fingerprint,
                other.edition: theirs[label].fingerprint,
            }
            for label, section in ours.items()
            if label in theirs
        }


def lagging_sections(
    editions: list[Sectioned], record: Record
) -> tuple[list[Problem], list[Problem]]:
    """The sections that are behind, and those that changed in every edition.

    Until it is accepted, a change in all would hide the next change in one.
    """
    behind: dict[tuple[str, str], Problem] = {}
    unaccepted: dict[str, Problem] = {}
    for (one, ours), (other, theirs) in permutations(editions, 2):
        if (agreed := record.prose.get(key_of(one, other))) is None:
            continue
        for label in ours.keys() & theirs.keys():
            old = agreed.get(label, {})
            if old.get(one.edition) == ours[label].fingerprint:
                continue
            if old.get(other.edition) == theirs[label].fingerprint:
                problem = _behind(
                    label, one, ours[label].line, other, theirs[label].line
                )
                behind.setdefault((label, other.edition), problem)
                continue
            cause = (
                f"the section {label} {'changed' if old else 'is new'} both here and "
                f"in {place(other, theirs[label].line)}; if they agree, {ACCEPT}"
            )
            unaccepted.setdefault(label, Problem(one.path, ours[label].line, cause))
    in_all = unaccepted.keys() - {label for label, _ in behind}
    return list(behind.values()), [unaccepted[label] for label in in_all]


def _behind(label: str, ahead: Chapter, at: int, late: Chapter, line: int) -> Problem:
    cause = (
        f"the section {label} is behind {place(ahead, at)}, whose prose has changed; "
        f"translate the change if it needs that, and {ACCEPT}"
    )
    return Problem(late.path, line, cause)
