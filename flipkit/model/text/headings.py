"""The lines that are about the pack: a count of its boards, their sizes, and its end.

Numbers can be cells too. Such a line is a row if it is made of states, is as wide as a row, and the boards are whole
with it. In this file `layout` is None where the boards are to give the size.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple
from unicodedata import normalize

from flipkit.model.errors import plural, quote
from flipkit.model.layout import Layout
from flipkit.model.text.boards import boards_in, no_row, size_of_rows, widths_of
from flipkit.model.text.lines import BLANK, Fault, Line, Passage, Size

COUNT = re.compile(r"[1-9][0-9]{0,8}")
SIZE = re.compile(rf"({COUNT.pattern})[\s,;xX\N{{MULTIPLICATION SIGN}}]+({COUNT.pattern})")
CLOSING = re.compile(r"0[\s,;]+0")  # the last line of a judge's pack


class Count(NamedTuple):
    boards: int
    line: int


class Section(NamedTuple):
    """Some boards, and the size that stands above them on `line`, if one does."""

    text: Passage
    size: Size | None = None
    line: int = 0


def _matches(pattern: re.Pattern[str], line: Line) -> re.Match[str] | None:
    return pattern.fullmatch(normalize("NFKC", line.text).strip(",; \t")) if len(line.text) < 2**16 else None


def drop_end(text: Passage) -> None:
    last = next((at for at in reversed(range(len(text.lines))) if text.lines[at].rows or text.lines[at].title), None)
    if last is not None and text.lines[last].title.lower() == "end":
        text.lines[last] = BLANK


def take_count(text: Passage, layout: Layout | None, each: bool) -> Count | None:
    """Remove a first line that is the number of boards, and return that."""
    at = text.next_row()
    if at is None or not (match := _matches(COUNT, text.lines[at])) or (below := text.next_row(at + 1)) is None:
        return None
    count, rest, (row,) = int(match[0]), text[at + 1 :], text.lines[at].rows
    is_own_board = each and _is_states(text, at) and not text.lines[at + 1].rows
    if is_own_board or (_is_row(text, at, layout) and not _can_only_be_size(text, below)):
        is_whole_board = is_own_board or (layout is not None and len(row.cells) == len(layout.lights) > 1)
        is_unlike_rest = text.empty_is_zero and row.after and not row.before and not _could_hold_padded_row(rest)
        if is_unlike_rest or (is_whole_board and count == (boards_in(rest, layout) if layout else len(rest.blocks()))):
            mend = "remove it if it is the count, or write it in brackets if it is a row"
            raise text.fault(at, f"{quote(match[0])} may be a row, or the number of boards that follow; {mend}")
        return None
    looks_like_row = _is_states(text, at) or (layout is not None and len(row.cells) in widths_of(layout))
    if looks_like_row and count > len(rest.rows()):  # too many for a count, so it is a row with a fault
        return None
    text.lines[at] = BLANK
    return Count(count, text.numbers[at])


def _could_hold_padded_row(table: Passage) -> bool:
    """Whether a row such as `1,,` would be at home in the table: it is all 1s, or has digits and empty cells."""
    rows = [row for row in table.rows() if row.cells]
    cells = {cell for row in rows for cell in row.cells} - {""}
    has_empty_cell = any(row.before or row.after or not all(row.cells) for row in rows)
    return cells <= {"1"} or (has_empty_cell and all(map(str.isdigit, cells)))


def take_size(text: Passage, layout: Layout | None) -> Section:
    """Remove a first line `R C` that is the size of all the boards."""
    at = _first_size_line(text, layout)
    if at is None or _is_row(text, at, layout):
        return Section(text)
    section = Section(text, _size_at(text, at), text.numbers[at])
    text.lines[at] = BLANK
    return section


def judges_pack(text: Passage, layout: Layout | None, each: bool) -> list[Section]:
    """A section for each board, if a line `R C` stands before every one. Otherwise none."""
    if (at := _first_size_line(text, layout)) is None:
        return []
    is_sure = any(_can_only_be_size(text, later) for later in range(at + 1, len(text.lines)))
    try:
        sections = list(_sized_boards(text, each))
    except Fault:
        if is_sure:
            raise
        return []
    widths = set(map(text.width, text.rows()))
    if is_sure or not _is_row(text, at, layout) or min(len(sections), len(widths)) > 1:
        return sections
    if widths == {2} and all(section.size and section.size[1] == 2 for section in sections):
        mend = "write a size with x, as in 2x2, and a row in brackets, as in [2, 2]"
        raise text.fault(at, f"{quote(text.lines[at].text)} may be a board's size, or its first row; {mend}")
    return []


def _first_size_line(text: Passage, layout: Layout | None) -> int | None:
    """The position of the first row, if that may be a size. States that are not the puzzle's size are a row."""
    at = text.next_row()
    if at is None or not (size := _size_at(text, at)) or text.next_row(at + 1) is None:
        return None
    is_other_size = layout is not None and size != size_of_rows(layout) and (_is_states(text, at) or not layout.rows)
    return None if is_other_size else at


