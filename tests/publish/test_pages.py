"""What a build makes of a chapter."""

import json
import subprocess
import sys

import pytest

from tests.publish.courses import Sample, differing, files_of


@pytest.mark.parametrize(
    ("code", "prose", "tex", "figure"),
    [
        ("tr", "−1.234,50", "x = -1.234{,}5", "Şekil\xa01.1"),
        ("th", "−1,234.50", "x = -1{,}234.5", "รูปที่\xa01.1"),
    ],
)
def test_values_reach_prose_and_maths_in_each_format(built, code, prose, tex, figure):
    page = built.page(f"{code}/lesson.html")
    paragraph = page.select_one("#lesson-more > p")
    assert page.html["lang"] == code
    assert f"The total is {prose}," in paragraph.text
    assert paragraph.annotation.text == tex
    assert f"See {figure}" in paragraph.text
    assert "total < 0" not in page.text
    assert "keep(" not in page.text


def test_alt_text_is_computed_and_stays_text(built):
    images = built.page("tr/lesson.html").select("#fig-line img")
    assert [image["alt"] for image in images] == ['It ends at −1.234,5: "low" <b>'] * 2


def test_one_run_serves_both_editions(built):
    assert built.ran == ["lesson (tr, th)", "other (tr, th)"]


def test_a_solution_is_folded_under_its_own_word(built):
    solution = built.page("th/lesson.html").select_one("details.solution")
    assert solution.summary.text == "เฉลย"
    assert solution.table.tbody.text.strip() == "−2,469"
    assert not solution.has_attr("open")


def test_a_table_downloads_with_a_bom(built):
    csv = built.files()["tr/downloads/tab-total.csv"]
    assert csv == "\ufeffÖdül\r\n-1234,5\r\n".encode()


def test_a_notebook_has_plain_prose_and_every_cell_but_the_kept_values(built):
    cells = json.loads(built.files()["tr/downloads/lesson.ipynb"])["cells"]
    text = "\n".join("".join(cell["source"]) for cell in cells)
    assert "The total is −1.234,50, so $x = -1.234{,}5$." in text
    assert "**Alıştırma\xa01.1 (Double it)**" in text
    assert [cell["cell_type"] for cell in cells].count("code") == 3
    assert "secretcode" in text.partition("<details>")[2]
    assert not [word for word in ("{{", "{claim}", "{numref}", "keep(") if word in text]


def test_a_draft_marks_a_false_claim_in_a_folder_of_its_own(course):
    before = course.files()
    place = course.edit("book/tr/lesson.md", "total < 0", "total > 0")
    course.build(draft=True)
    assert course.page("tr/lesson.html", "draft").select("p > .false-claim")
    assert not course.page("th/lesson.html", "draft").select(".false-claim")
    assert any(line.startswith(place) for line in course.said)
    assert course.files() == before


def test_one_language_builds_alone(course):
    course.build(languages=("th",))
    assert not (course.html / "tr").exists()
    assert not course.page("th/lesson.html").select(".switch-language")
    assert course.problems(languages=("de",)) == ["_toc.yml:3: there is no de edition"]


