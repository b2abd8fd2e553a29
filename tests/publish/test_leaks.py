"""What must stay out of a built book: paths, private files, and solutions."""

import json
import subprocess
import sys
import zipfile

import pytest

from rlbook.files.installation import PACKAGE
from rlbook.publish.export.shipping import shipped
from tests.publish.courses import ROOT, Sample, cell, keeping

LESSON, OTHER = "book/tr/lesson.md", "book/tr/other.md"
EXERCISE = "```{exercise}\n:label: ex-more\nMore.\n```\n\n"


def solved(text):
    start, end = "```{solution-start} ex-more\n```", "```{solution-end}\n```"
    return f"{EXERCISE}{start}\n{text}\n{end}\n"


def run_notebook(course, name):
    """What a page's notebook prints elsewhere, with only the notebooks' wheel."""
    site = course.root.with_name("site")
    (wheel,) = course.html.glob("downloads/notebooks/*.whl")
    with zipfile.ZipFile(wheel) as packed:
        packed.extractall(site)
    cells = json.loads(course.files()[f"tr/downloads/{name}.ipynb"])["cells"]
    program = "\n".join(c["source"] for c in cells if c["cell_type"] == "code")
    return subprocess.check_output([sys.executable, "-c", program], cwd=site, text=True)


def printed(course, name):
    outputs = course.page(f"tr/{name}.html").select(".cell_output pre")
    return "".join(output.text for output in outputs)


def test_the_book_holds_no_path_of_the_machine(course):
    code = "import os, numpy, rlbook.stats as s\nprint(os.getcwd(), numpy, s)\n"
    course.edit(OTHER, "print(6 * 7)", code + "open(os.path.abspath('gone'))")
    course.edit("book/tr/other.md", "cell}\n", "cell}\n:tags: [raises-exception]\n")
    course.build()
    assert "directory: '…/book/tr/gone'" in course.page("tr/other.html").text
    paths = [str(course.root).encode(), sys.prefix.encode(), str(PACKAGE).encode()]
    assert not [n for n, data in course.published().items() for p in paths if p in data]


def test_a_student_edition_built_over_a_full_one_holds_no_solution(course):
    def leaks():
        return [
            name
            for name, data in course.published().items()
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
    for name in ("docs/exam.md", "tests/marks.csv", "book/tr/words/exam.txt"):
        course.write(name, "1")
    course.write("book/tr/notes/part.md", "![a](in.svg) <!-- Hushword -->")
    course.edit(OTHER, "print(6 * 7)", "open('marks.csv').close()")
    links = "{download}`linked.csv` [a](index.md)\n\n```{include} notes/part.md\n```\n"
    course.write(OTHER, course.read(OTHER) + links)

    def packed(**options):
        course.build(languages=("tr",), **options)
        files = {n.partition("_course/")[2]: d for n, d in course.published().items()}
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
    frame = {
        "built-from.txt",
        "pyproject.toml",
        "_config.yml",
        "_toc.yml",
        "book/index.md",
    }
    assert packed() == frame | {f"book/tr/{name}" for name in public}
    assert packed(solutions=False) == {"built-from.txt"}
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
        ":::{solution} ex-more\nHushword\n:::",
        "````{solution} ex-more\n```\nHushword\n```\n````",
        "$$\n% Hushword\nx\n$$",
        '+++ {"tags": ["remove-cell"]}\n\nHushword\n\n+++',
    ],
)
def test_other_ways_to_hide_an_answer_work(course, hiding):
    course.write(OTHER, course.read(OTHER) + EXERCISE + hiding)
    course.build(languages=("tr",), solutions=False)
    assert not [
        name for name, data in course.published().items() if b"Hushword" in data
    ]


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


MALFORMED = [
    "```{solution} ex-more\nA:\n\n```\n\nHush\n```\n\nB\n```",
    "```{solution} ex-more\n```python\nx\n```\nHush\n```",
    ":::{solution} ex-more\n:::{note}\nx\n:::\nHush\n:::",
    "<details>\n```{solution} ex-more\nHush\n```\n</details>",
    "    ```{solution} ex-more\n    Hush\n    ```",
    "``{solution} ex-more\nHush\n``",
    "{solution} ex-more\nHush",
    ":::solution\nHush\n:::",
    "```{solution}ex-more\nHush\n```",
    "```{solutoin} ex-more\nHush\n```",
    "```{solution-start} ex-more\nHush\n```\n```{solution-end}\n```",
    "```{solution-start} ex-more\n```\n## Hush\n```{solution-end}\n```",
    "Hush\n```{solution-end}\n```",
]


