"""Reads a puzzle's cells from pixels, with every doubt. The command refuses a doubt, and the page asks the player."""

from typing import NamedTuple

import numpy as np

from flipkit.formats.pictures.cell_size import other_size
from flipkit.formats.pictures.corners import straightened
from flipkit.formats.pictures.grouping import centres_of, doubtful_cells, grouped, strange_cells
from flipkit.formats.pictures.looks import looks_of
from flipkit.formats.pictures.naming import named_by_colours, named_by_light
from flipkit.formats.pictures.raster import Box
from flipkit.formats.pictures.tiling import Scene, Tiling
from flipkit.model.errors import PuzzleError
from flipkit.model.layout import HEXAGONAL, Array
from flipkit.model.puzzle import Puzzle


class Cells(NamedTuple):
    groups: Array  # for each cell, its group
    colours: Array  # for each group: red, green and blue
    states: list[int]  # for each group; a guess, unless they are named
    are_named: bool
    doubtful: list[int]  # cells that may be of another group
    strange: list[int]  # cells that are of no group
    other_size: tuple[int, int] | None  # rows and columns that fit the picture better than the puzzle's


def is_pictured(puzzle: Puzzle) -> bool:
    """Whether the lights lie in rows and columns, so that a board can be read from a picture."""
    layout = puzzle.layout
    return bool(layout.rows) and layout.kind not in (*HEXAGONAL, "cube")


def cells_of(puzzle: Puzzle) -> Array:
    """The board's rows and columns, with False at each hole."""
    if not is_pictured(puzzle):
        raise PuzzleError("only a grid or a shape can be read from a picture; type this puzzle's board as text")
    return puzzle.layout.is_cell()


def working_side(puzzle: Puzzle) -> int:
    """The longer side to which a picture is shrunk, in pixels. Each cell of a large board keeps a few."""
    return int(np.clip(12 * max(cells_of(puzzle).shape), 800, 1600))


def read_cells(puzzle: Puzzle, pixels: Array, corners: Array, colours: Array | None) -> Cells:
    """The cells within the corners. `colours` has one for each state, if the user gave them."""
    is_cell, board, states = cells_of(puzzle), straightened(pixels, corners), len(puzzle.symbols)
    tiling = Tiling(Scene(board), is_cell)
    box = tiling.adjusted(Box(0, 0, board.shape[1], board.shape[0]))
    looks = looks_of(tiling.scene.colour_raster, box, is_cell)
    groups = grouped(looks, states, colours)
    if colours is None:
        names, absent = named_by_light(looks, groups, states, puzzle.zero_is_lit), np.empty((0, 3))
    else:
        names = named_by_colours(looks, groups, colours)
        absent = np.delete(colours, names.states, axis=0)
    return Cells(
        groups,
        centres_of(looks.faces, groups).round().astype(int),
        *names,
        doubtful_cells(looks, groups, absent),
        strange_cells(looks, groups, absent),
        other_size(tiling, box),
    )
