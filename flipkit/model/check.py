"""The check that every answer passes before it is returned. It shares nothing with the back ends.

It shows that presses reach the goal, or that a certificate holds. It cannot show that no presses are cheaper.
"""

from collections.abc import Iterable
from itertools import repeat
from typing import Literal, NamedTuple

import numpy as np

from flipkit.model.features import BOARD_BY_BOARD, LINEAR, Feature, require_handled
from flipkit.model.layout import Array
from flipkit.model.problem import Problem, switch_of
from flipkit.model.sums import sums_by, wide_enough
from flipkit.model.symbols import ANY

PAST_ANY_END = 2**17  # presses that take any moving light past its end


class WrongAnswer(RuntimeError):
    """A back end's answer failed the check. That is a fault in flipkit, never in the input."""


class Jam(NamedTuple):
    """A press that cannot be made, and why."""

    number: int  # of the press, from 1
    move: int
    cause: Literal["locked", "one way", "condition", "end"]
    light: int = -1  # that fails the switch's condition, or that would pass its end
    allowed: tuple[int, ...] = ()  # the states that the condition asks of that light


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


def follow(problem: Problem, board: Array, runs: Iterable[tuple[int, int]]) -> tuple[Array, Jam | None]:
    """The board after each move is made so many times, in order, up to the first press that cannot be made.

    This is the one test of a move. The check of every answer, `verify`, the page and the sampler all use it.
    """
    require_handled(problem.features, BOARD_BY_BOARD, "replay these presses")
    board = board.astype(np.int64)
    made = 0
    for move, times in runs:
        switch = switch_of(move)
        if problem.locked[switch]:
            return board, Jam(made + 1, move, "locked")
        if move < 0 and not problem.reversible[switch]:
            return board, Jam(made + 1, move, "one way")
        lights, steps = problem.effect(move)
        # A condition is tested before each press. Without one, a run of any length is made at once.
        for at_once in repeat(1, times) if problem.conditions else [times]:
            if problem.conditions and (test := problem.conditions.failed_test(switch, board)):
                allowed = np.flatnonzero(test.allows[: problem.states[test.light]])
                return board, Jam(made + 1, move, "condition", test.light, tuple(allowed.tolist()))
            now, states = board[lights], problem.states[lights]
            if problem.stops:
                moved = now + min(at_once, PAST_ANY_END) * steps
            else:
                moved = (now + at_once % states * steps) % states
            if (moved % states != moved).any():  # some light would pass an end
                room = _room(now, steps, states)
                board[lights] += room.min() * steps
                return board, Jam(made + int(room.min()) + 1, move, "end", int(lights[room.argmin()]))
            board[lights] = moved
            made += at_once
    return board, None


def _room(now: Array, steps: Array, states: Array) -> Array:
    """For each light, how many of its steps it can take before it would pass an end."""
    distance = np.where(steps > 0, states - 1 - now, now)
    return np.where(steps == 0, PAST_ANY_END, distance // np.maximum(abs(steps), 1))


def missed(problem: Problem, boards: Array) -> Array:
    """For each board, which lights are not at the goal. A uniform goal is the commonest state, or the lowest such."""
    if not problem.uniform:
        return np.asarray((boards != problem.goal) & (problem.goal != ANY))
    wrong = np.asarray(boards != boards[:, :1])
    for row in np.flatnonzero(wrong.any(axis=1)):
        wrong[row] = boards[row] != np.bincount(boards[row]).argmax()
    return wrong


def end_of_counts(problem: Problem, boards: Array, counts: Array) -> Array | None:
    """Where each row of counts leaves its board; None unless all of them can be pressed. Order must not matter."""
    require_handled(problem.features, LINEAR | {Feature.STOPS}, "check these counts")
    presses_locked = counts[:, problem.locked].any()
    if presses_locked or (counts[:, ~problem.reversible] < 0).any():
        return None
    after = replay(problem, boards, counts)
    if problem.stops and ((after < 0) | (after >= problem.states)).any():
        return None
    return after


def end_of_order(problem: Problem, board: Array, order: Array) -> Array | None:
    """Where the moves leave the board, as a row of one; None unless each can be made in its turn."""
    after, jam = follow(problem, board, ((move, 1) for move in order.tolist()))
    return None if jam else after[None]


def certificates_hold(problem: Problem, boards: Array, weights: Array) -> bool:
    """Whether each row of weights is a certificate for its board.

    Take the weighted sum of the states, mod k. If no press changes it, no light changes it by wrapping round, and all
    goal boards have the same sum, then a board with another sum cannot reach the goal.
    """
    switch, light, step = problem.wiring.listed
    k = problem.modulus
    for row in np.unique(weights, axis=0) if len(weights) > 1 else weights:
        changes = sums_by(switch, row[None, light] * (step % k).astype(np.int64), problem.switches)
        changes = (changes + problem.wiring.along_lines(row[None])).ravel() % k
        goal_sum_varies = row.sum() % k if problem.uniform else row[problem.goal == ANY].any()
        a_press_changes_sum = changes[~problem.locked].any()
        wrapping_changes_sum = (row * problem.states % k).any()
        if goal_sum_varies or a_press_changes_sum or wrapping_changes_sum:
            return False
    difference_from_goal = (weights * (boards.astype(np.int64) - problem.goal)).sum(axis=1) % k
    return bool(difference_from_goal.all())
