"""Each fault fails the build by file, line and cause, and leaves the last good book."""

import pytest

LESSON = "book/tr/lesson.md"
PLOT = 'figure(lambda: charts.chart("Step", "Reward", height=1.2)[0])()'
SETTING = "from rlbook.bandits import EpsilonGreedy; EpsilonGreedy(epsilon=(0,1))"

# Those that a cache could hide on a second build.
REPEATED = {
    "failing cell": ("total = -1234.5", "total = 1 / 0", "ZeroDivisionError"),
    "false claim": ("total < 0", "total > 0", "where total = -1234.5"),
    "unknown value": ("seed:d", "sed:d", "unknown value sed; did you mean seed?"),
    "missing entry": (
        PLOT,
        PLOT.replace("Step", "Stride"),
        'no translation of msgid "Stride"',
    ),
    "missing glyph": (PLOT, PLOT.replace("Step", "漢"), "missing from font"),
    "broken reference": (
        "The total is",
        "{ref}`nowhere`",
        "undefined label: 'nowhere'",
    ),
}
SLIPS = {
    "broken link": ("The total is", "[a](gone.md)", "gone"),
    "broken reference, later in its paragraph": ("{doc}`other`", "{doc}`gone`", "gone"),
    "bad maths": ("$x =", r"$\oops =", "bad maths: Undefined control sequence"),
    "unclosed value in maths": ("{{ total }}$", "{{ total }$", "bad maths"),
    "syntax error": ("total = -1234.5", "total = = 1", "SyntaxError"),
    "warning": (
        "from rlbook.course",
        "import warnings; warnings.warn('hm'); from rlbook.course",
        "hm",
    ),
    "decimal comma": ("total = -1234.5", SETTING, "write a decimal with a point"),
    "decimal comma in a call": ("total = -1234.5", "dict(epsilon=0,1)", "with a point"),
    "unclosed cell": (
        "```{code-cell}\nfrom",
        "```{code-cell}\n\n```{note}\nfrom",
        "not closed",
    ),
    "unclosed last fence": (
        "```{solution-end}\n```",
        "```{solution-end}",
        "not closed",
    ),
    "bad front matter": ("kernelspec: {name: python3}", "a: b: c", "bad YAML"),
    "bad cell option": (":tags: [remove-cell]", ":tags: [remove-cell", "bad YAML"),
    "no alt text": (
        "```{caption} fig-line\n:alt:",
        "```{caption} fig-line\n",
        "needs `:alt:`",
    ),
    "unknown source": (
        "(lesson-more)=",
        "```{source} rlbook.stats.x\n```",
        "not defined",
    ),
    "bad value in the title": ("# Lesson", "# {{ sed }}", "unknown value sed"),
    "bad value in the description": (
        "kernelspec:",
        "description: a {{ sed }}\nkernelspec:",
        "unknown value sed",
    ),
    "solution to no exercise": (
        "```{solution-start} ex-double",
        "```{solution-start} ex-triple",
        "no exercise has the label ex-triple",
    ),
    "mistyped tag": (":tags: [remove-cell]", ":tags: [remove-cel]", "[remove-cell]`?"),
    "mistyped option": (":tags: [remove", ":tag: [remove", "`:tags: [remove-cell]`"),
    "endless printing": (
        "from rlbook.course",
        "while True: print('x' * 99)\nfrom rlbook.course",
        "past the limit of 100,000 characters",
    ),
    "endless empty output": (
        "from rlbook.course",
        "while True: display({'text/plain': ''}, raw=True)\nfrom rlbook.course",
        "10,000 pieces",
    ),
    "bad mystnb setting": (
        "---\nfile_format",
        "---\nmystnb: {a: 1}\nfile_format",
        "mystnb: ",
    ),
    "huge output": (
        "from rlbook.course",
        "display({'text/html': 'x' * 26_000_000}, raw=True)\nfrom rlbook.course",
        "25 MB",
    ),
    "missing file in HTML": ("The total is", '<a href="gone.csv">a</a>', "gone.csv"),
    "another language's cells": (
        "---\nfile_format: mystnb\nkernelspec: {",
        "---\nkernelspec: {language: R, ",
        "only Python",
    ),
    "unknown directive": ("(lesson-more)=", "```{nope}\n```", "Unknown directive"),
}


def assert_fails_once(course, place, cause):
    before = course.files()
    (problem,) = course.problems(languages=("tr",))
    assert problem.startswith(f"{place}: ")
    assert cause in problem
    assert "Traceback" not in problem
    assert course.files() == before


