import gymnasium
import numpy as np

from rlbook import mdp
from rlbook.present.chapters import temporal_difference_measures as measure

EDGE = [36, *range(24, 36), 47]


def test_the_cliff_s_rules_are_gymnasium_s():
    rules = measure.cliff_rules(gymnasium.make("CliffWalking-v1"))
    assert rules == measure.CliffRules(4, 12, step_reward=-1, fall_reward=-100)


def test_walks_count_only_the_paths_that_arrive():
    rewards = np.array([[-90, -5, -3], [-70, -9, -7]])
    runs = mdp.CliffRuns(rewards, np.zeros((2, 48, 4)), [[36, 36], [36, 36], EDGE])
    walks = measure.walks(runs, first=1, last=2)
    assert (walks.arrived, walks.steps, walks.clearance) == (1, 13, 1)
    assert (walks.at_first, walks.at_last.mean) == (-80, -6)
    assert walks.at_last_by_run.tolist() == [-4, -8]


def test_budgets_are_compared_run_by_run():
    def runs(value, empty):
        luck = np.array([-1, 1])
        return mdp.TDRuns(mdp.TDLearner(), np.zeros(2), value + luck, empty + luck)

    study = {
        "immediate_reward": [runs(20, 5)] * 3,
        "q_optimistic": [runs(18, 9), runs(23, 4), runs(24, 2)],
    }
    _, learner = measure.by_budget(study)
    assert learner.value.mean.tolist() == [18, 23, 24]
    assert learner.lead.low.tolist() == [-2, 3, 4]
    assert learner.empty.tolist() == [9, 4, 2]
    assert (learner.growth.low, learner.late_growth.low) == (6, 1)
