"""Show, from its source, that a chapter's results follow from its code alone.

Whatever `pure.toml` does not list breaks the seal. `witness` confirms the rest.
"""

import ast
import re
import tomllib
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
    joined,
    parse,
)

LISTS = tomllib.loads(Path(__file__).with_name("pure.toml").read_text("utf-8"))
INLINE_PLOTS = re.compile(r"(?m)^%matplotlib inline *$")  # as they are anyway
PURE, EXCEPT = LISTS["pure"], LISTS["except"]


def breach(path: Path, cells: Sequence[Cell], modules: Modules) -> Problem | None:
    """The first thing that keeps the chapter at `path` from being sealed."""
    trees = [parse(INLINE_PLOTS.sub("", cell.source)) for cell in cells]
    aliases = aliases_in(joined(trees))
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
                name.startswith(tuple(LISTS["granted"].get(place, ())))
                or _is_allowed(name, modules)
            ):
                return Problem(file, line, f"uses {name.rstrip('.')}")
    return None


def _is_allowed(name: str, modules: Modules) -> bool:
    """A name that ends in a dot is only imported; what is used of it comes later."""
    parts = name.rstrip(".").split(".")
    if set(parts[1:]).intersection(LISTS["back_doors"]):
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
    nodes = list(ast.walk(tree))
    stored = (n for n in nodes if isinstance(getattr(n, "ctx", None), ast.Store))
    own = {*aliases, *(getattr(n, "id", "") for n in stored)}
    own |= {n.arg for n in nodes if isinstance(n, ast.arg)}
    texts = {str(n.value) for n in nodes if isinstance(n, ast.Constant)}
    has_dates = any(re.match(r"[<=]?M8|datetime64", text) for text in texts)
    for node in nodes:
        match node:
            case ast.Constant(value="now" | "today" as day) if has_dates:
                yield node.lineno, f"the date {day!r}"  # as NumPy reads it
            case ast.Attribute(attr="__globals__" | "__subclasses__" as name):
                yield node.lineno, name
            case ast.Name(id="get_ipython"):
                yield node.lineno, "a % or ! command"
            case ast.Name(id=name) if name in LISTS["builtins"] and name not in own:
                yield node.lineno, name
