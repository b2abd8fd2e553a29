"""Every lesson of the book has code to run, code to write, and hints."""

import pytest

from rlbook.publish.source.cells import Block
from tests.exercises.chapters import chapters_of, exercises_of, stubs_of
from tests.exercises.programs import RIGHT, WRONG
from tests.publish.courses import ROOT


@pytest.fixture(scope="module")
def chapters():
    return chapters_of(ROOT)


def test_every_numbered_chapter_has_a_live_block_and_two_stubs(chapters):
    lessons = {
        name: chapter
        for name, chapter in chapters.items()
        if chapter.listed.name != "index" and chapter.front_matter.get("numbered", True)
    }
    live = {n for n, c in lessons.items() if any("live" in x.tags for x in c.cells)}
    assert lessons and lessons.keys() - live == set()
    assert [name for name in lessons if len(stubs_of(lessons[name])) < 2] == []


def is_folded_hint(block):
    is_hint = isinstance(block, Block) and block.kind == "hint"
    return is_hint and block.directive.options.get("class") == "dropdown"


def test_every_exercise_has_a_folded_hint_just_before_its_solution(chapters):
    lacking = [
        f"{name}: {exercise.label}"
        for name, chapter in chapters.items()
        for exercise in exercises_of(chapter)
        if not (exercise.solution and is_folded_hint(exercise.given[-1]))
    ]
    assert lacking == []


def test_every_stub_has_a_checked_solution_and_right_and_wrong_programs(chapters):
    stubs = [stub for chapter in chapters.values() for stub in stubs_of(chapter)]
    assert [stub.label for stub in stubs if stub.solved == stub.stub] == []
    labels = {stub.label for stub in stubs}
    assert {label for label, _ in RIGHT} == labels
    assert {label for label, *_ in WRONG} == labels
