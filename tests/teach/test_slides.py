"""What goes on the slides, and what into the notes. tests/book checks their layout."""

import json
import re

import pytest
from PIL import Image

from rlbook.files.problems import SourceError
from rlbook.publish.check import check_course
from rlbook.publish.source.sync import accept, copy_cells
from tests.publish.courses import FRONT, Sample, cell, differing
from tests.teach.kits import kit_problems, make_kit

LESSON = """\
(lesson)=
# Cats & \\<dogs>

Opening question?

Opening remark.

```{admonition} Goals
:class: goals
- Goalword
```

(case)=
## Case

```{code-cell}
from rlbook.present import Column, Table, charts
from rlbook.present.figures import figure

prize = 2.5
```

% slide
Casestart: {{ 2 * prize }}'de, see {doc}`plain` and \\<b>.

Leadword:

$$
x = {{ prize }}
$$ (eq-x)

Afterword.

```{admonition} Guess
:class: predict
Guessword?
```

```{code-cell}
print("Printed beside a table")
Table({"Reward": Column([3 * prize], ".1f")})
```

```{caption} tab-prize
Tableword.
```

Resultword.

% no slide
```{code-cell}
figure(lambda: charts.chart("Step", "Reward", height=1.2)[0])()
```

```{caption} fig-off
:alt: Nothing
Offword.
```

% no slide
- Listword

% slide
```{code-cell}
:tags: [live]
shown_code = 1
```

```{admonition} Why?
:class: dropdown
Secretfold.
```

% no slide
(aside)=
## Aside

Secretaside.

(deeper)=
### Deeper

- Secretdeeper

(exercises)=
## Exercises

Secretintro.

```{exercise} Secrettitle
:label: ex-one
Secrettask.
```

```{answer} {{ prize:.1f }}
Secretprompt.
```

```{hint}
:class: dropdown
Secrethint.
```

- Secretbetween

```{solution-start} ex-one
```

Secretsolution.

```{code-cell}
print("Secretoutput")
```

```{solution-end}
```

(next)=
## Next

Closing question? See {ref}`aside`.
"""
PLAIN = """\
![A dot](../dot.png)

![Faraway](https://example.invalid/far.png)

<iframe src="https://example.invalid/film"></iframe>

<script>alert("Secretscript")</script>

## Nested

```{exercise}
:label: ex-open
Secrettask.
```

````{note}
```{hint}
Secrethint.
```
````

- Goes on
"""
NOTEBOOK = {
    "nbformat": 4,
    "nbformat_minor": 4,
    "metadata": {},
    "cells": [
        {
            "cell_type": "markdown",
            "metadata": {},
            "source": "# Book\n\n![x](../../dot.png)",
        },
        {"cell_type": "markdown", "metadata": {}, "source": "% slide\nMarked."},
        *(
            {"cell_type": "code", "metadata": {}, "source": code, "outputs": []}
            | {"execution_count": None}
            for code in ("quiet = 6", "print('<i>', quiet * 7)")
        ),
    ],
}
EXERCISE = "```{exercise}\n:label: ex-a\nDo.\n```\n\n"
UNNUMBERED = "---\nnumbered: false\n---\n# Page\n\n"


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    course = Sample.of(tmp_path_factory.mktemp("slides"), lesson="", plain=PLAIN)
    course.write("book/tr/lesson.md", FRONT + LESSON)
    course.write("book/tr/more/nb.ipynb", json.dumps(NOTEBOOK))
    course.write("book/tr/marked.md", UNNUMBERED + "One.\n\n% slide\nTwo.\n")
    course.write("book/tr/unmarked.md", UNNUMBERED + "- One\n")
    more = (f"  - file: book/tr/{n}\n" for n in ("more/nb", "marked", "unmarked"))
    course.write("_toc.yml", course.read("_toc.yml") + "".join(more))
    Image.new("RGB", (4, 4)).save(course.root / "book" / "dot.png")
    make_kit(course)
    return course


def deck(course, name):
    return course.page(f"tr/slides/{name}.html", "teach")


def blocks_of(course, name):
    """Each block's slide title, text and notes."""
    found = []
    for block in deck(course, name).select("section:not(.opening) .block"):
        for unseen in block.select(".katex-mathml"):
            unseen.extract()
        notes = block.select_one(".notes").extract()
        parts = (block.find_parent("section").h2, block, notes)
        found.append(tuple(" ".join(part.get_text().split()) for part in parts))
    return found


def test_numbered_chapters_and_marked_pages_get_a_deck(taught):
    folder = taught.root / "_build/teach/tr/slides"
    names = {p.relative_to(folder).as_posix() for p in folder.rglob("*.*")}
    assert names == {"lesson.html", "plain.html", "more/nb.html", "marked.html"}
    assert blocks_of(taught, "marked") == [("Page", "Two.", "One.")]


def test_blocks_keep_their_order_and_prose_goes_to_its_own(taught):
    assert blocks_of(taught, "lesson") == [
        ("Cats & <dogs>", "Opening question?", "Opening remark."),
        ("Cats & <dogs>", "Goals Goalword", ""),
        ("Case", "Casestart: 5'te, see Page plain and <b>.", ""),
        ("Case", "x=2,5(1.1)", "Leadword:Afterword."),
        ("Case", "Guess Guessword?", ""),
        ("Case", "Tablo 1.1 Tableword. Ödül 7,5", "Resultword. Listword"),
        ("Case", "shown_code = 1", ""),
        ("Next", "Closing question? See Aside.", ""),
    ]


