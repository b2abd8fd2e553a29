"""Lay out the libraries. What is under `assets` goes into every book as it is."""

import re
import shutil
from pathlib import Path

from rlbook.publish.browser.editor import bundle_editor
from rlbook.publish.browser.notices import write_notices, write_slide_notices
from rlbook.publish.browser.python import pack_python

OLDER_FONT_FORMAT = re.compile(rb",url\(fonts/[\w-]+\.(?:woff|ttf)\) format\(.*?\)")


def lay_out(modules: Path, numpy: Path, folder: Path) -> None:
    """Fill a new folder from npm's `node_modules` and NumPy's wheel."""
    assets = folder / "assets"
    katex, uplot = modules / "katex" / "dist", modules / "uplot" / "dist"
    _copy([katex / "katex.min.js"], folder)  # it runs in the build, not in the page
    _copy(list(katex.glob("fonts/*.woff2")), assets / "katex" / "fonts")
    styles = OLDER_FONT_FORMAT.sub(b"", (katex / "katex.min.css").read_bytes())
    (assets / "katex" / "katex.min.css").write_bytes(styles)
    _copy([uplot / "uPlot.iife.min.js", uplot / "uPlot.min.css"], assets / "uplot")
    bundled = bundle_editor(modules, assets / "live" / "codemirror.js")
    pack_python(modules / "pyodide", numpy, folder / "python")
    (assets / "python").mkdir()  # for the notices
    write_notices(modules, bundled, numpy, assets)
    reveal = modules / "reveal.js" / "dist"  # for slides, and so not in the book
    for_slides = ["reveal.js", "reveal.css", "plugin/notes.js"]
    _copy([reveal / name for name in for_slides], folder / "reveal")
    write_slide_notices(modules, folder / "reveal")


def _copy(files: list[Path], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        shutil.copyfile(file, folder / file.name)
