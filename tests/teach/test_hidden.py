"""A hidden check takes any right program, and none that is fitted to the visible."""

import ast
import inspect
import textwrap
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from rlbook import bandits, mdp
from rlbook.present.chapters import planning_checks, testbed_checks
from rlbook.present.checks import Mistake
from rlbook.present.probes.comparing import require_result, require_shares
from rlbook.publish.export.teach.homework.hidden import hidden_tests
from rlbook.publish.export.teach.private import MATERIAL, Private
from tests.exercises.programs import RIGHT
from tests.teach.fitted import fitted
from tests.teach.hidden_work import Work, book_programs, work_of

FAILURE = AssertionError, Mistake
LARGEST_SEED = 2**128 - 1
each_exercise = pytest.mark.parametrize("label", sorted({label for label, _ in RIGHT}))


def test_the_hidden_checks_are_those_that_the_stubs_call():
    called = set()
    for stub, _ in book_programs().values():
        work = work_of(stub)
        inspect.signature(work.hidden).bind(*work.arguments, seed=1)
        called.add((Path(inspect.getfile(work.hidden)).name, work.hidden.__name__))
    written = {
        (path.name, node.name)
        for path in MATERIAL.glob("*_checks.py")
        for node in ast.parse(path.read_text("utf-8")).body
        if isinstance(node, ast.FunctionDef) and not node.name.startswith("_")
    }
    assert called == written


@each_exercise
def test_the_solution_passes_as_a_notebook_holds_the_check(label):
    work = work_of(book_programs()[label][1])
    source = Path(inspect.getfile(work.hidden)).read_text("utf-8")
    body = textwrap.indent(f"{source}\nreturn {work.hidden.__name__}", "    ")
    names = {}
    exec(f"def embedded():\n{body}", names)
    names["embedded"]()(*work.arguments, seed=LARGEST_SEED)
    assert "rlbook.publish" not in source
    assert not any(isinstance(n, ast.Assert) for n in ast.walk(ast.parse(source)))


@pytest.mark.parametrize(
    ("program", "seed"),
    [pytest.param(p, seed, id=label) for seed, (label, p) in enumerate(RIGHT)],
)
def test_a_right_program_passes(program, seed):
    work = work_of(program)
    assert work.hidden(*work.arguments, seed=seed) is None


@each_exercise
def test_the_untouched_stub_fails(label):
    with pytest.raises(FAILURE):
        work_of(book_programs()[label][0]).check(seed=1)


@each_exercise
def test_an_answer_fitted_to_the_visible_check_fails(label):
    work = fitted(label)
    verdict = work.visible.judge(*work.arguments)
    assert verdict.passed, str(verdict)
    with pytest.raises(FAILURE):
        work.check(seed=2)


def run_the_contests_hidden_cell(folder, agent, secret):
    call = ast.parse("check.beat_the_book(agent)", mode="eval").body
    task = SimpleNamespace(block=SimpleNamespace(id="ex"), calls=[call])
    cell = hidden_tests(Private(folder, secret), "testbed", task)
    exec(cell, {"check": testbed_checks, "agent": agent})


@pytest.mark.parametrize("secret", "abc")
def test_a_narrow_winner_need_not_win_again(tmp_path, secret):
    run_the_contests_hidden_cell(tmp_path, bandits.DecayingEpsilon(5), secret)


def test_the_hidden_cell_alone_pays_no_agent_that_only_draws_level(tmp_path):
    with pytest.raises(AssertionError):
        run_the_contests_hidden_cell(tmp_path, bandits.EpsilonGreedy(1 / 16), "a")


@pytest.mark.parametrize("agent", [bandits.Greedy(), bandits.EpsilonGreedy(0.15)])
def test_a_plainly_worse_agent_fails_the_contests_hidden_check(agent):
    with pytest.raises(AssertionError):
        Work(testbed_checks.beat_the_book, (agent,)).check(seed=1)


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        (Mistake("It gave {n} pulls.", n=3), "It gave 3 pulls."),
        (Mistake("It gave {0: 1}."), "It gave {0: 1}."),
        (Mistake("It gave {n}.", n=True), "It gave {n}. {'n': True}"),
    ],
)
def test_a_mistake_that_no_verdict_catches_shows_its_values(mistake, said):
    assert str(mistake) == said


def test_settings_that_tie_two_visits_let_a_patient_policy_take_either(monkeypatch):
    problem = replace(planning_checks.EXACT_AGES, worsening=(0.3, 0.05, 0.6, 0.15, 0.6))
    monkeypatch.setattr(planning_checks, "EXACT_AGES", problem)
    r = mdp.expected_rewards(problem)

    def last_of_the_best(bar):
        return lambda S, t, rng: max(
            [*((r[i, g], i) for i, g in enumerate(S)), (bar, problem.no_crew)]
        )[1]

    verdict = planning_checks.patient.judge(last_of_the_best, [0])
    assert verdict.passed, str(verdict)


@pytest.mark.parametrize(
    ("found", "right"),
    [
        (None, 0),
        (float("nan"), 0),
        (np.array([np.nan, 1]), [0, 1]),
        (True, 1),
        (1, True),
        ("1", 1),
        (np.ones(1), 1),
        (1, [1, 1]),
        ([1], [1, 1]),
        (np.ones((2, 1)), [1, 1]),
        ({}, {"X": 0}),
        ([0], {0: 0}),
        (1.01, 1),
    ],
)
def test_a_result_of_the_wrong_form_fails(found, right):
    with pytest.raises(AssertionError, match=r"(?s)<lambda>\(3\) -> .* != "):
        require_result(lambda x: found, 3, right=right)


def test_work_cannot_change_the_arguments_or_the_answer():
    rewards = [1, 2]
    with pytest.raises(AssertionError, match=r"\(\[1, 2\]\) -> \[\] != \[1, 2\]"):
        require_result(lambda given: given.clear() or given, rewards, right=rewards)


def test_shares_allow_luck_and_no_more():
    require_shares("", [0] * 600 + [1] * 400, [0.5, 0.5])
    require_shares("", [0] * 999 + [1], [1 - 1e-6, 1e-6])  # 31 standard errors
    with pytest.raises(AssertionError):
        require_shares("", [0] * 620 + [1] * 380, [0.5, 0.5])
    with pytest.raises(AssertionError):
        require_shares("", [0] * 999 + [1], [1, 0])