@pytest.mark.parametrize(("old", "new", "cause"), REPEATED.values(), ids=REPEATED)
def test_a_fault_fails_every_build(course, old, new, cause):
    place = course.edit(LESSON, old, new)
    for _ in range(2):
        assert_fails_once(course, place, cause)


@pytest.mark.parametrize(("old", "new", "cause"), SLIPS.values(), ids=SLIPS)
def test_a_slip_gets_one_plain_message(course, old, new, cause):
    assert_fails_once(course, course.edit(LESSON, old, new), cause)


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("_config.yml", "title:", "title: a: b", "bad YAML"),
        ("_config.yml", "timeout: 300", "timeout: soon", "execute.timeout"),
        ("_toc.yml", "  - file: book/tr/other", "\t- file: book/tr/other", "bad YAML"),
        (
            "_toc.yml",
            "book/tr/other",
            "book/tr/gone",
            "there is no file book/tr/gone.md",
        ),
        (
            "_toc.yml",
            "  - file: book/tr/other",
            "    section:\n    - file: book/tr/other",
            "Unknown keys found",
        ),
    ],
)
def test_bad_configuration_is_named(course, file, old, new, cause):
    assert_fails_once(course, course.edit(file, old, new), cause)


def test_a_chapter_named_like_the_search_page(course):
    (course.root / "book/tr/other.md").rename(course.root / "book/tr/search.md")
    place = course.edit("_toc.yml", "tr/other", "tr/search")
    assert_fails_once(course, place, "the search page has this name")


def test_two_exercises_with_one_label(course):
    second = "```{exercise}\n:label: ex-double \nAgain.\n```\n"
    course.write(LESSON, course.read(LESSON) + second)
    assert_fails_once(course, course.edit(LESSON, "double \n", "double\n"), "is taken")


def test_a_warning_is_refused_in_plain_words_with_the_way_to_allow_it(course):
    warning = "import sys; print('\\x1b[33mCareful\\x1b[0m', file=sys.stderr)"
    place = course.edit("book/tr/other.md", "print(6 * 7)", warning)
    assert_fails_once(
        course, place, "`:tags: [remove-stderr]` or `[show-stderr]`:\nCareful"
    )


@pytest.mark.parametrize("content", ["", "{", "[]", '{"nbformat": 4, "cells": [1]}'])
def test_a_damaged_notebook(course, content):
    (course.root / "book/tr/other.md").unlink()
    course.write("book/tr/other.ipynb", content)
    assert_fails_once(
        course, "book/tr/other.ipynb:1", "no notebook that Jupyter can open"
    )


def test_a_slip_in_the_code_that_the_command_itself_loads(course):
    course.with_own_code().edit("code/rlbook/stats.py", "= 0.95", "= 0,95")
    done = course.run("build")
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert "stats.py:" in done.stderr


def test_a_missing_interface_word(course):
    course.edit("book/tr/catalogue/interface.po", '"Next"', '"Later"')
    assert_fails_once(course, "book/tr/catalogue/interface.po:1", 'msgid "Next"')


def test_a_solution_left_open(course):
    line = course.edit(LESSON, "```{solution-start}", "```{solution-start}")
    course.edit(LESSON, "```{solution-end}\n```", "")
    assert_fails_once(course, line, "has no matching end")


@pytest.mark.parametrize(("code", "encoding"), [("tr", "cp1254"), ("th", "tis-620")])
def test_a_legacy_encoding_is_refused(course, code, encoding):
    file = f"book/{code}/lesson.md"
    place = course.edit(file, "## ", "## ")
    course.write(file, course.read(file).encode(encoding))
    assert course.problems() == [
        f"{place}: this file is not UTF-8; save it again with the encoding UTF-8"
    ]


def test_the_command_prints_every_false_claim_and_no_traceback(course):
    tr, th = (
        course.edit(f"book/{code}/lesson.md", "total < 0", "total > 0")
        for code in ("tr", "th")
    )
    done = course.run("build")
    assert done.returncode == 1
    assert done.stderr.splitlines() == [
        f"{tr}: false claim `total > 0`, where total = -1234.5",
        "    “The total is −1.234,50, so $x = -1.234{,}5$.”",
        f"    {th}: “The total is −1,234.50, so $x = -1{{,}}234.5$.”",
        "The build failed, and the last good book is untouched.",
    ]
