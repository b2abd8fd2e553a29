"""What must stay out of a built book: paths, private files, and solutions."""

import io
import sys
import zipfile

import pytest

from rlbook.files.installation import PACKAGE

LESSON, OTHER = "book/tr/lesson.md", "book/tr/other.md"
EXERCISE = "```{exercise}\n:label: ex-more\nMore.\n```\n\n"


def unpacked(files):
    for name, content in files.items():
        if name.endswith(".whl"):
            with zipfile.ZipFile(io.BytesIO(content)) as wheel:
                yield from ((inner, wheel.read(inner)) for inner in wheel.namelist())
        else:
            yield name, content


def test_the_book_holds_no_path_of_the_machine(course):
    cell = "import os, numpy, rlbook.stats as s\nprint(os.getcwd(), numpy, s)\n"
    course.edit(OTHER, "print(6 * 7)", cell + "open(os.path.abspath('gone'))")
    course.edit("book/tr/other.md", "cell}\n", "cell}\n:tags: [raises-exception]\n")
    course.build()
    assert "directory: '…/book/tr/gone'" in course.page("tr/other.html").text
    paths = [str(course.root).encode(), sys.prefix.encode(), str(PACKAGE).encode()]
    assert not [n for n, data in unpacked(course.files()) for p in paths if p in data]


def test_a_student_edition_built_over_a_full_one_holds_no_solution(course):
    def leaks():
        return [
            name
            for name, data in unpacked(course.files())
            if any(
                w in data + name.encode()
                for w in (b"Secret", b"secretcode", b"tab-secret")
            )
        ]

    assert {"tr/search-index.js", "th/downloads/lesson.ipynb"} <= set(leaks())
    course.build(solutions=False)
    assert leaks() == []
    assert "Double it" in course.page("tr/lesson.html").text


def test_the_wheel_holds_only_what_the_book_has_made_public(course):
    for name in ("marks.csv", "linked.csv", "in.svg", "notes/index.md"):
        course.write(f"book/tr/{name}", "1")
    course.write("docs/exam.md", "1")
    course.write("book/tr/notes/part.md", "![a](in.svg) <!-- Hushword -->")
    course.edit(OTHER, "print(6 * 7)", "open('marks.csv').close()")
    links = "{download}`linked.csv` [a](index.md)\n\n```{include} notes/part.md\n```\n"
    course.write(OTHER, course.read(OTHER) + links)

    def packed(**options):
        course.build(languages=("tr",), **options)
        files = {n.partition("_course/")[2]: d for n, d in unpacked(course.files())}
        assert b"book/th" not in files.get("_toc.yml", b"")
        return {name for name in files if name and not name.endswith(".po")}

    public = (
        "index.md",
        "lesson.md",
        "other.md",
        "linked.csv",
        "in.svg",
        "notes/part.md",
    )
    frame = {"_config.yml", "_toc.yml", "book/index.md", "docs/exam.md"}
    assert packed() == frame | {f"book/tr/{name}" for name in public}
    assert packed(solutions=False) == set()
    assert "Hushword" not in course.read("_build/html/tr/other.html")


def test_kept_values_and_tables_hold_no_path_of_the_machine(course):
    here = "Verbatim(os.getcwd())"
    course.edit(
        LESSON, "total = -", "import os\nfrom rlbook.present import *\ntotal = -"
    )
    course.edit(LESSON, 'Column([total], ".1f")', f"[{here}]")
    course.edit(LESSON, "keep(total", f"keep(here={here}, total")
    course.edit(LESSON, "The seed is", "In {{ here }} it is")
    course.build(languages=("tr",))
    assert course.page("tr/lesson.html").text.count("…/book/tr") == 2


@pytest.mark.parametrize(
    "hiding",
    [
        "<!-- Hushword -->",
        "% Hushword",
        "<!--\n```{solution} ex-more\nHushword\n```\n-->",
        "```{raw} html\n<!-- Hushword -->\n```",
        "```{Solution} ex-more\nHushword\n```",
    ],
)
def test_other_ways_to_hide_an_answer_work(course, hiding):
    course.write(OTHER, course.read(OTHER) + EXERCISE + hiding)
    course.build(languages=("tr",), solutions=False)
    assert not [name for name, data in unpacked(course.files()) if b"Hushword" in data]


@pytest.mark.parametrize(
    "stray", ["- ```{solution} ex-more\n  Hush\n  ```", "```{include} parts/a.md\n```"]
)
def test_a_solution_that_cannot_be_left_out_stops_a_student_edition(course, stray):
    course.write("book/tr/parts/a.md", "```{solution} ex-more\nHush\n```\n")
    course.write(OTHER, course.read(OTHER) + EXERCISE + stray)
    (problem,) = course.problems(languages=("tr",), solutions=False)
    assert "this solution cannot be left out" in problem


def test_a_student_edition_cannot_use_what_only_a_solution_defines(course):
    course.edit(LESSON, 'Table({"Reward": [2', 'twice = total = 2\nTable({"Reward": [2')
    course.write(
        LESSON, course.read(LESSON) + "\n```{code-cell}\ntotal\ntwice += 1\n```\n"
    )
    assert course.problems(languages=("tr",)) == []
    place = course.edit(LESSON, "twice +=", "twice +=")
    assert course.problems(languages=("tr",), solutions=False) == [
        f"{place}: only a solution defines twice, and students get none"
    ]
