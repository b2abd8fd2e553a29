"""The Python that live blocks run on, as scripts that a page can load from anywhere."""

import base64
import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from babel import Locale
from babel.core import get_global

from rlbook.publish.browser.python import RUNTIME, packed
from rlbook.publish.export.libraries import IN_A_PAGE
from rlbook.publish.html.libraries import browser_libraries
from rlbook.publish.html.site import THEME

PART_BYTES = 3 * 2**17
"""A script tells nothing of its progress, so a large file is loaded in parts."""


def write_python(
    folder: Path, course: Mapping[str, bytes], languages: Iterable[str]
) -> dict[str, Any]:
    """Write the scripts, and give their names and sizes as `python.js` reads them.

    A name holds its content's digest, so a page gets its own build's files or none.
    """
    folder.mkdir(parents=True, exist_ok=True)
    packs = {
        "runtime": (browser_libraries() / "python" / RUNTIME).read_bytes(),
        "libraries": _libraries(),
        "locales": packed(dict(_locales(languages))),
        "course": packed({f"course/{place}": course[place] for place in course}),
    }
    worker = (THEME / "python-worker.js").read_text("utf-8-sig").encode()
    files: dict[str, Any] = {
        "worker": [*_write_parts(folder, "worker", worker)],
        "packs": [[*_write_parts(folder, *pack)] for pack in packs.items()],
    }
    names = {name for pack in [files["worker"], *files["packs"]] for name, _ in pack}
    for path in folder.glob("*.js"):
        if path.name not in names:  # of a preview's earlier draft
            path.unlink()
    (folder / "Libraries-LICENSE.txt").write_bytes(_licences().encode("utf-8-sig"))
    return files


def _write_parts(folder: Path, kind: str, content: bytes) -> Iterator[tuple[str, int]]:
    digest = hashlib.sha256(content).hexdigest()[:12]
    for count, start in enumerate(range(0, len(content), PART_BYTES), 1):
        name, part = (
            f"{kind}-{digest}-{count:02}.js",
            content[start : start + PART_BYTES],
        )
        text = base64.b64encode(part).decode()
        (folder / name).write_bytes(f'rlbookPython.receive("{name}","{text}")'.encode())
        yield name, len(part)


@cache
def _libraries() -> bytes:
    files = {}
    for name, needed in IN_A_PAGE.items():
        home = _home_of(name)
        for path in [home / f"{name}.py", *(home / name).rglob("*")]:
            place = path.relative_to(home).as_posix()
            if re.fullmatch(needed, place):
                files[f"packages/{place}"] = path.read_bytes()
    return packed(files)


def _home_of(library: str) -> Path:
    """The folder in which it is installed."""
    return Path(str(distribution(library).locate_file("")))


def _locales(languages: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """Babel's data for these languages, and for those from which they inherit."""
    names = {"root"}
    for code in languages:
        name = str(Locale.parse(code, sep="-"))
        while name and name not in names:
            names.add(name)
            name = get_global("parent_exceptions").get(name) or name.rpartition("_")[0]
    for name in names:
        place = f"babel/locale-data/{name}.dat"
        yield f"packages/{place}", (_home_of("babel") / place).read_bytes()


def _licences() -> str:
    texts = []
    for library in map(distribution, IN_A_PAGE):
        title = f"{library.name} {library.version}"
        for file in library.files or ():
            if file.name.startswith("LICENSE"):
                texts.append(f"{title}\n{'=' * len(title)}\n\n{file.read_text()}")
    return "\n\n".join(texts)
