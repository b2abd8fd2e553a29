import subprocess
import sys

import numpy as np
import pytest

from rlbook import mdp
from rlbook.present.chapters import exploration_cost as show
from tests.present.chapters.field_program import SEED, program, runs

TABLES = """
for run in [greedy] + sweep[1:] + hopeful:
    keys = "missed", "exploring", "states", "pairs"
    print(f"{run['score']:.3f}", *(round(run[key]) for key in keys))
"""


def test_the_pages_hold_a_program_that_needs_only_the_standard_library():
    code = program("greedy = experiment", "sweep = []", "high_start = 0") + TABLES
    bare_python = [sys.executable, "-I", "-S", "-X", "utf8", "-"]
    done = subprocess.run(
        bare_python, input=code, capture_output=True, encoding="utf-8"
    )
    assert done.stderr == ""
    rows = done.stdout.splitlines()
    assert rows[:7] == [
        "-16.492 0 0 95 95",
        "16.716 -76 150 127 237",
        "22.210 402 364 143 335",
        "23.606 1210 748 176 472",
        "25.659 3545 1500 185 578",
        "25.997 8358 2945 217 839",
        "23.000 33811 7494 235 1237",
    ]
    assert [(*row[:2], row[-1]) for row in map(str.split, rows[7:])] == [
        ("26.212", "0", "356"),
        ("26.155", "772", "496"),
        ("26.378", "4147", "636"),
    ]


def test_accounts_put_return_cost_and_untried_actions_side_by_side():
    assert show.accounts(runs(-5)).rows()[1:3] == [
        ["0.00", "−16.492", "0", "A2, A3, A4, A5, No crew", "0", "95", "95"],
        ["0.20", "25.659", "3,545", "–", "1,500", "185", "578"],
    ]


def test_tries_show_the_lock_in():
    tries = dict(show.tries(runs(-5)[0]).rows()[1:])
    assert tries.pop("A1") == "9,000"
    assert list(tries.values()) == ["0"] * 5


def test_starts_stack_the_runs_in_order():
    rows = show.starts(runs(-5) + runs(0)).rows()[1:]
    assert [row[0] for row in rows] == ["−5"] * 3 + ["0"] * 3
    assert rows[4] == ["0", "0.20", "26.378", "4,147", "–", "636"]


def test_the_price_of_learning_is_frozen_minus_training():
    assert show.price_of_learning(runs(-5)).rows()[-1] == [
        "1.00",
        "23.0",
        "10.4",
        "12.6",
    ]
    frozen, earned = show.frozen_and_training(runs(-5)).figure().axes[0].lines
    assert frozen.get_ydata()[-1] == pytest.approx(23.0, abs=0.05)
    assert earned.get_ydata()[-1] == pytest.approx(10.4, abs=0.05)


def test_baselines_are_drawn_at_their_means():
    plot = show.return_by_epsilon(runs(-5), {"round_robin": [1.0, 3.0]})
    baseline, curve = plot.figure().axes[0].lines
    assert (baseline.get_label(), baseline.get_ydata()[0]) == ("Round robin", 2)
    np.testing.assert_allclose(curve.get_ydata(), [run["score"] for run in runs(-5)])


def test_each_cost_is_labelled_with_its_own_epsilon():
    labels = show.return_by_cost(runs(-5)).figure().axes[0].texts
    costs = {label.get_text(): label.xy[0] for label in labels}
    assert costs == {"ε = 0.00": 0, "ε = 0.20": 3545, "ε = 1.00": 33811}


def test_each_learning_curve_is_labelled_with_its_own_epsilon():
    plot = show.learning_curves([0, 0.2], [0, 300], np.array([[1, 2], [3, 4]]))
    lines = plot.plot().figure().axes[0].lines
    assert {line.get_label(): line.get_xydata().tolist() for line in lines} == {
        "ε = 0.00": [[0, 1], [300, 2]],
        "ε = 0.20": [[0, 3], [300, 4]],
    }


def test_training_returns_are_averaged_within_a_run_and_then_over_runs():
    returns = np.array([[1, 3, 5, 7, 10], [3, 5, 5, 7, 20]])
    data = show.while_training({"A": returns}, width=2).data()
    (line,) = data["lines"]
    assert (data["at"], line["mean"]) == ([2, 4, 5], [3, 6, 15])
    assert line["high"] == pytest.approx([3 + 12.706, 6, 15 + 5 * 12.706], abs=0.01)


def test_the_painted_cells_are_just_those_tried():
    panels = show.filled_cells(runs(-5)).figure().axes
    batched = mdp.train([0, 0.2, 1], -5, seed=SEED)
    for axes, counts in zip(panels, batched.counts, strict=True):
        painted = np.zeros(counts.shape, bool)
        for action, line in enumerate(axes.lines):
            assert line.get_linestyle() == "-", "dashes would look like empty cells"
            x = line.get_xdata()
            for start, end in x[~np.isnan(x)].astype(int).reshape(-1, 2):
                painted[start:end, action] = True
        np.testing.assert_array_equal(painted, counts > 0)
