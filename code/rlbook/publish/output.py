"""Put a new book in the old one's place, and touch nothing that no build wrote."""

import json
import re
import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote, unquote, urljoin

from filelock import FileLock, Timeout

SOURCE_FOLDERS = ("benchmarks", "book", "code", "docs", "tests")
RECORD = ".rlbook.json"
"""In a book's folder: what the build wrote, and whose solutions that holds."""
ALL = "*"
OWN_LINK = re.compile(r'(?:href|src)="([^":?#]+)')
BUILT = re.compile(
    r"(^|/)(_?downloads|figures|_images|_static)/|(search|work)-index\.js$"
)


def refuse_source_folder(root: Path, book: Path) -> None:
    """A book must not be written among the course's own files."""
    for name in SOURCE_FOLDERS:
        if book.is_relative_to(root / name):
            raise FileExistsError(f"{name} holds sources; build into another folder")


@contextmanager
def exclusive(folder: Path, announce: Callable[[str], None]) -> Iterator[None]:
    """Wait until no other build uses `folder`. A killed build holds no lock."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        announce("waiting for another build of this course to end")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def holds_solutions(book: Path, beyond: Collection[str] = ()) -> bool:
    """Whether the book in this folder holds the solutions of any other chapter."""
    return not _record(book)[1].issubset(beyond)


def written_into(book: Path) -> set[str]:
    """The places of the files that the last build wrote, and the next may replace."""
    return _record(book)[0]


@contextmanager
def replacing(book: Path, released: Collection[str] | None) -> Iterator[Path]:
    """An empty folder whose files take the old book's place if the block succeeds."""
    solutions = {ALL} if released is None else set(released)
    work = book.with_name(f".{book.name}-work")
    staging = work / "new" / "book"
    shutil.rmtree(work, ignore_errors=True)
    staging.mkdir(parents=True)
    try:
        yield staging
        _install(staging, book, work, solutions)
    finally:
        shutil.rmtree(work, ignore_errors=True)


def _install(staging: Path, book: Path, work: Path, solutions: set[str]) -> None:
    old, had_solutions = _record(book)
    new = _files_of(staging)
    if old and not (book / RECORD).exists():
        old |= new  # its pages do not link to every asset
    changed = [n for n in new if not _is_same(staging / n, book / n)]
    for name in changed:
        if name not in old and (book / name).exists():
            raise FileExistsError(
                f"move {book / name}, which no build wrote: the book needs its name"
            )
    # If the build is killed from here on, the next one knows every file.
    _write_record(book, work, old | new, solutions | had_solutions)
    moves = [(book / name, work / "old" / name) for name in old - new]
    for name in sorted(changed, key=lambda name: name.endswith(".html")):
        moves += [(book / name, work / "old" / name), (staging / name, book / name)]
    done = []
    try:
        for source, target in moves:
            if source.is_file():
                target.parent.mkdir(parents=True, exist_ok=True)
                _move(source, target, book)
                done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            shutil.move(target, source)
        _write_record(book, work, old, had_solutions)
        raise
    _write_record(book, work, new, solutions)
    for name in old - new:
        with suppress(OSError):  # a folder that still holds something stays
            for folder in Path(name).parents[:-1]:
                (book / folder).rmdir()


def _move(source: Path, target: Path, book: Path) -> None:
    try:
        shutil.move(source, target)
    except PermissionError as error:
        # Windows lets nobody move a file that a PDF reader or a spreadsheet has open.
        held = source if book in source.parents else target
        raise PermissionError(
            f"cannot replace {held} ({error.strerror or error}); "
            "close any program that has it open, and build again"
        ) from None


def _files_of(folder: Path) -> set[str]:
    files = filter(Path.is_file, folder.rglob("*"))
    return {path.relative_to(folder).as_posix() for path in files}


def _is_same(one: Path, other: Path) -> bool:
    return other.is_file() and one.read_bytes() == other.read_bytes()


def _write_record(book: Path, work: Path, files: set[str], solutions: set[str]) -> None:
    book.mkdir(exist_ok=True)
    record = {"solutions": sorted(solutions), "files": sorted(files)}
    (work / RECORD).write_text(json.dumps(record, indent=0), "utf-8")
    shutil.move(work / RECORD, book / RECORD)


def _record(book: Path) -> tuple[set[str], set[str]]:
    try:
        record = json.loads((book / RECORD).read_text("utf-8"))
        files, held = set(record["files"]), record["solutions"] or ()
        solutions = {ALL} if held is True else set(held)
    except (OSError, ValueError, KeyError, TypeError):
        files = _found_by_links(book)
        solutions = {ALL} if files else set()
    return {
        n for n in files if ".." not in Path(n).parts and not Path(n).anchor
    }, solutions


def _found_by_links(book: Path) -> set[str]:
    """A book without its record: its pages from the first on, and their own files."""
    found: set[str] = set()
    due = ["index.html"]
    while due:
        name = due.pop()
        if name in found or not (book / name).is_file():
            continue
        if BUILT.search(name):
            found |= {name, f"{name}.saved.js"}
        elif name.endswith(".html"):
            html = (book / name).read_text("utf-8", "replace")
            if 'hreflang="x-default"' in html and "assets/base.css" in html:
                found.add(name)
                due += [
                    unquote(urljoin(quote(name), x)) for x in OWN_LINK.findall(html)
                ]
    if found:  # no page links to these, and they may hold a solution's code
        python = book.glob("assets/python/*-*-[0-9]*.js")
        found |= {path.relative_to(book).as_posix() for path in python}
    return found
