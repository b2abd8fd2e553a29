import numpy as np
import pytest

from rlbook.bandits import EpsilonGreedy, NormalArms, play
from rlbook.present.hands_on import epsilon_explorer

ARMS = NormalArms((30, 60, -10, 50), variance=20)


def explorer(steps=600, start=0.3):
    grid = epsilon_explorer.play_grid(ARMS, [0.3, 0], steps=steps, seeds=2, seed=5)
    return epsilon_explorer.figure(grid, start=start, rival=0, window=10)


@pytest.mark.parametrize("steps", [40, 600])
def test_each_setting_holds_the_run_that_play_gives(steps):
    data = explorer(steps).data()
    assert (data["epsilons"], len(data["seeds"])) == (["0", "0.3"], 2)
    assert data["start"] == 1
    shown, seed = data["runs"][1][1], int(data["seeds"][1])
    run = play(ARMS, EpsilonGreedy(0.3), steps=steps, seed=seed)
    rival = play(ARMS, EpsilonGreedy(0), steps=steps, seed=seed)
    rows = np.array(data["sampled"]) - 1
    lead = np.cumsum(run.rewards - rival.rewards)

    assert shown["actions"] == list(run.actions + 1)
    assert shown["rewards"] == pytest.approx(run.rewards, abs=0.5)
    assert np.array(shown["estimates"]) == pytest.approx(run.Q[rows].T, abs=0.05)
    assert shown["average"][-1] == pytest.approx(run.rewards[-10:].mean(), abs=0.05)
    assert shown["cumulative"] == pytest.approx(run.rewards.cumsum()[rows], abs=0.5)
    assert shown["lead"] == pytest.approx(lead[rows], abs=0.5)
    wait, share = list(run.actions).index(1) + 1, run.pulls[1] / steps
    reading = f"best arm: first at step {wait}, {share:.0%} in all"
    assert shown["readings"]["actions"] == reading
    assert data["runs"][1][0]["readings"]["actions"] == "the best arm is never pulled"


def test_every_seed_has_a_wait_to_show_and_they_average_k_over_epsilon():
    arms = NormalArms((30, 60, 50), variance=20)
    grid = epsilon_explorer.play_grid(arms, [0, 0.3], steps=150, seeds=200, seed=5)
    assert grid.waits(0) == [None] * 200
    assert np.mean(grid.waits(0.3)) == pytest.approx(3 / 0.3, rel=0.2)


def test_arms_with_no_wrong_start_are_refused():
    with pytest.raises(ValueError, match="some arm must be worse"):
        epsilon_explorer.play_grid(NormalArms((3, 3)), [0.1], steps=5)


def test_thinning_keeps_every_early_step_and_the_last():
    data = explorer().data()
    assert data["sampled"][: data["early"]] == list(range(1, data["early"] + 1))
    assert data["sampled"][-1] == 600 > len(data["sampled"])


def test_the_static_figure_shows_the_starting_settings():
    seed = int(explorer().data()["seeds"][0])
    run = play(ARMS, EpsilonGreedy(0.3), steps=600, seed=seed)
    estimates, _, rewards, *_ = explorer().figure().axes
    assert len(estimates.get_legend_handles_labels()[1]) == len(ARMS)
    assert np.array_equal(rewards.lines[0].get_ydata(), run.rewards)


def test_an_epsilon_that_was_not_played_is_refused():
    with pytest.raises(ValueError, match=r"start must be one of \[0, 0.3\]"):
        explorer(steps=5, start=0.2)


def test_the_first_steps_have_the_readings_of_a_run_that_ends_there():
    whole = explorer().data()
    short = explorer(steps=whole["early"]).data()
    for long_run, short_run in zip(whole["runs"][1], short["runs"][1], strict=True):
        assert long_run["early_readings"] == short_run["readings"]
        assert long_run["readings"] != short_run["readings"]
