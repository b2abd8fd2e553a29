"""The exact value of a student's field-visit policy."""

from dataclasses import replace
from typing import Any

from rlbook.core.field_visits import COURSE_PROBLEM, FieldVisits
from rlbook.mdp.visits.exact import policy_value
from rlbook.mdp.visits.purity import NOT_EXACT
from rlbook.plain.visits import Policy
from rlbook.present.checks import Mistake

EXACT_AGES = replace(
    COURSE_PROBLEM, class_width=1, age_classes=COURSE_PROBLEM.oldest_age + 1
)
"""The course's problem, in which a state is the ages themselves."""


class NoChance:
    """An `rng` that refuses a draw of any kind."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        raise _not_exact()


def exact_value(policy: Policy, problem: FieldVisits = COURSE_PROBLEM) -> float:
    """Its expected return, if it uses neither chance nor memory."""
    try:
        return policy_value(lambda S, t, rng: policy(S, t, NoChance()), problem)
    except ValueError as error:
        if str(error) != NOT_EXACT:
            raise
        raise _not_exact() from None


def _not_exact() -> Mistake:
    return Mistake(
        "Your policy uses chance, or remembers its earlier calls. Here the action"
        " must follow from `S` and `t` alone."
    )
