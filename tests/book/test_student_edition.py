"""The book's student edition holds no solution and no typed answer, in any form."""

import base64
import html
import json
import re
import shutil
from itertools import pairwise

import pytest

from rlbook.files.installation import PACKAGE
from rlbook.publish.build import Options, build
from rlbook.publish.export.teach.private import MATERIAL, Private
from rlbook.publish.fill.listings import listing
from rlbook.publish.source.cells import Cell
from tests.book.pages import soup
from tests.exercises.chapters import chapters_of, exercises_of, stubs_of
from tests.publish.courses import published_in

pytestmark = pytest.mark.book

SHORTEST = 20
"""A shorter line may be anybody's."""
NOT_TEXT = (".png", ".pdf", ".woff2", ".ttf", ".whl")
# The chapters teach these. What a check or a figure holds, in `present`, is searched.
TAUGHT = ("core", "plain", "bandits", "mdp")


def squeezed(text):
    """The same, however it was quoted, escaped, wrapped or spaced."""
    text = re.sub(r"\\u([0-9a-f]{4})", lambda code: chr(int(code[1], 16)), text)
    return re.sub(r"""\\n|[\s\\"'(),]""", "", text).casefold()


def texts_of(book):
    """Every file by its name, with those inside archives and twins."""
    texts = {}
    for name, content in published_in(book).items():
        if name.endswith(".saved.js"):
            content = base64.b64decode(content.split(b'"')[1])
        if name.removesuffix(".saved.js").endswith(NOT_TEXT):
            continue
        if name.startswith("assets/python/") and name.endswith(".js"):
            continue  # base64; the course's part is among the files, decoded
        text = content.decode(errors="replace")
        if name.endswith(".html"):  # its scripts stay, and highlighting goes
            text = html.unescape(text + re.sub(r"<[^<>]*>", "", text))
        texts[name] = squeezed(text)
    return texts


def shown_by(block):
    if isinstance(block, Cell):
        return block.source
    if block.kind == "source":
        return "\n".join(map(listing, block.directive.argument.split()))
    return "" if block.kind == "answer" else block.text


def public_text(chapters):
    """All that students are meant to have."""
    texts = [p.read_text("utf-8") for x in TAUGHT for p in (PACKAGE / x).rglob("*.py")]
    for chapter in chapters.values():
        solved = {b.line for each in exercises_of(chapter) for b in each.solution}
        texts += [shown_by(b) for b in chapter.blocks if b.line not in solved]
    return squeezed("\n".join(texts))


def secrets_among(lines, public):
    found = {squeezed(line): line.strip() for line in lines}
    return {
        k: line for k, line in found.items() if len(k) >= SHORTEST and k not in public
    }


def lines_of(code):
    return [x for x in code.split("\n") if x and not x.startswith(("import ", "from "))]


def pieces_of(stub):
    """Its solution's lines, each also with the next: two short ones tell as much."""
    lines = lines_of(stub.solved)
    return [*lines, *map("\n".join, pairwise(lines))]


@pytest.fixture(scope="module")
def chapters(book):
    return chapters_of(book.parents[1])


@pytest.fixture(scope="module")
def public(chapters):
    return public_text(chapters)


@pytest.fixture(scope="module")
def edition(book, tmp_path_factory):
    folder = tmp_path_factory.mktemp("student-edition")
    shutil.copytree(book.with_name("cache"), folder / "cache")  # some need not run
    return build(book.parents[1], Options(solutions=False), print, folder)


@pytest.fixture(scope="module")
def texts(edition):
    return texts_of(edition)


@pytest.fixture(scope="module")
def whole_texts(book):
    return texts_of(book)


def leaks(secrets, texts):
    whole = "\n".join(texts.values())
    found = [key for key in secrets if key in whole]
    return {
        secrets[key]: [name for name in texts if key in texts[name]] for key in found
    }


def test_no_line_of_a_solution_is_anywhere(chapters, public, texts):
    exercises = [
        each for chapter in chapters.values() for each in exercises_of(chapter)
    ]
    cells = [cell for each in exercises for cell in each.solution_cells]
    pieces = [line for cell in cells for line in lines_of(cell.source)]
    pieces += [piece for each in exercises if each.stub for piece in pieces_of(each)]
    assert leaks(secrets_among(pieces, public), texts) == {}


def test_the_same_search_finds_every_stubs_solution_in_the_whole_book(
    book, chapters, public, whole_texts
):
    for name, chapter in chapters.items():
        if not (stubs := stubs_of(chapter)):
            continue
        notebook = f"{name.replace('/', '/downloads/')}.ipynb"
        files = [f"{name}.html", notebook, f"{notebook}.saved.js"]
        places = {file: whole_texts[file] for file in files}
        places["data"] = squeezed(soup(book, name).select_one("#live-data").string)
        for stub in stubs:
            found = leaks(secrets_among(pieces_of(stub), public), places)
            assert set().union(*found.values()) == set(places), stub.label


def test_the_search_reaches_the_python_that_is_shipped(texts):
    checks = "rlbook/present/chapters/bandit_checks.py"
    assert {f"course/code/{checks}", f"notebooks/{checks}"} <= texts.keys()


def test_no_typed_answer_is_anywhere(book, chapters, public, texts, whole_texts):
    forms = [form for name in chapters for form in soup(book, name).select(".answer")]
    values = {squeezed(form["data-expected"]): form["data-expected"] for form in forms}
    assert values and len(leaks(values, whole_texts)) == len(values)
    prompts = secrets_among([form.label.text for form in forms], public)
    assert leaks(values | prompts | {"data-expected=": "a field"}, texts) == {}


def test_only_the_wheel_for_instructors_has_the_kits_material(texts, whole_texts):
    for path in [*MATERIAL.glob("*_checks.py"), *MATERIAL.glob("*.md")]:
        longest = squeezed(max(path.read_text("utf-8").split("\n"), key=len))
        shipped = f"rlbook/publish/export/teach/material/{path.name}"
        if path.suffix == ".py":  # whose single lines may be a visible check's too
            longest = squeezed(path.read_text("utf-8"))[-200:]
        holders = {name for name, text in whole_texts.items() if longest in text}
        assert shipped in holders
        assert all(name.startswith("rlbook/publish/") for name in holders)
        assert leaks({longest: path.name}, texts) == {}


def test_no_edition_has_the_instructors_seeds(book, texts, whole_texts):
    sources = (book.parent / "teach").glob("tr/source/*/*.ipynb")
    cells = [cell for s in sources for cell in json.loads(s.read_bytes())["cells"]]
    seeds = re.findall(r"seed=\d{6,}", "\n".join(cell["source"] for cell in cells))
    secrets = [*seeds, Private.of(book.parents[1]).secret]
    assert len(seeds) > 30
    for edition in (texts, whole_texts):
        assert leaks({squeezed(secret): secret for secret in secrets}, edition) == {}


def test_it_keeps_the_stubs_and_hints(book, edition, chapters):
    for name in chapters:
        whole, own = soup(book, name), soup(edition, name)
        for kept in ('[data-kind="stub"] .live-source', "details.hint"):
            assert [x.text for x in own.select(kept)] == [
                x.text for x in whole.select(kept)
            ]
