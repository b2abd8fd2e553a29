"""What a reader takes away: notebooks, the wheel, tables and the PDFs."""

import csv
import os
import re
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import nbformat
import pytest
from pypdf import PdfReader

from tests.book.pages import CHAPTERS, LANGUAGES, soup
from tests.publish.courses import ROOT, Sample

pytestmark = pytest.mark.book


def install_wheel(book, folder):
    """An environment in which `rlbook` is the book's wheel, and not this checkout."""
    (wheel,) = book.glob("downloads/*.whl")
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-index"]
    subprocess.run([*pip, "--target", folder, wheel], check=True)
    one_core = {"OPENBLAS_NUM_THREADS": "1", "TQDM_DISABLE": "1"}
    return os.environ | one_core | {"PYTHONPATH": str(folder)}


def execute(notebook, folder, environment):
    result = folder / f"{notebook.parts[-3]}-{notebook.name}"
    nbformat.write(nbformat.read(notebook, 4), result)
    command = [sys.executable, "-c", "from nbclient.cli import main; main()"]
    subprocess.run(
        [*command, "--inplace", result], cwd=folder, env=environment, check=True
    )
    return [
        o for cell in nbformat.read(result, 4).cells for o in cell.get("outputs", [])
    ]


def test_every_notebook_runs_outside_the_checkout_and_matches_its_page(book, tmp_path):
    environment = install_wheel(book, tmp_path / "site")
    pages = [page for page in CHAPTERS if soup(book, page).select('a[href$=".ipynb"]')]
    notebooks = [book / f"{page.replace('/', '/downloads/')}.ipynb" for page in pages]
    assert len(notebooks) >= 20
    with ThreadPoolExecutor(2) as pool:
        ran = pool.map(lambda path: execute(path, tmp_path, environment), notebooks)
        for page, outputs in zip(pages, ran, strict=True):
            html = (book / f"{page}.html").read_text("utf-8")
            shown = [output.get("data", {}) for output in outputs]
            assert not [o for o in outputs if o.output_type == "error"], page
            assert not [o for o in outputs if "rlbook" in o.get("text", "")], page
            tables = [data["text/html"] for data in shown if "text/html" in data]
            assert tables == re.findall(r"<table><thead>.*?</table>", html, re.S), page
            figures = sum("image/png" in data for data in shown)
            assert figures == html.count('<img class="only-light"'), page


def test_the_wheel_holds_the_shipped_chapters_whole(book):
    (wheel,) = book.glob("downloads/*.whl")
    with zipfile.ZipFile(wheel) as packed:
        for page in CHAPTERS:
            source = (ROOT / "book" / f"{page}.md").read_text("utf-8")
            assert packed.read(f"rlbook/_course/book/{page}.md").decode() == source


def test_a_notebook_says_when_other_code_is_installed(book, tmp_path):
    environment = install_wheel(book, tmp_path / "site")
    (tmp_path / "site/rlbook/course.py").write_text("COURSE_SEED = 1\n")
    outputs = execute(book / "tr/downloads/index.ipynb", tmp_path, environment)
    assert "bu kitabı üreten koddan farklı" in outputs[0].text


@pytest.mark.parametrize("page", CHAPTERS)
def test_each_csv_has_the_rows_of_its_table(book, page):
    for figure in soup(book, page).select("figure.table"):
        path = (book / page).parent / figure.select_one("a[download]")["href"]
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.reader(file, delimiter=";" if page[:2] == "tr" else ","))
        assert len(rows) == len(figure.select("tr"))
        assert len({len(row) for row in rows}) == 1
        assert not re.search(r"(?m)^−\d[\d,.]*$", "\n".join(c for r in rows for c in r))


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_pdf_has_contents_page_numbers_bookmarks_and_solutions(book, code):
    pdf = PdfReader(book / code / "downloads" / f"rlbook-{code}.pdf")
    assert b"file:" not in pdf.stream.getvalue()
    chapters = [page for page in CHAPTERS if page.startswith(code)]
    bookmarks = [mark for mark in pdf.outline if not isinstance(mark, list)]
    assert [mark.title for mark in bookmarks] == [
        soup(book, page).h1.contents[-1].text for page in chapters
    ]
    marks = [
        m for item in pdf.outline for m in (item if isinstance(item, list) else [item])
    ]
    starts = [pdf.get_destination_page_number(mark) + 1 for mark in bookmarks]

    def text(number):
        return pdf.pages[number - 1].extract_text(extraction_mode="layout").rstrip()

    # Each line of the contents ends with its page, and each page with its own number.
    lines = [line for n in range(2, starts[0]) for line in text(n).split("\n")[:-1]]
    listed = [int(n) for line in lines for n in re.findall(r"  (\d+) *$", line)]
    assert listed == [pdf.get_destination_page_number(mark) + 1 for mark in marks]
    assert [int(text(number).split()[-1]) for number in starts] == starts

    first_chapter = "".join(
        p.extract_text() for p in pdf.pages[starts[1] - 1 : starts[2] - 1]
    )
    solutions = soup(book, chapters[1]).select("details.solution")
    assert first_chapter.count(solutions[0].summary.text) >= len(solutions) > 0


def test_chapters_with_the_same_heading_keep_their_own_pages_in_a_pdf(tmp_path):
    course = Sample.create(tmp_path, ["tr"])
    for place in ("book/tr/lesson.md", "book/tr/other.md"):
        course.write(place, course.read(place) + "\n## Same\n\nText.\n")
    pdf = PdfReader(course.build(pdf=True) / "tr/downloads/rlbook-tr.pdf")
    marks = [mark for item in pdf.outline if isinstance(item, list) for mark in item]
    first, second = (m for m in marks if m.title == "Same")
    assert pdf.get_destination_page_number(first) < pdf.get_destination_page_number(
        second
    )
