"""The shipped families of questions, against answers worked out by another route."""

import inspect
import re
from importlib import import_module
from itertools import islice

import pytest

from rlbook.publish.export.teach.quiz.families import load_families
from rlbook.publish.export.teach.quiz.variants import VARIANTS
from rlbook.publish.export.teach.quiz.wording import read_wordings
from rlbook.publish.source.tokens import walk
from rlbook.publish.source.wording import wording_slips
from tests.teach.quizzes import EDITIONS, PRIVATE, chapter_of, quiz_of

NAMES = [listed.name for listed in EDITIONS["tr"].chapters]
FAMILIES = {name: load_families(PRIVATE.files(name, ".py")) for name in NAMES}
each_chapter = pytest.mark.parametrize("chapter", [n for n in NAMES if FAMILIES[n]])
each_family = pytest.mark.parametrize(
    ("chapter", "name"), [(chapter, n) for chapter in NAMES for n in FAMILIES[chapter]]
)


def other_route(chapter, name):
    module = import_module(f"tests.teach.answers.{chapter.replace('-', '_')}")
    assert not re.search(r"(import|from) rlbook", inspect.getsource(module))
    return getattr(module, name)


def wording_of(chapter, name, code):
    (path,) = PRIVATE.files(chapter, f".{code}.md")
    return read_wordings(chapter_of(chapter, code), path)[name]


def names_shown(text):
    return set(re.findall(r"\w+", " ".join(re.findall(r"\{\{(.+?)\}\}", text))))


def test_each_numbered_chapter_has_two_families_in_every_edition():
    numbered = [
        name
        for name in NAMES[1:]
        if chapter_of(name, "tr").front_matter.get("numbered", True)
    ]
    assert numbered
    for name in numbered:
        worded = {key for key, family in FAMILIES[name].items() if family}
        for code in EDITIONS:
            chapter, paths = chapter_of(name, code), PRIVATE.files(name, f".{code}.md")
            worded &= {key for path in paths for key in read_wordings(chapter, path)}
        assert len(worded) >= 2, name


@each_family
def test_another_route_gives_each_answer(chapter, name):
    solve = other_route(chapter, name)
    needed = inspect.signature(solve).parameters
    for question in islice(FAMILIES[chapter][name].questions(seed=1), 100):
        right = solve(**{each: question.values[each] for each in needed})
        assert question.answer == pytest.approx(float(right), rel=1e-7, abs=1e-7)


@each_family
def test_each_edition_shows_all_that_the_answer_needs(chapter, name):
    needed = set(inspect.signature(other_route(chapter, name)).parameters)
    for code in EDITIONS:
        wording = wording_of(chapter, name, code)
        assert needed <= names_shown(wording.question)
        assert "answer" in names_shown(wording.explanation)


@each_family
def test_answers_differ_too_much_to_be_copied_or_guessed(chapter, name):
    for seed in range(10):
        questions = list(islice(FAMILIES[chapter][name].questions(seed), VARIANTS))
        answers = [round(each.answer, each.places) for each in questions]
        assert len(set(answers)) >= VARIANTS / 2
        assert max(map(abs, answers)) < 1000


def test_going_at_once_and_waiting_each_win_in_a_quiz():
    for seed in range(10):
        drawn = FAMILIES["planning"]["three_periods_left"].questions(seed)
        values = (each.values["q"] for each in islice(drawn, VARIANTS))
        assert {going > waiting for going, waiting in values} == {True, False}


@each_chapter
def test_the_editions_ask_the_same_twenty_variants(chapter):
    turkish, thai = (quiz_of(chapter, code) for code in EDITIONS)
    for one, other in zip(turkish, thai, strict=True):
        assert [v.answer for v in one.variants] == [v.answer for v in other.variants]
        for family in (one, other):
            assert len({variant.words for variant in family.variants}) == 20


@each_chapter
@pytest.mark.parametrize("code", EDITIONS)
def test_no_result_is_typed_and_the_glossary_is_kept(chapter, code):
    (path,) = PRIVATE.files(chapter, f".{code}.md")
    tokens = walk(chapter_of(chapter, code).parser, path.read_text("utf-8"), 1)
    assert list(wording_slips(tokens, EDITIONS[code].folder)) == []
