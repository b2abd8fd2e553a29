"""What a course folder holds, from its `_config.yml` and `_toc.yml`."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml
from babel import Locale, UnknownLocaleError
from jupyter_book.config import get_final_config
from myst_parser.config.main import MdParserConfig
from sphinx.util.matching import Matcher
from sphinx_external_toc.api import GlobItem, SiteMap, TocTree, UrlItem
from sphinx_external_toc.parsing import MalformedError, parse_toc_data

from rlbook.files.problems import Problem, SourceError
from rlbook.files.text import files_in, read_text
from rlbook.publish.source.config import (
    Credits,
    as_stored,
    checked,
    credits_in,
    error_at,
    released_by,
    whole,
)
from rlbook.publish.source.dropped import Dropped, recorded, skim

DEFAULT_CELL_SECONDS = 300
SUFFIXES = (".md", ".ipynb")


@dataclass(frozen=True)
class Listed:
    """A chapter's entry in `_toc.yml`."""

    path: Path
    folder: Path
    """Its edition's folder."""
    parent: str = "index"
    title: str = ""

    @property
    def name(self) -> str:
        """Its place in the folder, without a suffix: the same in every edition."""
        return whole(self.path.relative_to(self.folder).with_suffix("").as_posix())


@dataclass(frozen=True)
class Edition:
    """One language's chapters, in reading order; the first is `index`."""

    code: str
    title: str
    folder: Path
    chapters: tuple[Listed, ...]
    links: tuple[UrlItem, ...] = ()
    dropped: tuple[Dropped, ...] = ()
    """The chapters that `_toc.yml` does not list, with their labels."""
    credits: Credits = field(default_factory=Credits)


@dataclass(frozen=True)
class Course:
    """A course folder."""

    root: Path
    config: dict[str, Any]
    editions: tuple[Edition, ...]
    left_out: tuple[Edition, ...] = ()
    released: frozenset[str] | None = None
    """The chapters whose solutions are published; None for all."""

    @property
    def all_editions(self) -> tuple[Edition, ...]:
        """Those that are built, and those that are left out."""
        return (*self.editions, *self.left_out)

    def releases(self, chapter: str) -> bool:
        """Whether the solutions of the chapter with this name are published."""
        return self.released is None or chapter in self.released

    def with_solutions(self) -> "Course":
        """The course as a full edition, whatever it releases."""
        return replace(self, released=None)

    def without_solutions(self) -> "Course":
        """The course as a student edition, whatever it releases."""
        return replace(self, released=frozenset())

    @property
    def landing(self) -> Edition:
        """The page on which a reader chooses a language."""
        folder = self.root / "book"
        page = Listed(folder / "index.md", folder)
        title = self.config.get("title") or " · ".join(e.title for e in self.editions)
        return Edition("en", title, folder, (page,), credits=self.editions[0].credits)

    @property
    def cell_seconds(self) -> int:
        """How long one cell may run."""
        return int(self.config.get("execute", {}).get("timeout", DEFAULT_CELL_SECONDS))

    @cached_property
    def settings(self) -> dict[str, Any]:
        """Jupyter Book's reading of `_config.yml`, as settings of Sphinx."""
        settings: dict[str, Any] = get_final_config(
            user_yaml=self.config,
            cli_config={"latex_individualpages": False},
            sourcedir=self.root,
            validate=False,
            use_external_toc=False,
        )[0]
        return settings

    @cached_property
    def myst(self) -> MdParserConfig:
        """The settings that say how MyST is read."""
        names = [each.name for each in MdParserConfig().get_fields()]
        given = {
            n: self.settings[k] for n in names if (k := f"myst_{n}") in self.settings
        }
        return MdParserConfig(**given)

    def only(self, codes: tuple[str, ...]) -> "Course":
        """The course with just these editions, or with all if none is named."""
        for code in set(codes) - {edition.code for edition in self.editions}:
            raise error_at(
                self.root / "_toc.yml", "parts", f"there is no {code} edition"
            )
        chosen = tuple(edition for edition in self.editions if edition.code in codes)
        rest = tuple(edition for edition in self.editions if edition not in chosen)
        return replace(self, editions=chosen, left_out=rest) if chosen else self


def parse_yaml(text: str, path: Path, first_line: int = 1) -> dict[str, Any]:
    """The mapping that `text` holds, where `text` starts at `first_line` of `path`."""
    try:
        data = yaml.safe_load(text) or {}
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "context_mark", None) or getattr(
            error, "problem_mark", None
        )
        line = first_line + (mark.line if mark else 0)
        cause = f"bad YAML: {getattr(error, 'problem', error)}"
        raise SourceError(Problem(path, line, cause)) from None
    if not isinstance(data, dict):
        raise SourceError(Problem(path, first_line, "bad YAML: expected `name: value`"))
    return data