def _sized_boards(text: Passage, each: bool) -> Iterator[Section]:
    """Go from size to size. Blank lines mean nothing here, since each size says where its board ends."""
    filled = (at for at, line in enumerate(text.lines) if line.rows)
    start, first = 0, None
    for at in (at for at in filled if text.lines[at].rows[0].cells):
        if _matches(CLOSING, text.lines[at]):
            if (more := next(filled, None)) is not None:
                raise text.fault(more, "the line '0 0' above ends the pack, but more follows; remove one of them")
            break
        size = _size_at(text, at)
        first = first or size
        if not size or (size != first and not each and _is_states(text, at)):
            mend = "mend the size above, or give this board its own"
            raise text.fault(at, f"{quote(text.lines[at].rows[0].text)} follows a whole board; {mend}")
        stop = _end_of_board(text, at, filled, size)
        board = text[start:stop]
        board.lines[: at + 1 - start] = [line if line.title else BLANK for line in text.lines[start : at + 1]]
        yield Section(board, size, text.numbers[at])
        start = stop
    for at in range(start, len(text.lines)):
        if text.lines[at].title:
            raise text.fault(at, no_row(text.lines[at], text.symbols, "no board follows"))


def _end_of_board(text: Passage, size_line: int, filled: Iterator[int], size: Size) -> int:
    """Take the lines of a board of this size from `filled`, and return the position after its last."""
    height, width = size
    rows = 0
    for at in filled:
        for row in text.lines[at].rows:
            is_whole_board = not rows and len(row.cells) == height * width
            if len(row.cells) > width and not is_whole_board:
                found = f"{quote(row.text)} has {plural(len(row.cells), 'cell')}"
                raise text.fault(at, f"{found}, but the size above it is {height}x{width}; mend one of them")
            rows += height if is_whole_board else 1
        if rows >= height:
            return at + 1
        for line in text.lines[at + 1 : at + 2]:
            if line.title:
                raise text.fault(at + 1, no_row(line, text.symbols, f"the board needs {plural(height, 'row')}"))
    raise text.fault(size_line, f"the size is {height}x{width}, but the text ends after {plural(rows, 'row')}")


def _size_at(text: Passage, at: int) -> Size | None:
    match = _matches(SIZE, text.lines[at])
    return (int(match[1]), int(match[2])) if match else None


def _can_only_be_size(text: Passage, at: int) -> bool:
    return bool(_size_at(text, at)) and not _is_states(text, at)


def _is_states(text: Passage, at: int) -> bool:
    return text.symbols.are_states(text.lines[at].rows[0].cells)


def _is_row(text: Passage, at: int, layout: Layout | None) -> bool:
    """Whether a line of numbers, above some rows, is a row too."""
    row, below = text.lines[at].rows[0], text.lines[text.next_row(at + 1) or at].rows[0]
    if not _is_states(text, at):
        return False
    if text.empty_is_zero and row.in_table:
        return True
    if layout is None:  # in a table, one cell more or less is a cell left out by mistake
        is_as_wide = abs(len(row.cells) - len(below.cells)) <= (row.columns == below.columns)
        return is_as_wide and not text.lines[at + 1].title
    fits = len(row.cells) in widths_of(layout) if layout.rows else len(row.cells) <= len(layout.lights)
    return fits and boards_in(text, layout).is_integer()
