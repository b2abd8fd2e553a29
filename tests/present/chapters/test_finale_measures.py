import numpy as np

from rlbook import mdp
from rlbook.present.chapters import finale_measures as measure


def runs(values, episodes=100, empty=(0, 0)):
    learner, weights = mdp.TDLearner(episodes=episodes), np.zeros((2, 5, 2))
    return mdp.TDRuns(learner, weights, np.array(values), np.array(empty))


def test_an_effect_is_paired_with_the_unchanged_learner():
    ablations = dict.fromkeys(mdp.ABLATIONS, runs([17, 25], 25))
    effect = measure.effects(runs([20, 28]), ablations)["half_of_budget"]
    assert (effect.change.mean, effect.change.error) == (-3, 0)
    assert (effect.value.mean, effect.spread) == (21, np.sqrt(32))
    assert effect.budget_share == 0.25


def test_each_table_is_compared_with_its_own_retuning():
    tables = measure.tables(
        {
            "age_classes": runs([20, 24]),
            "age_table": runs([15, 19], empty=[6, 8]),
            "age_classes_retuned": runs([21, 25]),
            "age_table_retuned": runs([18, 22]),
        }
    )
    assert (tables.ages_lead.mean, tables.ages_lead.error) == (-5, 0)
    assert tables.untouched == 0.7
    assert tables.retuned.mean.tolist() == [23, 20]
    assert tables.retuning_gain.low.tolist() == [1, 3]
