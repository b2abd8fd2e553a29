import numpy as np
from pytest import approx

from rlbook import mdp
from rlbook.present.chapters import planning_measures as measure

PROBLEM = mdp.COURSE_PROBLEM


def test_rests_are_the_periods_without_a_crew():
    def visit_at_two(ages, period):
        return np.where(ages[:, 0] >= 2, 0, PROBLEM.no_crew)

    assert measure.rests(visit_at_two, [0] * 5) == 20


def test_a_rule_that_never_sends_the_crew_is_always_idle():
    habits = measure.rule_habits(lambda ages, period: np.full(len(ages), 5))
    assert (habits.idle, habits.early) == approx((30, 0))


def test_mean_habits_average_over_the_tables():
    never, always = (np.full(PROBLEM.states, a) for a in (PROBLEM.no_crew, 0))
    habits = measure.mean_habits(np.array([never, always]))
    assert (habits.idle.mean, habits.early.mean) == approx((30 / 2, 29.5 / 2))