@pytest.mark.parametrize("solutions", [True, False])
@pytest.mark.parametrize("malformed", MALFORMED)
def test_a_malformed_solution_is_refused(tmp_path, malformed, solutions):
    course = Sample.of(tmp_path, a=EXERCISE + malformed)
    problems = course.problems(solutions=solutions)
    assert problems and all(p.startswith("book/tr/a.md:") for p in problems)
    assert not course.html.exists()


def test_a_hidden_solution_is_left_out_of_a_full_edition_and_its_wheel(tmp_path):
    text = solved("Hushword" + cell("print('Hushword')"))
    course = Sample.of(
        tmp_path, a=text.replace("start} ex-more", "start} ex-more\n:hidden:")
    )
    course.build()
    assert "More." in course.page("tr/a.html").text
    assert course.holding("Hushword") == []


def test_a_failed_student_build_says_that_solutions_remain(course):
    course.edit(LESSON, "total < 0", "total > 0")
    assert "still holds solutions" in course.run("build", "--no-solutions").stderr


@pytest.mark.parametrize(
    "link", ["{download}`lesson.md`", "```{literalinclude} ../th/lesson.md\n```"]
)
def test_a_chapter_with_withheld_parts_cannot_be_offered_as_a_file(course, link):
    course.write(OTHER, course.read(OTHER) + link)
    (problem,) = course.problems(languages=("tr",), solutions=False)
    assert problem.startswith(f"{OTHER}:12: lesson.md holds cells or solutions")


def test_a_removed_cell_reaches_no_notebook_and_no_more_of_the_wheel_than_builds(
    tmp_path,
):
    idle = "import math\nkey = 'Hushword'  # Hushword\nprint('Hushword')\nn = 40 + 1"
    text = (
        cell(idle, "remove-cell")
        + keeping("n=n")
        + cell("keep(a='Hushword')", "remove-cell")
    )
    text += cell("print(n + 1)  # Hushword", "remove-input") + cell("print(math.e > 2)")
    course = Sample.of(tmp_path / "course", a=text + "\nIt is {{ n }}.")
    course.build()
    assert course.holding("Hushword") == []
    notebook = course.files()["tr/downloads/a.ipynb"].decode()
    assert ("40 + 1" in notebook, "n + 1" in notebook, "42" in notebook) == (
        False,
        False,
        True,
    )
    assert run_notebook(course, "a") == "True\n"

    copy = Sample(tmp_path / "copy")
    with zipfile.ZipFile(*course.html.glob("downloads/*.whl")) as packed:
        packed.extractall(tmp_path / "whole")
    subprocess.run(
        [sys.executable, "-m", "rlbook", "new", copy.root],
        cwd=tmp_path / "whole",
        check=True,
    )
    assert copy.run("build").returncode == 0
    assert copy.page("tr/a.html").article == course.page("tr/a.html").article


# What a shown cell sets up, what a removed one then does, and what a later one reads.
UNSEEN = [
    ("xs = [1]", "xs = [2]", "xs"),
    ("xs = ys = [1]", "ys.append(2)", "xs"),
    ("k = 1\ndef f(): return k", "k = 2", "f()"),
    ("import numpy\nrng = numpy.random.default_rng(0)", "rng.random()", "rng.random()"),
    ("class A: rate = 1", "A.rate = 2", "A.rate"),
    ("f = (lambda xs: lambda: xs.pop())([1, 2])", "f()", "f()"),
    ("from helper import draw", "draw()", "draw()"),
    ("import gymnasium as g", "g.register('A-v0', 'a:A')", "g.spec('A-v0').id"),
]


