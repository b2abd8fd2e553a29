"""Legible Thai in notebooks on a matplotlib before 3.11, such as Colab's.

That draws a tone mark at one height, where an upper vowel hides it: ที่ reads as ที.
So its figures get a Sarabun whose tone marks all stand high, as a typewriter's do.
"""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

from fontTools.ttLib import TTFont
from matplotlib.font_manager import fontManager

from rlbook.present.images import SARABUN

TONE_MARKS = range(0x0E48, 0x0E4D)


@cache
def raise_tone_marks() -> None:
    """Call before any figure is drawn."""
    folder = Path(tempfile.mkdtemp(prefix="rlbook-fonts-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for name in ("Sarabun-Regular.ttf", "Sarabun-Bold.ttf"):
        with TTFont(SARABUN / name) as font:
            font.getBestCmap().update({m: f"uni{m:04X}.small" for m in TONE_MARKS})
            font.save(folder / name)
        fontManager.addfont(folder / name)
        # Of fonts with one name, the first is used.
        fontManager.ttflist.insert(0, fontManager.ttflist.pop())
