"""Read an edition's catalogue, and refuse the slips that would lose a word."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from string import Formatter

from babel.messages.pofile import PoFileError, read_po

from rlbook.files.problems import Problem, SourceError
from rlbook.files.text import read_text

PO_LINE = re.compile(r'|#.*|(msg[\w\[\]]+\s+)?"([^"\\]|\\.)*"')


def entries(path: Path) -> Iterator[tuple[str, str]]:
    """Each English message of a `.po` file, with its translation."""
    text = read_text(path)
    _refuse_slips(path, text)
    try:
        catalogue = read_po(io.StringIO(text), abort_invalid=True)
    except PoFileError as error:
        cause = str(error).removesuffix(f" on {error.lineno}")
        raise SourceError(Problem(path, error.lineno + 1, cause)) from None
    except ValueError as error:
        raise SourceError(Problem(path, 1, f"bad header: {error}")) from None
    for entry in catalogue:
        if entry.id and entry.string and not entry.fuzzy:
            message, translation = str(entry.id), str(entry.string)
            if _placeholders(translation) != _placeholders(message):
                cause = f'the translation must keep the {{names}} of "{message}"'
                raise SourceError(Problem(path, entry.lineno or 1, cause))
            yield message, translation


def _refuse_slips(path: Path, text: str) -> None:
    """Babel would silently cut an unclosed string short, and ignore a repeat."""
    seen = set()
    for line, content in enumerate(map(str.strip, text.split("\n")), 1):
        if not PO_LINE.fullmatch(content):
            cause = f'this is not a catalogue line, such as msgstr "…": {content}'
            raise SourceError(Problem(path, line, cause))
        if content in seen:
            raise SourceError(Problem(path, line, f"{content} stands twice"))
        if content.startswith("msgid") and not content.endswith(' ""'):
            seen.add(content)


def _placeholders(message: str) -> set[str] | None:
    try:
        fields = Formatter().parse(message)
        return {name for _, name, _, _ in fields if name is not None}
    except ValueError:
        return None
