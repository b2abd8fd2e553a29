"""What the chapter `beyond-epsilon` measures of each agent's regret."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from rlbook.bandits import Summary
from rlbook.bandits.arrays import Floats
from rlbook.stats import Estimate, estimate


@dataclass(frozen=True)
class Regret:
    """One agent's regret over many runs."""

    final: Estimate
    median: float
    """Of the final regret."""
    halfway: float
    """The mean regret after half of the steps."""
    second_quarter: float
    """What the mean regret gains in the second quarter of the steps."""
    stuck: Estimate
    """The share of runs that never pull the best arm in their late steps."""
    wins: Estimate
    """The share of runs in which no other agent has less regret."""

    @property
    def second_half(self) -> float:
        """What the mean regret gains in the second half of the steps."""
        return float(self.final.mean - self.halfway)

    @property
    def growth(self) -> float:
        """The final regret over that at half-way: 2 if it is linear, 1 if flat."""
        return float(self.final.mean / self.halfway)


def regrets(results: Mapping[str, Summary]) -> list[Regret]:
    """Measure each agent, in the order given. They must have played the same runs."""
    least = np.min([result.total_regret for result in results.values()], axis=0)
    return [_regret(result, least) for result in results.values()]


def _regret(result: Summary, least: Floats) -> Regret:
    quarter, half = (result.regret.mean[result.steps // n - 1] for n in (4, 2))
    return Regret(
        final=result.regret[-1],
        median=float(np.median(result.total_regret)),
        halfway=float(half),
        second_quarter=float(half - quarter),
        stuck=estimate(result.late_best_share == 0),
        wins=estimate(result.total_regret == least),
    )
