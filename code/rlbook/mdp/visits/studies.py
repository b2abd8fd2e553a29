"""Train, freeze and score: once, or many times to tell luck from law."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rlbook.core.arrays import Floats, Ints
from rlbook.core.checks import require_count
from rlbook.core.field_visits import (
    COURSE_PROBLEM,
    EPISODE_SPACING,
    EPISODES,
    FieldVisits,
)
from rlbook.core.rules import update_mean
from rlbook.course import COURSE_SEED
from rlbook.mdp.visits.immediate import Update
from rlbook.mdp.visits.scoring import require_scorable, score_tables
from rlbook.mdp.visits.stream import as_seeds
from rlbook.mdp.visits.training import (
    Training,
    as_setting,
    common_shape,
    require_trainable,
    train,
)


@dataclass(frozen=True)
class Study:
    """Training runs and their scores. Arrays begin with the axes of the runs."""

    training: Training
    returns: Floats
    """The frozen policy's return in each scoring episode."""
    learning_curve: Floats
    """Its mean return there, had training stopped at each checkpoint."""

    def __getitem__(self, runs: Any) -> "Study":
        return Study(self.training[runs], self.returns[runs], self.learning_curve[runs])

    @property
    def mean_return(self) -> Floats:
        """Each run's score."""
        mean: Floats = self.returns.mean(axis=-1)
        return mean


def train_and_score(
    epsilon: ArrayLike,
    initial_value: ArrayLike,
    *,
    episodes: int = EPISODES,
    seed: int = COURSE_SEED,
    checkpoints: Sequence[int] = (),
    update: Update = update_mean,
    problem: FieldVisits = COURSE_PROBLEM,
) -> Study:
    """One run for each setting, scored on the episodes that it trained on."""
    training = train(
        epsilon,
        initial_value,
        episodes=episodes,
        seed=seed,
        checkpoints=checkpoints,
        update=update,
        problem=problem,
    )
    return _score(training, np.asarray(training.seed), episodes, problem)


def repeat_training(
    epsilon: ArrayLike,
    initial_value: ArrayLike,
    *,
    runs: int,
    episodes: int = EPISODES,
    scoring_episodes: int = EPISODES,
    seed: int = COURSE_SEED,
    checkpoints: Sequence[int] = (),
    update: Update = update_mean,
    problem: FieldVisits = COURSE_PROBLEM,
) -> Study:
    """Independent runs of each setting, scored on episodes they never saw.

    The runs lie along a new axis, after those of the settings. Run r
    of every setting shares its seeds (common random numbers), in this
    call and in any other with the same seed and numbers of episodes.
    So compare two settings by their difference, run by run.
    """
    epsilons = as_setting("epsilon", epsilon, 0, 1)[..., None]
    initials = as_setting("initial_value", initial_value)[..., None]
    require_count("runs", runs)
    require_count("scoring_episodes", scoring_episodes)
    all_runs = int(runs) * math.prod(common_shape(epsilons, initials))
    held = require_trainable(problem, all_runs, episodes, checkpoints)
    require_scorable(problem, all_runs, scoring_episodes, held)
    training_seeds, scoring_seeds = run_seeds(runs, episodes, scoring_episodes, seed)
    training = train(
        epsilons,
        initials,
        episodes=episodes,
        seed=training_seeds,
        checkpoints=checkpoints,
        update=update,
        problem=problem,
    )
    return _score(training, scoring_seeds, scoring_episodes, problem)


def run_seeds(
    runs: int,
    episodes: int = EPISODES,
    scoring_episodes: int = EPISODES,
    seed: int = COURSE_SEED,
) -> tuple[Ints, Ints]:
    """Each run's seed for training, and its seed for scoring.

    The course's row of episodes is continued and cut into pieces, so
    no episode is used twice. The first piece is left to the single run.
    """
    require_count("runs", runs)
    require_count("episodes", episodes)
    require_count("scoring_episodes", scoring_episodes)
    require_count("seed", seed, least=0)
    piece = episodes + scoring_episodes
    training = piece * np.arange(1, runs + 1, dtype=np.int64)
    first = as_seeds(seed)
    return (
        first + EPISODE_SPACING * training,
        first + EPISODE_SPACING * (training + episodes),
    )


def peak_shares(scores: Floats) -> Floats:
    """The share of runs (columns) in which each setting (row) scores best."""
    winners = scores.argmax(axis=0)
    return np.bincount(winners, minlength=len(scores)) / len(winners)


def count_peaks(scores: Floats) -> Ints:
    """How many peaks each curve has, going down the rows.

    An end can be a peak, and a flat top counts once.
    """
    rising = np.ones(scores.shape[1:], bool)
    peaks = np.zeros(scores.shape[1:], int)
    for change in np.diff(scores, axis=0, append=-np.inf):
        peaks += rising & (change < 0)
        rising = np.where(change == 0, rising, change > 0)
    return peaks[()]


def _score(
    training: Training, seed: Ints, episodes: int, problem: FieldVisits
) -> Study:
    def returns(tables: Ints) -> Floats:
        return score_tables(tables, episodes=episodes, seed=seed, problem=problem)

    # One checkpoint at a time, keeping only the means.
    curve: Floats = np.zeros(training.snapshots.shape[:-1])
    for slot in range(training.snapshots.shape[-2]):
        curve[..., slot] = returns(training.snapshots[..., slot, :]).mean(axis=-1)
    return Study(training, returns(training.table), curve)
