"""The types that the stages of reading board text hand to each other."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from flipkit.model.errors import Place, PuzzleError
from flipkit.model.symbols import Symbols


class Row(NamedTuple):
    """One row of a board: its text, for messages, and its cells, which may not all be symbols."""

    text: str
    cells: tuple[str, ...]


Content = tuple[Row, ...] | str  # what a line holds: some rows, a title as a string, or () for a gap (a blank line)
Line = tuple[int, Content]  # with its number, from 1
Numbered = tuple[int, str]  # a line that is not yet split, with its number
Titled = tuple[list[int], str | None]  # a board's states, and its title


class Script(NamedTuple):
    """A text that can be split into rows any number of times, by whichever symbols are being tried."""

    lines: Callable[[Symbols], Iterable[Line]]
    may_hold_values: Callable[[], bool] = lambda: True  # whether cells such as 1.0 or TRUE are worth trying
    may_state_size: bool = True  # whether its first line may be `R C`

    @classmethod
    def of(cls, lines: list[Line]) -> "Script":
        """Lines that are split already."""
        return cls(lambda _: lines)


class Fault(Exception):
    """Why a text cannot be read in the way that is being tried. `line` counts from 1, and is 0 if not known."""

    def __init__(self, line: int, cause: str) -> None:
        self.line, self.cause = line, cause

    def error(self, place: Place) -> PuzzleError:
        """The same fault, in a text that starts at this place."""
        line = place.line and place.line + max(self.line, 1) - 1  # stays None for a source without lines
        return PuzzleError(self.cause, Place(place.source, line))
