"""The size of a text's first board, for a grid that takes its size from it."""

from collections.abc import Iterable, Iterator
from itertools import dropwhile, islice

from flipkit.model.board_lines import Content, Fault
from flipkit.model.board_text import Lines, header_of
from flipkit.model.errors import Place
from flipkit.model.symbols import Symbols


def first_size(lines: Lines, symbols: Symbols, place: Place) -> tuple[int, int]:
    """Rows and columns. The text is read in full afterwards, so a wrong guess is refused then."""

    def contents(skip: int) -> Iterator[Content]:
        return islice(_from_first_row(content for _, content in lines()), skip, None)

    try:
        widths = _first_board(contents(0))
        (first, *others) = next(content for content in contents(0) if not isinstance(content, str))
        is_row = all(symbols.state(cell) is not None for cell in first.cells) and len(set(widths[:2])) == 1
        if others or is_row or not (header := header_of(first)):
            return len(widths), widths[0]
        if len(header) == 2:
            return header[0], header[1]
        widths = _first_board(contents(1))
        runs_on = len(widths) == sum(len(content) for content in contents(1) if not isinstance(content, str))
        return max(1, len(widths) // header[0]) if runs_on else len(widths), widths[0]
    except Fault as fault:
        raise fault.error(place) from None


def _from_first_row(contents: Iterable[Content]) -> Iterator[Content]:
    return dropwhile(lambda content: isinstance(content, str) or not content, contents)


def _first_board(contents: Iterable[Content]) -> list[int]:
    """The widths of the rows up to a title or a gap. A gap after the first row stands between all rows."""
    widths: list[int] = []
    spaced = False
    for content in _from_first_row(contents):
        spaced = spaced or (not content and len(widths) == 1)
        if isinstance(content, str) or not (content or spaced):
            break
        widths += [len(row.cells) for row in content]
        if len(widths) == len(content) > 1:  # a whole board on one line
            break
    if not widths:
        raise Fault(0, "there is no board here to take the size from")
    return widths
