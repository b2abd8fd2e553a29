"""How the policies of the chapter `planning` spend the crew's time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from rlbook.mdp import COURSE_PROBLEM
from rlbook.mdp.exact import AgeRule, follow, table_rule
from rlbook.mdp.model import Ints
from rlbook.stats import Estimate, estimate

Count = TypeVar("Count", float, Estimate)


@dataclass(frozen=True)
class Habits(Generic[Count]):
    """What to expect of an episode, over all starting ages."""

    idle: Count
    """Periods in which no crew is sent."""
    early: Count
    """Visits to the youngest age class."""


def habits(rule: AgeRule) -> Habits[float]:
    """One rule's exact habits."""
    idle = early = 0.0
    for ages, chances, actions in follow(rule):
        visited = actions[:, None] == np.arange(COURSE_PROBLEM.subscribers)
        young = ages < COURSE_PROBLEM.class_width
        idle += float(chances @ (actions == COURSE_PROBLEM.no_crew))
        early += float((chances @ (visited & young)).sum())
    return Habits(idle, early)


def mean_habits(tables: Ints) -> Habits[Estimate]:
    """The mean habits of the tables that independent runs learned."""
    each = [habits(table_rule(table)) for table in tables]
    return Habits(
        idle=estimate([one.idle for one in each]),
        early=estimate([one.early for one in each]),
    )


def schedule(rule: AgeRule, start: Sequence[int]) -> Ints:
    """A rule's action in each period of an episode with these starting ages."""
    ages, actions = np.array([start]), []
    for period in range(COURSE_PROBLEM.horizon):
        actions.append(np.ravel(rule(ages, period))[0])
        ages = (ages + 1) * (np.arange(len(start)) != actions[-1])
    return np.array(actions)


def rests(rule: AgeRule, start: Sequence[int]) -> int:
    """In how many periods of that episode no crew is sent."""
    return int(np.sum(schedule(rule, start) == COURSE_PROBLEM.no_crew))
