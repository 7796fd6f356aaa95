"""Reads a board from pixels that the browser has decoded. Each doubt goes to the player, who sees the picture."""

import numpy as np

from flipkit.formats.pictures.cells import cells_of, read_cells, working_side
from flipkit.formats.pictures.corners import corners_of
from flipkit.formats.pictures.finding import find_board
from flipkit.formats.pictures.raster import Box
from flipkit.model.errors import PuzzleError
from flipkit.model.layout import Array
from flipkit.model.values import whole_number
from flipkit.page.request import Json, Request


def locate(request: Request) -> Json:
    """The corners of the board in a whole picture. If none is found, `trouble` says why, and they are a guess."""
    pixels, is_cell = _pixels(request), cells_of(request.puzzle())
    try:
        box, trouble = find_board(pixels, is_cell), None
    except PuzzleError as error:
        box, trouble = _in_the_middle(*pixels.shape[:2], *is_cell.shape), error.cause
    return {"corners": corners_of(box).tolist(), "trouble": trouble}


def recognise(request: Request) -> Json:
    """The cells in a picture of the board alone."""
    pixels = _pixels(request)
    corners = corners_of(Box(0, 0, pixels.shape[1], pixels.shape[0]))
    cells = read_cells(request.puzzle(), pixels, corners, _colours(request))
    return {
        "groups": cells.groups.tolist(),
        "colours": cells.colours.tolist(),
        "states": cells.states if cells.are_named and not cells.other_size else None,
        "doubtful": sorted({*cells.doubtful, *cells.strange}),
        "size": cells.other_size,
    }


def _pixels(request: Request) -> Array:
    side = working_side(request.puzzle())
    height, width = (whole_number(request.get(key), key, 1, side) for key in ("height", "width"))
    if len(data := request.data()) != height * width * 4:
        raise PuzzleError("give 'data' as four bytes for each pixel")
    return np.frombuffer(data, np.uint8).reshape(height, width, 4)[:, :, :3]


def _colours(request: Request) -> Array | None:
    if (given := request.get("colours")) is None:
        return None
    states = len(request.puzzle().symbols)
    try:
        return np.asarray_chkfinite(given, float).reshape(states, 3).clip(0, 255)
    except (TypeError, ValueError, OverflowError):
        raise PuzzleError(f"give 'colours' as {states} by 3 numbers") from None


def _in_the_middle(height: int, width: int, rows: int, columns: int) -> Box:
    pitch = 0.7 * min(height / rows, width / columns)
    left, top = (width - pitch * columns) / 2, (height - pitch * rows) / 2
    return Box(left, top, width - left, height - top)
