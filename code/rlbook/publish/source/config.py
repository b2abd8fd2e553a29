"""Check `_config.yml`, and read what it says of the course's owner and solutions."""

import difflib
import os
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import yaml
from jupyter_book.config import get_validator
from PIL import Image

from rlbook.files.problems import Problem, SourceError
from rlbook.files.text import read_text

CREDITS = ("author", "copyright", "logo")
PICTURES = ("PNG", "JPEG", "GIF", "WEBP")
SOLUTIONS = (
    "write `solutions:` with all, none, or chapters' names, as in [bandit, luck]"
)


@dataclass(frozen=True)
class Credits:
    """Whose course it is. What is not set is empty."""

    author: str = ""
    copyright: str = ""
    logo: Path | None = None
    logo_address: str = ""
    """Where the logo is published, from the book's folder."""


def checked(config: dict[str, Any], path: Path) -> dict[str, Any]:
    """The settings of the file at `path`, unless one is wrong or would be ignored."""
    if problems := list(_ignored_keys(path)):
        raise SourceError(*problems)
    config = {k: v for k, v in config.items() if v is not None or k not in CREDITS}
    if type(config.get("copyright")) is int:  # a year, typed without quotes
        config["copyright"] = str(config["copyright"])
    for error in get_validator().iter_errors(config):
        keys = [key for key in error.path if isinstance(key, str)] or [""]
        raise error_at(path, f"{keys[-1]}:", f"{'.'.join(keys)}: {error.message}")
    return config


def _ignored_keys(path: Path) -> Iterator[Problem]:
    """A `solutions:` that went unread would release them all."""
    given = set()
    for above, key, value in _keys(yaml.compose(read_text(path), yaml.SafeLoader)):
        name, line = str(key.value), key.start_mark.line + 1
        word = name.lower()
        if not above and name in ("solutions", *CREDITS):
            if name in given:
                yield Problem(path, line, f"`{name}:` is set twice; keep one")
            if value.value or name == "solutions":
                given.add(name)
        elif difflib.get_close_matches(word, ["solutions"], cutoff=0.8) or (
            "solution" in word and above != ("sphinx", "config")
        ):
            cause = f"`{name}:` is no setting here; at the start of a line, {SOLUTIONS}"
            yield Problem(path, line, cause)


def _keys(
    node: yaml.Node | None, above: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], yaml.Node, yaml.Node]]:
    """Each setting's name and value, under the names of those that hold it."""
    is_settings = isinstance(node, yaml.MappingNode) and len(above) < 3
    if node and is_settings and "myst_substitutions" not in above:
        for key, value in node.value:
            yield above, key, value
            yield from _keys(value, (*above, str(key.value)))


def released_by(
    config: dict[str, Any], path: Path, chapters: Collection[str]
) -> frozenset[str] | None:
    """The chapters whose solutions are to be published; None for all."""
    match config.get("solutions", "all"):
        case "all":
            return None
        case "none":
            return frozenset()
        case [_, *_] as names:
            for name in map(str, names):
                if name not in chapters:
                    cause = f"solutions: {no_such_chapter(name, chapters)}"
                    raise error_at(path, "solutions:", cause)
            return frozenset(map(str, names))
    raise error_at(path, "solutions:", SOLUTIONS)


def no_such_chapter(name: str, chapters: Collection[str]) -> str:
    """The words for a name that is no chapter's."""
    near = difflib.get_close_matches(Path(name.lower()).stem, chapters, n=1)
    advice = f"did you mean {near[0]}?" if near else "give its file's name, without .md"
    return f"no chapter is named {name}; {advice}"


def credits_in(config: dict[str, Any], path: Path) -> Credits:
    """The author, the copyright and the logo, which must be an image in the course."""
    author, notice, name = (config.get(key, "").strip() for key in CREDITS)
    notice = f"© {notice}" if notice and "©" not in notice else notice
    if not name:
        return Credits(author, notice)
    root = path.parent
    logo = as_stored(Path(os.path.normpath(root / name.lstrip("/"))))
    if not logo.is_relative_to(root) or not logo.is_file():
        cause = f"logo: there is no file {name} in the course's folder"
        raise error_at(path, "logo:", cause)
    if not (kind := _image_format(logo)):
        cause = f"logo: {name} is no whole PNG, JPEG, GIF, WebP or SVG image"
        raise error_at(path, "logo:", cause)
    return Credits(author, notice, logo, f"assets/course-logo.{kind.lower()}")


def _image_format(path: Path) -> str | None:
    try:
        if path.suffix.lower() == ".svg":
            tag = ElementTree.parse(path).getroot().tag
            return "SVG" if tag == "{http://www.w3.org/2000/svg}svg" else None
        with Image.open(path, formats=PICTURES) as image:
            image.load()
            return "JPEG" if image.format == "MPO" else image.format
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return None


def whole(name: str) -> str:
    """A name with its accents composed, as they are in all text that is read."""
    return unicodedata.normalize("NFC", name)


def as_stored(path: Path) -> Path:
    """The same path as the disk spells it: a Mac stores `ö` as `o` and two dots."""
    if path.exists() or path == path.parent:
        return path
    same = (p for p in as_stored(path.parent).glob("*") if whole(p.name) == path.name)
    return next(same, path)


def error_at(path: Path, words: str, cause: str) -> SourceError:
    """An error at the first line that holds these words outside a comment."""
    lines = (line.partition("#")[0] for line in read_text(path).split("\n"))
    line = next((n for n, text in enumerate(lines, 1) if words in text), 1)
    return SourceError(Problem(path, line, cause))
