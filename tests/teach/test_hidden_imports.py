"""Hidden checks run on the students' wheel, which loses what only solutions use."""

import ast
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import pytest

from rlbook.publish.export.published_code import published_code
from rlbook.publish.export.shipping import shipped_code
from rlbook.publish.export.teach.private import MATERIAL
from rlbook.publish.source.cells import Block
from tests.exercises.chapters import chapters_of, exercises_of
from tests.publish.courses import ROOT


def student_page(chapter):
    """As much of a page as decides the wheel's code, without running it."""
    withheld = [block for each in exercises_of(chapter) for block in each.solution]
    lines = {block.line for block in withheld}
    blocks = [b for b in chapter.blocks if isinstance(b, Block) and b.line not in lines]
    listings = [b.directive.argument.split() for b in blocks if b.kind == "source"]
    cells = [c for c in chapter.cells if c.line not in lines and not c.is_removed]
    return SimpleNamespace(
        chapter=chapter,
        withheld=withheld,
        listings=[name for names in listings for name in names],
        shown=[cell.source for cell in cells],
    )


def defined(source):
    statements = ast.parse(source).body
    targets = [t for s in statements if isinstance(s, ast.Assign) for t in s.targets]
    names = {n.id for t in targets for n in ast.walk(t) if isinstance(n, ast.Name)}
    return names | {s.name for s in statements if hasattr(s, "name")}


@pytest.mark.book
def test_the_students_wheel_keeps_all_that_the_hidden_checks_use():
    chapters = [c for name, c in chapters_of(ROOT).items() if name.startswith("tr/")]
    own = {p for p in shipped_code() if p.suffix == ".py" and MATERIAL not in p.parents}
    pages = list(map(student_page, chapters))
    wheel = published_code(pages, lambda page: page.shown, own, set())
    lost = {
        path: defined(text) - defined(wheel.get(path, ""))
        for path in own
        if (text := path.read_text("utf-8")) != wheel.get(path)
    }
    assert any(lost.values())

    for path in MATERIAL.glob("*_checks.py"):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        for node in nodes:
            if isinstance(node, ast.ImportFrom) and node.module.startswith("rlbook"):
                gone = lost.get(Path(find_spec(node.module).origin), set())
                assert not gone & {name.name for name in node.names}, path.name
        attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        assert not attributes & set().union(*lost.values()), path.name