def test_a_prediction_has_a_slide_to_itself(taught):
    slide = deck(taught, "lesson").select_one(".predict").find_parent("section")
    assert len(slide.select(".block")) == 1
    assert len(slide.find_previous_sibling("section").select(".block")) == 2


@pytest.mark.parametrize("name", ["lesson", "plain"])
def test_nothing_of_an_exercise_or_of_what_is_marked_off(taught, name):
    text = taught.read(f"_build/teach/tr/slides/{name}.html")
    assert re.findall(r"Secret[a-z]+|Offword", text) == []


def test_text_stays_text_and_links_go(taught):
    page = deck(taught, "lesson")
    assert page.html["lang"] == "tr"
    assert page.title.string.startswith("Cats & <dogs> · ")
    assert not page.select("dogs, b, a")


def test_an_unmarked_chapter_needs_no_other_file(taught):
    assert [text for _, text, _ in blocks_of(taught, "plain")] == [
        "",
        "Faraway",
        "Goes on",
    ]
    for name in ("plain", "more/nb"):
        page = deck(taught, name)
        assert [tag["src"][:15] for tag in page.select("[src]")] == ["data:image/png;"]
        styles = "".join(style.string for style in page.select("style"))
        assert not re.search(r"url\((?![\"']?data:)", styles)
        assert "Hakim El Hattab" in str(page.select_one("#notices"))


def test_a_notebook_shows_what_it_prints_with_its_code(taught):
    texts = [text for _, text, _ in blocks_of(taught, "more/nb")]
    assert texts == ["", "Marked.", "print('<i>', quiet * 7) <i> 42"]


def test_a_changed_setting_shows_its_new_numbers(taught, tmp_path):
    course = taught.copy(tmp_path / "course")
    course.edit("book/tr/lesson.md", "prize = 2.5", "prize = 4.5")
    make_kit(course)
    texts = " ".join(text for _, text, _ in blocks_of(course, "lesson"))
    assert all(new in texts for new in ("9'da", "x=4,5", "13,5"))


def test_marks_leave_no_trace_in_the_book(taught, tmp_path):
    course = taught.copy(tmp_path / "course")
    course.edit("book/tr/lesson.md", "(case)=\n", "(case)=\n% slide\n")
    course.edit("book/tr/lesson.md", "```{caption} tab", "% slide\n```{caption} tab")
    course.build()
    marked = course.files()
    unmarked = re.sub(r"% (no )?slide\n", "", course.read("book/tr/lesson.md"))
    course.write("book/tr/lesson.md", unmarked)
    course.build()
    assert {"tr/downloads/lesson.ipynb", "tr/work-index.js"} <= set(marked)
    # The instructors' wheel holds the chapter's source, and the list has its digest.
    changed = differing(marked, course.files())
    assert [n for n in changed if not n.endswith((".whl", ".json"))] == []
    assert not [name for name in marked if "reveal" in name]


def checked(course):
    try:
        check_course(course.root)
    except SourceError as error:
        return [problem.describe(course.root) for problem in error.problems]
    return []


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        *(
            (f"% {near}\nText.", 3, "write a slide mark as")
            for near in (
                "Slide",
                "slides",
                "no-slide",
                "noslide",
                "slide: Title",
                "slayt",
            )
        ),
        ("Text.\n\n% slide", 5, "no block below"),
        ("% slide\n% no slide\nText.", 3, "no block below"),
        ("% slide" + cell("x = 1", "remove-cell"), 3, "removed cell"),
        ("```{note}\n% slide\nText.\n```", 4, "top level"),
        ("- One\n% slide\n- Two", 4, "in two"),
        ("One\n% slide\ntwo.", 4, "in two"),
        ("% slide\n" + EXERCISE, 3, "never on slides"),
        (EXERCISE + "% slide\nMore.\n\n```{solution} ex-a\nSo.\n```", 8, "never on"),
        (EXERCISE + "% slide\n```{hint}\nSo.\n```", 8, "never on slides"),
    ],
)
def test_a_mark_that_would_be_lost_is_reported(tmp_path, text, line, cause):
    course = Sample.of(tmp_path, one=text)
    (found,) = [
        problem for problem in checked(course) if "slide" in problem.partition(" ")[2]
    ]
    assert found.startswith(f"book/tr/one.md:{line}:")
    assert cause in found


def test_teach_refuses_a_near_miss_but_no_other_comment(tmp_path):
    course = Sample.of(tmp_path, one="% my slides are old\nOne.\n\n% Slide\nTwo.")
    (found,) = kit_problems(course)
    assert found.startswith("book/tr/one.md:6: write a slide mark as")


def test_editions_must_have_the_same_marks_and_sync_keeps_them(tmp_path):
    course = Sample.create(tmp_path)
    accept(course.root)
    before, record = checked(course), course.read("_sync.toml")
    fence = "```{code-cell}\nprint"
    place = course.edit("book/tr/other.md", fence, f"% slide\n{fence}")
    (found,) = set(checked(course)) - set(before)
    assert f"{place} has `% slide` for a cell after (other)" in found
    course.edit("book/th/other.md", fence, f"% slide\n{fence}")
    assert checked(course) == before
    accept(course.root)
    assert course.read("_sync.toml") == record
    course.edit("book/tr/other.md", "6 * 7", "6 * 8")
    copy_cells(course.root, "tr")
    assert f"% slide\n{fence}(6 * 8)" in course.read("book/th/other.md")
