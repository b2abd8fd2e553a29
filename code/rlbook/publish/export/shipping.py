"""Which files belong to the course as it is shipped. `make shipped` renews the list."""

from functools import cache
from pathlib import Path

from rlbook.files.installation import PACKAGE
from rlbook.files.text import read_text

TEXT_SUFFIXES = (".md", ".po", ".py", ".toml", ".yml")


@cache
def shipped() -> list[str]:
    """Their places in a course's folder."""
    return read_text(Path(__file__).with_name("shipped.txt")).splitlines()


def shipped_code() -> set[Path]:
    """Those of the running package."""
    places = (place for place in shipped() if place.startswith("code/"))
    paths = (PACKAGE.parent / place.removeprefix("code/") for place in places)
    return set(filter(Path.is_file, paths))


def content_of(path: Path) -> bytes:
    """A file's bytes, the same however an editor saved its text."""
    is_text = path.suffix in TEXT_SUFFIXES
    return read_text(path).encode() if is_text else path.read_bytes()
