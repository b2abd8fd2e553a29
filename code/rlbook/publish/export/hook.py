"""The package's build hook, which runs whenever pip makes a wheel of the course."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Hook(BuildHookInterface):  # type: ignore[type-arg]
    """Adds the browser libraries and, to an editable wheel, the path of `code/`."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Hatchling calls this before it packs a wheel."""
        self.scratch = TemporaryDirectory()  # it lasts as long as the hook
        code, scratch = Path(self.root, "code"), Path(self.scratch.name)
        libraries = _browser_libraries(code, scratch)
        if version == "editable":
            build_data["force_include_editable"] = libraries | _path_file(code, scratch)
        else:
            build_data["force_include"] |= libraries


def _browser_libraries(code: Path, scratch: Path) -> dict[str, str]:
    sys.path.insert(0, str(code))  # the package is not installed yet
    from rlbook.publish.browser import fetch, layout, recipe

    folder = scratch / recipe.PACKAGE_NAME
    try:
        layout.lay_out(fetch.npm_packages(scratch), fetch.numpy_wheel(scratch), folder)
    except fetch.FetchError as error:
        sys.exit(str(error))
    return {str(folder): f"{recipe.PACKAGE_NAME}/{recipe.recipe_digest()}"}


def _path_file(code: Path, scratch: Path) -> dict[str, str]:
    """In plain ASCII, since Python 3.11 reads it in the locale's encoding.

    A Turkish or Thai folder's name, written as it is, would be lost or stop Python.
    """
    path, name = scratch / "rlbook.pth", os.fsencode(code)
    path.write_text(f"import os, sys; sys.path.append(os.fsdecode({name!r}))\n")
    return {str(path): path.name}
