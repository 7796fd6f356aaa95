"""The table with which players solve Lights Out by hand.

To **chase** a board is to go down its rows, and press each cell that is under a lit one. That leaves only the bottom
row lit. Chasing is linear, so a matrix says what presses in the top row come to in the bottom row, and its Smith form
gives the presses that cancel any bottom row.
"""

import numpy as np

from flipkit.backends.algebra.modular import product
from flipkit.backends.algebra.smith_form import smith_form
from flipkit.backends.shared.limits import Limits
from flipkit.model.grid import Shape
from flipkit.model.layout import Array, PressRule
from flipkit.model.puzzle import Puzzle
from flipkit.model.working import ChaseTable

MOST_COLUMNS = 256
MOST_CELLS = 2**16


def chase_table(puzzle: Puzzle, board: Array) -> ChaseTable | None:
    """The table for a rectangle with the rule and the goal of Lights Out. None for any other puzzle, or a vast one."""
    layout = puzzle.layout
    if not _is_lights_out(puzzle) or (columns := len(layout.rows[0])) > MOST_COLUMNS:
        return None
    dark = np.zeros((len(layout.rows), 1, columns), np.uint8)
    effects = _chased(dark, np.eye(columns, dtype=np.uint8))  # a row for each press in the top row
    weights, divisors, presses = Limits().run(smith_form(effects.T, 2, 2)).rows()
    keys, tops = weights[divisors == 1].argmax(axis=1), presses[divisors == 1]
    (left,) = _chased(board.astype(np.uint8).reshape(dark.shape), dark[0])
    order = np.argsort(keys)
    return ChaseTable(keys[order], product(tops[order], effects, 2), tops[order], left)


def _is_lights_out(puzzle: Puzzle) -> bool:
    """It goes by what the presses do, however the puzzle was declared."""
    layout, problem = puzzle.layout, puzzle.problem
    if not isinstance(layout, Shape) or not layout.mask.all() or problem.lights > MOST_CELLS:
        return False
    has_other_goal = problem.uniform or problem.goal.any()
    if not problem.linear or problem.modulus != 2 or has_other_goal or problem.locked.any() or problem.wiring.lines:
        return False
    switch, light, step = problem.edges
    usual, flips = layout.edges(PressRule()), step % 2 == 1
    return np.array_equal(switch[flips], usual.switch) and np.array_equal(light[flips], usual.light)


def _chased(rows: Array, tops: Array) -> Array:
    """The bottom row that is left after each row of `tops` is pressed, and the board of these rows is then chased."""
    above, pressed = np.zeros_like(tops), tops
    for row in rows:
        lit = row ^ above ^ pressed
        lit[:, 1:] ^= pressed[:, :-1]
        lit[:, :-1] ^= pressed[:, 1:]
        above, pressed = pressed, lit
    return pressed
