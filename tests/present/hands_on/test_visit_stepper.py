import numpy as np
import pytest

from rlbook.mdp import FieldVisits, in_order, never_visit, oldest_first, score
from rlbook.present.hands_on import visit_stepper

POLICIES = {"Oldest": oldest_first, "Never": never_visit}


@pytest.mark.parametrize(
    "problem",
    [FieldVisits(), FieldVisits(worsening=(0.5,) * 6, gains=(0, 1, 4, 8), horizon=9)],
)
def test_each_episode_ends_at_the_return_that_score_gives(problem):
    replays = visit_stepper.replay(POLICIES, episodes=3, problem=problem)
    oldest, never = visit_stepper.figure(replays).data()["policies"]
    returns = score(oldest_first, episodes=3, problem=problem)
    for frames, expected in zip(oldest["episodes"], returns, strict=True):
        assert len(frames) == problem.horizon
        assert frames[-1]["return"].replace("−", "-") == f"{expected:.2f}"
    assert {frame["action"] for frame in never["episodes"][0]} == {"No crew"}


def test_a_frame_shows_the_period_before_its_visit():
    policies = POLICIES | {"Fixed": in_order([2, 4, 0])}
    replays = visit_stepper.replay(policies, episodes=1, seed=20260218)
    frames = visit_stepper.figure(replays).data()["policies"][2]["episodes"][0]
    assert frames[0]["classes"] == [1, 0, 0, 1, 0]
    assert frames[0]["conditions"] == [0, 0, 1, 0, 1]
    facts = ["action", "reward", "discounted", "return"]
    assert [frames[2][fact] for fact in facts] == ["A1", "−2", "−1.62", "5.68"]


def test_the_static_figure_marks_only_real_visits():
    replays = visit_stepper.replay(POLICIES, episodes=1)
    oldest, never = visit_stepper.figure(replays).figure().axes
    actions = replays.traces["Oldest"][0].actions
    periods, visited = oldest.lines[-1].get_data()
    assert np.array_equal(periods, np.flatnonzero(actions != replays.problem.no_crew))
    assert np.array_equal(visited, actions[periods])
    assert len(never.lines[-1].get_xdata()) == 0


def test_one_policy_is_refused():
    with pytest.raises(ValueError, match="number of policies"):
        visit_stepper.replay({"Never": never_visit})


def test_the_widest_gap_is_between_the_first_two_policies_either_way():
    policies = {"Never": never_visit, "Oldest": oldest_first, "Fixed": in_order([0])}
    replays = visit_stepper.replay(policies, episodes=3)
    assert replays.episodes == 3
    assert replays.widest_gap == pytest.approx(score(oldest_first, episodes=3).max())
