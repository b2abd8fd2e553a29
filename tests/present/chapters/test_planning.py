import gymnasium
import numpy as np
import pytest

from rlbook import mdp
from rlbook.present.chapters import planning as show
from rlbook.stats import Estimate


def visit_at_two(ages, period):
    return np.where(ages[:, 0] >= 2, 0, mdp.COURSE_PROBLEM.no_crew)


def test_conditions_match_the_hand_calculation():
    table = show.conditions(mdp.condition_chances()[2], mdp.expected_rewards()[2])
    assert table.rows()[3] == ["2", "0.160", "0.480", "0.360", "2.680"]


def test_backward_has_a_column_for_each_horizon():
    rows = show.backward([np.zeros(3), np.arange(3.0)], ages=2).rows()
    assert rows[0][1:] == ["h = 0", "h = 1"]
    assert rows[1:] == [["0", "0.00", "0.00"], ["1", "0.00", "1.00"]]


def test_a_schedule_resets_the_age_of_the_one_visited():
    assert show.schedule(visit_at_two, [0] * 5).tolist() == [5, 5, 0] * 10


def test_habits_average_over_the_starting_ages():
    def once_if_new(ages, period):
        return np.where((ages[:, 0] == 0) & (period == 0), 5, 1)

    # After period 0, A2 is young unless it started at 2 or more and had to wait.
    early = 5 / 6 * 3 / 6 + (1 - 1 / 6 * 4 / 6) + 28
    assert show.habits(once_if_new) == pytest.approx((1 / 6, early))


def test_schedules_mark_visits_and_idle_periods_apart():
    (axes,) = show.schedules({"A1": visit_at_two}, [0] * 5).figure().axes
    visits, idle = axes.lines
    assert list(visits.get_xdata()) == list(range(2, 30, 3))
    assert list(idle.get_ydata()) == [5] * 20
    assert visits.get_marker() != idle.get_marker()


def test_the_lake_s_arrows_point_where_the_actions_move():
    lake = gymnasium.make("FrozenLake-v1", is_slippery=False)
    values, policy = mdp.optimal_values(lake, 0.9), mdp.optimal_policy(lake, 0.9)
    (axes,) = show.lake(lake.unwrapped.desc, values, policy).figure().axes
    squares = {}
    for label in axes.texts:
        column, row = map(int, label.get_position())
        squares.setdefault((row, column), []).append(label.get_text())
    assert squares[3, 2] == ["→", "1.000"]
    assert squares[2, 2] == ["↓", "0.900"]
    assert squares[0, 3] == ["←", "0.656"]
    assert squares[3, 0] == ["Hole in the ice"]


def test_the_ladder_gives_an_interval_only_to_an_estimate():
    (axes,) = show.ladder({"A1": 28.6854, "A2": Estimate(25.0, 0.1)}).figure().axes
    shown = [label.get_text().split() for label in axes.texts]
    assert shown == [["A1"], ["28.685"], ["A2"], ["25.000", "±", "0.196"]]
