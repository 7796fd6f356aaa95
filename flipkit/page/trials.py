"""Chooses the next **trial** of a lesson: a press of a switch that has not been seen yet.

A press that jams shows nothing of its switch, except that some light had too little room to move. So it is not asked
for again until the switches that were seen have made more room. Each trial thus teaches a switch or rules out a board,
and the lesson ends.
"""

import math
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from flipkit.model.layout import Array
from flipkit.model.play import follow
from flipkit.model.problem import Problem, switch_of
from flipkit.model.puzzle import Puzzle
from flipkit.page.teaching import unseen

LARGEST_STEPS = 1, 2, 3, math.inf  # that the switch is supposed to have, in turn
MOST_PRESSES = 25_000  # tried in the search for room

States = tuple[int, ...]


class Trial(NamedTuple):
    detour: list[int]  # moves of switches that were seen, to be made first
    move: int


def next_trial(puzzle: Puzzle, board: States, jams: list[tuple[int, States]]) -> Trial | None:
    """`jams` has each move that jammed, with the board on which it did. None if no trial worth making was found."""
    problem = puzzle.problem
    unlocked = replace(problem, locked=np.zeros_like(problem.locked))
    untaught = set(unseen(puzzle))
    moves = [move for move in unlocked.moves if switch_of(move) in untaught]

    @cache
    def room(board: States, step: float) -> Array:
        """How far each light can move down and up, as far as that matters to a step of this size."""
        return np.minimum([board, problem.states - 1 - np.array(board)], step)

    def is_blocked(move: int, board: States) -> bool:
        """Whether the move's own light, if it has one, is at that end."""
        has_own = problem.stops and puzzle.layout.cells_are_switches
        return has_own and not room(board, 1)[int(move >= 0), switch_of(move)]

    def trial_among(detours: dict[States, list[int]], step: float) -> Trial | None:
        for there in sorted(detours, key=lambda there: -room(there, step).sum() if jams else 0):
            ruled_out = {move for move, jammed in jams if (room(there, step) <= room(jammed, step)).all()}
            for move in sorted(moves, key=lambda move: is_blocked(move, there)):
                if move not in ruled_out and _after(unlocked, there, move):
                    return Trial(detours[there], move)
        return None

    if not moves:
        return None
    if trial := trial_among({board: []}, 1):
        return trial
    detours = _detours(problem, board)
    return next(filter(None, (trial_among(detours, step) for step in LARGEST_STEPS)), None)


def _detours(problem: Problem, start: States) -> dict[States, list[int]]:
    """The nearest boards that can be reached, each with the fewest moves that lead to it."""
    detours: dict[States, list[int]] = {start: []}
    queue = [start]
    for done, board in enumerate(queue):
        if done * len(problem.moves) > MOST_PRESSES:
            break
        for move in problem.moves:
            if (after := _after(problem, board, move)) and after not in detours:
                detours[after] = [*detours[board], move]
                queue.append(after)
    return detours


def _after(problem: Problem, board: States, move: int) -> States | None:
    after, jam = follow(problem, np.array(board), [(move, 1)])
    return None if jam else tuple(after.tolist())
