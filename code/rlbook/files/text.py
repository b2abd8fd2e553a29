"""Read a course's text files the same, however an editor saved them."""

import re
import unicodedata
from pathlib import Path

from rlbook.files.problems import Problem, SourceError

STRAY = re.compile(
    r"[.#~].*|.*(~|\.(swp|bak|orig|tmp))|__pycache__|Thumbs.db|desktop.ini"
)


def read_text(path: Path) -> str:
    """The file's UTF-8 text, without a BOM, with plain newlines and whole accents."""
    try:
        return unicodedata.normalize("NFC", path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        cause = "this file is not UTF-8; save it again with the encoding UTF-8"
        raise SourceError(Problem(path, line, cause)) from None


def files_in(folder: Path, pattern: str) -> list[Path]:
    """The files that match, in order, without editors' lock and backup files."""
    return sorted(
        path
        for path in folder.glob(pattern)
        if not any(map(STRAY.fullmatch, path.relative_to(folder).parts))
        and path.is_file()
    )
