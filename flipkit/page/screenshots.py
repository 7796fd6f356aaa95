"""Reads a board from pixels that the browser has decoded. The player checks it, so nothing doubtful is refused."""

from typing import Any

import numpy as np

from flipkit.formats.pictures.cells import cells_of, sorted_cells, working_side
from flipkit.formats.pictures.finding import find_board
from flipkit.formats.pictures.raster import Box
from flipkit.model.errors import PuzzleError
from flipkit.model.layout import Array
from flipkit.model.values import whole_number
from flipkit.page.request import Json, Request

MOST_NUMBER = 10**6  # far beyond any pixel or colour, but too small to overflow


def screenshot(request: Request) -> Json:
    """The groups of cells in `box`, or in the box that is found. If none is, `trouble` says why, and one is guessed."""
    puzzle = request.puzzle()
    is_cell = cells_of(puzzle)
    height, width = (whole_number(request.get(key), key, 1, working_side(puzzle)) for key in ("height", "width"))
    if len(data := request.data()) != height * width * 4:
        raise PuzzleError("give 'data' as four bytes for each pixel")
    pixels = np.frombuffer(data, np.uint8).reshape(height, width, 4)[:, :, :3]
    trouble = None
    if request.get("box") is not None:
        box = Box(*_numbers(request.get("box"), (4,), "box"))
        if box.right <= box.left or box.bottom <= box.top:
            raise PuzzleError("give 'box' as its left, top, right and bottom")
    else:
        try:
            box = find_board(pixels, is_cell)
        except PuzzleError as error:
            box, trouble = _in_the_middle(height, width, *is_cell.shape), error.cause
    given = request.get("colours")
    colours = None if given is None else _numbers(given, (len(puzzle.symbols), 3), "colours")
    cells = sorted_cells(puzzle, pixels, box, colours)
    return cells._asdict() | {
        "groups": cells.groups.tolist(),
        "colours": cells.colours.tolist(),
        "box": list(map(float, box)),
        "trouble": trouble,
    }


def _numbers(given: Any, shape: tuple[int, ...], what: str) -> Array:
    try:
        return np.asarray_chkfinite(given, float).reshape(shape).clip(-MOST_NUMBER, MOST_NUMBER)
    except (TypeError, ValueError, OverflowError):
        raise PuzzleError(f"give '{what}' as {' by '.join(map(str, shape))} numbers") from None


def _in_the_middle(height: int, width: int, rows: int, columns: int) -> Box:
    pitch = 0.7 * min(height / rows, width / columns)
    left, top = (width - pitch * columns) / 2, (height - pitch * rows) / 2
    return Box(left, top, width - left, height - top)
