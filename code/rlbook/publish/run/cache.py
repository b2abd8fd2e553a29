"""A disposable store whose entries are whole or absent."""

import gzip
import hashlib
import json
import pickle
import zlib
from pathlib import Path
from typing import Any


def digest(data: Any) -> str:
    """A fingerprint of JSON data, in which any other object counts by its text."""
    text = json.dumps(data, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()


def file_digest(path: Path) -> str | None:
    """A fingerprint of a file's bytes; None if there is no such file."""
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else None


class Cache:
    """Data by name. Each name holds one entry, so the cache never grows."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def get(self, name: str, key: str) -> Any:
        """What was stored under this name and key; None if it is absent or damaged."""
        try:
            # The checksum of gzip catches any damage.
            stored = gzip.decompress(self._path(name).read_bytes())
        except (OSError, EOFError, zlib.error):
            return None
        stored_key, _, data = stored.partition(b"\n")
        return pickle.loads(data) if data and stored_key == key.encode() else None

    def put(self, name: str, key: str, data: Any) -> None:
        """Store data in one step, so that a killed build leaves no half entry."""
        path = self._path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        partial.write_bytes(gzip.compress(f"{key}\n".encode() + pickle.dumps(data), 1))
        partial.replace(path)

    def _path(self, name: str) -> Path:
        return self.folder / f"{name}.pickle.gz"
