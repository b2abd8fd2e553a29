"""What a course folder holds, from its `_config.yml` and `_toc.yml`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml
from babel import Locale, UnknownLocaleError
from jupyter_book.config import get_final_config, get_validator
from myst_parser.config.main import MdParserConfig
from sphinx.util.matching import Matcher
from sphinx_external_toc.api import GlobItem, SiteMap, TocTree, UrlItem
from sphinx_external_toc.parsing import MalformedError, parse_toc_data

from rlbook.files.problems import Problem, SourceError
from rlbook.files.text import files_in, read_text

DEFAULT_CELL_SECONDS = 300
SUFFIXES = (".md", ".ipynb")
UNLISTED = (
    "this chapter is not in _toc.yml; add `- file: {}` there, "
    "or list the file under `exclude_patterns` in _config.yml"
)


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
        return self.path.relative_to(self.folder).with_suffix("").as_posix()


@dataclass(frozen=True)
class Edition:
    """One language's chapters, in reading order; the first is `index`."""

    code: str
    title: str
    folder: Path
    chapters: tuple[Listed, ...]
    links: tuple[UrlItem, ...] = ()


@dataclass(frozen=True)
class Course:
    """A course folder."""

    root: Path
    config: dict[str, Any]
    editions: tuple[Edition, ...]
    left_out: tuple[Edition, ...] = ()
    released: frozenset[str] | None = None
    """The chapters whose solutions are published; None for all."""

    def releases(self, chapter: str) -> bool:
        """Whether the solutions of the chapter with this name are published."""
        return self.released is None or chapter in self.released

    def without_solutions(self) -> "Course":
        """The course as a student edition, whatever it releases."""
        return replace(self, released=frozenset())

    @property
    def landing(self) -> Edition:
        """The page on which a reader chooses a language."""
        folder = self.root / "book"
        page = Listed(folder / "index.md", folder)
        return Edition("en", self.config.get("title", ""), folder, (page,))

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
        names = [field.name for field in MdParserConfig().get_fields()]
        given = {
            n: self.settings[k] for n in names if (k := f"myst_{n}") in self.settings
        }
        return MdParserConfig(**given)

    def only(self, codes: tuple[str, ...]) -> "Course":
        """The course with just these editions, or with all if none is named."""
        for code in set(codes) - {edition.code for edition in self.editions}:
            raise _error_at(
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
    config = _load_config(root / "_config.yml")
    toc = root / "_toc.yml"
    contents = _load_contents(toc)
    editions = tuple(_edition(part, contents, toc) for part in contents.root.subtrees)
    _refuse_unlisted(root, editions, Matcher(config.get("exclude_patterns", [])))
    course = Course(root, config, editions)
    try:
        course.myst  # noqa: B018, reading the settings checks them
    except (AttributeError, TypeError, ValueError) as error:
        raise _error_at(root / "_config.yml", "myst", str(error)) from None
    hides = course.settings.get("hide_solutions")
    return course.without_solutions() if hides else course


def _load_config(path: Path) -> dict[str, Any]:
    config = parse_yaml(read_text(path), path)
    for error in get_validator().iter_errors(config):
        keys = [key for key in error.path if isinstance(key, str)] or [""]
        raise _error_at(path, f"{keys[-1]}:", f"{'.'.join(keys)}: {error.message}")
    return config


def _load_contents(toc: Path) -> SiteMap:
    data = parse_yaml(read_text(toc), toc)
    if not data.get("parts"):
        raise _error_at(toc, "parts", "`parts` must list one part for each edition")
    try:
        return parse_toc_data(data | {"format": "jb-book", "root": "book/index"})
    except (MalformedError, TypeError) as error:
        named = re.search(r"'(.+?)'", str(error))
        raise _error_at(toc, named[1] if named else "parts", str(error)) from None


def _edition(part: TocTree, contents: SiteMap, toc: Path) -> Edition:
    first = toc.parent / str(part.items[0])
    folder = first.parent
    if first.stem != "index" or folder.parent != toc.parent / "book":
        cause = "a part starts with book/<language>/index"
        raise _error_at(toc, str(part.items[0]), cause)
    if not part.caption:
        raise _error_at(toc, "parts", "each part needs a `caption`, its book's title")
    try:
        Locale.parse(folder.name, sep="-")
    except (UnknownLocaleError, ValueError):
        cause = f"{folder.name} is not a language code, such as tr, th or pt-BR"
        raise _error_at(toc, str(part.items[0]), cause) from None
    entries = list(_entries([part], "index", folder, contents, toc))
    chapters = [entry for entry in entries if isinstance(entry, Listed)]
    names = [chapter.name for chapter in chapters]
    for name in names:
        if name == "search":
            raise _error_at(toc, name, "the search page has this name; choose another")
        if names.count(name) > 1:
            raise _error_at(toc, name, f"{name} is listed twice")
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
            found = (p for suffix in SUFFIXES for p in files_in(root, item + suffix))
            for name in sorted({p.relative_to(root).with_suffix("") for p in found}):
                if name.as_posix() not in contents:
                    yield Listed(_file(name.as_posix(), folder, toc), folder, parent)
        else:
            page = contents[item]
            listed = Listed(_file(item, folder, toc), folder, parent, page.title or "")
            yield listed
            yield from _entries(page.subtrees, listed.name, folder, contents, toc)


def _file(name: str, folder: Path, toc: Path) -> Path:
    suffixes = [""] if name.endswith(SUFFIXES) else SUFFIXES
    paths = [toc.parent / f"{name}{suffix}" for suffix in suffixes]
    if not paths[0].is_relative_to(folder) or ".." in Path(name).parts:
        raise _error_at(toc, name, f"{name} is not in book/{folder.name}")
    for path in filter(Path.is_file, paths):
        return path
    cause = f"there is no file {name}{suffixes[0]}; a chapter is MyST or .ipynb"
    raise _error_at(toc, name, cause)


def _refuse_unlisted(root: Path, editions: tuple[Edition, ...], skip: Matcher) -> None:
    problems = [
        Problem(path, 1, UNLISTED.format(name.removesuffix(".md")))
        for edition in editions
        for path in files_in(edition.folder, "*.md")
        if path.stem not in [chapter.name for chapter in edition.chapters]
        and not skip(name := path.relative_to(root).as_posix())
    ]
    if problems:
        raise SourceError(*problems)


def _error_at(path: Path, words: str, cause: str) -> SourceError:
    lines = read_text(path).split("\n")
    line = next((n for n, text in enumerate(lines, 1) if words in text), 1)
    return SourceError(Problem(path, line, cause))
