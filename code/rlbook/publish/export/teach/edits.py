"""Keep what an instructor changed in a kit's files, before a new kit replaces them."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from rlbook.publish.output import written_into

DIGESTS = ".digests.json"
KEPT = "edited"


def keep_edits(kit: Path, new: Path) -> Iterator[str]:
    """Copy each edited file aside and say so; and note what the `new` kit holds."""
    try:
        old = dict(json.loads((kit / DIGESTS).read_bytes()))
    except (OSError, ValueError, TypeError):
        old = {}  # then any file that differs from its successor may be an edited one
    digests = {
        path.relative_to(new).as_posix(): _digest(path)
        for path in sorted(new.rglob("*"))
        if path.is_file()
    }
    (new / DIGESTS).write_text(json.dumps(digests, indent=0), "utf-8")
    for place in sorted(written_into(kit) - {DIGESTS}):
        path = kit / place
        if path.is_file() and _digest(path) not in (old.get(place), digests.get(place)):
            day = f"{datetime.now():%Y-%m-%d}"
            copy = kit / KEPT / f"{day}-{_digest(path)[:6]}" / place
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(path, copy)
            yield f"You had changed {place}. Your version is now {copy}"


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
