"""How far boards are from the goal."""

import numpy as np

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
