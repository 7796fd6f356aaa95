"""The check that every answer passes before it is returned. It shares nothing with the back ends.

It shows that presses reach the goal, or that a certificate holds. It cannot show that no presses are cheaper.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from flipkit.model.layout import Array
from flipkit.model.problem import Problem, switch_of
from flipkit.model.sums import sums_by, wide_enough
from flipkit.model.symbols import ANY

FAR = 2**17  # presses that take any moving light past its end


class WrongAnswer(RuntimeError):
    """A back end's answer failed the check. That is a fault in flipkit, never in the input."""


class Jam(NamedTuple):
    """A press that cannot be made."""

    number: int  # from 1
    move: int
    light: int  # that is in the way
    unlit: bool  # whether that is the switch's own light at 0, or a light at its end


def replay(problem: Problem, boards: Array, counts: Array) -> Array:
    """Each board after its row of counts. Lights that stop are not held back, so they may end out of range."""
    switch, light, step = problem.wiring.listed
    pressed = counts[:, switch]
    if not problem.stops:
        states = problem.modulus if len(problem.distinct_states) == 1 else problem.states[light]
        pressed, step = pressed if counts.dtype == np.uint8 else pressed % states, step % states
    changes = wide_enough(pressed, int(abs(step).max(initial=1))) * step
    after: Array = boards + sums_by(light, changes, problem.lights) + problem.wiring.along_lines(counts)
    return after if problem.stops else (after % problem.states).astype(np.int64, copy=False)


def follow(problem: Problem, board: Array, runs: Iterable[tuple[int, int]]) -> tuple[Array, Jam | None]:
    """The board after each move is made so many times, in order, up to the first press that cannot be made."""
    board, made = board.astype(np.int64), 0
    for move, times in runs:
        lights, steps = problem.effect(move)
        for at_once in [times] if problem.guards is None else [1] * times:
            if problem.guards is not None and not board[guard := problem.guards[switch_of(move)]]:
                return board, Jam(made + 1, move, int(guard), unlit=True)
            now, states = board[lights], problem.states[lights]
            moved = now + min(at_once, FAR) * steps if problem.stops else (now + at_once % states * steps) % states
            if (moved % states != moved).any():
                rooms = np.where(
                    steps, np.where(steps > 0, states - 1 - now, now) // np.maximum(abs(steps), 1), at_once
                )
                board[lights] += rooms.min() * steps
                return board, Jam(made + int(rooms.min()) + 1, move, int(lights[rooms.argmin()]), unlit=False)
            board[lights] = moved
            made += at_once
    return board, None


def missed(problem: Problem, boards: Array) -> Array:
    """For each board, which lights are not at the goal. A uniform goal is the commonest state, or the lowest such."""
    if not problem.uniform:
        return np.asarray((boards != problem.goal) & (problem.goal != ANY))
    wrong = np.asarray(boards != boards[:, :1])
    for at in np.flatnonzero(wrong.any(axis=1)):
        wrong[at] = boards[at] != np.bincount(boards[at]).argmax()
    return wrong


def end_of_counts(problem: Problem, boards: Array, counts: Array) -> Array | None:
    """Where each row of counts leaves its board; None unless all of them can be pressed. Order must not matter."""
    if counts[:, problem.locked].any() or (counts[:, ~problem.reversible] < 0).any():
        return None
    after = replay(problem, boards, counts)
    return None if problem.stops and ((after < 0) | (after >= problem.states)).any() else after


def end_of_order(problem: Problem, board: Array, order: Array) -> Array | None:
    """Where the moves leave the board, as a row of one; None unless each can be made in its turn."""
    if not set(order.tolist()) <= set(problem.moves):
        return None
    after, jam = follow(problem, board, ((move, 1) for move in order.tolist()))
    return None if jam else after[None]


def refute_boards(problem: Problem, boards: Array, weights: Array) -> bool:
    """Whether each row of weights is a certificate for its board."""
    switch, light, step = problem.wiring.listed
    k = problem.modulus
    for row in np.unique(weights, axis=0) if len(weights) > 1 else weights:
        changes = sums_by(switch, row[None, light] * (step % k).astype(np.int64), problem.switches)
        changes = (changes + problem.wiring.along_lines(row[None])).ravel() % k
        goal_sum_varies = row.sum() % k if problem.uniform else row[problem.goal == ANY].any()
        if goal_sum_varies or changes[~problem.locked].any() or (row * problem.states % k).any():
            return False
    return bool(((weights * (boards.astype(np.int64) - problem.goal)).sum(axis=1) % k).all())
