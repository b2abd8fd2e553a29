"""The build hook of `pip install -e .`, which names `code/` in plain ASCII.

Python 3.11 reads a `.pth` file in the locale's encoding, so a path written as it is
would be lost, or would stop Python, in a folder with a Turkish or Thai name.
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class EditablePath(BuildHookInterface):  # type: ignore[type-arg]
    """Makes an editable wheel of one `.pth` file."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Hatchling calls this before it packs a wheel."""
        if version == "editable":
            self.scratch = TemporaryDirectory()  # it lasts as long as the hook
            path = Path(self.scratch.name, "rlbook.pth")
            code = os.fsencode(Path(self.root, "code"))
            path.write_text(f"import os, sys; sys.path.append(os.fsdecode({code!r}))\n")
            build_data["force_include_editable"] = {str(path): path.name}
