"""The shipped chapters' quizzes, drawn without a build."""

from functools import cache
from pathlib import Path

from rlbook.present.language import Language, using
from rlbook.publish.export.teach.private import Private
from rlbook.publish.export.teach.quiz.variants import draw_quiz
from rlbook.publish.source.chapter import read_chapters
from rlbook.publish.source.course import load_course
from tests.publish.courses import ROOT

COURSE = load_course(ROOT)
EDITIONS = {edition.code: edition for edition in COURSE.editions}
PRIVATE = Private(Path("no such folder"), "the tests' own seed")


@cache
def chapter_of(name, code):
    (listed,) = (each for each in EDITIONS[code].chapters if each.name == name)
    return read_chapters(COURSE, [listed])[0]


@cache
def language_of(code):
    return Language.load(EDITIONS[code].folder)


@cache
def quiz_of(name, code, private=PRIVATE):
    with using(language_of(code)):
        quiz, wordless = draw_quiz(chapter_of(name, code), private)
    assert wordless == []
    return quiz
