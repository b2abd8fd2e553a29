"""The browser libraries that were installed with the package."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from rlbook.files.text import files_in
from rlbook.publish.browser.recipe import PACKAGE_NAME, recipe_digest


class LibrariesError(OSError):
    """The package must be installed again."""


@cache
def browser_libraries() -> Path:
    """Their folder, if they were made from this code's pins."""
    spec = find_spec(PACKAGE_NAME)
    homes = list((spec and spec.submodule_search_locations) or [])
    for home in homes:
        if (folder := Path(home, recipe_digest())).is_dir():
            return folder
    state = "do not match this course's pins" if homes else "are not installed"
    raise LibrariesError(
        f"The browser libraries ({PACKAGE_NAME}) {state}. "
        "In the course's folder, run `make book` or `pip install -e .`"
    )


def installed_files() -> dict[str, bytes]:
    """Their files, by their places in a wheel."""
    folder = browser_libraries()
    site = folder.parents[1]
    files = files_in(folder, "**/*")
    return {path.relative_to(site).as_posix(): path.read_bytes() for path in files}
