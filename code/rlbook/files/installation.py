"""Where the installed package and its course are, and which code that is."""

import hashlib
import platform
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from rlbook.files.text import files_in, read_text

PACKAGE = Path(__file__).resolve().parents[1]
PACKED_COURSE = PACKAGE / "_course"
STAMP = "built-from.txt"
"""In a wheel: the fingerprint of what it holds, and of all the code that built it."""
LIBRARIES = (
    "NumPy",
    "SciPy",
    "Matplotlib",
    "Gymnasium",
    "Babel",
    "jupyter-book",
    "MyST-NB",
)


def home() -> Path:
    """The course that came with this code: inside a wheel, or round `code/`."""
    return PACKED_COURSE if PACKED_COURSE.is_dir() else PACKAGE.parents[1]


def package_files(pattern: str = "**/*") -> list[Path]:
    """The package's own files, without bytecode or a packed course."""
    return [
        path
        for path in files_in(PACKAGE, pattern)
        if not path.is_relative_to(PACKED_COURSE)
    ]


def fingerprint(course: Path) -> str:
    """A short name for this code together with a course's catalogues."""
    paths = [*package_files("**/*.py"), *files_in(course, "book/*/catalogue/*.po")]
    found = fingerprint_of(map(read_text, paths))
    stamp = course / STAMP
    packed, _, whole = (read_text(stamp) if stamp.exists() else "").partition(" ")
    return whole if found == packed else found


def fingerprint_of(texts: Iterable[str]) -> str:
    """Sorted by content, since Windows orders paths differently."""
    return hashlib.sha256("\0".join(sorted(texts)).encode()).hexdigest()[:12]


@cache
def versions() -> dict[str, str]:
    """The versions of this code, of Python, and of the main libraries it has."""
    own = f"{version('rlbook').partition('+')[0]}+{fingerprint(home())}"
    found = {"rlbook": own, "Python": platform.python_version()}
    for name in LIBRARIES:
        with suppress(PackageNotFoundError):
            found[name] = version(name)
    return found
