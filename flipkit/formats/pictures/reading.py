"""The board in a picture file, for the command line and for Python. What cannot be told for sure is refused."""

import shlex
from typing import IO, Any, NamedTuple

import numpy as np

from flipkit.formats.pictures.cells import Cells, cells_of, read_cells, working_side
from flipkit.formats.pictures.colours import css
from flipkit.formats.pictures.corners import corners_of, go_clockwise
from flipkit.formats.pictures.decoding import decoded, rgb_of, shrunk
from flipkit.formats.pictures.finding import find_board
from flipkit.formats.pictures.raster import Box
from flipkit.model.board import Board
from flipkit.model.errors import Place, PuzzleError, place_of, plural, quote
from flipkit.model.layout import Array
from flipkit.model.puzzle import Puzzle
from flipkit.model.values import items, unfloated, whole_number

MOST_NAMED = 12  # cells, or colours, in one message


class Reading(NamedTuple):
    board: Board
    report: list[str]  # lines that let the user check it


def read_picture(puzzle: Puzzle, file: IO[bytes], place: Place, colours: Any, box: Any) -> Reading:
    """`colours` and `box` are as the user gave them, or None."""
    try:
        is_cell = cells_of(puzzle)
    except PuzzleError as error:
        raise PuzzleError(error.cause, place) from None
    given_colours = None if colours is None else _colours(puzzle, colours)
    picture = decoded(file, place)
    if box is None:
        pixels = shrunk(picture, working_side(puzzle))
        found = _found(pixels, is_cell, place)
        numbers, corners = _in_picture(found, pixels, *picture.size), corners_of(found)
    else:
        numbers = _numbers(box)
        corners = _corners(numbers, *picture.size, is_cell, place_of(box))
        start, end = corners.min(axis=0), corners.max(axis=0)
        pixels = shrunk(picture.crop((*start.tolist(), *end.tolist())), working_side(puzzle))
        corners = (corners - start) / (end - start) * pixels.shape[1::-1]
    cells = read_cells(puzzle, pixels, corners, given_colours)
    if doubt := _doubt_of_cells(puzzle, cells) or _doubt_of_states(puzzle, cells, colours is not None):
        raise PuzzleError(doubt, place)
    board = _board(puzzle, cells, cells.states)
    heading = f"read this board in {place.source}, at --box {','.join(map(str, numbers))}"
    return Reading(board, [heading, *(f"  {row}" for row in str(board).split("\n")), *_legend(puzzle, cells)])


def _found(pixels: Array, is_cell: Array, place: Place) -> Box:
    try:
        return find_board(pixels, is_cell)
    except PuzzleError as error:
        mend = "check the puzzle's size, or say where the board is with --box LEFT,TOP,RIGHT,BOTTOM"
        raise PuzzleError(f"{error.cause}; {mend}", place) from None


def _in_picture(box: Box, pixels: Array, width: int, height: int) -> list[int]:
    """A box in the shrunk pixels, as whole pixels within the picture itself."""
    scale = max(width, height) / max(pixels.shape[:2])
    return [round(side) for side in np.multiply(box, scale).clip(0, [width, height, width, height])]


def _colours(puzzle: Puzzle, given: Any) -> Array:
    colours = list(map(rgb_of, items(given, "colours")))
    if len(colours) != len(puzzle.symbols):
        found = f"{plural(len(colours), 'colour')} for {plural(len(puzzle.symbols), 'state')}"
        raise PuzzleError(f"{found}; give one for each state in order, even if the picture lacks it", given)
    if len(set(colours)) < len(colours):
        raise PuzzleError("two states have the same colour; give each its own", given)
    return np.array(colours)


def _numbers(box: Any) -> list[int]:
    numbers = items(box, "the box")
    if len(numbers) not in (4, 8):
        mend = "give LEFT,TOP,RIGHT,BOTTOM in pixels, or X,Y of each corner, clockwise from the top left"
        raise PuzzleError(f"a box has 4 numbers or 8, not {len(numbers)}; {mend}", place_of(box))
    return [whole_number(unfloated(number), "a number of the box", 0, 10**9) for number in numbers]


