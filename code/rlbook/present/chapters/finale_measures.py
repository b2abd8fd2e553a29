"""The numbers that the chapter `finale` reads from its ablations."""

from collections.abc import Mapping
from dataclasses import dataclass

from rlbook.mdp import TDRuns
from rlbook.present.chapters.finale import changes
from rlbook.stats import Estimate, estimate


@dataclass(frozen=True)
class Effect:
    """The finale's learner with one thing changed."""

    value: Estimate
    change: Estimate
    """In exact value from the unchanged learner, paired run by run."""
    spread: float
    """The standard deviation of the runs' values."""
    budget_share: float
    """Its episodes, as a share of the unchanged learner's."""


def effects(finale: TDRuns, ablations: Mapping[str, TDRuns]) -> dict[str, Effect]:
    """What each change does."""
    found = {}
    for name, change in changes(finale, ablations).items():
        runs = ablations[name]
        found[name] = Effect(
            value=estimate(runs.values),
            change=change,
            spread=float(runs.values.std(ddof=1)),
            budget_share=runs.learner.episodes / finale.learner.episodes,
        )
    return found


@dataclass(frozen=True)
class Tables:
    """The table of age classes and that of exact ages; differences are paired."""

    ages_lead: Estimate
    """The value of the table of exact ages, less that of classes."""
    untouched: float
    """The share of the table of exact ages that was never updated."""
    retuned: Estimate
    """By table: the value with settings that suit a table."""
    retuning_gain: Estimate
    """By table: what those settings add."""


def tables(ablations: Mapping[str, TDRuns]) -> Tables:
    """How the two tables fare, with the finale's settings and with their own."""
    classes, ages = ablations["age_classes"], ablations["age_table"]
    new_classes = ablations["age_classes_retuned"].values
    new_ages = ablations["age_table_retuned"].values
    return Tables(
        ages_lead=estimate(ages.values - classes.values),
        untouched=float(ages.never_updated.mean() / ages.weights[0].size),
        retuned=estimate([new_classes, new_ages]),
        retuning_gain=estimate([new_classes - classes.values, new_ages - ages.values]),
    )
