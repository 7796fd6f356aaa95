"""The check that every answer passes before it is returned. It shares nothing with the back ends.

It shows that presses reach the goal, or that a certificate holds. It cannot show that no presses are cheaper.
"""

import numpy as np

from flipkit.model.errors import PuzzleError
from flipkit.model.exact_sums import sums_by, wide_enough
from flipkit.model.features import UNORDERED, require_handled
from flipkit.model.layout import Array
from flipkit.model.play import follow
from flipkit.model.problem import Problem
from flipkit.model.symbols import ANY


class WrongAnswer(RuntimeError):
    """A back end's answer failed the check. That is a fault in flipkit, never in the input."""


class FaultyBackend(PuzzleError):
    """The same, for a back end of the user's own."""


def replay(problem: Problem, boards: Array, counts: Array) -> Array:
    """Each board after its row of counts. Lights that stop are not held back, so they may end out of range."""
    switch, light, step = problem.wiring.listed
    pressed = counts[:, switch]
    if not problem.stops:
        states = problem.modulus if len(problem.distinct_states) == 1 else problem.states[light]
        if counts.dtype != np.uint8:  # bytes are small enough as they are
            pressed = pressed % states
        step = step % states
    changes = wide_enough(pressed, int(abs(step).max(initial=1))) * step
    after: Array = boards + sums_by(light, changes, problem.lights) + problem.wiring.along_lines(counts)
    return after if problem.stops else (after % problem.states).astype(np.int64, copy=False)


def missed(problem: Problem, boards: Array) -> Array:
    """For each board, which lights are not at the goal. A uniform goal is the commonest state, or the lowest such."""
    if not problem.uniform:
        return np.asarray((boards != problem.goal) & (problem.goal != ANY))
    wrong = np.asarray(boards != boards[:, :1])
    for row in np.flatnonzero(wrong.any(axis=1)):
        wrong[row] = boards[row] != np.bincount(boards[row]).argmax()
    return wrong


def end_of_counts(problem: Problem, boards: Array, counts: Array) -> Array | None:
    """Where each row of counts leaves its board; None unless all of them keep the rules. Order must not matter."""
    require_handled(problem.features, UNORDERED, "check these counts")
    presses_locked = counts[:, problem.locked].any()
    if presses_locked or (counts[:, ~problem.reversible] < 0).any():
        return None
    if problem.limits_counts and not problem.allows(counts).all():
        return None
    after = replay(problem, boards, counts)
    if problem.stops and ((after < 0) | (after >= problem.states)).any():
        return None
    return after


def end_of_order(problem: Problem, board: Array, order: Array) -> Array | None:
    """Where the moves leave the board, as a row of one; None unless each can be made, and the quotas are met."""
    runs = [(move, 1) for move in order.tolist()]
    after, jam = follow(problem, board, runs)
    return None if jam or problem.quotas.after(runs).least.any() else after[None]


def may_press_nothing(problem: Problem, board: Array) -> bool:
    """Whether it keeps the rules to leave the board as it is. With `closest`, the board then has some solution."""
    return not problem.needs_presses and board not in problem.avoided


def changes_of_sum(problem: Problem, weights: Array) -> Array:
    """For each row of weights, what one press of each switch adds to the weighted sum of the lights' states."""
    switch, light, step = problem.wiring.listed
    steps = step.astype(np.int64)
    if not problem.wiring.lines:  # beside lines they are small already, and may take back what lines count twice
        steps %= problem.modulus
    return sums_by(switch, weights[:, light] * steps, problem.switches) + problem.wiring.along_lines(weights)


def certificates_hold(problem: Problem, boards: Array, weights: Array) -> bool:
    """Whether each row of weights is a certificate for its board.

    Take the weighted sum of the states, mod k. If no press changes it, no light changes it by wrapping round, and all
    goal boards have the same sum, then a board with another sum cannot reach the goal.
    """
    k = problem.modulus
    for row in np.unique(weights, axis=0) if len(weights) > 1 else weights:
        (changes,) = changes_of_sum(problem, row[None]) % k
        goal_sum_varies = row.sum() % k if problem.uniform else row[problem.goal == ANY].any()
        a_press_changes_sum = changes[~problem.locked].any()
        wrapping_changes_sum = (row * problem.states % k).any()
        if goal_sum_varies or a_press_changes_sum or wrapping_changes_sum:
            return False
    difference_from_goal = (weights * (boards.astype(np.int64) - problem.goal)).sum(axis=1) % k
    return bool(difference_from_goal.all())
