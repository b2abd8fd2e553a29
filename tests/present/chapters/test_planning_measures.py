import numpy as np
from pytest import approx

from rlbook import mdp
from rlbook.present.chapters import planning_measures as measure

PROBLEM = mdp.COURSE_PROBLEM


def test_a_schedule_resets_the_age_of_the_one_visited():
    def visit_at_two(ages, period):
        return np.where(ages[:, 0] >= 2, 0, PROBLEM.no_crew)

    assert measure.schedule(visit_at_two, [0] * 5).tolist() == [5, 5, 0] * 10
    assert measure.rests(visit_at_two, [0] * 5) == 20


def test_habits_average_over_the_starting_ages():
    def once_if_new(ages, period):
        return np.where((ages[:, 0] == 0) & (period == 0), 5, 1)

    # After period 0, A2 is young unless it started at 2 or more and had to wait.
    early = 5 / 6 * 3 / 6 + (1 - 1 / 6 * 4 / 6) + 28
    habits = measure.habits(once_if_new)
    assert (habits.idle, habits.early) == approx((1 / 6, early))


def test_mean_habits_average_over_the_tables():
    never, always = (np.full(PROBLEM.states, a) for a in (PROBLEM.no_crew, 0))
    habits = measure.mean_habits(np.array([never, always]))
    assert (habits.idle.mean, habits.early.mean) == approx((30 / 2, 29.5 / 2))
