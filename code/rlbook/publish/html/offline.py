"""List the files that a reader saves to read offline, for `offline-worker.js`."""

import hashlib
import json
import shutil
from pathlib import Path, PurePosixPath

from rlbook.publish.html.site import THEME

WORKER = "offline-worker.js"
HEAVY_DOWNLOADS = {".pdf", ".png"}
"""The pages already show what these hold."""


def write_offline(book: Path, course_wheel: str | None) -> None:
    """Add the list, its summary and the worker to a book that is otherwise whole."""
    files = {}
    for path in filter(Path.is_file, book.rglob("*")):
        name = path.relative_to(book).as_posix()
        if name != course_wheel and _is_saved(PurePosixPath(name)):
            content = path.read_bytes()
            files[name] = (_fingerprint(content), len(content))
    listed = json.dumps(files, sort_keys=True, separators=(",", ":")).encode()
    summary = {
        "version": _fingerprint(listed),
        "bytes": sum(size for _, size in files.values()),
    }
    (book / "offline-files.json").write_bytes(listed)
    (book / "offline.json").write_bytes(json.dumps(summary).encode())
    # In the book's own folder, since a worker serves nothing above itself.
    shutil.copyfile(THEME / WORKER, book / WORKER)


def _is_saved(name: PurePosixPath) -> bool:
    is_heavy = name.parts[1:2] == ("downloads",) and name.suffix in HEAVY_DOWNLOADS
    is_for_folders = name.name.endswith(".saved.js")
    is_dotted = name.name.startswith(".")  # many hosts refuse to serve these
    return not (is_heavy or is_for_folders or is_dotted)


def _fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]
