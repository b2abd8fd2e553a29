"""Let a page that was opened from a folder save its downloads.

There a browser ignores a link's `download`, and lets no script read a file. So each
file gets a twin, a script that holds it, which `downloads.js` loads at a click.
"""

from base64 import b64encode
from pathlib import Path

ARCHIVES = {".whl", ".zip", ".gz"}
"""A browser cannot show these, and so saves them unaided. `downloads.js` agrees."""
LARGEST_BYTES = 30_000_000
"""A larger file opens in a tab of its own."""


def write_twins(book: Path) -> None:
    """Write `name.saved.js` beside each download in the book's folder."""
    for file in sorted(book.rglob("*")):
        folders = file.relative_to(book).parts[:-1]
        if (
            {"downloads", "_downloads"}.intersection(folders[:2])
            and file.is_file()
            and file.suffix not in ARCHIVES
            and file.stat().st_size <= LARGEST_BYTES
        ):
            script = b'document.currentScript.held = "%s";\n'
            twin = file.with_name(f"{file.name}.saved.js")
            twin.write_bytes(script % b64encode(file.read_bytes()))
