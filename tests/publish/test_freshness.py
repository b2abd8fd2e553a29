"""A rebuild runs what an edit touched, no more, and equals a clean build."""

import os
import random
import sqlite3
from contextlib import closing

from tests.publish.courses import Sample, differing


def test_a_prose_edit_runs_no_cell_even_with_a_new_expression(course):
    course.edit("book/tr/lesson.md", "The total is", "Twice {{ 2 * total }} is")
    course.build()
    assert course.ran == []
    assert "Twice −2.469 is" in course.page("tr/lesson.html").text


def test_a_rebuild_reports_the_numbers_that_changed(course):
    course.edit("book/tr/lesson.md", "-1234.5", "-2.5")
    course.build()
    assert course.ran == ["lesson (tr)"]
    assert "  tr/lesson  total:.2f: −1.234,50 → −2,50" in course.said
    assert "tab-total, row 1, Ödül: −1.234,5 → −2,5" in course.read(
        "_build/changes.txt"
    )
    assert not [line for line in course.said if line.startswith("  th/lesson")]


def test_each_edition_reads_its_own_data_files_at_every_build(course):
    cell = "import glob\nprint([open(f).read() for f in sorted(glob.glob('*.txt'))])"
    for code in ("tr", "th"):
        course.edit(f"book/{code}/other.md", "print(6 * 7)", cell)
        course.write(f"book/{code}/a.txt", code)
    course.build()
    assert "['th']" in course.page("th/other.html").text
    for name, shown in (("a", "['new']"), ("b", "['new', 'new']")):
        course.write(f"book/tr/{name}.txt", "new")
        course.build()
        assert course.ran == ["other (th)", "other (tr)"]
        assert shown in course.page("tr/other.html").text


def test_a_database_and_a_file_that_was_missing_are_never_stale(course):
    def store(number):
        with closing(sqlite3.connect(course.root / "book/a.db")) as database:
            database.execute(f"PRAGMA user_version = {number}")

    cell = """import glob, pathlib, sqlite3
number, = next(sqlite3.connect("file:../a.db", uri=True).execute("PRAGMA user_version"))
print(number, pathlib.Path("../b").exists(), any(glob.glob("../c")))"""
    course.edit("book/tr/other.md", "print(6 * 7)", cell)
    for change, shown in [
        (lambda: store(1), "1 False False"),
        (lambda: store(2), "2 False False"),
        (lambda: course.write("book/b", ""), "2 True False"),
        (lambda: course.write("book/c", ""), "2 True True"),
    ]:
        change()
        course.build(languages=("tr",))
        assert shown in course.page("tr/other.html").text
    assert (
        "  tr/other  cell 1, output line 1: 2 True False → 2 True True" in course.said
    )


def test_a_chapter_cannot_read_what_another_writes(course):
    course.write("book/out.txt", "old")
    course.edit(
        "book/tr/lesson.md", "total =", "open('../out.txt', 'w').close()\ntotal ="
    )
    course.edit("book/tr/other.md", "6 * 7", "open('../out.txt').read()")
    for _ in range(2):
        (problem,) = course.problems(languages=("tr",))
        assert problem.startswith(
            "book/tr/other.md:1: book/out.txt is written by lesson"
        )


def test_a_package_edit_reruns_only_the_chapters_that_import_it(tmp_path):
    course = Sample.create(tmp_path, ["tr"]).with_own_code()
    course.edit("book/tr/other.md", "print(6 * 7)", "import rlbook.mdp")
    course.edit("book/tr/lesson.md", "total = ", "import rlbook.bandits\ntotal = ")
    course.write("code/rlbook/course.py", "COURSE_SEED = 111\n")
    assert course.run("build").returncode == 0

    course.edit("code/rlbook/bandits/agents.py", "\n\n\n", "\n\n# edited\n")
    course.run("build")
    assert course.ran == ["lesson (tr)"]

    # The same size and the same time: only the content tells.
    seed = course.root / "code/rlbook/course.py"
    before = seed.stat()
    course.write("code/rlbook/course.py", "COURSE_SEED = 222\n")
    os.utime(seed, ns=(before.st_atime_ns, before.st_mtime_ns))
    course.run("build")
    assert "The seed is 222." in course.page("tr/lesson.html").text


def test_mixed_edits_give_the_same_book_as_a_clean_build(tmp_path):
    course = Sample.create(tmp_path / "course").with_own_code()

    def delete_chapter():
        course.edit("_toc.yml", "  - file: book/th/other\n", "")
        course.edit("book/th/lesson.md", " and {doc}`other`", "")
        (course.root / "book/th/other.md").unlink()

    edits = [
        lambda: course.edit("book/tr/lesson.md", "The total is", "In all it is"),
        lambda: course.edit("book/th/lesson.md", "-1234.5", "-7.25"),
        lambda: course.write("code/rlbook/course.py", "COURSE_SEED = 5\n"),
        lambda: course.edit("code/rlbook/present/palette.py", "#626c7a", "#555555"),
        lambda: course.edit("book/tr/catalogue/common.po", '"Ödül"', '"Mükafat"'),
        lambda: course.edit(
            "_config.yml", 'baseurl: ""', "baseurl: https://a.example/"
        ),
        delete_chapter,
    ]
    random.Random(0).shuffle(edits)
    assert course.run("build").returncode == 0
    for count, edit in enumerate(edits, 1):
        before = course.files()
        edit()
        assert course.run("build").returncode == 0
        assert [n for n in differing(before, course.files()) if n.endswith(".html")]
        if count in (3, 5, len(edits)):
            clean = course.copy(tmp_path / f"clean-{count}", built=False)
            assert clean.run("build").returncode == 0
            assert differing(course.files(), clean.files()) == []
