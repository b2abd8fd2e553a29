"""Show, from its source, that a chapter's results follow from its code alone.

Whatever is not listed here breaks the seal. `witness` confirms the rest as it runs.
"""

import ast
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from rlbook.files.installation import PACKAGE
from rlbook.files.problems import Problem
from rlbook.publish.source.cells import Cell
from rlbook.publish.source.modules import (
    Modules,
    aliases_in,
    imported_uses,
    imports,
    parse,
)

PURE = """
    __future__ abc bisect cmath collections contextlib copy csv dataclasses decimal
    enum fractions functools heapq html io.BytesIO io.StringIO itertools json math
    numbers operator pprint random.Random re statistics string textwrap types typing
    unicodedata warnings
    numpy numpy.lib.stride_tricks numpy.random.Generator numpy.random.PCG64
    numpy.random.SeedSequence numpy.random.default_rng
    scipy.linalg scipy.optimize scipy.special scipy.stats
    cycler matplotlib mpl_toolkits myst_nb.glue
    gymnasium.Env gymnasium.Space gymnasium.error gymnasium.make gymnasium.register
    gymnasium.spaces
    IPython.display.HTML IPython.display.Latex IPython.display.Markdown
    IPython.display.Math IPython.display.display
""".split()
"""Libraries and parts of libraries. The longest match here or in `EXCEPT` decides."""
EXCEPT = """
    numpy.ctypeslib numpy.datetime64 numpy.f2py numpy.fromfile numpy.fromregex
    numpy.genfromtxt numpy.lib numpy.load numpy.loadtxt numpy.memmap numpy.random
    numpy.testing matplotlib.animation matplotlib.cbook rlbook.files rlbook.publish
""".split()
GRANTED = {
    # The cache's key holds the catalogues, fonts and versions that these reach.
    "present/language.py": ("babel", "pathlib", "rlbook.files"),
    "present/numbers.py": ("babel",),
    "present/images.py": ("fontpkg_sarabun", "pathlib", "xml"),
    "present/chapters/sources.py": ("rlbook.files.installation",),
    "progress.py": ("tqdm",),  # a build turns the bar off
}
IMPURE_BUILTINS = """
    __builtins__ __import__ breakpoint compile eval exec globals help id input locals
    open
""".split()
# A pure library holds these too, having imported them.
BACK_DOORS = {"Path", "datetime", "environ", "os", "subprocess", "sys", "time", "tqdm"}


def breach(path: Path, cells: Sequence[Cell], modules: Modules) -> Problem | None:
    """The first thing that keeps the chapter at `path` from being sealed."""
    trees = [parse(cell.source) for cell in cells]
    whole = ast.Module([s for tree in trees for s in tree.body], [])
    aliases = aliases_in(whole)
    for cell, tree in zip(cells, trees, strict=True):
        for line, name in _needs(tree, "", aliases):
            if not _is_allowed(name, modules):
                return Problem(path, cell.line + line - 1, f"uses {name.rstrip('.')}")
    for file, tree in list(modules.files.items()):
        if any(file.is_relative_to(PACKAGE / own) for own in ("files", "publish")):
            continue  # the kernel's own, which no other code may import
        place = file.relative_to(PACKAGE).as_posix() if PACKAGE in file.parents else ""
        for line, name in _module_needs(tree, modules.package_of(file)):
            if not (
                name.startswith(GRANTED.get(place, ())) or _is_allowed(name, modules)
            ):
                return Problem(file, line, f"uses {name.rstrip('.')}")
    return None


def _is_allowed(name: str, modules: Modules) -> bool:
    """A name that ends in a dot is only imported; what is used of it comes later."""
    parts = name.rstrip(".").split(".")
    if BACK_DOORS & set(parts[1:]):
        return False
    if name.endswith(".") and any(pure.startswith(name) for pure in PURE):
        modules.find(parts[0])
        return True
    for size in range(len(parts), 0, -1):
        if (start := ".".join(parts[:size])) in EXCEPT:
            return False
        if start in PURE:
            # A module that is passed around whole could be asked for anything.
            is_whole = any(other.startswith(f"{name}.") for other in EXCEPT)
            return not is_whole and not any(
                part[:1] == "_" != part[1:2] for part in parts
            )
    return modules.find(".".join(parts)) is not None


@lru_cache(maxsize=512)
def _module_needs(tree: ast.Module, package: str) -> list[tuple[int, str]]:
    return list(_needs(tree, package, aliases_in(tree, package)))


def _needs(
    tree: ast.AST, package: str, aliases: dict[str, set[str]]
) -> Iterator[tuple[int, str]]:
    """The whole name of everything that the code takes from outside itself."""
    for line, alias, name in imports(tree, package):
        yield line, name.removesuffix(".*") if alias == "*" else f"{name}."
    yield from imported_uses(tree, aliases)
    for node in ast.walk(tree):
        match node:
            case ast.Constant(value="now" | "today" as day):
                yield node.lineno, f"the date {day!r}"  # as NumPy reads it
            case ast.Name(id="get_ipython"):
                yield node.lineno, "a % or ! command"
            case ast.Name(id=name) if name in IMPURE_BUILTINS and name not in aliases:
                yield node.lineno, name
