"""A text as the steps of the grammar see it: lines that hold rows of cells, or a title, or nothing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain

from flipkit.model.errors import Place, PuzzleError, quote
from flipkit.model.symbols import Symbols

Size = tuple[int, int]
Titled = tuple[list[int], str | None]  # a board's states, and its title

SIZE_HINT = " (for another size, use --size)"


class Fault(Exception):
    """Why a text is refused. `line` counts from the text's first, which is 1."""

    def __init__(self, line: int, cause: str) -> None:
        self.line, self.cause = line, cause


@contextmanager
def written_at(place: Place) -> Iterator[None]:
    """Turn a Fault in a text that starts at this place into a PuzzleError."""
    try:
        yield
    except Fault as fault:
        raise PuzzleError(fault.cause, place.at_line((place.line or 1) + fault.line - 1)) from None


@dataclass(eq=False, slots=True)
class Row:
    """A row as it was written. Its cells may not all be states."""

    text: str
    cells: Sequence[str]  # from the first that is filled to the last, with "" for an empty one between them
    in_table: bool = False  # whether a comma, semicolon, tab or bar parts every two cells
    before: int = 0  # in a table, the empty cells before the first that is filled
    after: int = 0

    @property
    def columns(self) -> int:
        return self.before + len(self.cells) + self.after


@dataclass(eq=False, slots=True)
class Line:
    """Rows, a title, or with neither a blank line. Equal lines share one object, which keeps a long pack small."""

    text: str = ""
    rows: tuple[Row, ...] = ()
    title: str = ""
    if_rows: tuple[Row, ...] = ()  # what a title, or a line of separators alone, would hold if it were rows


BLANK = Line()
END_OF_LIST = Line()  # a blank line that stands for the closing bracket of a list of rows


@dataclass
class Passage:
    """The lines of a text, or of a part of it, without the comments."""

    lines: list[Line]
    numbers: Sequence[int]  # of those lines in the text
    symbols: Symbols
    empty_is_zero: bool = False  # whether an empty cell is state 0

    def __getitem__(self, span: slice) -> "Passage":
        return replace(self, lines=self.lines[span], numbers=self.numbers[span])

    def rows(self) -> list[Row]:
        return list(chain.from_iterable([line.rows for line in self.lines]))

    def next_row(self, start: int = 0, step: int = 1) -> int | None:
        """The position of the nearest line of rows, from `start` down or, with a step of -1, up."""
        return next((at for at in range(start, len(self.lines) if step > 0 else -1, step) if self.lines[at].rows), None)

    def width(self, row: Row) -> int:
        return row.columns if self.empty_is_zero else len(row.cells)

    def fault(self, at: int, cause: str) -> Fault:
        return Fault(self.numbers[at] if self.lines else 1, cause)

    def paragraphs(self, at_blanks: bool = True) -> Iterator[slice]:
        """The spans of rows that stand together, each with its title. A line of several rows is a span of its own."""
        start = 0
        above = BLANK  # the span's latest line of rows
        for at, line in enumerate(self.lines):
            if above.rows and line.rows and (len(above.rows) > 1) != (len(line.rows) > 1):
                broken, culprit = (at, line) if len(line.rows) > 1 else (self.next_row(at - 1, -1) or 0, above)
                cause = f"{quote(culprit.text)} breaks into rows, and the line beside it does not"
                raise self.fault(broken, f"{cause}; if it is a board of its own, set it apart with a blank line")
            is_break = line.title or line is END_OF_LIST or (at_blanks and not line.rows)
            if above.rows and (is_break or len(above.rows) > 1):
                yield slice(start, at)
                start, above = at, BLANK
            if line.rows:
                above = line
        if above.rows:
            yield slice(start, len(self.lines))

    def blocks(self) -> list[slice]:
        """The paragraphs or, where blank lines part every two rows, the spans from one title to the next."""
        return list(self.paragraphs(at_blanks=not self.is_double_spaced()))

    def is_double_spaced(self) -> bool:
        """Whether every row stands alone, so that blank lines do not show where a board ends."""
        return END_OF_LIST not in self.lines and all(len(self[span].rows()) == 1 for span in self.paragraphs())
