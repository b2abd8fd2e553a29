"""The wheels that the book offers. A file goes in only for a reason given here."""

import ast
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from rlbook.files import installation
from rlbook.files.catalogue import entries, po_text
from rlbook.files.installation import PACKAGE, STAMP
from rlbook.files.text import files_in, read_text
from rlbook.publish.export import no_builder
from rlbook.publish.export.archive import pack_wheel, wheel_metadata
from rlbook.publish.export.libraries import BUILDER, REQUIRED
from rlbook.publish.export.notebook import public_code
from rlbook.publish.export.published_code import published_code
from rlbook.publish.export.redaction import published_removed_code, published_source
from rlbook.publish.export.shipping import content_of, shipped, shipped_code
from rlbook.publish.export.teach.private import MATERIAL
from rlbook.publish.fill.comments import messages_of
from rlbook.publish.fill.page import Page
from rlbook.publish.html.assets import named_in, theme_assets
from rlbook.publish.html.left_out import records
from rlbook.publish.html.libraries import installed_files
from rlbook.publish.html.site import Mention
from rlbook.publish.source.course import Course, parse_yaml
from rlbook.publish.source.modules import SOURCE_ROOT, Modules, parse

COUNTED = re.compile(r"code/rlbook/.*\.py|book/[^/]+/catalogue/[^/]+\.po")
"""The places of the files that make a fingerprint."""


@dataclass(frozen=True)
class Wheel:
    """A `[project]` table, and the place of its wheel in the book."""

    about: dict[str, Any]
    folder: str
    has_libraries: bool = False
    """Whether it carries the browser libraries, which only a build needs."""

    @property
    def address(self) -> str:
        """From the book's folder."""
        name = re.sub(r"[-.]", "_", self.about["name"].lower())
        return f"{self.folder}/{name}-{self.about['version']}-py3-none-any.whl"

    def write(self, book: Path, files: dict[str, bytes], fingerprint: str) -> None:
        """Pack these files, given by their places in a course's folder."""
        files = files | {STAMP: f"{_fingerprint(files)} {fingerprint}".encode()}
        about = dict(self.about)
        if about.get("readme") not in files:
            about.pop("readme", None)
        packed = {_installed_place(place): content for place, content in files.items()}
        libraries = installed_files() if self.has_libraries else {}
        pack_wheel(book / self.address, packed, libraries, wheel_metadata(about, files))