def test_plain_pyplot_images_and_boxes_work(course):
    plot = "import matplotlib.pyplot as plt\nplt.plot([0.5, 1]);\n```\n\n"
    rest = (
        "```{caption} fig-own\n:alt: Up.\nMine.\n```\n\n![x](x.svg)\n\n```{note}\nHm."
    )
    course.write("book/th/x.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>')
    course.edit("book/th/other.md", "print(6 * 7)", plot + rest)
    course.build()
    page = course.page("th/other.html")
    assert page.select_one(".note .admonition-title").text == "หมายเหตุ"
    sources = [image["src"].partition("?")[0] for image in page.select("article img")]
    assert len(sources) == 3
    assert all((course.html / "th" / source).exists() for source in sources)


def test_pyplot_habits_work(course):
    cell = """import matplotlib.pyplot as plt
fig, axes = plt.subplots()
fig.colorbar(axes.imshow([[1, 2]]))
plt.tight_layout()
fig
```

```{caption} fig-own
:alt: Two squares.
Mine."""
    course.edit("book/th/other.md", "print(6 * 7)", cell)
    course.build(languages=("th",))
    assert len(course.page("th/other.html").select("figure")) == 1


def test_a_value_that_starts_a_line_stays_text(course):
    more = "{{ -total / 1e4:.0% }} of it.\n\n<div>{{ '<i>' * len([total]) }}</div>\n\n"
    course.edit("book/tr/lesson.md", "The total is", more + "The total is")
    course.build(languages=("tr",))
    assert "%12 of it.\n<i>" in course.page("tr/lesson.html").text


def test_a_hidden_table_needs_no_caption_and_shell_lines_work(course):
    cells = """!echo "hi?"
```

```{code-cell}
:tags: [remove-cell]
from rlbook.present import Table
Table({"A": [1]})"""
    course.edit("book/tr/other.md", "print(6 * 7)", cells)
    course.build(languages=("tr",))
    assert course.page("tr/other.html").select_one(".cell_output").text.strip() == "hi?"


def test_a_notebook_keeps_images_and_footnotes_and_no_removed_cell(course):
    course.write("book/tr/x.svg", "<svg/>")
    course.edit(
        "book/tr/lesson.md", "The total is", "![Up](x.svg) A[^n]\n\n[^n]: B\n\nThe"
    )
    course.edit("book/tr/lesson.md", "seed=COURSE_SEED)", "seed=COURSE_SEED); z = 5")
    course.build(languages=("tr",))
    notebook = course.files()["tr/downloads/lesson.ipynb"].decode()
    assert "![Up](data:image/svg+xml;base64,PHN2Zy8+) A<sup>1</sup>" in notebook
    assert "<sup>1</sup> B" in notebook
    assert "z = 5" not in notebook


def test_a_bibliography_a_logo_and_an_html_image_do_not_stop_the_build(course):
    course.write("refs.bib", "@misc{a, author={Robbins}, title={Designs}, year=1952}")
    course.write("a.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>')
    more = "bibtex_bibfiles: [refs.bib]\nlogo: a.svg\nexclude_patterns: [other.md]\n"
    course.write("_config.yml", course.read("_config.yml") + more)
    course.write("book/tr/x.svg", "<svg/>")
    text = '<img src="x.svg" alt="a">\n\n{cite}`a`\n\n```{bibliography}\n```\n'
    course.write("book/tr/other.md", course.read("book/tr/other.md") + text)
    course.build(languages=("tr",))
    page = course.page("tr/other.html")
    assert "Designs" in page.text
    assert (course.html / "tr" / page.article.img["src"]).exists()


def test_a_cell_that_translates_at_once_runs_for_each_language(course):
    for code in ("tr", "th"):
        cell = 'from rlbook.present.words import _\nprint(_("Arm {n}", n=1000))'
        course.edit(f"book/{code}/other.md", "print(6 * 7)", cell)
    course.build()
    assert "Kol 1.000" in course.page("tr/other.html").text
    assert "ตู้ 1,000" in course.page("th/other.html").text


def test_plain_jupyter_book_gives_the_same_book_and_exit_status(tmp_path):
    course = Sample.create(tmp_path / "course").with_own_code()
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
    command += ["build", "."]
    assert subprocess.run(command, cwd=course.root).returncode == 0
    other = tmp_path / "other"
    assert course.run("build", "--build-folder", str(other)).returncode == 0
    assert differing(course.files(), files_of(other / "html")) == []

    course.edit("book/th/lesson.md", "total < 0", "total > 0")
    assert subprocess.run(command, cwd=course.root).returncode == 1
    assert differing(course.files(), files_of(other / "html")) == []


def test_the_book_holds_no_by_products(built):
    top = {
        path.name for path in built.html.iterdir() if files_of(path) or path.is_file()
    }
    own = {".rlbook.json", "offline.json", "offline-files.json", "offline-worker.js"}
    assert top == own | {"index.html", "assets", "downloads", "tr", "th"}
    in_edition = {
        name.split("/")[1] for name in built.files() if name.startswith("tr/")
    }
    pages = {f"{name}.html" for name in ("index", "lesson", "other", "search")}
    indexes = {"search-index.js", "work-index.js"}
    assert in_edition == pages | indexes | {"downloads", "figures"}


def test_titles_lose_their_markup_outside_the_page(course):
    course.edit("book/tr/other.md", "# Other", "# The *other* $k$ `<b>`")
    course.build()
    assert course.page("tr/other.html").title.text.startswith("The other k <b> · ")
    assert course.page("index.html").title.text.startswith("Ödül çoğu kez büyüktür · ")


def test_a_long_simulation_shows_no_progress_in_the_page(course):
    cell = "import rlbook.progress as p\np.QUIET_SECONDS = 0\nprint(sum(p.progress(4)))"
    course.edit("book/tr/other.md", "print(6 * 7)", cell)
    course.build(languages=("tr",))
    assert course.page("tr/other.html").select_one(".cell_output").text.strip() == "6"
