"""Boards, and the ways to give one: text, a mapping, a sequence or an array."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from itertools import islice
from numbers import Integral
from typing import Any

import numpy as np

from flipkit.model.errors import Place, PuzzleError, place_of, plural, quote
from flipkit.model.frozen import Packed, packed
from flipkit.model.layout import Array, Layout
from flipkit.model.symbols import ANY, Symbols
from flipkit.model.text import grammar
from flipkit.model.text.lines import Passage, Titled, written_at
from flipkit.model.text.splitting import Splitter
from flipkit.model.values import items

BoardLike = str | int | Mapping[Any, Any] | Iterable[Any]
NUMBERS = int, float, np.number, np.bool_  # the types in which a state may be given


@dataclass(frozen=True, slots=True, repr=False)
class Board(Sequence[int]):
    """The state of every light: an immutable sequence of integers in the order of `puzzle.lights`.

    Boards come from flipkit, as from `parse_boards`, `generate` or `Result.board`. `str(board)` is the board's text.
    Two boards are equal if their states are.

    Attributes:
        title: The title that the board had in its text or JSON level, or None.

    Example:
        >>> board = flipkit.Puzzle.from_grid(2, start="10/01").start
        >>> list(board)
        [1, 0, 0, 1]
        >>> print(board)
        10
        01
    """

    _states: Packed
    _notation: "Notation" = field(compare=False)
    title: str | None = field(default=None, compare=False)

    def __len__(self) -> int:
        return len(self._states)

    def __getitem__(self, index: Any) -> Any:
        return tuple(self._states[index]) if isinstance(index, slice) else self._states[index]

    def __iter__(self) -> Iterator[int]:
        return iter(self._states)

    def __str__(self) -> str:
        return self._notation.write(self._states)

    def __repr__(self) -> str:
        return f"<Board {str(self).replace(chr(10), '/')}>"


def as_array(boards: Sequence[Board]) -> Array:
    """The boards' states, a row each."""
    states: list[Any] = [board._states for board in boards]
    try:
        return np.frombuffer(b"".join(states), np.uint8).reshape(len(boards), -1)
    except TypeError:  # a board with a state above 255 is packed as a tuple, not as bytes
        return np.array(list(map(list, states)), np.int32)


