"""The checks of the primer."""

from math import isclose
from typing import Any

from rlbook.present.checks import Mistake, check
from rlbook.present.probes.common import call, call_method, is_number, one_number, shown


@check
def share_above(function: Any, *, seed: int) -> None:
    """`share_above(rewards, limit)` is the share of a list that is above the limit."""

    def ask(rewards: list[float], limit: float) -> float:
        found = call(function, "share_above(rewards, limit)", list(rewards), limit)
        return one_number(found, "share_above")

    if isclose(found := ask([9, 1, 7, 2, 8], 5), 3):
        raise Mistake(
            "You count the right rewards. Now turn the count into a share of all the"
            " rewards."
        )
    if isclose(found, 0.4):
        raise Mistake(
            "You find the share below the limit. Turn your comparison the other way."
        )
    if isclose(found, 0.6) and ask([4, 4], 4):
        raise Mistake(
            "You count a reward that equals the limit. Only those above it count."
        )
    cases: list[tuple[list[float], float, float]] = [
        ([9, 1, 7, 2, 8], 5, 0.6),
        ([-3, -1, -2, -7], -2, 0.25),
        ([0.5, 2, 2], 0, 1),
        ([1], 6, 0),
    ]
    for rewards, limit, share in cases:
        if not isclose(found := ask(rewards, limit), share):
            raise Mistake(
                "`share_above({rewards}, {limit})` should give `{share}`, but gave"
                " `{found}`. Do you look at every reward before you return?",
                rewards=shown(rewards),
                limit=shown(limit),
                share=shown(share),
                found=shown(found),
            )


@check
def record(Record: Any, *, seed: int) -> None:
    """After each `learn(R)`, the object's `best` is the highest reward that it saw."""

    def bests(rewards: list[int]) -> list[Any]:
        kept, seen = call(Record, "__init__(self)"), []
        for R in rewards:
            call_method(kept, "learn(self, R)", R)
            seen.append(getattr(kept, "best", None))
        if not all(map(is_number, seen)):
            raise Mistake(
                "After `learn`, `self.best` is not a number yet. Store the reward"
                " there: a name without `self.` is forgotten when the method ends."
            )
        return seen

    rewards = [3, 8, 5, 9, 1]
    if (found := bests(rewards)) == rewards:
        raise Mistake(
            "`self.best` is always the last reward. Change it only when the new reward"
            " is higher."
        )
    if found != [3, 8, 8, 9, 9]:
        raise Mistake(
            "As the rewards `{rewards}` came, `self.best` was `{found}`. Each time it"
            " must be the highest so far.",
            rewards=shown(rewards),
            found=shown(found),
        )
    if (found := bests([-4, -7, -2]))[0] == max(rewards):
        raise Mistake(
            "A new object remembers the rewards of an earlier one. Keep the record in"
            " `self`, and start it in `__init__`."
        )
    if found != [-4, -4, -2] or bests([0, -1]) != [0, 0]:
        raise Mistake(
            "Your record goes wrong when no reward is above zero. The first reward is"
            " always a record, and `self.best is None` tells you that it is the first."
        )
