"""The book's checks take any right program, and name each usual mistake."""

import pytest

from rlbook.present.checks import Mistake, check
from rlbook.present.language import Language, using
from tests.exercises.programs import (
    OTHER_SEEDS,
    RIGHT,
    WRONG,
    messages,
    messages_from,
    verdict_of,
)
from tests.publish.courses import ROOT

LANGUAGES = [Language.load(ROOT / "book" / code) for code in ("tr", "th")]
each_right = pytest.mark.parametrize(
    "program", [pytest.param(p, id=ex) for ex, p in RIGHT]
)


@each_right
def test_a_right_program_passes(program):
    verdict = verdict_of(program)
    assert verdict.passed, str(verdict)


@pytest.mark.book
@each_right
def test_it_passes_on_other_seeds_too(program):
    verdicts = {seed: verdict_of(program, seed) for seed in OTHER_SEEDS}
    assert {seed: str(v) for seed, v in verdicts.items() if not v.passed} == {}


@pytest.mark.parametrize(
    ("program", "start"), [pytest.param(p, start, id=ex) for ex, p, start in WRONG]
)
def test_a_mistake_gets_its_own_message_in_each_language(program, start):
    verdict = verdict_of(program)
    assert not verdict.passed
    assert verdict.mistake.message.startswith(start), str(verdict)
    said = {str(verdict)}
    for language in LANGUAGES:
        with using(language):
            said.add(str(verdict))
    assert len(said) == 1 + len(LANGUAGES)


def test_every_message_has_a_wrong_program_of_its_own():
    meant = {start: messages_from(start) for *_, start in WRONG}
    assert [start for start, found in meant.items() if len(found) != 1] == []
    assert messages() - set().union(*meant.values()) == set()


@pytest.mark.parametrize("returned", [False, "Wrong", Mistake("Reward")])
def test_a_check_that_returns_its_complaint_passes_nothing(returned):
    with pytest.raises(TypeError, match="raise Mistake"):
        check(lambda work, *, seed: returned).judge(1)


def test_a_check_without_a_seed_is_told_what_to_add():
    with pytest.raises(TypeError, match=r"end its parameters with `\*, seed`"):
        check(lambda work: None)
