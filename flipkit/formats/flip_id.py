"""Game IDs of Simon Tatham's Flip: `WxH:MATRIX,START`, in hex, first bit highest."""

import re
from itertools import compress, product

from flipkit.model.errors import Place, PuzzleError
from flipkit.model.network import Switches
from flipkit.model.puzzle import Declaration

PLACE = Place("the game ID")


def is_game_id(source: str) -> bool:
    return re.match(r"\s*[0-9]+x[0-9]+[cr]?[:#]", source) is not None


def read(source: str) -> Declaration:
    match = re.fullmatch(r"0*([1-9][0-9]{0,3})x0*([1-9][0-9]{0,3})[cr]?:([0-9a-fA-F]+),([0-9a-fA-F]+)", source.strip())
    if not match:
        raise PuzzleError("expected WxH:MATRIX,START in hex; copy Flip's Game ID, not its Random Seed", PLACE)
    width, height = int(match[1]), int(match[2])
    size = width * height
    matrix, start = _bits(match[3], size * size, "matrix"), _bits(match[4], size, "start")
    cells = list(product(range(1, height + 1), range(1, width + 1)))
    switches = {cell: list(compress(cells, matrix[at * size : (at + 1) * size])) for at, cell in enumerate(cells)}
    return Switches(switches, cells), {"name": f"Flip {width}x{height}", "start": start}


def _bits(digits: str, count: int, what: str) -> list[int]:
    if len(digits) != (needed := -(-count // 4)):
        raise PuzzleError(
            f"its {what} has {len(digits)} hex digits, but this size needs {needed}; copy it whole", PLACE
        )
    return [int(bit) for bit in f"{int(digits, 16):0{4 * needed}b}"[:count]]
