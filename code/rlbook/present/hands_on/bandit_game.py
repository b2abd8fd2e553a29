"""Play the bandit: the reader and some agents face the same rewards."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.random import Generator

from rlbook.bandits import UCB, Arms, EpsilonGreedy, Greedy, History, RewardTable, play
from rlbook.core.arrays import Floats, Ints
from rlbook.core.checks import require_count
from rlbook.course import COURSE_SEED
from rlbook.present import charts, palette
from rlbook.present.figures import HandsOn
from rlbook.present.words import Label, _, text


@dataclass(frozen=True, eq=False)
class _Decks(RewardTable):
    """For one run: the nth pull of arm a pays `rewards[n - 1, a]`, at any step.

    An estimate then depends only on its arm's count, so every estimate that a
    reader can reach is known beforehand.
    """

    pulled: list[int] = field(default_factory=list)

    def pay(self, t: int, actions: Ints, means: Floats, rng: Generator) -> Floats:
        arm = actions.item()
        self.pulled.append(arm)
        reward: Floats = self.rewards[self.pulled.count(arm) - 1, actions]
        return reward


@dataclass(frozen=True)
class Game:
    """Hidden means, the `rewards[n - 1, arm]` of nth pulls, and how agents did."""

    means: Floats
    rewards: Floats
    rivals: dict[Label, History]

    @property
    def totals(self) -> list[float]:
        """Each rival's total reward."""
        return [float(run.rewards.sum()) for run in self.rivals.values()]


def deal(
    arms: Arms,
    *,
    pulls: int,
    epsilon: float,
    games: int = 12,
    seed: int = COURSE_SEED,
) -> list[Game]:
    """Draw the games, and let greedy, ε-greedy and UCB play each.

    Rewards are rounded to whole numbers, so that a reader can check a mean by
    hand. UCB's c is the standard deviation of a reward.
    """
    require_count("pulls", pulls)
    require_count("games", games)
    require_count("seed", seed, least=0)
    deviation = float(np.sqrt(arms.variance))
    agents = {
        Label("Greedy"): Greedy(),
        Label("ε-greedy"): EpsilonGreedy(epsilon),
        Label("UCB"): UCB(deviation),
    }
    dealt = []
    for game_seed in range(seed, seed + games):
        rng = np.random.default_rng(game_seed)
        means = arms.first_means(1, rng)[:, 0]
        rewards = rng.normal(means, deviation, (pulls, len(arms))).round()
        rivals = {
            name: play(
                _Decks(rewards, means.tolist()), agent, steps=pulls, seed=game_seed
            )
            for name, agent in agents.items()
        }
        dealt.append(Game(means, rewards, rivals))
    return dealt


def figure(games: Sequence[Game]) -> HandsOn:
    """The games to play; on paper, the agents' choices in the first one."""
    return HandsOn(partial(_choices, games[0]), "bandit-game", partial(_data, games))


def _choices(game: Game) -> Figure:
    arms = range(len(game.means))
    rows = len(game.rivals)
    fig, panels = charts.panels(rows, 0.6 + rows * (0.4 + 0.3 * len(arms)))
    for axes, (name, run) in zip(panels, game.rivals.items(), strict=True):
        axes.plot(run.t, run.actions, "o", markersize=4.5, color=palette.BLUE)
        axes.set_title(text(name))
        axes.set_title(f"{_('Total reward')}: {text(run.rewards.sum())}", loc="right")
        axes.set_yticks(arms, [_("Arm {n}", n=arm + 1) for arm in arms])
        axes.set_ylim(-0.5, len(arms) - 0.5)
    panels[-1].set_xlabel(_("Step"))
    panels[-1].xaxis.set_major_locator(MaxNLocator(6, integer=True))
    return fig


def _data(games: Sequence[Game]) -> dict[str, Any]:
    pulls = len(games[0].rewards)
    # One scale for all games, so that it gives no game's means away.
    shown = np.concatenate([[*game.rewards, game.means] for game in games])
    return {
        # The same in every language; a game in play is kept under it.
        "deal": zlib.crc32(repr([g.rewards.tolist() for g in games]).encode()),
        "range": [shown.min() - 1, shown.max() + 1],
        "progress": [_("Pulls left: {n}", n=pulls - used) for used in range(pulls + 1)],
        "games": [
            {
                "name": _("Game {n} of {games}", n=index + 1, games=len(games)),
                "arms": [_arm(game, arm) for arm in range(len(game.means))],
                "rivals": [_rival(name, run) for name, run in game.rivals.items()],
            }
            for index, game in enumerate(games)
        ],
        "words": {
            "invitation": _("Choose an arm to pull."),
            "key": _("Dots are rewards, and the solid line is your estimate."),
            "over": _("The game is over. Dashed lines show the true values."),
            "scores": _("Pulls of each arm, on the same rewards"),
            "player": _("Player"),
            "you": _("You"),
            "total": _("Total reward"),
            "again": _("New game"),
            "leave": _("This game is not over. Leave it, and start a new one?"),
        },
    }


def _arm(game: Game, arm: int) -> dict[str, Any]:
    """An arm's `states[n]` is what the reader sees after pulling it n times."""
    rewards = game.rewards[:, arm]
    estimates = rewards.cumsum() / np.arange(1, len(rewards) + 1)
    states: list[dict[str, Any]] = [{"Q": "Q = ?", "N": _("N = {n}", n=0)}]
    states += [
        {
            "reward": reward,
            "estimate": round(Q, 2),
            "Q": _("Q = {q:.1f}", q=Q),
            "N": _("N = {n}", n=n),
            "paid": text(reward),
            "news": _("Arm {n} paid {reward}.", n=arm + 1, reward=reward),
        }
        for n, (reward, Q) in enumerate(zip(rewards, estimates, strict=True), 1)
    ]
    return {
        "name": _("Arm {n}", n=arm + 1),
        "mean": game.means[arm],
        "truth": _("q* = {q:.1f}", q=game.means[arm]),
        "states": states,
    }


def _rival(name: Label, run: History) -> dict[str, Any]:
    return {"name": text(name), "pulls": run.pulls.tolist(), "total": run.rewards.sum()}
