"""Packs in the style of programming contests: perhaps a count, a line `R C` before every board, and perhaps `0 0`."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from flipkit.model.errors import Place, plural, quote
from flipkit.model.symbols import Symbols
from flipkit.model.text.headings import broken_promise, check_last_title, header_of, no_row, second_title
from flipkit.model.text.lines import Fault, Line, Row, Script
from flipkit.model.text.sizes import Size

CLOSING = re.compile(r"0[\s,;]+0")


class SizedBoard(NamedTuple):
    size: Size
    line: int  # on which the size stands
    script: Script  # of its title and its rows


def starts_with_numbers(script: Script, symbols: Symbols) -> bool:
    """Whether the first row could be a count or a size. That rules most texts out at a glance."""
    with suppress(Fault):
        for _, content in script.lines(symbols):
            if content and not isinstance(content, str):
                return bool(header_of(content[0]))
    return False


def sized_boards(script: Script, symbols: Symbols, place: Place) -> Iterator[SizedBoard]:
    """Split the pack into its boards. Blank lines mean nothing, since each size says where its board ends."""
    lines = script.lines(symbols.with_values(whole_rows=True, on_off=True))
    try:
        yield from _boards((line for line in lines if line[1]), symbols)
    except Fault as fault:
        raise fault.error(place) from None


def _boards(lines: Iterator[Line], symbols: Symbols) -> Iterator[SizedBoard]:
    title: Line | None = None
    count = 0
    promised = count_line = 0  # the count that the text states, and the line on which it does; 0 if it states none
    for number, content in lines:
        if isinstance(content, str):
            if title:
                raise second_title((number, content), title, symbols)
            title = number, content
            continue
        header = header_of(content[0]) if len(content) == 1 else []
        if len(header) == 2:
            size = header[0], header[1]
            board_lines = _rows(lines, size, number, title, symbols)
            yield SizedBoard(size, number, Script.of(board_lines)._replace(may_state_size=False))
            title = None
            count += 1
        elif header and not count and not promised:
            count_line, promised = number, header[0]
        elif count and len(content) == 1 and CLOSING.fullmatch(content[0].text):
            _require_end(lines)
        else:
            raise Fault(
                number,
                f"{quote(content[0].text)} follows a whole board; mend the size above, or give this board its own",
            )
    check_last_title(title, symbols)
    if not count:
        raise Fault(0, "there is no board here")
    if promised and promised != count:
        raise broken_promise(count_line, promised, count)


def _rows(lines: Iterator[Line], size: Size, size_line: int, title: Line | None, symbols: Symbols) -> list[Line]:
    """The lines of the board that follows a size, with its title, which may stand before the size or after it."""
    height, width = size
    board_lines: list[Line] = []
    rows: list[Row] = []
    for number, content in lines:
        if isinstance(content, str):
            if rows or title:
                raise no_row((number, content), symbols, f", and the board needs {plural(height, 'row')}")
            title = number, content
            continue
        board_lines.append((number, content))
        rows += content
        is_on_one_line = len(rows) == 1 and len(rows[0].cells) == height * width
        if not is_on_one_line and (wrong := next((row for row in content if len(row.cells) > width), None)):
            found = f"{quote(wrong.text)} has {plural(len(wrong.cells), 'cell')}"
            raise Fault(number, f"{found}, but the size above it is {height}x{width}; mend one of them")
        if is_on_one_line or len(rows) >= height:
            return [title, *board_lines] if title else board_lines
    raise Fault(size_line, f"the size is {height}x{width}, but the text ends after {plural(len(rows), 'row')}")


def _require_end(lines: Iterable[Line]) -> None:
    for number, content in lines:
        if str(content).lower() != "end":
            raise Fault(number, "the line '0 0' above ends the pack, but more follows; remove one of them")
