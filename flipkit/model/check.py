"""The check that every answer passes before it is returned. It shares nothing with the back ends.

It shows that presses reach the goal, or that a certificate holds. It cannot show that no presses are cheaper.
"""

import numpy as np

from flipkit.model.layout import Array
from flipkit.model.problem import Problem
from flipkit.model.symbols import ANY


class WrongAnswer(RuntimeError):
    """A back end's answer failed the check. That is a fault in flipkit, never in the input."""


def replay(problem: Problem, boards: Array, counts: Array) -> Array:
    """Each board after its row of press counts."""
    switch, light, step = problem.edges
    added = counts[:, switch] * (step % problem.states).astype(np.float64)
    bins = np.arange(len(boards))[:, None] * boards.shape[1] + light
    sums = np.bincount(bins.ravel(), added.ravel(), boards.size).reshape(boards.shape)
    after: Array = ((boards + sums.astype(np.int64)) % problem.states).astype(np.uint8)
    return after


def at_goal(problem: Problem, boards: Array) -> Array:
    """Whether each board is a goal board."""
    right = boards == boards[:, :1] if problem.uniform else (boards == problem.goal) | (problem.goal == ANY)
    return np.asarray(right.all(axis=1))


def solve_boards(problem: Problem, boards: Array, counts: Array) -> bool:
    """Whether each row of counts is a solution of its board."""
    allowed = (counts < problem.states).all() and not counts[:, problem.locked].any()
    return bool(allowed and at_goal(problem, replay(problem, boards, counts)).all())


def refute_boards(problem: Problem, boards: Array, weights: Array) -> bool:
    """Whether each row of weights is a certificate for its board."""
    switch, light, step = problem.edges
    k, switches = problem.states, problem.switches
    for row in np.unique(weights, axis=0) if len(weights) > 1 else weights:
        changes = np.bincount(switch, row[light] * (step % k).astype(np.float64), switches) % k
        goal_sum_varies = row.sum() % k if problem.uniform else row[problem.goal == ANY].any()
        if goal_sum_varies or changes[~problem.locked].any():
            return False
    return bool(((weights * (boards.astype(np.int64) - problem.goal)).sum(axis=1) % k).all())
