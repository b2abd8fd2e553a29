"""The libraries that notebooks need: few, and no newer than those that Colab has."""

import sys
from collections.abc import Iterable
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import Path

from rlbook.files.installation import PACKAGE
from rlbook.files.text import read_text
from rlbook.publish.source.modules import imports, parse

BUILDER = PACKAGE / "publish"
"""The part of the package that the notebooks' wheel leaves out."""
# Colab imports its NumPy and matplotlib as it starts, so an upgrade costs a restart.
REQUIRED = {
    "babel": "babel>=2.17",
    "fontpkg_sarabun": "fontpkg-sarabun==1.0",
    "gymnasium": "gymnasium>=1.2",
    "matplotlib": "matplotlib>=3.10",
    "numpy": "numpy>=2.0",
}
BROUGHT_ALONG = {"IPython", "PIL", "cycler", "fontTools", "mpl_toolkits", "pylab"}
"""By those, or by whatever runs the notebook."""
AT_HAND = {*REQUIRED, *BROUGHT_ALONG, *sys.stdlib_module_names, "rlbook"}
IN_A_PAGE = {
    "babel": r"babel/(.*\.py|global\.dat)",
    "cloudpickle": r"cloudpickle/.*\.py",
    "gymnasium": r"gymnasium/(?!envs/(box2d|mujoco|phys2d|tabular)/).*\.py",
    "typing_extensions": r"typing_extensions\.py",
}
"""The installed libraries that live blocks get, and which of their files."""

_distributions = cache(packages_distributions)  # slow, and seldom needed


def further_libraries(cells: Iterable[str], modules: Iterable[Path]) -> list[str]:
    """pip's names for what else these cells and the course's modules import."""
    files = [p for p in modules if p.suffix == ".py" and BUILDER not in p.parents]
    sources = [*cells, *map(read_text, files)]
    names = {name for source in sources for name in _imported(source)} - AT_HAND
    names -= {path.stem for path in files if PACKAGE not in path.parents}
    return sorted({found for n in names for found in _distributions().get(n, ())})


@cache
def _imported(source: str) -> set[str]:
    # With `rlbook` as the package, a relative import is no library's.
    return {name.partition(".")[0] for _, _, name in imports(parse(source), "rlbook")}
