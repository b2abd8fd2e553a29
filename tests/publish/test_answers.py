"""`{answer}`: where it may stand, and where its value may go."""

import json

import pytest

from rlbook.files.problems import SourceError
from rlbook.publish.check import check_course
from tests.publish.courses import Sample, cell, keeping

PAGE = "book/tr/a.md"


def exercise(label="ex-a", more=""):
    return f"```{{exercise}}\n:label: {label}\n{more}Work it out.\n```\n\n"


def solution(label="ex-a", more=""):
    return f"```{{solution}} {label}\n{more}Think.\n```\n\n"


def answer(value="{{ 1 }}", prompt="Howmuch?"):
    return f"```{{answer}} {value}\n{prompt}\n```\n\n"


def test_the_value_is_only_in_the_fields_markup_and_never_for_students(tmp_path):
    asked = answer("{{ total / 2:.1f }}", "Howmuch is $x_{{ 2:d }}$?")
    asked += answer("{{ np_list:.0% }}")
    kept = keeping("total=2 * 86421.25, np_list=np.array([0.3, -0.125])")
    course = Sample.of(tmp_path, a=cell("1") + kept + exercise() + asked + solution())
    course.build()
    page = course.page("tr/a.html")
    one, other = page.select("form.answer")
    assert [one["data-id"], other["data-id"]] == ["ex-a-1", "ex-a-2"]
    assert one.label["for"] == one.input["id"] and one.label.select(".katex")
    assert json.loads(one["data-expected"])[0]["shown"] == 864213
    assert [x["shown"] for x in json.loads(other["data-expected"])] == [30, -13]
    assert "noktalı virgül" in other.small.text and not one.small.text
    assert "421" not in page.text
    made = {"tr/a.html", "tr/search-index.js", "tr/downloads/a.ipynb"}
    assert made <= set(course.holding("Howmuch"))
    for shown in ("86421", "86.421"):
        assert made & set(course.holding(shown)) <= {"tr/a.html"}
    course.build(solutions=False)
    assert course.holding("Howmuch") == course.holding("86421") == []


def test_what_is_hidden_takes_its_answer_along(tmp_path):
    hint = "```{hint}\n:class: dropdown\nHushhint\n```\n\n"
    text = keeping("one=86421, two=97531")
    text += exercise(more=":hidden:\n") + answer("{{ one }}", "Hushone") + hint
    text += exercise("ex-b") + answer("{{ two }}", "Hushtwo")
    text += solution("ex-b", ":hidden:\n") + exercise("ex-c") + answer()
    course = Sample.of(tmp_path, a=text)
    course.build()
    forms = course.page("tr/a.html").select("form.answer")
    assert [form["data-id"] for form in forms] == ["ex-c-1"]
    words = ("Hushone", "Hushtwo", "Hushhint", "86421", "97531")
    found = [name for word in words for name in course.holding(word)]
    assert [name for name in found if "test_answers" not in name] == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (answer(), "after its {exercise}"),
        (exercise() + solution() + answer(), "after its {exercise}"),
        (exercise() + "## Next\n\n" + answer(), "after its {exercise}"),
        (f"````{{exercise}}\n:label: ex-a\n\n{answer()}````", "top level"),
        (exercise() + "> ```{answer} {{ 1 }}\n> Howmuch?\n> ```", "top level"),
        ("```{exercise}\nWork.\n```\n\n" + answer(), ":label:"),
        (exercise() + answer(""), "one value"),
        (exercise() + answer("3"), "one value"),
        (exercise() + answer("{{ 1 }} {{ 2 }}"), "one value"),
    ],
)
def test_an_answer_out_of_place_is_refused_with_its_line(tmp_path, text, cause):
    course = Sample.of(tmp_path, a=text)
    place = course.edit(PAGE, "{answer}", "{answer}")
    with pytest.raises(SourceError) as refusal:
        check_course(course.root)
    (problem,) = [problem.describe(course.root) for problem in refusal.value.problems]
    assert problem.startswith(f"{place}:") and cause in problem


def test_an_answer_with_no_number_or_no_prompt_is_refused_with_its_line(tmp_path):
    values = [
        '"a"',
        "[]",
        "[[1, 2]]",
        "1 > 0",
        "1e999",
        "estimate([1, 2]):.1f",
        "1 / 3",
    ]
    answers = [*(answer(f"{{{{ {x} }}}}") for x in values), answer("{{ 5 }}", "")]
    course = Sample.of(tmp_path, a=exercise() + "".join(answers))
    places = [course.edit(PAGE, each, each) for each in answers]
    assert [problem.partition(": ")[0] for problem in course.problems()] == places


def test_an_included_answer_is_refused(tmp_path):
    course = Sample.of(tmp_path, a=exercise() + "```{include} part.txt\n```")
    course.write("book/tr/part.txt", answer())
    (problem,) = course.problems(solutions=False)
    assert problem.startswith("book/tr/part.txt:1:") and "top level" in problem


def test_editions_ask_for_the_same_values_in_the_same_order(tmp_path):
    course = Sample.create(tmp_path)
    pair = [answer("{{ total }}"), answer("{{ 2 * total }}")]
    for code, answers in (("tr", pair), ("th", pair[::-1])):
        start = "```{solution-start}"
        course.edit(f"book/{code}/lesson.md", start, "".join(answers) + start)
    with pytest.raises(SourceError, match=r"\{answer\} \{\{2\*total"):
        check_course(course.root)
