"""Quizzes from an instructor's own family: Moodle's file, the sheets and the key."""

import re
from decimal import Decimal
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from rlbook.files.problems import SourceError
from rlbook.present.language import using
from rlbook.present.quiz import Question
from rlbook.publish.export.teach.private import Private
from rlbook.publish.export.teach.quiz.moodle import Bank
from rlbook.publish.export.teach.quiz.sheets import sheets_and_key
from rlbook.publish.export.teach.quiz.variants import draw_quiz
from tests.publish.courses import ROOT, Sample
from tests.teach.kits import FAMILY, TEXT, with_quiz
from tests.teach.quizzes import chapter_of, language_of

PY, MD = "_private/methods.py", "_private/methods.tr.md"


@pytest.fixture
def course(tmp_path):
    """Only its private folder, with a quiz for a chapter that is shipped with none."""
    return with_quiz(Sample(tmp_path), "methods")


def drawn(course, code="tr", chapter="methods"):
    private = Private(course.root / "_private", "a seed")
    with using(language_of(code)):
        return draw_quiz(chapter_of(chapter, code), private)[0]


def bank_of(course, code="tr"):
    bank = Bank("Book")
    with using(language_of(code)):
        for family in drawn(course, code):
            bank.add("Chapter", family)
    return bank.xml()


def questions_of(course, code="tr"):
    return ElementTree.fromstring(bank_of(course, code))


def paper_of(course):
    with using(language_of("tr")):
        pages = sheets_and_key("Book", "Chapter", drawn(course), fonts="")
    return [BeautifulSoup(page, "html.parser") for page in pages]


def rewards_in(text):
    shown = re.search(r"rewards are (.*?)\. What", text)[1]
    return [int(each) for each in shown.replace("−", "-").split(",")]


def test_the_file_has_moodles_shape(course):
    assert re.match(
        rb"<\?xml version=.1.0. encoding=.UTF-8.\?>\n<quiz>", bank_of(course)
    )
    category, *questions = questions_of(course)
    assert category.get("type") == "category"
    assert category.findtext("category/text") == "$course$/Book/Chapter/A mean"
    assert len({each.findtext("name/text") for each in questions}) == 20
    for question in questions:
        assert (question.tag, question.get("type")) == ("question", "numerical")
        assert question.find("questiontext").get("format") == "html"
        assert question.find("generalfeedback").get("format") == "html"
        assert [each.get("fraction") for each in question.iter("answer")] == ["100"]


@pytest.mark.parametrize(("code", "mark"), [("tr", "{,}"), ("th", ".")])
def test_moodle_gets_points_and_students_their_own_decimal_mark(course, code, mark):
    for question in questions_of(course, code)[1:]:
        asked = question.findtext("questiontext/text")
        rewards = rewards_in(asked)
        right = f"{sum(rewards) / 3:.2f}"
        assert question.findtext("answer/text") == right
        assert question.findtext("answer/tolerance") == "0.01"
        assert r"\(Q\)" in asked
        explained = question.findtext("generalfeedback/text")
        assert rf"\({sum(rewards)} / 3 = {right.replace('.', mark)}\)" in explained


@pytest.mark.parametrize(
    ("answer", "places", "written", "tolerance"),
    [
        ("2.675", 2, "2.68", "0.01"),
        ("-0.001", 2, "0.00", "0.01"),
        ("0.000004", 6, "0.000004", "0.000001"),
        ("-12345.0", 0, "-12345", "0"),
    ],
)
def test_answers_are_plain_digits(course, answer, places, written, tolerance):
    course.edit(PY, "R.mean(), places=2", f"{answer}, places={places}")
    course.edit(MD, "{{ answer:.2f }}", "1")
    question = questions_of(course)[1]
    assert question.findtext("answer/text") == written
    assert question.findtext("answer/tolerance") == tolerance
    warns = "Binlik" in question.findtext("questiontext/text")
    assert warns == (abs(Decimal(written)) >= 1000)


def test_text_stays_text(course):
    odd = r"<script>&amp;]]> $$ \( a/b"
    course.edit(PY, "R=R", f"R=R, odd={odd + chr(7)!r}")
    course.edit(MD, "Quizword", "{{ odd }} `<b>` $a<b$")
    course.edit(MD, "# A mean", r"# /a/b \<i> &")
    category, question, *_ = questions_of(course)
    names = re.split("(?<!/)/(?!/)", category.findtext("category/text"))
    assert names[3:] == [" //a//b &lt;i&gt; &amp;"]
    asked = question.findtext("questiontext/text")
    assert (asked.count("$$"), asked.count(r"\(")) == (0, 2)
    sheets, key = paper_of(course)
    for page in (BeautifulSoup(asked, "html.parser"), sheets):
        assert odd in page.get_text()
        assert not page.select("script, b")
    assert "/a/b <i> &" in key.th.get_text()


