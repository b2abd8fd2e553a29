import numpy as np
import pytest

from rlbook.bandits import THREE_ARMS, EpsilonGreedy, History, TypicalRace, many_races
from rlbook.present import palette
from rlbook.present.chapters import three_arms as show

EPSILONS = (0.01, 0.1)


def run_of(actions):
    means = np.tile([1.0, 5.0], (len(actions), 1))
    estimates = np.arange(2.0 * len(actions) + 2).reshape(-1, 2)
    return History(np.array(actions), means[0, actions], estimates, means)


LATE, EARLY = run_of([0, 1, 1, 1]), run_of([1, 1, 0, 0])
RACE = TypicalRace(LATE, EARLY, candidates=1)


@pytest.fixture(scope="module")
def races():
    return many_races(THREE_ARMS, *map(EpsilonGreedy, EPSILONS), steps=300, runs=200)


def test_the_rare_explorer_is_pink_and_dashed():
    pink, blue = show.cumulative(RACE, EPSILONS).figure().axes[0].lines
    assert pink.get_label() == "Pink, ε = 0.01"
    assert (pink.get_color(), pink.get_linestyle()) == (palette.PINK, "--")
    assert (blue.get_color(), blue.get_linestyle()) == (palette.BLUE, "-")
    assert pink.get_ydata().tolist() == RACE.first.cumulative_reward.tolist()


def test_estimates_are_those_before_each_pull():
    estimate, true_value = show.estimates(RACE, EPSILONS).figure().axes[0].lines[2:]
    assert estimate.get_ydata().tolist() == [1, 3, 5, 7]
    assert true_value.get_ydata()[0] == 5


def test_bars_cover_the_steps_of_each_stretch():
    points = show.actions(RACE, EPSILONS).figure().axes[0].lines[0].get_xydata()
    drawn = points[~np.isnan(points[:, 0])]
    assert drawn.tolist() == [[0.5, 1], [1.5, 1], [1.5, 2], [4.5, 2]]


def test_the_difference_is_marked_where_pink_overtakes():
    lower = show.cumulative(RACE, EPSILONS).figure().axes[1]
    assert lower.lines[0].get_ydata().tolist() == [-4, -4, 0, 4]
    assert [label.get_text() for label in lower.texts] == ["t = 4"]


def test_nothing_is_marked_if_pink_ends_behind():
    lost = TypicalRace(EARLY, LATE, candidates=1)
    assert not show.cumulative(lost, EPSILONS).figure().axes[1].texts


def test_the_bars_right_of_zero_add_up_to_the_share_of_wins(races):
    blue, pink = show.final_leads(races).figure().axes[0].containers
    assert sum(pink.datavalues) == pytest.approx(races.win_share.mean)
    assert sum(blue.datavalues) == pytest.approx(1 - races.win_share.mean)
    assert min(bar.get_x() for bar in pink) > -1e-9


def test_scores_give_each_agent_its_own_column(races):
    _, total, _, median = show.scores(races, EPSILONS).rows()
    assert total[1].startswith(f"{races.first.total_reward.mean():,.0f}")
    assert median[2] == f"{np.median(races.second.last_wrong_step):.0f}"
