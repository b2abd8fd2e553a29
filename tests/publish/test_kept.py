import pickle
from dataclasses import dataclass

import numpy as np
import pytest

from rlbook.present import Label
from rlbook.present.language import Language, using
from rlbook.publish.run.kept import Reducer
from rlbook.stats import Estimate, estimate


@dataclass
class Run:
    rewards: np.ndarray

    @property
    def total(self):
        return self.rewards.sum()


def stored(value):
    with using(Language("tr", {"Arm {n}": {"Kol {n}"}})):
        return pickle.loads(pickle.dumps(Reducer().plain(value)))


def test_values_survive_the_cache():
    kept = stored({(0.1, 2): [Run(np.array([1, 2])), Label("Arm {n}", n=2)]})
    run, label = kept[0.1, 2]
    assert (run.rewards.tolist(), run.total, label) == ([1, 2], 3, "Kol 2")
    assert stored(Estimate(np.array([1.0, 2.0]), np.zeros(2)))[1] == Estimate(2.0, 0.0)
    assert stored(estimate([1, 2, 6])).margin == estimate([1, 2, 6]).margin


def test_what_cannot_be_kept_is_refused():
    with pytest.raises(ValueError, match="past the limit"):
        Reducer().plain(np.zeros(10_001))
    with pytest.raises(TypeError, match="set cannot be kept"):
        Reducer().plain({1})
