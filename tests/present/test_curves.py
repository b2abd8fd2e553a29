"""One call gives the same lines to the page and to matplotlib."""

import json
import math

import numpy as np
import pytest

from rlbook.present import Curves
from rlbook.stats import estimate

RUNS = np.array([[1.0, 3.0], [2.0, 6.0], [0.0, 9.0]])


def test_the_page_and_matplotlib_get_the_same_numbers():
    mean = estimate(RUNS)
    curves = Curves({"A": mean, "B": [1, 2, 3]}, at=[10, 20, 40])
    first, second = curves.data()["lines"]
    assert first["mean"] == [2, 4, 4.5]
    assert (first["low"], first["high"]) == (list(mean.low), list(mean.high))
    assert second == {"name": "B", "mean": [1, 2, 3], "low": None, "high": None}
    (axes,) = curves.plot().figure().axes
    assert [list(line.get_ydata()) for line in axes.lines] == [[2, 4, 4.5], [1, 2, 3]]
    assert list(axes.lines[0].get_xdata()) == curves.data()["at"] == [10, 20, 40]
    (band,) = axes.collections
    assert set(band.get_paths()[0].vertices[:, 1]) == {*mean.low, *mean.high}


def test_a_list_of_estimates_is_one_line():
    whole, parts = estimate(RUNS), [estimate(row) for row in RUNS]
    assert Curves({"A": parts}).data() == Curves({"A": whole}).data()


def test_it_keeps_the_numbers_that_it_was_given_and_stays_json():
    numbers = np.array([1, math.inf, math.nan])
    curves = Curves({"A": numbers})
    numbers[0] = 7
    data = json.loads(json.dumps(curves.data(), allow_nan=False))
    assert (data["at"], data["lines"][0]["mean"]) == ([1, 2, 3], [1, None, None])


@pytest.mark.parametrize(
    ("lines", "at", "cause"),
    [
        ([1, 2], None, "need names"),
        ({"A": [1], "B": [1, 2]}, None, "one length"),
        ({"A": [1]}, [1, 2], "one length"),
        ({"A": RUNS}, None, "row of numbers"),
        ({"A": estimate([1, 2])}, None, "row of numbers"),
        ({"A": [1, 2]}, [2, 1], "must rise"),
    ],
)
def test_what_cannot_be_drawn_is_refused(lines, at, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        Curves(lines, at=at)
