"""Questions on returns, on ages, and on what an age class hides."""

import numpy as np

from rlbook.core.field_visits import FieldVisits
from rlbook.mdp.visits.exact import condition_chances, expected_rewards
from rlbook.mdp.visits.model import age_classes
from rlbook.plain.prediction import monte_carlo
from rlbook.plain.visits import World
from rlbook.present.quiz import Question, family


def _prices(rng: np.random.Generator) -> tuple[tuple[int, int, int], int]:
    """The gain in each condition, and a cost that any repair covers."""
    cost = int(rng.integers(1, 5))
    light = cost + int(rng.integers(1, 5))
    return (0, light, light + int(rng.integers(3, 10))), cost


def _returns(rewards: list[float], gamma: float) -> dict[int, float]:
    """From each period on."""
    steps = [(t, 0, R, t + 1, t + 1 == len(rewards)) for t, R in enumerate(rewards)]
    return monte_carlo([steps], gamma)


@family
def later_return(rng: np.random.Generator) -> Question | None:
    """The return from the second period, across one with no crew."""
    gains, cost = _prices(rng)
    gamma = rng.integers(10, 20) / 20
    found = rng.integers(3, size=4).tolist()
    world = World(0, FieldVisits((0.0,), gains, cost))
    R = []
    for condition in found:
        world.conditions = [condition]
        R.append(world.reward(0))
    closed_up = _returns(R, gamma)[1]
    R.insert(2, world.reward(world.problem.no_crew))
    G = _returns(R, gamma)
    if abs(G[1]) < 1:
        return None
    return Question(
        G[1],
        places=2,
        slips=[G[0], gamma * G[1], closed_up, G[1] - gamma * cost],
        gains=gains,
        cost=cost,
        gamma=gamma,
        found=found,
        R=R,
    )


@family
def visit_after_route(rng: np.random.Generator) -> Question | None:
    """The expected reward of a visit, with the age read off the crew's route."""
    gains, cost = _prices(rng)
    rho = rng.integers(3, 15) / 20
    route = rng.integers(3, size=6).tolist()
    who = int(rng.integers(3))
    problem = FieldVisits((rho,) * 3, gains, cost, horizon=len(route))
    world = World(0, problem)
    for A in route:
        world.step(A)
    age = world.ages[who]
    if who not in route or not 2 <= age <= 4:
        return None
    rewards = expected_rewards(problem)[who]
    if abs(rewards[age]) < 0.5:
        return None
    return Question(
        rewards[age],
        places=2,
        slips=[rewards[age + 1], rewards[age] + cost],
        gains=gains,
        cost=cost,
        rho=rho,
        route=[A + 1 for A in route],
        who=who + 1,
        age=age,
        chances=condition_chances(problem)[who, age].tolist(),
    )


@family
def wasted_visit(rng: np.random.Generator) -> Question | None:
    """The chance of finding nothing, when only the age class is known."""
    rho = rng.integers(4, 31) / 100
    width, seen = int(rng.integers(2, 5)), int(rng.integers(1, 4))
    classes = seen + int(rng.integers(2, 5))
    problem = FieldVisits((rho,), class_width=width, age_classes=classes)
    sound = condition_chances(problem)[0, :, 0]
    ages = np.flatnonzero(age_classes(problem, np.arange(len(sound))) == seen)
    chance = sound[ages].mean()
    if chance < 0.1:
        return None
    return Question(
        chance,
        places=3,
        slips=[sound[seen], sound[ages[0]], sound[ages + 1].mean(), 1 - chance],
        rho=rho,
        width=width,
        classes=classes,
        seen=seen,
        ages=ages.tolist(),
        sound=sound[ages].tolist(),
    )
