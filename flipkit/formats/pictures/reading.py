"""The board in a picture file, for the command line and for Python. What cannot be told for sure is refused."""

from typing import IO, Any, NamedTuple

import numpy as np

from flipkit.formats.pictures.cells import cells_of, css, sorted_cells, working_side
from flipkit.formats.pictures.decoding import decoded, rgb_of, shrunk
from flipkit.formats.pictures.finding import find_board
from flipkit.formats.pictures.raster import Box
from flipkit.formats.pictures.sorting import LEAST_GAP, Sorted
from flipkit.model.board import Board
from flipkit.model.errors import Place, PuzzleError, place_of, plural, quote, warn
from flipkit.model.layout import Array
from flipkit.model.puzzle import Puzzle, layout_of, notation_of
from flipkit.model.values import items, unfloated, whole_number

MOST_NAMED = 12  # cells, or colours, in one message


class Reading(NamedTuple):
    board: Board
    report: list[str]  # lines that let the user check it


def read_picture(puzzle: Puzzle, file: IO[bytes], place: Place, colours: Any, box: Any) -> Reading:
    """`colours` and `box` are as the user gave them, or None. Doubts about the board are logged as warnings."""
    try:
        is_cell = cells_of(puzzle)
    except PuzzleError as error:
        raise PuzzleError(error.cause, place) from None
    given_colours = None if colours is None else _colours(puzzle, colours)
    picture = decoded(file, place)
    if box is None:
        pixels = shrunk(picture, working_side(puzzle))
        within = _found(pixels, is_cell, place)
        sides = _in_picture(within, pixels, *picture.size)
    else:
        sides = _sides(box, *picture.size, is_cell)
        pixels = shrunk(picture.crop(sides), working_side(puzzle))
        within = Box(0, 0, pixels.shape[1], pixels.shape[0])
    cells = sorted_cells(puzzle, pixels, within, given_colours)
    if given_colours is None:
        _require_plain(puzzle, cells, place)
    if len(cells.doubtful) > max(2, len(cells.groups) / 4):
        mend = "check the puzzle's size and states, give a sharper picture, or say where the board is with --box"
        raise PuzzleError(f"the cells of this picture do not sort into clear colours; {mend}", place)
    board = notation_of(puzzle).board(np.take(cells.states, cells.groups), place.source)
    _warn_of_doubts(puzzle, cells, place)
    heading = f"read this board in {place.source}, at --box {','.join(map(str, sides))}"
    return Reading(board, [heading, *(f"  {row}" for row in str(board).split("\n")), *_legend(puzzle, cells)])


def _found(pixels: Array, is_cell: Array, place: Place) -> Box:
    try:
        return find_board(pixels, is_cell)
    except PuzzleError as error:
        mend = "check the puzzle's size, or say where the board is with --box LEFT,TOP,RIGHT,BOTTOM"
        raise PuzzleError(f"{error.cause}; {mend}", place) from None


def _in_picture(box: Box, pixels: Array, width: int, height: int) -> tuple[int, int, int, int]:
    """A box in the shrunk pixels, as whole pixels within the picture itself."""
    scale = max(width, height) / max(pixels.shape[:2])
    left, top, right, bottom = np.multiply(box, scale).clip(0, [width, height, width, height]).round().tolist()
    return int(left), int(top), int(right), int(bottom)


def _colours(puzzle: Puzzle, given: Any) -> Array:
    colours = list(map(rgb_of, items(given, "colours")))
    if len(colours) != len(puzzle.symbols):
        found = f"{plural(len(colours), 'colour')} for {plural(len(puzzle.symbols), 'state')}"
        raise PuzzleError(f"{found}; give one for each state in order, even if the picture lacks it", given)
    if len(set(colours)) < len(colours):
        raise PuzzleError("two states have the same colour; give each its own", given)
    return np.array(colours)


def _sides(given: Any, width: int, height: int, is_cell: Array) -> tuple[int, int, int, int]:
    """The sides of a box that lies within the picture, and has a pixel for each cell."""
    sides, place = items(given, "the box"), place_of(given)
    if len(sides) != 4:
        raise PuzzleError(f"a box has 4 numbers, not {len(sides)}; give LEFT,TOP,RIGHT,BOTTOM in pixels", place)
    left, top, right, bottom = (whole_number(unfloated(side), "a side of the box", 0, 10**9) for side in sides)
    if right > width or bottom > height:
        raise PuzzleError(f"the box must lie within the picture, which is {width} wide and {height} high", place)
    if bottom - top < is_cell.shape[0] or right - left < is_cell.shape[1]:
        raise PuzzleError(
            "the box has no room for the board; give LEFT,TOP,RIGHT,BOTTOM, not a width and height", place
        )
    return left, top, right, bottom


def _require_plain(puzzle: Puzzle, cells: Sorted, place: Place) -> None:
    """Refuse a board whose states cannot be told without colours."""
    found, states = list(map(css, cells.colours)), len(puzzle.symbols)
    if states == len(found) == 2:
        return
    cause = f"every cell looks alike, {found[0]}" if len(found) == 1 else f"the cells show {len(found)} colours"
    absent = ["ABSENT"] * min(states - len(found), MOST_NAMED)
    mend = f"give a colour for each of the {states} states, in order"
    if absent:
        mend += ", naming your game's in place of ABSENT"
    raise PuzzleError(f"{cause}; {mend}: --colours '{','.join(found + absent)}'", place)


def _warn_of_doubts(puzzle: Puzzle, cells: Sorted, place: Place) -> None:
    if cells.doubtful:
        names = [layout_of(puzzle).light_names[cell] for cell in cells.doubtful[:MOST_NAMED]]
        more = " ..." if len(cells.doubtful) > MOST_NAMED else ""
        warn(f"{plural(len(cells.doubtful), 'doubtful cell')}: {' '.join(names)}{more}; check against your game", place)
    if len(cells.colours) == 2 and np.ptp(cells.colours, axis=0).max() < LEAST_GAP:
        warn("the two kinds of cell differ in pattern but hardly in colour; check that they are not swapped", place)


def _legend(puzzle: Puzzle, cells: Sorted) -> list[str]:
    """What each colour became."""
    entries = sorted(zip(cells.states, map(css, cells.colours), np.bincount(cells.groups).tolist(), strict=True))
    return [
        f"  {colour} is {quote(puzzle.symbols[state])}, in {plural(count, 'cell')}" for state, colour, count in entries
    ]
