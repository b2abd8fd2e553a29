"""The book on paper: its PDFs, and a page printed from a browser."""

import io
import re

import pytest
from pypdf import PdfReader

from tests.book.pages import CHAPTERS, LANGUAGES, soup
from tests.publish.courses import Sample, cell

pytestmark = pytest.mark.book

BACK = {"tr": ["İpuçları", "Çözümler"], "th": ["คำใบ้", "เฉลย"]}


def numbered(start, count):
    return [str(start + n) for n in range(count)]


def table(numbers):
    rows = ["x" * len(numbers), "-" * len(numbers), numbers]
    return "".join(f"\n|{'|'.join(row)}|" for row in rows) + "\n"


# Numbers, by which each wide thing is found again on paper.
WIDE = {
    "scaled table": (numbered(110000, 14), table),
    "table in parts": (numbered(120000, 45), table),
    "sum": (numbered(130000, 30), lambda n: f"\n$$\n{' + '.join(n)}\n$$ (eq-sum)\n"),
    "fraction": (
        numbered(140000, 30),
        lambda n: f"\n$$\n\\frac{{{' + '.join(n)} }}{{2}}\n$$\n",
    ),
    "inline": (
        numbered(150000, 20),
        lambda n: f"\nSo $\\sqrt{{{' + '.join(n)} }}$ it is.\n",
    ),
    "code": (numbered(160000, 30), lambda n: cell(f"x = [{', '.join(n)}]")),
}
EXERCISES = """
```{exercise} Doubling
:label: ex-other
Questionword.
```

```{answer} {{ 86421 * 2 }}
Promptword:
```

```{hint}
:class: dropdown
Hintword.
```

````{solution} ex-other
Solutionword.

```{toggle}
Innerword.
```

Lastword.
````

```{hint}
:class: dropdown
Asideword.
```

````{exercise}
:nonumber:
Unlabelled.

```{hint}
:class: dropdown
Nestedword.
```
````

```{exercise-start} With $x$
:label: Ex_gated
:class: dropdown
```

Gated.

```{exercise-end}
```

```{hint}
:class: dropdown
Gatedword.
```
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    made = Sample.create(tmp_path_factory.mktemp("paper"), ["tr"])
    wide = "".join(write(numbers) for numbers, write in WIDE.values())
    same = "\n## Same\n\nText.\n"
    live = cell("print(4321 * 5678)", "live")
    made.write("book/tr/lesson.md", made.read("book/tr/lesson.md") + same)
    made.write("book/tr/other.md", f"(other)=\n# Other\n{same}{live}{EXERCISES}{wide}")
    made.build(pdf=True)
    return made


@pytest.fixture(scope="module")
def pdf(course):
    return PdfReader(course.html / "tr/downloads/rlbook-tr.pdf")


def page_with(pdf, word):
    (number,) = [
        n for n, page in enumerate(pdf.pages, 1) if word in page.extract_text()
    ]
    return number


def linked_from(pdf, number):
    links = (link.get_object() for link in pdf.pages[number - 1].get("/Annots", []))
    places = (pdf.named_destinations[link["/Dest"]] for link in links)
    return {pdf.get_destination_page_number(place) + 1 for place in places}


def lost_in(pdf):
    """The wide things of which some number is missing. A PDF drops what is cut off."""
    printed = re.sub(r"\s", "", "".join(page.extract_text() for page in pdf.pages))
    return [
        name
        for name, (numbers, _) in WIDE.items()
        if not all(n in printed for n in numbers)
    ]


def test_nothing_wide_is_cut_off(pdf):
    assert lost_in(pdf) == []


def test_hints_and_solutions_stand_apart_at_the_back_linked_both_ways(pdf):
    words = ["Questionword", "Hintword", "Solutionword"]
    question, hint, solution = (page_with(pdf, word) for word in words)
    assert question < hint < solution == page_with(pdf, "Innerword")
    assert page_with(pdf, "Lastword") == solution
    assert page_with(pdf, "Asideword") < hint  # it belongs to no exercise
    assert page_with(pdf, "Nestedword") == page_with(pdf, "Gatedword") == hint
    assert "With" in pdf.pages[hint - 1].extract_text()
    for there in (hint, solution):
        for start, end in ((question, there), (there, question)):
            assert end in linked_from(pdf, start)
            assert f"sayfa {end}" in pdf.pages[start - 1].extract_text()
    assert "Doubling" in pdf.pages[solution - 1].extract_text()


def test_a_live_block_has_its_result_and_an_answer_only_its_prompt(pdf):
    assert page_with(pdf, "4321") == page_with(pdf, str(4321 * 5678))
    assert page_with(pdf, "Promptword") == page_with(pdf, "Questionword")
    assert not any(re.search("172.?842", page.extract_text()) for page in pdf.pages)


def test_chapters_with_the_same_heading_keep_their_own_pages(pdf):
    marks = [mark for item in pdf.outline if isinstance(item, list) for mark in item]
    first, second = (
        pdf.get_destination_page_number(m) for m in marks if m.title == "Same"
    )
    assert first < second


def test_a_phone_prints_wide_things_whole_and_is_left_as_it_was(course, browser):
    with browser.new_page(viewport={"width": 360, "height": 740}) as tab:
        tab.goto((course.html / "tr/other.html").as_uri())
        tab.evaluate("document.fonts.ready.then(() => scrollTo(0, 600))")
        printed = PdfReader(io.BytesIO(tab.pdf(prefer_css_page_size=True)))
        assert lost_in(printed) == []
        assert tab.locator("article table").count() == 2
        assert not tab.locator(
            "article details[open], table[style], table[hidden]"
        ).count()
        assert tab.evaluate("scrollY") == 600


def printed_text(tab):
    return "".join(
        page.extract_text() for page in PdfReader(io.BytesIO(tab.pdf())).pages
    )


def test_the_dark_theme_has_the_figures_for_paper_before_it_needs_them(course, browser):
    with browser.new_page(color_scheme="dark") as tab:
        tab.goto((course.html / "tr/lesson.html").as_uri())
        assert tab.locator("img.only-light").evaluate("image => image.naturalWidth")
        assert "It ends at" not in printed_text(tab)


def test_a_figure_that_has_not_arrived_is_printed_as_its_finding(course, browser):
    with browser.new_page() as tab:
        tab.route("**/figures/*", lambda route: route.abort())
        tab.goto((course.html / "tr/lesson.html").as_uri())
        tab.evaluate("dispatchEvent(new Event('beforeprint'))")
        assert tab.locator(".absent-figure").inner_text().startswith("It ends at")
        tab.evaluate("dispatchEvent(new Event('afterprint'))")
        assert not tab.locator(".absent-figure, img[hidden]").count()


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_pdf_has_contents_page_numbers_bookmarks_and_solutions(book, code):
    pdf = PdfReader(book / code / "downloads" / f"rlbook-{code}.pdf")
    assert b"file:" not in pdf.stream.getvalue()
    chapters = [page for page in CHAPTERS if page.startswith(code)]
    bookmarks = [mark for mark in pdf.outline if not isinstance(mark, list)]
    titles = [soup(book, page).h1.contents[-1].text for page in chapters]
    assert [mark.title for mark in bookmarks] == [*titles, *BACK[code]]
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

    places = pdf.named_destinations.items()
    moved = [
        pdf.get_destination_page_number(to) + 1
        for name, to in places
        if re.fullmatch(r"/back-\d+", name)
    ]
    solutions = [
        s for page in chapters for s in soup(book, page).select("details.solution")
    ]
    assert sum(number >= starts[-1] for number in moved) == len(solutions) > 0
