"""What of the course the page's Python gets: no more than the notebooks' wheel has."""

import json
from pathlib import Path

from rlbook.present.language import Language
from rlbook.present.live.browser import WORDS
from rlbook.publish.export.wheel import Wheels
from rlbook.publish.fill.page import Page
from rlbook.publish.html.python import write_python

NOT_IN_A_PAGE = ("code/rlbook/publish/", "code/rlbook/__main__.py")


def needs_python(pages: list[Page]) -> bool:
    """Whether any block is live."""
    return any(page.live for page in pages)


def write_page_python(
    book: Path, wheels: Wheels, languages: dict[str, Language]
) -> str:
    """Write the scripts in `assets/python`, and give their list as JSON."""
    if not needs_python(wheels.pages):
        return ""
    files = {
        place: content
        for place, content in wheels.files.items()
        if place.endswith(".py") and not place.startswith(NOT_IN_A_PAGE)
    }
    for code, language in languages.items():
        words = language.catalogue and wheels.public_part(code, language.catalogue)
        text = json.dumps(words, default=sorted, sort_keys=True, ensure_ascii=False)
        files[WORDS.format(code=code)] = text.encode()
    listed = write_python(book / "assets" / "python", files, languages)
    return json.dumps(listed, separators=(",", ":"))
