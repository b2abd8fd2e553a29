"""Pack Pyodide and NumPy for the page."""

import shutil
from pathlib import Path

PYODIDE_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)


def pack_python(pyodide: Path, numpy: Path, folder: Path) -> None:
    """Fill the book's `assets/python` from npm's package and NumPy's wheel."""
    folder.mkdir(parents=True)
    for source in [*(pyodide / name for name in PYODIDE_FILES), numpy]:
        shutil.copyfile(source, folder / source.name)