class Wheels:
    """A small wheel for notebooks and, in a full edition, one for `rlbook new`."""

    def __init__(self, course: Course, pages: list[Page], solutions: bool) -> None:
        self.course, self.pages, self.solutions = course, pages, solutions
        self.fingerprint = installation.fingerprint(course.root)
        self.files: dict[str, bytes] = {}
        self.whole_catalogues: dict[str, list[Path]] = defaultdict(list)
        self.code = self._code()
        if not solutions:
            self.code = {p: t for p, t in self.code.items() if BUILDER not in p.parents}
        for file, text in self.code.items():
            self._add(file, text.encode())
        for file in [*shipped_code(), *theme_assets(pages)]:
            if file.suffix != ".py":
                self._add(file)
        self._add_catalogues(self.code)

        own = course.root / "pyproject.toml"
        self.project = own if own.exists() else installation.home() / "pyproject.toml"
        about = tomllib.loads(read_text(self.project))["project"]
        # A version of its own makes pip replace any other wheel, of any build.
        version = f"{about['version']}+{self.fingerprint}"
        packed = _fingerprint(self.files)
        mark = f".w{installation.fingerprint_of([*self.code.values(), packed])[:6]}"
        small = {
            "version": f"{version}.notebooks{mark}",
            "dependencies": list(REQUIRED.values()),
            "optional-dependencies": {},
            "scripts": {"rlbook": "rlbook.__main__:main"},
        }
        self.for_notebooks = Wheel(about | small, "downloads/notebooks")
        if packed != self.fingerprint or any(
            PACKAGE not in f.parents for f in self.code
        ):
            version += mark
        whole = Wheel(about | {"version": version}, "downloads", has_libraries=True)
        self.for_instructors = whole if solutions else None

    def write(self, book: Path, shown: set[Path], mentions: set[Mention]) -> None:
        """Pack them; `shown` has the files that the pages show, include or link to."""
        if self.solutions:
            # An instructor's module may read a published file that lies beside it.
            own = self.code.keys() - shipped_code()
            texts = [self.code[path].encode() for path in own]
            for path in named_in(texts, shown - {p.chapter.path for p in self.pages}):
                self._add(path)
        small = {
            place: content
            for place, content in self.files.items()
            if not place.startswith("code/rlbook/publish/")
        }
        small["code/rlbook/__main__.py"] = content_of(Path(no_builder.__file__))
        self.for_notebooks.write(book, small, self.fingerprint)
        if self.for_instructors:
            self.files["pyproject.toml"] = content_of(self.project)
            self._add_course(shown)
            for path, record in records(self.course, self.pages, mentions).items():
                self.files[path.relative_to(self.course.root).as_posix()] = record
            self.for_instructors.write(book, self.files, self.fingerprint)

    def public_part(
        self, code: str, catalogue: dict[str, set[str]]
    ) -> dict[str, set[str]]:
        """An edition's entries that are in the wheels, or that their code uses."""
        public: set[object] = {
            m for path in self.whole_catalogues[code] for m, _ in entries(path)
        }
        if catalogue.keys() - public:
            public = public | self._messages(self.code)
        return {m: words for m, words in catalogue.items() if m in public}

    def _add(self, path: Path, content: bytes | None = None) -> None:
        if PACKAGE in path.parents:
            place = "code" / path.relative_to(SOURCE_ROOT)
        elif self.course.root in path.parents and path.is_file():
            place = path.relative_to(self.course.root)
        else:
            return
        self.files[place.as_posix()] = content_of(path) if content is None else content

    def _code(self) -> dict[Path, str]:
        """The shipped modules, and those that published cells and listings use."""
        own = {path for path in shipped_code() if path.suffix == ".py"}
        used = {
            self.course.root / m for page in self.pages for m in page.execution.modules
        }
        if not self.solutions:
            # A quiz or a hidden check is no reason to keep what only a solution uses.
            own = {path for path in own if MATERIAL not in path.parents}
            dropped = [c for e in self.course.all_editions for c in e.dropped]
            return published_code(self.pages, public_code, own, used, dropped)
        has_more = used - own or set(installation.package_files("**/*.py")) - own
        if has_more or any(page.withheld for page in self.pages):
            return published_code(self.pages, _all_code, own, used)
        return {path: read_text(path) for path in own}

    def _add_catalogues(self, code: dict[Path, str]) -> None:
        """Any but a full edition's shipped ones lose the entries that nothing uses."""
        names = {Path(place).name for place in shipped()}
        wanted: set[object] = set()
        for edition in self.course.editions:
            for font in files_in(edition.folder, "fonts/*.[ot]tf"):
                self._add(font)
            for path in files_in(edition.folder, "catalogue/*.po"):
                if self.solutions and path.name in names:
                    self._add(path)
                    self.whole_catalogues[edition.code].append(path)
                    continue
                wanted = wanted or self._messages(code)
                if kept := [pair for pair in entries(path) if pair[0] in wanted]:
                    self._add(path, po_text(edition.code, kept).encode())

    def _messages(self, code: dict[Path, str]) -> set[object]:
        shown = [source for page in self.pages for source in public_code(page)]
        used = {m for page in self.pages for m in page.execution.worded.messages}
        listed = [code for page in self.pages for code in page.listings.values()]
        used.update(*map(messages_of, listed))
        removed = [c.source for page in self.pages for c in page.cells if c.is_removed]
        if self.solutions:  # a label that only prose shows is in no run's messages
            shown += [s for page in self.pages for s in published_removed_code(page)]
        secret = set() if self.solutions else set(_constants(removed))
        return (used - secret) | set(_constants([*code.values(), *shown]))

    def _add_course(self, shown: set[Path]) -> None:
        root, settings = self.course.root, self.course.settings
        places = [p for p in shipped() if not p.startswith(("book/", "code/"))]
        places += settings.get("bibtex_bibfiles", [])
        paths = {*shown, *(root / place for place in places)}
        extensions = self.course.config.get("sphinx", {}).get("local_extensions") or {}
        for name, folder in extensions.items():
            if not name.startswith("rlbook."):
                paths |= set(Modules(root / folder).follow([f"import {name}"]).files)
        for edition in self.course.editions:
            paths |= {
                edition.folder / "words" / f"{n}.txt" for n in ("accepted", "rejected")
            }
        for page in self.pages:
            folder = page.chapter.path.parent
            loaded = [c.metadata["load"] for c in page.cells if "load" in c.metadata]
            paths |= {(folder / name).resolve() for name in [*loaded, "matplotlibrc"]}
        for path in paths:
            self._add(path)
        for page in self.pages:
            self._add(page.chapter.path, published_source(page).encode())
        self._keep_built_parts()

    def _keep_built_parts(self) -> None:
        """The contents must not list an edition that was left out."""
        toc = self.course.root / "_toc.yml"
        contents = parse_yaml(read_text(toc), toc)
        folders = {edition.folder for edition in self.course.editions}
        parts = [
            part
            for part in contents["parts"]
            if (toc.parent / part["chapters"][0]["file"]).parent in folders
        ]
        if parts != contents["parts"]:
            kept = contents | {"parts": parts}
            self._add(
                toc, yaml.dump(kept, allow_unicode=True, sort_keys=False).encode()
            )


def _installed_place(place: str) -> str:
    if place.startswith("code/rlbook/"):
        return place.removeprefix("code/")
    return f"rlbook/_course/{place}"


def _fingerprint(files: dict[str, bytes]) -> str:
    counted = filter(COUNTED.fullmatch, files)
    return installation.fingerprint_of(files[place].decode() for place in counted)


def _all_code(page: Page) -> list[str]:
    return [cell.source for cell in page.cells]


def _constants(sources: list[str]) -> Iterator[object]:
    for source in sources:
        yield from (
            n.value for n in ast.walk(parse(source)) if isinstance(n, ast.Constant)
        )
