"""The code of a student edition: none that only solutions or removed cells use."""

import ast
from collections.abc import Iterable
from pathlib import Path

from rlbook.files.text import read_text
from rlbook.publish.export.notebook import public_code
from rlbook.publish.fill.listings import defined_name, first_line
from rlbook.publish.fill.page import Page
from rlbook.publish.source.cells import Block
from rlbook.publish.source.modules import (
    SOURCE_ROOT,
    Modules,
    aliases_in,
    imported_uses,
    imports,
    names_in,
    parse,
)

Mention = tuple[Path | None, str]
"""A name as one file uses it for its own definition, or as any other file does."""


def student_code(
    pages: list[Page], shipped: set[Path], ran: set[Path]
) -> dict[Path, str]:
    """Each module's text, given the `shipped` ones and those that the cells `ran`."""
    public = [(p, [*public_code(p), *_as_code(p.listings)]) for p in pages]
    listed = {p.chapter.path: _listed(p.withheld) for p in pages}
    everything = [
        (p, [*(c.source for c in p.chapter.cells), *_as_code(listed[p.chapter.path])])
        for p in pages
    ]
    private = _files(everything, set(), {}) - _files(public, set(), {})
    roots = (shipped | ran) - private
    files = _files(public, roots, {}) | private
    answers = {
        part for names in listed.values() for n in names for part in n.split(".")[-2:]
    }
    edited = _without_answers(
        files, shipped, answers, _mentions(public), _mentions(everything)
    )
    return {
        path: edited.get(path) or read_text(path)
        for path in _files(public, roots, edited)
    }


def _listed(blocks: Iterable[object]) -> list[str]:
    sources = (b for b in blocks if isinstance(b, Block) and b.kind == "source")
    return [n for b in sources if b.directive for n in b.directive.argument.split()]


def _as_code(listings: Iterable[str]) -> list[str]:
    return [f"import {name}; {name}" for name in listings]


def _files(
    code: list[tuple[Page, list[str]]], roots: set[Path], edited: dict[Path, str]
) -> set[Path]:
    by_folder = {SOURCE_ROOT: Modules(SOURCE_ROOT, edited)}
    for page, sources in code:
        folder = page.chapter.path.parent
        by_folder.setdefault(folder, Modules(folder, edited)).follow(sources)
    for path in roots:
        by_folder[SOURCE_ROOT].add(path)
    return {path for modules in by_folder.values() for path in modules.files}


def _mentions(code: list[tuple[Page, list[str]]]) -> set[Mention]:
    found: set[Mention] = set()
    for page, sources in code:
        tree = ast.Module([s for source in sources for s in parse(source).body], [])
        modules = Modules(page.chapter.path.parent)
        found |= _mentioned_by(tree, None, _course_aliases(tree, "", modules))
        found |= {(None, name.rpartition(".")[2]) for _, _, name in imports(tree)}
    return found


def _course_aliases(
    tree: ast.AST, package: str, modules: Modules
) -> dict[str, set[str]]:
    aliases = aliases_in(tree, package).items()
    return {
        a: names
        for a, names in aliases
        if any(modules.find(n.split(".")[0]) for n in names)
    }


def _mentioned_by(
    code: ast.AST, path: Path | None, aliases: dict[str, set[str]]
) -> set[Mention]:
    parts = (
        part for _, name in imported_uses(code, aliases) for part in name.split(".")
    )
    own = names_in(code) if path or "*" in aliases else ()
    return {(None, part) for part in parts} | {
        (None if "*" in aliases else path, n) for n in own
    }


def _without_answers(
    files: set[Path],
    shipped: set[Path],
    answers: set[str],
    public: set[Mention],
    used: set[Mention],
) -> dict[Path, str]:
    """The files that lose a definition, or an import of one, with their new text."""
    uses: dict[tuple[Path, ast.stmt], set[Mention]] = {}
    offered = set()
    for path in files:
        modules = Modules(SOURCE_ROOT if SOURCE_ROOT in path.parents else path.parent)
        tree = parse(read_text(path))
        aliases = _course_aliases(tree, modules.package_of(path), modules)
        offered |= set(aliases) if path.stem == "__init__" else set()
        for statement in tree.body:
            uses[path, statement] = _mentioned_by(statement, path, aliases)

    def reached(mentions: set[Mention]) -> set[tuple[Path, ast.stmt]]:
        found: set[tuple[Path, ast.stmt]] = set()
        while new := {
            (path, s)
            for path, s in uses.keys() - found
            if (name := defined_name(s)) and {(path, name), (None, name)} & mentions
        }:
            found |= new
            mentions = mentions.union(*(uses[place] for place in new))
        return found

    # What the shipped packages offer is for students too, unless a solution lists it.
    suspects = {
        (path, s)
        for path, s in reached(used)
        if not (path in shipped and defined_name(s) in offered - answers)
    }
    others = [
        m for (_, s), m in uses.items() if (_, s) not in suspects and not _is_import(s)
    ]
    secret = suspects - reached(public.union(*others))
    names = {defined_name(statement) for _, statement in secret}
    kept = {defined_name(s) for path, s in uses.keys() - secret}
    edited = (
        {path: _edited(path, secret, names - kept) for path in files} if secret else {}
    )
    return {path: text for path, text in edited.items() if text != read_text(path)}


def _is_import(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Import | ast.ImportFrom)


def _edited(
    path: Path, secret: set[tuple[Path, ast.stmt]], gone: set[str | None]
) -> str:
    source = read_text(path)
    lines = source.split("\n")
    for statement in reversed(parse(source).body):
        start, new = first_line(statement) - 1, []
        match statement:
            case ast.ImportFrom(module, names, level) if gone & {n.name for n in names}:
                left = [name for name in names if name.name not in gone]
                new = [ast.unparse(ast.ImportFrom(module, left, level))] * bool(left)
            case ast.Assign([ast.Name("__all__")], ast.List(names)) if gone & set(
                exported := ast.literal_eval(statement.value)
            ):
                new = [f"__all__ = {[name for name in exported if name not in gone]}"]
            case _ if (path, statement) in secret:
                while start and lines[start - 1].startswith("#"):
                    start -= 1
            case _:
                continue
        lines[start : statement.end_lineno] = new
    return "\n".join(lines) or "\n"
