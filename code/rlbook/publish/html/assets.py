"""The styles, scripts and fonts that every page shares, with their notices."""

import io
import shutil
from pathlib import Path

import fontpkg_sarabun
import matplotlib as mpl

from rlbook.publish.html.site import THEME
from rlbook.publish.run.cache import Cache, digest, file_digest

MATPLOTLIB_FONTS = Path(mpl.get_data_path()) / "fonts" / "ttf"
TEXT_STYLES = ("Regular", "Italic", "Bold", "BoldItalic")
# Greek, sub- and superscripts, arrows, operators and shapes: what Sarabun lacks.
SYMBOLS = [*range(0x370, 0x400), *range(0x2070, 0x20A0), *range(0x2190, 0x2270)]
SYMBOLS += [*range(0x25A0, 0x25D0), 0x2605, 0x2713, 0x2717]


def write_assets(folder: Path, cache: Cache) -> None:
    """Write the book's `assets` folder."""
    shutil.copytree(THEME / "assets", folder, dirs_exist_ok=True)
    fonts = folder / "fonts"
    fonts.mkdir(exist_ok=True)
    for style in TEXT_STYLES:
        shutil.copy(fontpkg_sarabun.ROOT / "files" / f"Sarabun-{style}.ttf", fonts)
    shutil.copy(fontpkg_sarabun.ROOT / "LICENSE", fonts / "Sarabun-LICENSE.txt")
    shutil.copy(MATPLOTLIB_FONTS / "LICENSE_DEJAVU", fonts / "DejaVu-LICENSE.txt")
    (fonts / "symbols.woff").write_bytes(_symbol_font(cache))


def _symbol_font(cache: Cache) -> bytes:
    """The symbols of DejaVu Sans, which whole would be most of a page's weight."""
    source = MATPLOTLIB_FONTS / "DejaVuSans.ttf"
    key = digest([file_digest(source), file_digest(Path(__file__))])
    if (stored := cache.get("symbols", key)) is None:
        from fontTools import subset  # slow to import, and seldom needed

        options = subset.Options(flavor="woff")
        options.drop_tables += ["FFTM"]
        font = subset.load_font(source, options)
        subsetter = subset.Subsetter(options)
        subsetter.populate(unicodes=SYMBOLS)
        subsetter.subset(font)
        subset.save_font(font, file := io.BytesIO(), options)
        stored = file.getvalue()
        cache.put("symbols", key, stored)
    return bytes(stored)
