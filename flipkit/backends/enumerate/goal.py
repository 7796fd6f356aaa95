"""Boards as numbers, whose digits are their states with the last light's lowest, and how far they are from the goal."""

import math

import numpy as np

from flipkit.backends.enumerate.distance_table import every_number
from flipkit.model.layout import Array
from flipkit.model.problem import Problem
from flipkit.model.symbols import ANY


def missed(problem: Problem, boards: Array) -> Array:
    """For each row, how many lights are not at the goal. A uniform goal is whichever state most lights have."""
    if not problem.uniform:
        return np.asarray(((boards != problem.goal) & (problem.goal != ANY)).sum(axis=1))
    # The common state is tried at every state, or at each light's own if the lights are fewer.
    states = range(problem.modulus) if problem.modulus < problem.lights else boards.T[:, :, None]
    return np.asarray(np.min([(boards != state).sum(axis=1) for state in states], axis=0))


def places_of(problem: Problem) -> list[int]:
    """What a step of each light adds to a board's number."""
    states = problem.states.tolist()
    return [math.prod(states[light + 1 :]) for light in range(problem.lights)]


def states_of(problem: Problem, numbers: Array) -> Array:
    """The boards that have these numbers, a row for each."""
    lights = zip(places_of(problem), problem.states.tolist(), strict=True)
    return np.array([numbers // place % k for place, k in lights]).T


def end_numbers(problem: Problem) -> Array:
    """The numbers of the boards at which a solution may end."""
    if problem.uniform and not problem.closest:
        return np.arange(problem.modulus, dtype=np.int64) * sum(places_of(problem))
    lights = zip(problem.goal.tolist(), problem.states.tolist(), strict=True)
    end_states = [np.arange(k) if goal == ANY or problem.closest else np.array([goal]) for goal, k in lights]
    return every_number(end_states, places_of(problem))
