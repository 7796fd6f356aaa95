"""What the stages hand to each other."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from flipkit.model.errors import Place, PuzzleError
from flipkit.model.symbols import Symbols


class Row(NamedTuple):
    text: str
    cells: tuple[str, ...]


Content = tuple[Row, ...] | str  # no rows at all are a gap, and a string is a title
Line = tuple[int, Content]
Numbered = tuple[int, str]
Titled = tuple[list[int], str | None]


class Script(NamedTuple):
    """A text that can be split into rows any number of times, by whichever symbols are being tried."""

    lines: Callable[[Symbols], Iterable[Line]]
    may_hold_values: Callable[[], bool] = lambda: True
    may_state_size: bool = True  # whether its first line may be `R C`

    @classmethod
    def of(cls, lines: list[Line]) -> "Script":
        """Lines that are split already."""
        return cls(lambda _: lines)


class Fault(Exception):
    """Why a text cannot be read in the way that is being tried."""

    def __init__(self, line: int, cause: str) -> None:
        self.line, self.cause = line, cause

    def error(self, place: Place) -> PuzzleError:
        """The same fault, in a text that starts at this place."""
        return PuzzleError(self.cause, Place(place.source, place.line and place.line + max(self.line, 1) - 1))
