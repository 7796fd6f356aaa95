"""Game IDs of Simon Tatham's Flip: `WxH:MATRIX,START`, in hex, first bit highest."""

import re
from itertools import compress, product
from typing import NamedTuple

from flipkit.model.declaration import Declaration
from flipkit.model.errors import Place, PuzzleError
from flipkit.model.network import Switches

PLACE = Place("the game ID")
GAME_ID = re.compile(r"0*([1-9][0-9]{0,3})x0*([1-9][0-9]{0,3})[cr]?:([0-9a-fA-F]+),([0-9a-fA-F]+)")


class Game(NamedTuple):
    """A game of Flip. Here a board is one integer with a bit for each square, the first square highest."""

    width: int
    height: int
    flips: list[int]  # for each square, the board of those that it flips
    start: int

    def declaration(self) -> Declaration:
        cells = list(product(range(1, self.height + 1), range(1, self.width + 1)))

        def bits(board: int) -> list[int]:
            return list(map(int, f"{board:0{len(cells)}b}"))

        start = bits(self.start)
        switches = {cell: list(compress(cells, bits(flips))) for cell, flips in zip(cells, self.flips, strict=True)}
        # Flip's player lights every square, and the game calls a lit one 0.
        return Switches(switches, cells), {
            "name": f"Flip {self.width}x{self.height}",
            "zero_is_lit": True,
            "start": start,
        }


def read(source: str) -> Declaration:
    if not (match := GAME_ID.fullmatch(source.strip())):
        raise PuzzleError("expected WxH:MATRIX,START in hex; copy Flip's Game ID, not its Random Seed", PLACE)
    return game_of(match, PLACE).declaration()


def game_of(game_id: re.Match[str], place: Place) -> Game:
    width, height = int(game_id[1]), int(game_id[2])
    size = width * height
    matrix = _bits(game_id[3], size * size, "matrix", place)
    start = _bits(game_id[4], size, "start", place)
    flips = [int(matrix[first : first + size], 2) for first in range(0, size * size, size)]
    return Game(width, height, flips, int(start, 2))


def _bits(digits: str, count: int, what: str, place: Place) -> str:
    """The first `count` bits of some hex digits, as 0s and 1s. The last digit may be padded."""
    needed = (count + 3) // 4
    if len(digits) != needed:
        raise PuzzleError(
            f"its {what} has {len(digits)} hex digits, but this size needs {needed}; copy it whole", place
        )
    return f"{int(digits, 16):0{4 * needed}b}"[:count]
