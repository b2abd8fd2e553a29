"""Try one temporal-difference update on numbers that tell the usual mistakes apart."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import isclose

from rlbook.present.checks import Mistake
from rlbook.present.probes.common import shown


@dataclass(frozen=True)
class Step:
    """An estimate `old`, and a step to a state that is worth `later`."""

    old: float
    R: float
    later: float
    gamma: float
    alpha: float
    terminated: bool = False


PLAIN = Step(old=4, R=3, later=20, gamma=0.5, alpha=0.25)
LAST = replace(PLAIN, terminated=True)
LOSS = Step(old=-2, R=-1, later=-10, gamma=0.8, alpha=0.1)

Update = Callable[[Step], float]
"""The student's new estimate after that step."""


def near(found: float, known: float) -> bool:
    """Equal but for rounding, that of 32-bit numbers included."""
    return isclose(found, known, abs_tol=1e-4)


def require_td_update(update: Update, weights: int = 1) -> None:
    """Name the mistake, if any. So many `weights` share the step's α between them."""

    def require(step: Step, right: float) -> None:
        if not near(found := update(step), right):
            raise Mistake(
                "Work this step by hand: estimate {old:.0f}, reward {R:.0f}, value of"
                " the next state {later:.0f}, γ = {gamma:.2f}, α = {alpha:.2f},"
                " `terminated={terminated}`. The new estimate should be {right:.2f},"
                " but yours is {found:.2f}.",
                **vars(step)
                | {"alpha": step.alpha / weights, "terminated": shown(step.terminated)},
                right=right,
                found=found,
            )

    _name_wrong_target(update)
    require(PLAIN, 6.25)
    _name_wrong_ending(update(LAST))
    require(LAST, 3.75)
    require(LOSS, -2.7)


def _name_wrong_target(update: Update) -> None:
    found = update(PLAIN)
    if near(found, PLAIN.old):
        raise Mistake(
            "The estimate did not change after a step. Write the update in place of"
            " `...`, and store its result where the old estimate was."
        )
    if near(found, update(replace(PLAIN, alpha=0.1))):
        raise Mistake(
            "Your update is the same whatever the step size. Move only a share of the"
            " way to the target, and use the `alpha` that your code is given."
        )
    if near(found, 3.75):
        raise Mistake(
            "Your target is the reward alone, though the episode had not terminated."
            " The next state has a value too, even when an episode is cut short there."
        )
    if near(found, 8.75):
        raise Mistake(
            "Your target has no discount. The value of the next state comes one step"
            " later, so it must count less than the reward."
        )
    if near(found, update(replace(PLAIN, gamma=0.7))):
        raise Mistake(
            "Your update is the same whatever the discount. Use the `gamma` that your"
            " code is given, and not a fixed number or the chapter's variable."
        )
    if near(found, 7.25):
        raise Mistake(
            "You add a share of the target itself, so the estimate would grow for ever."
            " The error is the difference between the target and the old estimate."
        )
    if near(found, 1.75):
        raise Mistake(
            "The estimate moved away from its target. Look at the sign of the error."
        )
    if near(found, 2.25):
        raise Mistake(
            "The correction took the place of the old estimate. It must be added to it."
        )


def _name_wrong_ending(found: float) -> None:
    if near(found, 6.25):
        raise Mistake(
            "You bootstrap from a terminal state. When `terminated` is true, no more"
            " reward will come, whatever the estimate of `S2` says."
        )
    if near(found, LAST.old):
        raise Mistake(
            "You learn nothing from the step that terminates an episode. It has no"
            " future, but it does have a reward."
        )
