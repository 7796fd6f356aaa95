"""The board of a JSON level: rows, a flat list of cells with its size beside it, or the positions of the lit lights."""

import math
from typing import Any

from flipkit.formats.levels import ROW_BREAK, Level
from flipkit.formats.sizing import Sizing
from flipkit.model.errors import Place, PuzzleError, plural, quote, warn
from flipkit.model.puzzle import Puzzle
from flipkit.model.text.lines import Titled
from flipkit.model.text.sizes import Size
from flipkit.model.values import unfloated

GIVE_SIZE = "put 'size', or 'rows' and 'columns', beside it, or give --size RxC"


class LevelBoards:
    """Reads the levels of one pack. With `lit_from`, their lists hold positions, which are counted from there."""

    def __init__(self, sizing: Sizing, lit_from: int | None) -> None:
        self._sizing, self._lit_from = sizing, lit_from
        self._has_warned = False

    def read(self, level: Level) -> tuple[Puzzle, Titled]:
        """The level's puzzle and board, from the first of its keys that can be read."""
        errors = []
        for key, given in level.boards.items():
            try:
                read = self._from_cells if self._lit_from is None else self._from_positions
                puzzle, (states, title) = read(given, level)
                return puzzle, (states, level.title or title)
            except PuzzleError as error:
                name = f" of level {quote(level.title)}" if level.title else ""
                errors.append(PuzzleError(f"in {quote(key)}{name}, {error.cause}", level.place))
        raise errors[0]

    def _from_cells(self, given: str | list[Any], level: Level) -> tuple[Puzzle, Titled]:
        sizing = self._sizing
        inside = Place(level.place.source)  # with no line, since the lines of a string are not the file's
        sets_size = sizing.is_open
        length = self._flat_length(given) if level.sizes or sets_size else None
        size = None if length is None else self._stated_size(level)
        if size and length and sizing.notation.layout.kind == "grid" and length != math.prod(size):
            found = f"there are {plural(length, 'cell')}, but its size, {size[0]}x{size[1]}, has {math.prod(size):,}"
            raise PuzzleError(f"{found}; mend one of them")
        script = sizing.settled(sizing.notation.script(given, inside))
        board = sizing.one_board(script, inside, size)
        if length and sets_size and not size:
            self._warn_if_square(length, level.place)
        return board

    def _flat_length(self, given: str | list[Any]) -> int | None:
        """The number of cells, unless they are in rows."""
        symbols = self._sizing.notation.symbols
        if isinstance(given, str):
            in_rows = "[" in given or bool(ROW_BREAK.search(given.strip()))
            return None if in_rows else len(symbols.with_values(whole_rows=True, on_off=True).cells(given))
        is_one = symbols.with_values(on_off=True).is_one
        in_rows = any(isinstance(item, list) or (isinstance(item, str) and not is_one(item)) for item in given)
        return None if in_rows else len(given)

    def _stated_size(self, level: Level) -> Size | None:
        if not self._sizing.is_grid or not level.sizes:
            return None
        if len(level.sizes) > 1:
            sizes = " and ".join(f"{rows}x{columns}" for rows, columns in level.sizes)
            raise PuzzleError(f"the size is given as both {sizes}; keep one")
        return level.sizes[0]

    def _warn_if_square(self, length: int, place: Place) -> None:
        side = math.isqrt(length)
        if side > 1 and side * side == length and not self._has_warned:
            self._has_warned = True
            found = f"a flat list of {length:,} cells with no size is read as one row"
            warn(f"{found}; if it is {side}x{side}, {GIVE_SIZE}", place)

    def _from_positions(self, given: str | list[Any], level: Level) -> tuple[Puzzle, Titled]:
        sizing = self._sizing
        first = self._lit_from or 0
        if isinstance(given, str):
            raise PuzzleError("--lit-from reads a list of positions, and this is text; drop it, or use --board-key")
        size = self._stated_size(level)
        if size is None and sizing.is_open:
            raise PuzzleError(f"positions do not say how large the board is; {GIVE_SIZE}")
        puzzle = sizing.puzzle if size is None else sizing.puzzle_of(size, level.place)
        states = [0] * len(puzzle.lights)
        for position in map(unfloated, given):
            if type(position) is not int or not 0 <= position - first < len(states):
                allowed = f"with --lit-from {first}, those run from {first} to {first + len(states) - 1}"
                raise PuzzleError(f"{quote(position)} is no position; {allowed}")
            if states[position - first]:
                raise PuzzleError(f"the position {position} is given twice; if these are cells, drop --lit-from")
            states[position - first] = 1
        return puzzle, (states, None)
