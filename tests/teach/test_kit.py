"""The kit is private, follows the instructor's seed, and loses nothing of theirs."""

import subprocess

import pytest

from rlbook.files.problems import SourceError
from rlbook.publish.export.teach.private import Private
from tests.publish.courses import Sample, files_of
from tests.teach.kits import kit_problems, make_kit, with_quiz


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    course = with_quiz(
        Sample.create(tmp_path_factory.mktemp("taught"), ["tr"]), "lesson", ["tr"]
    )
    make_kit(course)
    return course


@pytest.fixture
def course(taught, tmp_path):
    return taught.copy(tmp_path / "course")


def kit_of(course):
    return files_of(course.root / "_build" / "teach")


def test_the_command_writes_each_edition_and_no_book(tmp_path):
    course = with_quiz(Sample.create(tmp_path), languages=["th"])
    course.write("_private/leson.py", "")
    assert course.run("teach").returncode == 0
    assert {"th/quiz.xml", "th/quiz/lesson.key.html"} < kit_of(course).keys()
    assert "Left out of tr, for want of a text: mean (lesson)." in course.said
    assert "These chapters have no quiz: other." in course.said
    assert "_private/leson.py is not used: its name fits no chapter." in course.said
    assert not course.html.exists()


def test_the_same_seed_gives_the_same_kit_and_another_gives_another(course):
    before = kit_of(course)
    seed = course.read("_private/seed.txt").strip()
    course.write("_private/seed.txt", f"\ufeff {seed}\r\n\r\n")
    make_kit(course)
    assert kit_of(course) == before
    (course.root / "_private/seed.txt").unlink()
    make_kit(course)
    assert kit_of(course)["tr/quiz.xml"] != before["tr/quiz.xml"]


def test_a_stored_seed_goes_on_giving_the_same_seeds(tmp_path):
    (tmp_path / "_private").mkdir()
    (tmp_path / "_private/seed.txt").write_text("a seed of version one\n")
    assert (
        Private.of(tmp_path).seed_for("quiz", "bandit")
        == 0xF53F744F19E8E39E81F28351E9746EC5
    )


@pytest.mark.parametrize("seed", ["", "2027"])
def test_a_seed_that_could_be_guessed_is_refused(tmp_path, seed):
    (tmp_path / "_private").mkdir()
    (tmp_path / "_private/seed.txt").write_text(seed)
    with pytest.raises(SourceError, match=r"seed.txt:1: a seed needs 16 characters"):
        Private.of(tmp_path)


def test_git_takes_nothing_private_even_in_a_course_that_ignores_nothing(course):
    subprocess.run(["git", "init", "-q"], cwd=course.root, check=True)
    adding = ["git", "add", "--dry-run", ".", ":(exclude)_build"]
    added = subprocess.check_output(adding, cwd=course.root, text=True)
    assert "lesson.md" in added
    assert "_private" not in added


@pytest.mark.parametrize("solutions", [True, False])
def test_nothing_private_is_published(course, solutions):
    course.build(solutions=solutions)
    seed = course.read("_private/seed.txt").strip()
    assert b"Quizword" in kit_of(course)["tr/quiz.xml"]
    assert course.holding(seed) == []
    for word in ("Quizword", "Keyword: $", "slips=[R.sum()]"):
        assert course.holding(word) == []
    assert not [place for place in kit_of(course).values() if seed.encode() in place]
    shipped = [name for name in course.published() if "teach/material" in name]
    assert bool(shipped) == solutions  # only in the wheel for instructors
    assert all(name.startswith("rlbook/publish/") for name in shipped)


@pytest.mark.parametrize(
    ("place", "old", "new", "cause"),
    [
        ("_private/lesson.py", "R.mean()", "R.maen()", "AttributeError"),
        ("book/tr/lesson.md", "`total < 0`", "`total > 0`", "false claim"),
    ],
)
def test_a_failed_run_leaves_the_last_kit(course, place, old, new, cause):
    course.write("_build/teach/tr/gradebook.db", "marks")
    before = kit_of(course)
    where = course.edit(place, old, new)
    (problem,) = kit_problems(course)
    assert problem.startswith(f"{where}: {cause}")
    assert kit_of(course) == before


def test_a_dropped_chapter_leaves_and_the_instructors_own_work_stays(course):
    own = {"tr/submitted/ada/lesson/lesson.ipynb": b"{}", "tr/quiz/mine.html": b"."}
    for place, content in own.items():
        course.write(f"_build/teach/{place}", content)
    course.edit("_build/teach/tr/quiz.xml", "Quizword", "My own word")
    course.edit("_toc.yml", "  - file: book/tr/lesson\n", "")
    make_kit(course)
    kit = kit_of(course)
    assert {
        place: kit[place] for place in kit if "lesson" in place or "mine" in place
    } == own
    assert b"Quizword" not in kit["tr/quiz.xml"]
    (kept,) = (place for place in kit if place.startswith("edited/"))
    assert b"My own word" in kit[kept]
    assert any(said.startswith("You had changed tr/quiz.xml") for said in course.said)
    assert not any("is not used" in said for said in course.said)
