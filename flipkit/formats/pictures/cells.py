"""What a puzzle says of how its board looks in a picture."""

import numpy as np

from flipkit.formats.pictures.raster import Box
from flipkit.formats.pictures.sorting import Sorted, sort_cells
from flipkit.model.errors import PuzzleError
from flipkit.model.layout import Array
from flipkit.model.puzzle import Puzzle, layout_of, zero_is_lit


def is_pictured(puzzle: Puzzle) -> bool:
    """Whether the lights lie in rows and columns, so that a board can be read from a picture."""
    layout = layout_of(puzzle)
    return bool(layout.rows) and layout.kind not in ("hex", "cube")


def cells_of(puzzle: Puzzle) -> Array:
    """The board's rows and columns, with False at each hole."""
    if not is_pictured(puzzle):
        raise PuzzleError("only a grid or a shape can be read from a picture; type this puzzle's board as text")
    return layout_of(puzzle).is_cell()


def working_side(puzzle: Puzzle) -> int:
    """The longer side to which a picture is shrunk, in pixels. Each cell of a large board keeps a few."""
    return int(np.clip(12 * max(cells_of(puzzle).shape), 800, 1600))


def sorted_cells(puzzle: Puzzle, pixels: Array, box: Box, colours: Array | None) -> Sorted:
    """The groups of cells in the box. Without colours, the darkest is state 0, unless that is the puzzle's lit one."""
    found = sort_cells(pixels, box, cells_of(puzzle), len(puzzle.symbols), colours)
    return found._replace(states=found.states[::-1]) if colours is None and zero_is_lit(puzzle) else found


def css(colour: Array) -> str:
    return f"#{bytes(colour.tolist()).hex()}"
