import gymnasium
import numpy as np
import pytest

from rlbook import mdp
from rlbook.present.chapters import temporal_difference as show

EDGE = [36, *range(24, 36), 47]


def cliff_runs(paths, rewards=((0, 0), (0, 0))):
    return mdp.CliffRuns(np.array(rewards), np.zeros((2, 48, 4)), paths)


def test_a_path_that_never_arrives_is_not_the_usual_one():
    runs = cliff_runs([[36, 36], [36, 36], EDGE])
    assert show.usual_path(runs) == EDGE
    (line,) = show.paths({"Sarsa": runs}).figure().axes[0].lines
    assert list(line.get_ydata()) == [3, *[2] * 12, 3]


def test_rewards_are_averaged_over_runs_and_whole_blocks():
    runs = cliff_runs([], [[-1, -3, -5, -7, -99], [-3, -5, -7, -9, -99]])
    curves = show.cliff_rewards({"Sarsa": runs}, 2).data()
    assert (curves["at"], curves["lines"][0]["mean"]) == ([2, 4], [-3, -7])


def test_one_run_has_no_interval_and_half_a_block_is_refused():
    runs = {"Sarsa": cliff_runs([], [[-1, -3]])}
    (line,) = show.cliff_rewards(runs, 2).data()["lines"]
    assert (line["mean"], line["low"]) == ([-2], None)
    with pytest.raises(ValueError, match="episodes"):
        show.cliff_rewards(runs, 4)


def test_a_squares_exact_value_is_minus_its_steps_to_the_goal():
    exact = mdp.optimal_values(gymnasium.make("CliffWalking-v1"), 1)
    learned = {1: exact / 2}
    estimates, dots = show.backwards(EDGE, exact, learned).figure().axes[0].lines
    assert list(dots.get_ydata()) == list(-dots.get_xdata())
    assert list(estimates.get_ydata()) == list(dots.get_ydata() / 2)


def test_estimates_follow_the_order_of_the_states():
    table = show.estimates(["X", "Y"], {"TD(0)": {"Y": 2, "end": 0, "X": 0.5}})
    assert table.rows()[1:] == [["X", "0.500"], ["Y", "2.000"]]


def test_the_budget_table_has_a_row_for_each_learner():
    def runs(episodes, value):
        learner = mdp.TDLearner(episodes=episodes)
        return mdp.TDRuns(learner, np.zeros(2), np.full(2, value), np.zeros(2))

    study = {"A": [runs(10, 21), runs(20, 25)], "B": [runs(10, 3), runs(20, 4)]}
    heading, *rows = show.budget_values(study).rows()
    assert heading == ["Agent", "10 episodes", "20 episodes"]
    assert [[cell.split()[0] for cell in row] for row in rows] == [
        ["A", "21.0", "25.0"],
        ["B", "3.0", "4.0"],
    ]
