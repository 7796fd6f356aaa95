"""Small pictures of pieces, for the terminal and for SVG: each where it is put down, or each by itself."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from flipkit.model.layout import Array
from flipkit.model.pieces import Pieces
from flipkit.model.puzzle import Puzzle
from flipkit.model.result import Result
from flipkit.views.words import repeated

HOLE = -1
MOST_CELLS = 20_000  # in all the miniatures of one picture


class Miniature(NamedTuple):
    caption: str
    cells: Array  # for each row and column: the piece's step, 0 where the board is bare, or HOLE


def placed(result: Result) -> list[Miniature]:
    """The board under each step of an answer, for as many steps as fit. It is empty for a puzzle without pieces."""
    layout, problem = result.puzzle.layout, result.puzzle.problem
    if not layout.pieces:
        return []
    is_cell = layout.is_cell()
    miniatures = []
    for number, (move, times) in enumerate(islice(result.evidence.runs(), MOST_CELLS // is_cell.size), 1):
        lights, steps = problem.effect(move)
        cells = np.where(is_cell, 0, HOLE)
        cells.flat[np.flatnonzero(is_cell)[lights]] = abs(steps)
        name = repeated(result.puzzle.moves.names[move], times)
        miniatures.append(Miniature(f"{number}. {name}" if problem.ordered else name, cells))
    return miniatures


def in_hand(puzzle: Puzzle) -> list[Miniature]:
    """Each piece by itself, for as many as fit."""
    layout = puzzle.layout
    pieces = layout.listed if isinstance(layout, Pieces) else []
    fitting = np.cumsum([piece.steps.size for piece in pieces]).searchsorted(MOST_CELLS, "right")
    return [Miniature(piece.name, np.where(piece.steps, piece.steps, HOLE)) for piece in pieces[:fitting]]
