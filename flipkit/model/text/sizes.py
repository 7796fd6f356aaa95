"""For a grid that takes its size from the text: the size of the first board, and where each board ends."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import dropwhile, islice

from flipkit.model.errors import Place
from flipkit.model.symbols import Symbols
from flipkit.model.text.cells import lookalike_advice
from flipkit.model.text.headings import broken_promise, check_last_title, header_of, no_row, second_title
from flipkit.model.text.lines import Content, Fault, Line, Script

Size = tuple[int, int]


def settled(script: Script, symbols: Symbols) -> Script:
    """Fix one way to split the script's rows into cells, before the size is known.

    With no size to go by, only a row's look can say whether `1.` is one float or two cells. A line such as `On Off` is
    a title if the text has other rows, and otherwise a row.
    """
    with_values = symbols.with_values(whole_rows=True)
    with suppress(Fault):  # it is raised again when the text is read in full
        rows = (row for _, content in script.lines(with_values) if not isinstance(content, str) for row in content)
        if not any(None not in map(with_values.state, set(row.cells)) for row in rows):
            with_values = symbols.with_values(whole_rows=True, on_off=True)
    return script._replace(lines=lambda _: script.lines(with_values))


def first_size(script: Script, symbols: Symbols, place: Place) -> Size:
    """Guess the rows and columns of the first board. A wrong guess is refused when the text is read in full."""

    def contents(skip: int) -> Iterator[Content]:
        return islice(_from_first_row(content for _, content in script.lines(symbols)), skip, None)

    try:
        widths = _first_board(contents(0))
        _refuse_broken_row(next(line for line in script.lines(symbols) if line[1]), widths[0], symbols)
        without_header = len(widths), widths[0]
        first, *others = next(content for content in contents(0) if not isinstance(content, str))
        header = [] if others else header_of(first)
        if not header:
            return without_header
        # The first line could be a size or a count. It is a row if it is made of states and as wide as the next.
        is_states = symbols.is_row(first.text)
        if is_states and len(set(widths[:2])) == 1:
            return without_header
        if len(header) == 2:
            return (header[0], header[1]) if script.may_state_size else without_header
        count = header[0]
        rows_left = sum(len(content) for content in contents(1) if not isinstance(content, str))
        if is_states and count > rows_left > 0:  # too many for a count
            return without_header
        widths = _first_board(contents(1))
        if len(widths) == rows_left:  # nothing parts the boards, so the count must
            return max(1, rows_left // count), widths[0]
        return len(widths), widths[0]
    except Fault as fault:
        raise fault.error(place) from None


def _refuse_broken_row(line: Line, width: int, symbols: Symbols) -> None:
    """Refuse a title that looks like a mistyped first row. With no size known, the lost row would go unnoticed."""
    if not isinstance(title := line[1], str):
        return
    fields = re.split("[,;\t]", title)
    has_bad_cell = len(fields) == width and 2 * sum(symbols.is_one(field) for field in fields) > width
    has_letter_o = "O" in title and len(symbols.cells(title)) == width and lookalike_advice(title, symbols)
    if has_bad_cell or has_letter_o:
        raise no_row(line, symbols, ", but it looks like one; mend it, or start it with // if it is a comment")


def _from_first_row(contents: Iterable[Content]) -> Iterator[Content]:
    return dropwhile(lambda content: isinstance(content, str) or not content, contents)


def _first_board(contents: Iterable[Content]) -> list[int]:
    """The widths of the rows up to a title or a gap. If a gap follows the first row, gaps do not end the board."""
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


def each_board(script: Script, symbols: Symbols, place: Place) -> Iterator[Script]:
    """A script for each board, whatever its size."""
    try:
        count_line, promised = _count_line(script.lines(symbols), symbols)

        def lines() -> Iterator[Line]:
            return (line for line in script.lines(symbols) if line[0] > count_line)

        count = 0
        for board in _parted(lines(), symbols, _gaps_part_boards(lines())):
            count += 1
            yield Script.of(board)._replace(may_state_size=script.may_state_size)
        if not count:
            raise Fault(0, "there is no board here to take the size from")
        if count_line and count != promised:
            raise broken_promise(count_line, promised, count)
    except Fault as fault:
        raise fault.error(place) from None


def _count_line(lines: Iterable[Line], symbols: Symbols) -> tuple[int, int]:
    """The line number and value of a first line that can only be a count of boards; otherwise zeros."""
    number, first = next((line for line in lines if line[1]), (0, ""))
    if isinstance(first, str) or len(first) > 1 or len(first[0].cells) > 1 or symbols.is_row(first[0].text):
        return 0, 0
    header = header_of(first[0])
    return (number, header[0]) if len(header) == 1 else (0, 0)


def _gaps_part_boards(lines: Iterable[Line]) -> bool:
    """Whether a blank line ends a board, which it does unless every row stands alone between blank lines.

    In that case, only titles can tell many boards of one row from the rows of one board, and they are required.
    """
    alone: list[int] = []  # the line numbers of the first two rows
    follows_row = has_titles = False
    for number, content in lines:
        is_row = bool(content) and not isinstance(content, str)
        if is_row and (follows_row or len(content) > 1):
            return True
        if is_row and len(alone) < 2:
            alone.append(number)
        follows_row = is_row
        has_titles = has_titles or (isinstance(content, str) and content.lower() != "end")
    if len(alone) > 1 and not has_titles:
        raise Fault(
            alone[1],
            "every row stands alone, so this may be one board or many boards of one row; "
            "give each board a title, or write it on one line with / between its rows, or give --size RxC",
        )
    return False


def _parted(lines: Iterable[Line], symbols: Symbols, at_gaps: bool) -> Iterator[list[Line]]:
    """The lines of each board. A line of several rows is a whole board."""
    title: list[Line] = []
    rows: list[Line] = []
    for line in lines:
        number, content = line
        is_title = isinstance(content, str)
        if rows and content and not is_title and (len(content) > 1) != (len(rows[0][1]) > 1):
            raise Fault(number, "it is unclear where the board above ends; put a blank line or a title between boards")
        if rows and (is_title or len(rows[0][1]) > 1 or (at_gaps and not content)):
            yield title + rows
            title, rows = [], []
        if is_title and title:
            raise second_title(line, title[0], symbols)
        if is_title:
            title.append(line)
        elif content:
            rows.append(line)
    if rows:
        yield title + rows
    elif title:
        check_last_title(title[0], symbols)
