import numpy as np
import pytest

from rlbook import mdp
from rlbook.present.chapters import finale as show


def runs(*values):
    return mdp.TDRuns(mdp.FINALE, np.zeros(2), np.array(values), np.zeros(2))


def test_each_subscriber_fills_the_square_of_its_capped_age():
    plot = show.active_weights(mdp.SharedAges(cap=3), [2, 0, 9, 1, 3])
    squares = plot.figure().axes[0].patches
    empty = squares[0].get_facecolor()
    filled = [s.get_center() for s in squares if s.get_facecolor() != empty]
    assert np.allclose(filled, [(2, 0), (0, 1), (3, 2), (1, 3), (3, 4)])


def test_every_ablation_is_compared_run_by_run():
    changes = show.changes(runs(20, 28), dict.fromkeys(mdp.ABLATIONS, runs(17, 25)))
    assert changes.keys() == mdp.ABLATIONS.keys()
    assert {(change.mean, change.error) for change in changes.values()} == {(-3, 0)}


def test_the_ranking_runs_from_the_optimum_down():
    plan = mdp.optimal_plan(mdp.FieldVisits(worsening=(0.3, 0.6)))
    named = show.course_policies(plan, {"Learner": np.array([-1.0, -3.0])})
    means = [value.mean for value in named.values()]
    assert means[0] == pytest.approx(plan.value)
    assert means == sorted(means, reverse=True)
    assert named["Never send the crew"].mean == 0
    assert len(named) == len(mdp.HAND_WRITTEN) + 4
    gaps = show.ranking(named, plan.value).figure().axes[0].collections[-1]
    assert np.allclose(gaps.get_segments()[-1][:, 0], [-2, plan.value])


def test_runs_that_all_agree_have_no_interval():
    plan = mdp.optimal_plan(mdp.FieldVisits(worsening=(0.3, 0.6)))
    named = show.course_policies(plan, {"Locked": np.full(20, -16.501)})
    assert (named["Locked"].mean, named["Locked"].error) == (-16.501, 0)


def test_sizes_count_every_action():
    table = show.sizes({"Classes": mdp.ClassTable(), "Shared": mdp.SharedAges(15)})
    assert table.rows()[1:] == [["Classes", "1,458"], ["Shared", "480"]]
