"""What a failed build says, and how early."""

import pytest

from rlbook.files.catalogue import entries
from rlbook.files.migration import ADDED
from rlbook.present.checks import Verdict
from rlbook.present.language import Language, using
from tests.publish.courses import ROOT, Sample, cell

TR, TH = "book/tr/lesson.md", "book/th/lesson.md"
FIRST_RELEASE = """\
msgid "The code that built this book (wheel)"
msgstr "Kod"

msgid ""
"This notebook needs the rlbook package. Download its wheel from the book, "
"put it beside this file, and run `{command}` once."
msgstr "Kurun: {command}"
"""
EARLY = [
    ("{{ totl }}", "unknown value totl; did you mean total?"),
    ("{{ turn }}", "turn takes different values"),
    ("{claim}`total >`", "no Python expression"),
    ("{claim}`1 < 2`", "cannot fail"),
    ("A **bold start", "no bold text"),
    ("{ref}`nowhere`", "undefined label: 'nowhere'"),
    ("{doc}`gone`", "gone"),
    (r"$\oops {{ total }}$", "bad maths"),
    ("```{nope}\n```", "Unknown directive"),
    ("![a](gone.png)", "gone.png"),
]


def test_a_false_claim_is_listed_once_with_each_editions_sentence(course):
    claim = "{claim}`total > 0`"
    places = [
        course.edit(TR, "The seed", f"İlki. {{{{ 2 }}}}. *kol* kârda.{claim} The seed"),
        course.edit(TR, "Double {{", f"Yine\nkârda!{claim} Double {{{{"),
        course.edit(TH, "The seed", f"ตู้นี้ได้ {{{{ total }}}}{claim} The seed"),
    ]
    second = places[1].split(":")
    (problem,) = course.problems()
    assert problem.split("\n    ") == [
        f"{places[0]}: false claim `total > 0`, where total = -1234.5",
        "“2. kol kârda.”",
        f"{second[0]}:{int(second[1]) + 1}: “Yine kârda!”",
        f"{places[2]}: “ตู้นี้ได้ −1,234.5”",
    ]


def test_every_missing_entry_comes_in_one_run_and_none_needs_a_second(course):
    code = "from rlbook.present import Label, Table\nword = Label('Third')\n"
    for place in ("book/tr/other.md", "book/th/other.md"):
        more = cell(code + "Table({'First': ['Second']})") + "{{ word }}"
        course.write(place, course.read(place) + more)
    for old in ('"Solution"', '"Copied"'):
        course.edit("book/th/catalogue/interface.po", old, old.upper())
    lacking = {(c, w) for c in ("tr", "th") for w in ("First", "Second", "Third")}
    lacking |= {("th", "Solution"), ("th", "Copied")}
    for runs in (["other (tr, th)"], []):
        problems = course.problems()
        assert course.ran == runs
        assert len(problems) == len(lacking)
        assert {(p.split("/")[1], p.split('"')[1]) for p in problems} == lacking


def test_a_label_in_the_only_language_of_a_course_needs_no_entry(tmp_path):
    code = (
        "from rlbook.present import Label, Table\nword = Label('Kazanç {n}', n=0.5)\n"
    )
    text = cell(code + "Table({'Çekiş': ['Toplam'], 'Reward': [1]})") + "{{ word }}"
    course = Sample.of(tmp_path, a=text)
    course.build()
    article = course.page("tr/a.html").article
    assert [x.text for x in article.select("th")] == ["Çekiş", "Ödül", "Toplam"]
    assert "Kazanç 0,5" in article.text
    assert [x.split(": ")[-1] for x in course.said if "as typed" in x] == ["“Toplam”"]

    course.write("book/tr/catalogue/a.po", 'msgid "Toplam"\nmsgstr "Hepsi"\n')
    course.build()
    assert "Hepsi" in course.page("tr/a.html").table.text


def test_what_needs_no_run_is_reported_before_any_cell_runs(tmp_path):
    code = cell("for turn in (1, 2):\n    1 / 0\ntotal = 1")
    course = Sample.of(tmp_path, a=code, b=cell("x = (1 +"))
    text = course.read("book/tr/a.md") + "\n\n".join(source for source, _ in EARLY)
    course.write("book/tr/a.md", text + "\n\n```{source} rlbook.stats.nope\n```\n")
    problems = course.problems()
    causes = [*(cause for _, cause in EARLY), "not defined", "SyntaxError"]
    assert len(problems) == len(causes)
    assert all(map(str.__contains__, problems, causes))
    assert course.said == []


@pytest.mark.parametrize(
    "code",
    [
        "from helper import note\nnote()",
        "from rlbook.present import keep as save\nsave(**{'name': 'a'})",
        "from helper import *",
    ],
)
def test_what_only_a_run_can_tell_is_not_refused_before_it(tmp_path, code):
    course = Sample.of(tmp_path, a=cell(code) + "![{{ name }}]({{ name }}.svg)")
    course.write("book/tr/a.svg", "<svg/>")
    helper = "from rlbook.present import keep\nname = 'a'\ndef note(): keep(name='a')"
    course.write("book/tr/helper.py", helper)
    assert course.problems() == []


def test_a_catalogue_of_the_first_release_still_serves(tmp_path):
    course = Sample.of(tmp_path, a=cell("print(1)"))
    place = "book/tr/catalogue/interface.po"
    new = ('"For notebooks', '"For instructors', '"This notebook needs', '"A package')
    kept = [e for e in course.read(place).split("\n\n") if not any(n in e for n in new)]
    course.write(place, "\n\n".join([*kept, FIRST_RELEASE]))
    course.build()
    links = course.page("tr/a.html").select('.downloads a[href$=".whl"]')
    assert [link.text for link in links] == ["Kod", "Kod: rlbook new"]
    assert "Kurun: %pip install" in course.read("_build/html/tr/downloads/a.ipynb")


def test_a_page_may_show_a_file_that_its_cell_writes(tmp_path):
    text = (
        cell("x = 3\nopen('made.svg', 'w').write('<svg/>');") + "![{{ x }}](made.svg)"
    )
    text += cell("for x in (1, 2): pass", "skip-execution")
    assert Sample.of(tmp_path, a=text).problems() == []


@pytest.mark.parametrize(("code", "start"), [("th", "เยี่ยมมาก"), ("de", "Well done")])
def test_a_stored_catalogue_gets_the_messages_that_came_later(tmp_path, code, start):
    (tmp_path / code / "catalogue").mkdir(parents=True)
    (tmp_path / code / "catalogue" / "a.po").write_text('msgid "a"\nmsgstr "b"\n')
    with using(Language.load(tmp_path / code)):
        assert str(Verdict()).startswith(start)


def test_both_editions_have_every_later_message():
    def messages(code):
        return {m for p in (ROOT / "book" / code).glob(ADDED) for m, _ in entries(p)}

    assert messages("tr") == messages("th") != set()