def test_the_build_says_why_a_notebook_could_not_match_its_page(tmp_path):
    chapters = {
        f"c{n}": cell(start) + cell(unseen, "remove-cell") + cell(f"print({read})")
        for n, (start, unseen, read) in enumerate(UNSEEN)
    }
    course = Sample.of(tmp_path, **chapters)
    course.write(
        "book/tr/helper.py",
        "import random\nR = random.Random(1)\ndraw = lambda: R.random()",
    )
    course.build()
    for name, (start, _, _) in zip(chapters, UNSEEN, strict=True):
        line = 10 + start.count("\n")
        said = f"book/tr/{name}.md:{line}: this page gets no notebook, because"
        assert any(line.startswith(said) for line in course.said), start
        assert not course.page(f"tr/{name}.html").select('a[href$=".ipynb"]')
    assert not [name for name in course.files() if name.endswith(".ipynb")]


def test_only_the_shown_part_of_an_included_file_is_published(tmp_path):
    course = Sample.of(tmp_path, a="```{literalinclude} a.txt\n:end-before: END\n```")
    course.write("book/tr/a.txt", "Shown\nEND\nHushword\n")
    course.build()
    assert "Shown" in course.page("tr/a.html").text
    assert course.holding("Hushword") == []


def test_a_student_page_and_its_notebook_agree_and_keep_a_solutions_value(tmp_path):
    start = cell("import numpy as np\nrng = np.random.default_rng(0)\nxs = [1]")
    solution = solved(cell("xs.append(rng.random())") + keeping("n=len(xs)"))
    text = f"{start}\nFind {{{{ n }}}}.\n\n{solution}" + cell("print(xs, rng.random())")
    course = Sample.of(tmp_path / "course", a=text)
    course.build(solutions=False)
    assert "Find 2." in course.page("tr/a.html").text
    assert run_notebook(course, "a") == printed(course, "a")
    assert printed(course, "a").startswith("[1] ")


def test_a_wheel_holds_only_the_code_that_its_edition_uses(tmp_path):
    shown = cell(
        "from rlbook.mine import A, given\nimport helper\nprint(given(), helper.X)"
    )
    answer = cell(
        "from rlbook import mine\nfrom rlbook.present import Table\n"
        "Table({'Hushlabel': [mine.solve(), mine.A().key(), mine.p]})"
    )
    listed = "\n```{source} rlbook.key.whole\n```\n"
    course = Sample.of(
        tmp_path / "course", a=shown + solved(answer + listed)
    ).with_own_code()
    for place, text in {
        "code/rlbook/mine.py": "def given():\n    return 1\n\n"
        "class A:\n    def key(self):\n        return len('Hushkey')\n\n"
        "p, q = 1, 'Hushpair'\n"
        "if __name__ == '__main__':\n    solve()\n"
        "def _part():\n    return len('Hushpart')\n\n"
        "# Hushnote\ndef solve():\n    return _part()\n",
        "code/rlbook/key.py": "def whole():\n    return 'Hushwhole'\n",
        "code/rlbook/unused.py": "'Unused9'",
        "code/rlbook/marks.txt": "Unused9",
        "code/rlbook/publish/html/theme/assets/marks.txt": "Unused9",
        "_static/marks.txt": "Unused9",
        "_static/own.css": "body { background: url(paper.svg) }",
        "_static/paper.svg": "<svg/>",
        "book/tr/helper.py": "X = 2",
        "book/tr/catalogue/own.po": 'msgid "Hushlabel"\nmsgstr "Gizli"\n\n'
        'msgid "Unused9"\nmsgstr "Özel"\n',
    }.items():
        course.write(place, text)
    words = ["Hushlabel", "Hushpart", "Hushnote", "Hushwhole", "Hushkey", "Hushpair"]
    assert course.run("build").returncode == 0
    assert [word for word in [*words, "Unused9"] if course.holding(word)] == words
    assert "tr/_static/paper.svg" in course.files()
    assert course.run("build", "--no-solutions").returncode == 0
    assert (
        course.holding("Hush") + course.holding("Unused9") + course.holding("key.py")
        == []
    )
    assert run_notebook(course, "a") == printed(course, "a") == "1 2\n"


def test_all_the_shipped_code_is_there():
    code = [place for place in shipped() if place.startswith("code/")]
    assert code and [place for place in code if not (ROOT / place).exists()] == []