def load_course(root: Path) -> Course:
    """Read and check a course's configuration and contents."""
    for name in ("_config.yml", "_toc.yml", "book/index.md"):
        if not (root / name).is_file():
            cause = (
                "this file is missing; is this folder a course? `rlbook new` makes "
                "one, and other books' pages go in its book/<language> folder"
            )
            raise SourceError(Problem(root / name, 1, cause))
    path, toc = root / "_config.yml", root / "_toc.yml"
    config = checked(parse_yaml(read_text(path), path), path)
    contents = _load_contents(toc)
    editions = tuple(_edition(part, contents, toc) for part in contents.root.subtrees)
    course = Course(root, config, editions)
    try:
        course.myst  # noqa: B018, reading the settings checks them
    except (AttributeError, TypeError, ValueError) as error:
        raise error_at(path, "myst", str(error)) from None
    hides = course.settings.get("hide_solutions")
    credits = credits_in(config, path)
    editions = tuple(
        replace(edition, dropped=_dropped(edition, course), credits=credits)
        for edition in editions
    )
    names = {c.name for e in editions for c in e.chapters}
    names |= {c.name for e in editions for c in e.dropped}
    course = replace(
        course, editions=editions, released=released_by(config, path, names)
    )
    return course.without_solutions() if hides else course


def _load_contents(toc: Path) -> SiteMap:
    data = parse_yaml(read_text(toc), toc)
    if not data.get("parts"):
        raise error_at(toc, "parts", "`parts` must list one part for each edition")
    try:
        return parse_toc_data(data | {"format": "jb-book", "root": "book/index"})
    except (MalformedError, TypeError) as error:
        named = re.search(r"'(.+?)'", str(error))
        raise error_at(toc, named[1] if named else "parts", str(error)) from None


def _edition(part: TocTree, contents: SiteMap, toc: Path) -> Edition:
    first = toc.parent / str(part.items[0])
    folder = first.parent
    if first.stem != "index" or folder.parent != toc.parent / "book":
        cause = "a part starts with book/<language>/index"
        raise error_at(toc, str(part.items[0]), cause)
    if not part.caption:
        raise error_at(toc, "parts", "each part needs a `caption`, its book's title")
    try:
        Locale.parse(folder.name, sep="-")
    except (UnknownLocaleError, ValueError):
        cause = f"{folder.name} is not a language code, such as tr, th or pt-BR"
        raise error_at(toc, str(part.items[0]), cause) from None
    entries = list(_entries([part], "index", folder, contents, toc))
    chapters = [entry for entry in entries if isinstance(entry, Listed)]
    names = [chapter.name for chapter in chapters]
    for name in names:
        if name == "search":
            raise error_at(toc, name, "the search page has this name; choose another")
        if names.count(name) > 1:
            raise error_at(toc, name, f"{name} is listed twice")
    links = tuple(entry for entry in entries if isinstance(entry, UrlItem))
    return Edition(folder.name, part.caption, folder, tuple(chapters), links)


def _entries(
    trees: list[TocTree], parent: str, folder: Path, contents: SiteMap, toc: Path
) -> Iterator[Listed | UrlItem]:
    root = toc.parent
    for item in (item for tree in trees for item in tree.items):
        if isinstance(item, UrlItem):
            yield item
        elif isinstance(item, GlobItem):
            spellings = (item, unicodedata.normalize("NFD", item))
            patterns = {each + suffix for each in spellings for suffix in SUFFIXES}
            found = (p.relative_to(root) for x in patterns for p in files_in(root, x))
            for place in sorted({Path(whole(str(p))).with_suffix("") for p in found}):
                if place.as_posix() not in contents:
                    yield Listed(_file(place.as_posix(), folder, toc), folder, parent)
        else:
            page = contents[item]
            listed = Listed(_file(item, folder, toc), folder, parent, page.title or "")
            yield listed
            yield from _entries(page.subtrees, listed.name, folder, contents, toc)


def _file(name: str, folder: Path, toc: Path) -> Path:
    suffixes = [""] if name.endswith(SUFFIXES) else SUFFIXES
    paths = [toc.parent / f"{name}{suffix}" for suffix in suffixes]
    if not paths[0].is_relative_to(folder) or ".." in Path(name).parts:
        raise error_at(toc, name, f"{name} is not in book/{folder.name}")
    for path in filter(Path.is_file, map(as_stored, paths)):
        return path
    cause = f"there is no file {name}{suffixes[0]}; a chapter is MyST or .ipynb"
    raise error_at(toc, name, cause)


def _dropped(edition: Edition, course: Course) -> tuple[Dropped, ...]:
    is_excluded = Matcher(course.config.get("exclude_patterns", []))
    dropped = {chapter.name: chapter for chapter in recorded(edition.folder)}
    listed = {chapter.name for chapter in edition.chapters}
    for suffix in reversed(SUFFIXES):  # of a pair of files, `_file` takes the same
        for path in files_in(edition.folder, f"**/*{suffix}"):
            place = Path(whole(str(path.relative_to(course.root))))
            if Listed(path, edition.folder).name in listed or any(
                is_excluded(p.as_posix()) for p in (place, *place.parents[:-1])
            ):
                continue
            if chapter := skim(path, edition.folder, course.myst):
                dropped[chapter.name] = chapter
    return tuple(dropped[name] for name in sorted(dropped.keys() - listed))