def test_each_numbered_sheet_has_its_row_in_a_key_of_the_same_set(course):
    sheets, key = paper_of(course)
    rows = key.select(".answers > tr")
    assert len(rows) == 20
    for n, (sheet, row) in enumerate(
        zip(sheets.select(".sheet"), rows, strict=True), 1
    ):
        assert sheet.strong.text == row.th.text == f"Kâğıt {n}"
        mean = sum(rewards_in(sheet.get_text())) / 3
        shown = row.td.text.replace(",", ".").replace("−", "-")
        right, least, most = map(float, re.findall(r"-?[\d.]+", shown))
        assert (least, right, most) == pytest.approx(
            [round(mean, 2) + off for off in (-0.01, 0, 0.01)]
        )
    assert "Keyword" in key.get_text()
    assert "Keyword" not in str(sheets)
    code = re.search(r"Seri \w{4}", sheets.get_text())[0]
    assert code in key.get_text()
    course.edit(PY, "99", "98")
    assert code not in paper_of(course)[1].get_text()


def test_a_variant_in_which_a_slip_would_pass_is_drawn_again(course):
    course.edit(PY, "slips=[R.sum()]", "slips=[round(R.mean()) + 0.02]")
    (family,) = drawn(course)
    assert all(variant.answer % 1 for variant in family.variants)


def test_files_as_windows_saves_them_give_the_same_bank(course):
    clean = bank_of(course)
    for place, text in {PY: FAMILY, MD: TEXT}.items():
        course.write(place, "\ufeff" + text.replace("\n", "\r\n").rstrip())
    assert bank_of(course) == clean


def test_an_instructor_adds_to_shipped_families_and_drops_one(course):
    first, *others = drawn(course, chapter="three-arms")
    with_quiz(course, "three-arms")
    course.write("_private/three-arms.py", f"{FAMILY}\n{first.name} = None\n")
    *kept, added = drawn(course, chapter="three-arms")
    assert added.name == "mean"
    assert [[v.words for v in family.variants] for family in kept] == [
        [v.words for v in family.variants] for family in others
    ]


@pytest.mark.parametrize(
    ("place", "old", "new", "problem"),
    [
        (PY, "def mean(rng):", "def mean(rng)", f"{PY}:4: expected ':'"),
        (PY, "places=2", "places=0", f"{PY}:6: ValueError: the answer"),
        (PY, "return Q", "return 1, Q", f"{PY}:3: mean must return a Question"),
        (PY, "-20, 99", "1, 3", f"{PY}:3: mean gave only 8 different questions"),
        (
            PY,
            "rng.int",
            "type(rng)(type(rng.bit_generator)()).int",
            f"{PY}:3: mean must take all",
        ),
        (PY, "@family", "", f"{MD}:1: there is no family mean; is its @family"),
        (MD, "(mean)=", "(maen)=", f"{MD}:1: there is no family maen; did you mean"),
        (MD, "(mean)=\n", "", f"{MD}:1: a family's text is its (name)="),
        (MD, "?\n\n---", "?\n---", f"{MD}:1: a family's text is its (name)="),
        (
            MD,
            "{{ R }}",
            "{{ answer:.2f }}",
            f"{MD}:4: {{{{ answer:.2f }}}}: unknown value",
        ),
        (MD, "{{ R }}", "{{ R[0] % 2 }}", f"{MD}:1: this question has two answers"),
        (MD, "$Q$", r"$\nothing$", f"{MD}:4: bad maths"),
        (MD, "Keyword", "![](a.png)", f"{MD}:8: a quiz can hold only"),
        (MD, "Keyword", "<b>Keyword</b>", f"{MD}:8: a quiz can hold only"),
        (MD, "Keyword", "Large.{claim}`answer > 30` ", f"{MD}:8: false claim"),
        (MD, "(mean)=", f"{TEXT}\n(mean)=", f"{MD}:10: mean stands twice"),
    ],
)
def test_a_fault_is_named_with_its_line(course, place, old, new, problem):
    course.edit(place, old, new)
    with pytest.raises(SourceError) as refused:
        drawn(course)
    assert refused.value.problems[0].describe(course.root).startswith(problem)


def test_two_families_cannot_share_a_category(course):
    course.write(PY, FAMILY + FAMILY.replace("def mean", "def twin"))
    course.write(MD, f"{TEXT}\n{TEXT.replace('(mean)', '(twin)')}")
    with pytest.raises(SourceError, match="mean has this title too"):
        drawn(course)


@pytest.mark.parametrize(
    ("answer", "places"), [(float("nan"), 1), ([1], 1), (True, 0), (1, -1), (1, 7)]
)
def test_a_question_refuses_what_cannot_be_marked(answer, places):
    with pytest.raises(ValueError, match="must be"):
        Question(answer, places)


def test_the_manuals_family_joins_the_shipped_ones(tmp_path):
    manual, course = (ROOT / "docs/teaching.md").read_text("utf-8"), Sample(tmp_path)
    for place, code in re.findall(
        r"(?s)in `(_private/\S+)`.*?```\w+\n(.*?)```", manual
    ):
        course.write(place, code)
    *shipped, own = drawn(course, chapter="bandit")
    assert shipped and own.name == "one_step"
    for variant in own.variants:
        Q, R, alpha = variant.question.values.values()
        assert float(variant.answer) == pytest.approx((1 - alpha) * Q + alpha * R)
