"""A course's languages, and which labels need an entry in their catalogues."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from rlbook.files.problems import Problem, SourceError
from rlbook.present.language import Language
from rlbook.publish.source.course import Course


def load_languages(course: Course) -> dict[str, Language]:
    """Those of the editions to build. A course of only one may be typed in it."""
    languages = {e.code: Language.load(e.folder) for e in course.editions}
    if len(course.editions) + len(course.left_out) == 1:
        english: set[str] = set()
        for catalogue in (course.root / "book").glob("*/catalogue"):
            with suppress(SourceError):  # an unlisted edition stops no build
                english.update(Language.load(catalogue.parent).catalogue or ())
        languages[course.editions[0].code].english = frozenset(english)
    return languages


def maybe_english(
    path: Path, untranslated: dict[str, int], language: Language
) -> Iterator[Problem]:
    """A note of the labels shown as typed whose letters could be English."""
    typed = {
        label: line
        for label, line in untranslated.items()
        if label.isascii() and not language.needs_entry(label)
    }
    if typed:
        labels = ", ".join(f"“{label}”" for label in sorted(typed))
        cause = (
            f"these labels have no catalogue entry, and are shown as typed: {labels}"
        )
        yield Problem(path, min(typed.values()), cause)
