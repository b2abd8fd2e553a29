"""What of the course the page's Python gets: no more than the notebooks' wheel has."""

import json
import tempfile
from pathlib import Path
from typing import Any

from rlbook.present.language import Language
from rlbook.present.live.browser import WORDS
from rlbook.publish.export.wheel import Wheels
from rlbook.publish.fill.live import blocks_by_line
from rlbook.publish.html.python import write_python

NOT_IN_A_PAGE = ("code/rlbook/publish/", "code/rlbook/__main__.py")


def write_page_python(book: Path, wheels: Wheels) -> dict[str, Any] | None:
    """Write `assets/python`, if any block is live, and give its list of files."""
    if not any(map(blocks_by_line, wheels.pages)):
        return None
    files = {
        place: content
        for place, content in wheels.files.items()
        if place.endswith(".py") and not place.startswith(NOT_IN_A_PAGE)
    }
    codes = [edition.code for edition in wheels.course.editions]
    for code in codes:
        files[WORDS.format(code=code)] = _catalogue(code, wheels.files)
    return write_python(book / "assets" / "python", files, codes)


def _catalogue(code: str, files: dict[str, bytes]) -> bytes:
    """As a notebook would read it from the wheel."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, code, "catalogue")
        folder.mkdir(parents=True)
        for place, content in files.items():
            if place.startswith(f"book/{code}/catalogue/"):
                (folder / Path(place).name).write_bytes(content)
        words = Language.load(folder.parent).catalogue
    return json.dumps(words, default=sorted, sort_keys=True).encode()
