"""The ranking of a student's agent among the book's."""

import pytest

from rlbook import bandits
from rlbook.plain import bandits as plain
from rlbook.present.chapters import testbed_checks as checks


@pytest.fixture(autouse=True)
def short(monkeypatch):
    monkeypatch.setattr(checks, "STEPS", 200)
    monkeypatch.setattr(checks, "RUNS", 40)


def test_a_losing_agent_still_gets_its_place_and_its_own_score():
    def blind(k, rng):
        return plain.EpsilonGreedy(k, rng, epsilon=1)

    verdict = checks.beat_the_book.judge(blind, seed=3)
    ranking, against, curves = verdict.results
    alone = bandits.summarize(bandits.TESTBED, blind, steps=200, runs=40, seed=3)
    assert not verdict.passed
    assert ranking.rows()[-1][0] == "5. You"
    score = ranking.columns["Mean reward"].values[-1].mean
    assert score == pytest.approx(alone.total_reward.mean() / 200)
    assert {row[-1] for row in against.rows()[1:]} == {"You are behind"}
    assert curves.lines["You"][0][-1] == pytest.approx(alone.regret[-1].mean)


def test_a_copy_of_a_rival_meets_the_same_luck_and_does_not_beat_it():
    verdict = checks.beat_the_book.judge(
        bandits.EpsilonGreedy(checks.TUNED[checks.BAR])
    )
    (row,) = (row for row in verdict.results[1].rows() if row[0] == "ε-greedy")
    assert not verdict.passed
    assert row[1].split() == ["0.000", "±", "0.000"]
    assert row[2] == "It may be chance"
