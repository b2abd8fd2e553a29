from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlbook.bandits import argmax, draw, softmax, update_by_step, update_mean
from rlbook.core import choosing
from rlbook.plain import bandits as plain
from tests.bandits.support import Loaded, assert_shares, quick


def in_runs(column, runs=40_000):
    return np.outer(column, np.ones(runs))


@quick
@given(st.lists(st.floats(-1e3, 1e3), min_size=1), st.floats(-1e3, 1e3))
def test_the_incremental_update_equals_the_sample_mean(rewards, Q):
    for n, reward in enumerate(rewards, start=1):
        Q = update_mean(Q, reward, n)
    assert np.mean(rewards) == pytest.approx(Q, abs=1e-9)


def test_a_constant_step_moves_that_share_of_the_way():
    assert update_by_step(2, 10, 0.25) == 4


@quick
@given(st.integers(1, 12), st.integers(0, 1000))
def test_argmax_agrees_with_numpy(k, seed):
    rng = np.random.default_rng(seed)
    scores = rng.choice([-np.inf, -1, 0, 2, np.inf], (k, 30))
    assert (argmax(scores, None) == scores.argmax(axis=0)).all()
    assert (scores[argmax(scores, rng), range(30)] == scores.max(axis=0)).all()


@pytest.mark.parametrize(
    ("scores", "shares"),
    [([5, 1, 5], [1 / 2, 0, 1 / 2]), ([0, 3, 3, 3], [0, 1 / 3, 1 / 3, 1 / 3])],
)
def test_ties_are_fair(scores, shares):
    assert_shares(argmax(in_runs(scores), np.random.default_rng(0)), shares)


@pytest.mark.parametrize(("u", "arm"), [(0, 0), (0.49, 0), (0.5, 2), (0.99, 2)])
def test_one_number_picks_among_the_tied_arms(u, arm):
    assert argmax(in_runs([5, 1, 5], runs=1), Loaded(u)) == [arm]


def test_without_a_tie_nothing_is_drawn():
    rng = np.random.default_rng(0)
    argmax(in_runs([1, 2]), rng)
    assert rng.random() == np.random.default_rng(0).random()


@pytest.mark.parametrize("k", [255, 256, 257])
def test_argmax_counts_past_one_byte(k):
    assert (argmax(np.eye(k), None) == range(k)).all()
    assert len(set(argmax(np.zeros((k, 5000)), np.random.default_rng(0)))) == k


def test_a_nan_score_is_an_error_and_no_arm():
    with pytest.raises(ValueError, match="score is NaN"):
        argmax(np.array([[1, 1], [2, np.nan]]), None)


def test_softmax_works_run_by_run_and_does_not_overflow():
    H = np.array([[0, 5000], [np.log(3), 5000]])
    np.testing.assert_allclose(softmax(H), [[0.25, 0.5], [0.75, 0.5]])


@pytest.mark.parametrize("pi", [[0.1, 0, 0.6, 0.3], [0, 1], [1, 0], [1]])
def test_draw_follows_the_probabilities(pi):
    assert_shares(draw(in_runs(pi), np.random.default_rng(0)), pi)


@pytest.mark.parametrize("runs", [1, 1000])
@pytest.mark.parametrize(("u", "arm"), [(0, 1), (0.24, 1), (0.25, 3), (0.99, 3)])
def test_few_runs_and_many_draw_alike_and_never_an_impossible_arm(runs, u, arm):
    assert (draw(in_runs([0, 0.25, 0, 0.75], runs), Loaded(u)) == arm).all()
    assert plain.draw([0, 0.25, 0, 0.75], Mock(random=lambda: u)) == arm


@pytest.mark.parametrize("kind", [np.array, tuple, lambda row: dict(enumerate(row))])
def test_the_plain_argmax_takes_any_row_of_scores(kind):
    assert choosing.argmax(kind([1.0, 7.0, 2.0]), None) == 1
    assert choosing.argmax(kind([5, 1, 5]), Mock(random=lambda: 0.9)) == 2


def test_the_plain_argmax_never_ranks_the_keys_of_a_dict():
    with pytest.raises(KeyError):
        choosing.argmax({1: 9.0, 2: 0.0}, None)