def _corners(numbers: list[int], width: int, height: int, is_cell: Array, place: Place | None) -> Array:
    """The corners of a box that lies within the picture, and has a pixel for each cell."""
    corners = corners_of(Box(*numbers)) if len(numbers) == 4 else np.reshape(numbers, (4, 2))
    if (corners > [width, height]).any():
        raise PuzzleError(f"the box must lie within the picture, which is {width} wide and {height} high", place)
    if len(numbers) == 8 and not go_clockwise(corners):
        raise PuzzleError("these corners do not go round a board; give them clockwise from its top left", place)
    if len(numbers) == 4 and (corners[2] - corners[0] < is_cell.shape[::-1]).any():
        mend = "give LEFT,TOP,RIGHT,BOTTOM, not a width and height"
        raise PuzzleError(f"the box has no room for the board; {mend}", place)
    return corners


def _doubt_of_cells(puzzle: Puzzle, cells: Cells) -> str | None:
    """Why the cells may be in the wrong groups, and what to do."""
    if cells.other_size:
        found, expected = ("x".join(map(str, size)) for size in (cells.other_size, cells_of(puzzle).shape))
        cause = f"the board in this picture seems to be {found}, not the puzzle's {expected}. Check the size and --box"
    elif cells.strange:
        cause = (
            f"the picture shows more kinds of cell than the {len(puzzle.symbols)} states explain, at "
            f"{_names(puzzle, cells.strange)}. Cells may be missing or covered, or the puzzle's shape or states wrong"
        )
    elif cells.doubtful:
        cause = (
            f"the state is not clear at {_names(puzzle, cells.doubtful)}. A pointer or uneven light may be in the way, "
            "or the grid misplaced, which --box would mend"
        )
    else:
        return None
    return f"{cause}. {_best_reading(puzzle, cells)}"


def _doubt_of_states(puzzle: Puzzle, cells: Cells, has_colours: bool) -> str | None:
    """Why the groups may have the wrong states, and the colours that would settle it."""
    if cells.are_named:
        return None
    found, states = list(map(css, cells.colours)), len(puzzle.symbols)
    shown = f"every cell looks alike, {found[0]}" if len(found) == 1 else f"the cells show {len(found)} colours"
    if has_colours and len(found) == 1:
        return f"{shown}, and --colours does not settle which state that is. {_best_reading(puzzle, cells)}"
    cause = f"{shown}, and {'those given do not fit them' if has_colours else 'nothing says which state is which'}"
    if states == len(found) == 2:
        choices = [
            f"--colours '{','.join(found[state] for state in order)}' for {_as_flag(_board(puzzle, cells, order))}"
            for order in (cells.states, cells.states[::-1])
        ]
        return f"{cause}. Give {choices[0]}, or {choices[1]}"
    by_state = dict(zip(cells.states, found, strict=True))
    colours = [by_state.get(state, "ABSENT") for state in range(min(states, len(found) + MOST_NAMED))]
    mend = f"Put a colour for each of the {states} states in order"
    if len(found) < states:
        mend += ", with your game's in place of ABSENT"
    mend += f": --colours '{','.join(colours)}'"
    return f"{shown if len(found) == 1 else cause}. {mend}. {_best_reading(puzzle, cells)}"


def _names(puzzle: Puzzle, cells: list[int]) -> str:
    names = [puzzle.layout.light_names[cell] for cell in cells[:MOST_NAMED]]
    return " ".join(names) + (f" and {len(cells) - MOST_NAMED} more" if len(cells) > MOST_NAMED else "")


def _board(puzzle: Puzzle, cells: Cells, states: list[int]) -> Board:
    return puzzle.notation.board(np.take(states, cells.groups))


def _best_reading(puzzle: Puzzle, cells: Cells) -> str:
    flag = _as_flag(_board(puzzle, cells, cells.states))
    return f"Or mend this best reading, and give it in the picture's place: {flag}"


def _as_flag(board: Board) -> str:
    return "--board " + shlex.quote(str(board).replace("\n", "/"))


def _legend(puzzle: Puzzle, cells: Cells) -> list[str]:
    """What each colour became."""
    entries = sorted(zip(cells.states, map(css, cells.colours), np.bincount(cells.groups).tolist(), strict=True))
    return [
        f"  {colour} is {quote(puzzle.symbols[state])}, in {plural(count, 'cell')}" for state, colour, count in entries
    ]
