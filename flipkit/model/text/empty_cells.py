"""Tables in which an empty cell is state 0, as when a sheet has marks only at the lit cells.

A sheet may also save a margin: empty rows and columns that lie outside the boards. It is cut off where only one cut
gives whole boards, and refused otherwise.
"""

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

from flipkit.model.layout import Layout
from flipkit.model.text.boards import form_of
from flipkit.model.text.lines import BLANK, Fault, Line, Passage, Row

UNCLEAR_ROW = "this empty row may belong to a board, or lie outside it"


def find_empty_zeros(text: Passage) -> None:
    """An empty cell is state 0 if the text has a table, and no cell spells that state. Empty rows are then rows."""
    distinct = set(text.lines)
    rows = {row for line in distinct for row in line.rows if row.cells}
    has_table = not rows or any(row.in_table for row in rows)
    if has_table and not any(text.symbols.state(cell) == 0 for row in rows for cell in set(row.cells)):
        text.empty_is_zero = True
        empty_rows = {line: Line(line.text, line.if_rows) for line in distinct if line.if_rows and not line.title}
        text.lines = [empty_rows.get(line, line) for line in text.lines]


def cut_to_size(text: Passage, layout: Layout) -> None:
    """Cut the margin off boards whose size is known."""
    masks = form_of(text, layout).masks or [b"\1" * len(layout.lights)]
    height, width = len(masks), max(map(len, masks))
    for table in _tables(text, text.paragraphs() if height == 1 else text.blocks()):
        is_filled = [bool(text.lines[at].rows[0].cells) for at in table]
        ways = _ways_to_cut(is_filled, height)
        if height == 1 and any(0 < _filled(text.lines[at].rows[0]) < width for at in table):
            ways.add(tuple(range(len(table))))  # each empty row is a board, like those that are partly empty
        if len(ways) > 1:
            raise _unclear(text, table[is_filled.index(False)], UNCLEAR_ROW)
        for outside in set(range(len(table))).difference(*ways):
            text.lines[table[outside]] = BLANK
    left, right, columns = _extent(text)
    if not layout.rows and columns < width:  # a board is broken into lines, whose length is free
        cut_to_filled([text], each=False)
    elif columns > width:
        leftmost, rightmost = max(0, right - width), min(left, columns - width)  # where the board may start
        if leftmost < rightmost:
            raise _unclear(
                text,
                text.next_row() or 0,
                f"it is unclear which {width:,} of the table's {columns:,} columns hold the board",
            )
        _keep_columns(text, rightmost, max(right, rightmost + width))


def _ways_to_cut(is_filled: list[bool], height: int) -> set[tuple[int, ...]]:
    """Each choice of a table's rows that gives whole boards, which follow each other directly or after an empty row."""
    filled = tuple(at for at, has_cells in enumerate(is_filled) if has_cells)
    if not filled:
        return {tuple(range(height)) if len(is_filled) == height else ()}
    stretches = [len(list(rows)) for _, rows in groupby(is_filled[filled[0] : filled[-1] + 1])]
    blocks, gaps = stretches[::2], stretches[1::2]
    if all(block % height == 0 for block in blocks) and all(gap < height for gap in gaps):
        return {filled}  # no board needs an empty row
    ways = {filled} if len(filled) == height or set(blocks) == {height} else set()
    for stride in height, height + 1:
        for start in range(max(0, filled[0] - height + 1), filled[0] + 1):
            rows = tuple(top + row for top in range(start, filled[-1] + 1, stride) for row in range(height))
            if rows[-1] < len(is_filled) and set(filled) <= set(rows):
                ways.add(rows)
    return ways or {filled}


def cut_to_filled(texts: list[Passage], each: bool) -> None:
    """Cut the margin off boards whose size is not known. That is safe only if they have no other empty cell."""
    with_margin = None
    has_empty_cell = False
    for text in texts:
        written = len(text.rows())
        for table in _tables(text, text.blocks()):
            filled = [at for at in table if text.lines[at].rows[0].cells]
            inner = [at for at in table if filled and filled[0] <= at <= filled[-1]]
            _refuse_parting_rows(text, inner, each)
            for outside in set(table).difference(inner):
                text.lines[outside] = BLANK
        left, right, columns = _extent(text)
        if len(text.rows()) < written or right - left < columns:
            with_margin = with_margin or text
        _keep_columns(text, left, right)
        has_empty_cell = has_empty_cell or any(_filled(row) < row.columns for row in text.rows())
    if with_margin and has_empty_cell:
        doubt = "the table's empty outer rows or columns may belong to the board, or be a margin"
        raise _unclear(with_margin, with_margin.next_row() or 0, doubt)


def _refuse_parting_rows(text: Passage, table: list[int], each: bool) -> None:
    """Refuse empty rows that could as well part boards of two rows or more."""
    for height in range(2, len(table) - 1):
        between = table[height : height + 1] if each else table[height :: height + 1]
        is_even = each or (len(table) + 1) % (height + 1) == 0
        if is_even and not any(text.lines[at].rows[0].cells for at in between):
            raise _unclear(text, between[0], UNCLEAR_ROW)


def _tables(text: Passage, spans: Iterable[slice]) -> list[list[int]]:
    """The positions of the rows in each span. A line of several rows has no margin above or below."""
    positions = range(len(text.lines))
    return [[at for at in positions[span] if len(text.lines[at].rows) == 1] for span in spans]


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _extent(text: Passage) -> tuple[int, int, int]:
    """The first column with a filled cell, the one after the last such, and the number of columns."""
    filled = [row for row in text.rows() if row.cells] or [Row("", "")]
    left, right = min(row.before for row in filled), max(row.columns - row.after for row in filled)
    return left, right, max(row.columns for row in filled)


def _keep_columns(text: Passage, left: int, right: int) -> None:
    def cut(row: Row) -> Row:
        before = max(0, min(row.before, right) - left)
        return replace(row, before=before, after=max(0, min(row.columns, right) - left - before - len(row.cells)))

    cut_lines = {line: replace(line, rows=tuple(map(cut, line.rows))) for line in set(text.lines) if line.rows}
    text.lines = [cut_lines.get(line, line) for line in text.lines]


def _unclear(text: Passage, at: int, doubt: str) -> Fault:
    return text.fault(at, f"{doubt}; write {text.symbols.names[0]} in every cell of that state")
