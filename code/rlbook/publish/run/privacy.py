"""Keep the building machine's folders out of what a cell shows."""

import re
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from rlbook.files.installation import PACKAGE


def path_hider(root: Path) -> Callable[[str], str]:
    """A function that writes … for the course's, Python's and the user's folders."""
    folders = [root, PACKAGE.parent, sys.prefix, sys.base_prefix, Path.home()]
    # A repr doubles the backslashes of a Windows path.
    names = {n for f in map(str, folders) if len(f) > 1 for n in (f, repr(f)[1:-1])}
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    cell_file = re.escape(tempfile.gettempdir()) + r".ipykernel_\d+.\d+\.py"
    pattern = re.compile(rf"(?<![\w+])(?:{cell_file}|{longest_first})(?!\w)")
    return partial(pattern.sub, "…")


def cleaned(data: Any, clean: Callable[[str], str]) -> Any:
    """JSON data with each of its texts cleaned, and its images as they are."""
    match data:
        case str():
            return clean(data)
        case list():
            return [cleaned(item, clean) for item in data]
        case dict():
            return {
                kind: value if kind.startswith("image/") else cleaned(value, clean)
                for kind, value in data.items()
            }
    return data