class Notation:
    """How the boards of one puzzle are read and written."""

    def __init__(self, layout: Layout, symbols: Symbols, states: Array) -> None:
        self.layout, self.symbols, self.states = layout, symbols, states
        self._has_equal_states = states.min() == states.max()

    def misfit(self, states: Sequence[int]) -> str:
        """Say which light is in a state beyond its own last one, or return "" if none is."""
        if self._has_equal_states:
            return ""
        out_of_range = np.flatnonzero(self.states <= states)
        if not len(out_of_range):
            return ""
        light = out_of_range[0]
        found, last = self.symbols.write([states[light], self.states[light] - 1])
        return f"light {quote(self.layout.light_names[light])} has no state {quote(found)}; its last is {quote(last)}"

    def is_one_value(self, given: object) -> bool:
        """Whether a board is given as one state, or one symbol, that fills it."""
        return isinstance(given, Integral) or (isinstance(given, str) and self.symbols.is_one(given))

    def state_of(self, light: int, cell: object) -> int:
        """One light's state, given alone: an integer is a state, and a string is written as in a board."""
        state = self.symbols.state(self.symbols.plain(cell).strip()) if isinstance(cell, str) else cell
        if isinstance(state, NUMBERS) and state in range(self.states[light]):
            return int(state)
        first, last = self.symbols.write([0, self.states[light] - 1])
        cause = f"light {quote(self.layout.light_names[light])} has no state {quote(cell)}"
        raise PuzzleError(f"{cause}; its states run from {quote(first)} to {quote(last)}", cell)

    def write(self, states: Sequence[int | None]) -> str:
        cells = self.symbols.write(states)
        if not self.layout.rows:
            return " ".join(cells)
        hole = "_" if "." in self.symbols.names else "."
        return lay_out(cells, self.layout.rows, hole, "" if self.symbols.run_together else " ")

    def board(self, given: BoardLike, what: str = "the board") -> Board:
        if isinstance(given, Board) and given._notation is self:
            return given
        states, title = self.read(given, what)
        return Board(packed(states), self, given.title if isinstance(given, Board) else title)

    def read(self, given: BoardLike, what: str, goal: bool = False) -> Titled:
        """Read the states and title of exactly one board, called `what` in errors. A goal may hold ANY."""
        place = place_of(given) or Place(what, 1 if isinstance(given, str) and "\n" in given else None)
        states, title = self._read(given, what, place, goal)
        if cause := self.misfit(states):
            raise PuzzleError(cause, place)
        return states, title

    def _read(self, given: BoardLike, what: str, place: Place, goal: bool) -> Titled:
        if isinstance(given, Set):
            raise PuzzleError("a set has no order; give a list of states, or a mapping from light to state", place)
        if isinstance(given, Board) and self.layout.rows and given._notation.layout.rows not in ((), self.layout.rows):
            raise PuzzleError("this board is from a puzzle of another shape", place)
        if isinstance(given, Mapping):
            return self._from_mapping(given, place, goal), None
        if self.is_one_value(given):
            state = self._state(given.strip() if isinstance(given, str) else given, place, goal)
            return [state] * len(self.layout.lights), None
        if not isinstance(given, str):
            given = given.tolist() if isinstance(given, np.ndarray) else given
            given = items(given, what)
            if len(given) == len(self.layout.lights) and all(type(state) is int for state in given):
                return [self._state(state, place, goal) for state in given], None
        with written_at(place):
            boards = list(grammar.read(self.split(given, place, self.splitter(), goal), self, goal=goal))
        if len(boards) > 1:
            raise PuzzleError(f"{what} holds {plural(len(boards), 'board')}; give one, of the puzzle's size", place)
        return boards[0]

    def _state(self, cell: object, place: Place, goal: bool) -> int:
        """A cell given as a value: an integer is a state, and a string is a symbol."""
        if goal and (cell is None or (isinstance(cell, str) and cell == "?")):
            return ANY
        state = self.symbols.state(self.symbols.plain(cell)) if isinstance(cell, str) else cell
        last = len(self.symbols.names) - 1
        if isinstance(state, NUMBERS) and state in range(last + 1):
            return int(state)
        mend = f"the symbols are {self.symbols}" if isinstance(cell, str) else f"states run from 0 to {last}"
        raise PuzzleError(f"{quote(cell)} is no state; {mend}", place_of(cell) or place)

    def _from_mapping(self, given: Mapping[Any, Any], place: Place, goal: bool) -> list[int]:
        names = self.layout.light_names
        states: dict[int, int] = {}
        for light, cell in given.items():
            if (position := names.find(light)) in states:
                raise PuzzleError(f"light {quote(names[position])} is given twice; keep one", place_of(light) or place)
            states[position] = self._state(cell, place, goal)
        if len(states) < len(names):
            missing = next(name for position, name in enumerate(names) if position not in states)
            raise PuzzleError(f"light {quote(missing)} has no state; give every light one", place)
        return [states[position] for position in range(len(names))]

    def splitter(self) -> Splitter:
        return Splitter(self.symbols, self.layout.rows or [b"\1" * len(self.layout.lights)])

    def split(self, given: str | list[Any], place: Place, splitter: Splitter, goal: bool = False) -> Passage:
        """A text, or a flat or nested list, as lines of cells for the grammar to read."""
        if isinstance(given, str):
            return splitter.text(given)

        def word(cell: object) -> str:
            return cell if isinstance(cell, str) else self.symbols.write([self._state(cell, place, goal)])[0]

        def is_flat(item: object) -> bool:
            return isinstance(item, str | Mapping) or not isinstance(item, Iterable)

        def line_number(item: object) -> int:
            own = place_of(item)
            return own.line - place.line + 1 if own and own.line and place.line else 1

        written = [word(item) if is_flat(item) else list(map(word, item)) for item in given]
        return splitter.items(written, list(map(line_number, given)))


def lay_out(cells: Iterable[str], rows: Sequence[bytes], hole: str, between: str) -> str:
    """The cells in their rows, with a mark at each hole."""
    rest = iter(cells)
    return "\n".join(
        between.join(islice(rest, len(row)) if all(row) else (next(rest) if is_cell else hole for is_cell in row))
        for row in rows
    )
