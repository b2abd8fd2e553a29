"""A language's catalogue and locale, and which language is being shown now."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from babel import Locale

from rlbook.files.text import files_in

LACKS = "has no translation of msgid"


class CatalogueError(LookupError):
    """The catalogue has no single translation of a message."""


@dataclass
class Language:
    """One edition's words and number formats. Without a catalogue it is English."""

    code: str = "en"
    catalogue: dict[str, set[str]] | None = None
    fonts: tuple[Path, ...] = ()
    # A build reads these two to learn what a page's outputs depend on.
    consulted: bool = False
    used: dict[str, str] = field(default_factory=dict)
    missing: set[str] | None = None
    """If this is a set, a message without an entry joins it, and is shown as typed."""
    english: frozenset[str] | None = None
    """In a course of one language, the labels known to be English; any other that
    has no entry is taken to be typed in that language."""

    @classmethod
    def load(cls, folder: Path) -> "Language":
        """The language of an edition's folder, such as `book/tr`."""
        # A page's Python is given its words, and need not wait for these.
        from rlbook.files.catalogue import entries
        from rlbook.files.migration import migrated

        catalogue = defaultdict(set)
        for path in files_in(folder, "catalogue/*.po"):
            for message, translation in entries(path):
                catalogue[message].add(translation)
        fonts = tuple(files_in(folder, "fonts/*.[ot]tf"))
        as_written = folder.name.partition("-")[0] == "en" and not catalogue
        return cls(
            folder.name, None if as_written else migrated(catalogue, folder), fonts
        )

    @property
    def locale(self) -> Locale:
        """Babel's rules for this language."""
        return Locale.parse(self.code.replace("-", "_"))

    def translate(self, message: str) -> str:
        """The catalogue's translation of an English message."""
        if self.catalogue is None:
            return message
        found = sorted(self.catalogue.get(message, ()))
        if not found and self.missing is not None:
            self.missing.add(message)
            return message
        if not found:
            raise CatalogueError(self.lack_of(message))
        if len(found) > 1:
            where = f"book/{self.code}/catalogue"
            raise CatalogueError(f'{where} translates msgid "{message}" twice: {found}')
        self.used[message] = found[0]
        return found[0]

    def translate_if_known(self, message: str) -> str:
        """The same, or the message itself if the catalogue lacks it."""
        return self.translate(message) if message in (self.catalogue or ()) else message

    def needs_entry(self, label: str) -> bool:
        """Whether a chapter's label may not be shown as it was typed."""
        return self.english is None or label in self.english

    def lack_of(self, message: str) -> str:
        """What to tell an author of a message that has no entry."""
        lack = f'book/{self.code}/catalogue {LACKS} "{message}", or only a fuzzy one'
        if self.english is None and re.search("[à-ɏก-๛]", message):
            return f"{lack}; in a course of several languages, type labels in English"
        return lack


_shown = [Language()]


def current() -> Language:
    """The language that is being shown now."""
    _shown[-1].consulted = True
    return _shown[-1]


def set_page_language(language: Language) -> None:
    """Show everything in this language, except inside `using`."""
    _shown[0] = language


@contextmanager
def using(language: Language) -> Iterator[None]:
    """Show everything in this language for the length of a `with` block."""
    _shown.append(language)
    try:
        yield
    finally:
        _shown.pop()
