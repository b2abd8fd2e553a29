"""Find and start the Chromium that prints the PDFs."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # a book without PDFs needs no Playwright
    from playwright.sync_api import Browser

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
QUIET = ["--disable-background-networking", "--disable-component-update"]
TOOLS = ("playwright", "pypdf")
NO_TOOLS = (
    f"A PDF needs two more packages: run `python -m pip install {' '.join(TOOLS)}`, "
    "and, if you have no Chromium or Chrome, `python -m playwright install chromium`."
)
HOW_TO_GET = (
    "Chromium was not found. Install it with `python -m playwright install chromium` "
    "or your package manager (`apt install chromium`), or set RLBOOK_CHROMIUM to the "
    "path of Chrome or Edge."
)


def find_chromium() -> str:
    """The browser named by RLBOOK_CHROMIUM, or on the PATH, or Playwright's own."""
    if not all(map(find_spec, TOOLS)):
        raise FileNotFoundError(NO_TOOLS)
    from playwright.sync_api import sync_playwright

    chosen = os.environ.get("RLBOOK_CHROMIUM")
    found = next(filter(None, map(shutil.which, [chosen] if chosen else NAMES)), None)
    if found is None and not chosen:
        with sync_playwright() as playwright:
            found = playwright.chromium.executable_path
    if found is None or not Path(found).exists():
        raise FileNotFoundError(HOW_TO_GET)
    return found


@contextmanager
def chromium() -> Iterator["Browser"]:
    """A headless browser."""
    program = find_chromium()
    from playwright.sync_api import sync_playwright

    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=QUIET) as browser,
    ):
        yield browser
