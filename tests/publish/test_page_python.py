"""The Python that a book ships for its live blocks."""

import json

import pytest

from rlbook.publish.preview.draft import Draft
from tests.publish.courses import Sample, cell, python_files

EXERCISE = "\n```{exercise}\n:label: ex-more\nMore.\n```\n\n"
SOLVED = "```{solution-start} ex-more\n```\n%s\n```{solution-end}\n```\n"
HELPER = "def given():\n    return 1\n\n\ndef answer():\n    return 'SECRET-answer'\n"


def scripts_of(page):
    files = json.loads(page.select_one("#python-files").string)
    return {name for pack in [files["worker"], *files["packs"]] for name, _ in pack}


def test_a_student_edition_ships_its_notebooks_code_and_no_secret(tmp_path):
    solution = cell("import worked\nprint(helper.answer())", "live")
    text = cell("import helper\nhelper.given()", "live") + EXERCISE + SOLVED % solution
    course = Sample.of(tmp_path, a=text)
    course.write("book/tr/helper.py", HELPER)
    course.write("book/tr/worked.py", "x = 'SECRET-worked'")
    course.write("book/tr/marks.py", "x = 'SECRET-marks'")
    course.write("book/tr/catalogue/own.po", 'msgid "SECRET-words"\nmsgstr "Gizli"\n')

    course.build()
    full, names = (
        python_files(course.html, "course"),
        scripts_of(course.page("tr/a.html")),
    )
    assert b"SECRET-answer" in full["course/book/tr/helper.py"]
    assert "course/book/tr/worked.py" in full
    assert course.holding("SECRET-marks") == course.holding("SECRET-words") == []

    course.build(solutions=False)
    assert course.holding("SECRET") == []
    published = course.published()
    wheel = {
        name.removeprefix("notebooks/"): content
        for name, content in published.items()
        if name.startswith("notebooks/") and name.endswith(".py")
    }
    del wheel["rlbook/__main__.py"]
    page = {
        name.replace("course/code/", "").replace("course/", "rlbook/_course/"): content
        for name, content in python_files(course.html, "course").items()
    }
    words = json.loads(page.pop("rlbook/_course/book/tr/catalogue.json"))
    assert page == wheel and "rlbook/_course/book/tr/helper.py" in page
    assert "This line must end with a colon." in words

    now = scripts_of(course.page("tr/a.html"))
    assert now == {path.name for path in course.html.glob("assets/python/*.js")}
    assert {name.partition("-")[0] for name in now ^ names} == {"course"}
    locales = {name.split("/")[-1] for name in python_files(course.html, "locales")}
    assert locales == {"root.dat", "tr.dat"}
    licences = published["assets/python/Libraries-LICENSE.txt"].decode().lower()
    assert all(name in licences for name in ("babel", "gymnasium", "cloudpickle"))


def test_the_preview_has_python_once_a_block_is_live_and_follows_its_code(tmp_path):
    course = Sample.of(tmp_path / "course", a="Words.")
    course.write("book/tr/helper.py", HELPER)
    draft, book = Draft(course.root, (), tmp_path, print), tmp_path / "book"
    assert draft.refresh(set()) == [] and not [*book.glob("assets/python/*.js")]
    for place, old, new in [
        ("book/tr/a.md", "Words.", cell("import helper\nhelper.given()", "live")),
        ("book/tr/helper.py", "return 1", "return 2"),
    ]:
        course.edit(place, old, new)
        assert draft.refresh({course.root / place}) == []
        shipped = python_files(book, "course")["course/book/tr/helper.py"]
        assert shipped.decode() == course.read("book/tr/helper.py")
        (script,) = book.glob("assets/python/course-*.js")
        assert script.name in (book / "tr/a.html").read_text("utf-8")


OWN = {
    "a": (cell("x = 1\nimport yaml", "live"), 7, "needs yaml, and"),
    "b": (cell("import outer", "live"), 6, "needs yaml (for inner.py)"),
    "c": (cell("from matplotlib import cm", "live"), 6, "needs matplotlib"),
    "d": (cell("import rlbook.publish", "live"), 6, "needs rlbook.publish"),
}
EARLIER = {
    "a": (cell("import yaml") + cell("yaml.dump(1)", "live"), 10, "needs yaml, and"),
    "b": (cell("x = open('x.csv').read()") + cell("x", "live"), 10, "file x.csv"),
}


@pytest.mark.parametrize("slips", [OWN, EARLIER])
def test_what_the_pages_python_lacks_is_refused_with_its_line(tmp_path, slips):
    allowed = cell("import yaml") + cell("import figures, gymnasium, random", "live")
    chapters = {name: text for name, (text, _, _) in slips.items()}
    course = Sample.of(tmp_path, z=allowed, **chapters)
    course.write("book/tr/outer.py", "import inner")
    course.write("book/tr/inner.py", "import outer, yaml")
    course.write("book/tr/figures.py", "import matplotlib\ndef f():\n    import yaml")
    course.write("book/tr/x.csv", "1")
    problems = course.problems()
    for problem, (name, (_, line, cause)) in zip(problems, slips.items(), strict=True):
        assert problem.startswith(f"book/tr/{name}.md:{line}: ") and cause in problem
