"""Gather rows into boards of the puzzle's size, and read their states."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from itertools import compress, cycle, islice
from typing import NamedTuple, Protocol

from flipkit.model.errors import plural, quote
from flipkit.model.layout import WITH_HOLES, Layout
from flipkit.model.symbols import ANY, Symbols
from flipkit.model.text.lines import SIZE_HINT, Fault, Line, Passage, Row, Size, Titled

LOOKALIKES = {"O": "0", "o": "0", "I": "1", "l": "1"}
GLANCE = 1000  # characters or cells of a very long row that are enough to word an error


class Lights(Protocol):
    """What the grammar needs to know of the puzzle. `Notation` provides it."""

    layout: Layout

    def misfit(self, states: Sequence[int]) -> str: ...


class Form(NamedTuple):
    """How a text writes a board."""

    masks: Sequence[bytes]  # as in Layout.rows; with none, a board is broken into lines anywhere
    after_blank: Container[int] = ()  # the rows that may always follow a blank line


def size_of_rows(layout: Layout) -> Size:
    return len(layout.rows), max(map(len, layout.rows), default=0)


def widths_of(layout: Layout) -> set[int]:
    """The numbers of cells that a row may have. Where boards have no rows, a row is a whole board."""
    return {width for mask in set(layout.rows) for width in (len(mask), mask.count(1))} or {len(layout.lights)}


def form_of(text: Passage, layout: Layout) -> Form:
    """The layout's own rows, unless the text shows one of the three other ways to write them."""
    masks = layout.rows
    first, last = text.next_row(), text.next_row(len(text.lines) - 1, -1)
    if len(masks) <= 1 or last is None:
        return Form(masks)
    width = text.width(text.lines[last].rows[-1])
    is_one_row = first == last and len(text.lines[last].rows) == 1
    if is_one_row and (width > max(map(len, masks)) or width == len(layout.lights)):  # the only board, on one line
        return Form([b"".join(masks)])
    if layout.kind == "cube":
        side = len(masks[0])
        return Form([masks[0] * side] * 6) if width == side * side else Form(masks, range(0, len(masks), side))
    if layout.kind in WITH_HOLES and not all(map(any, masks)):  # rows that are all holes may be left out, or left blank
        rows = text.rows()
        marks = {cell for row, mask in zip(rows, cycle(masks)) if not any(mask) for cell in row.cells}
        if len(rows) % len(masks) or not all(_marks_hole(cell, text.symbols) for cell in marks):
            filled = [at for at, mask in enumerate(masks) if any(mask)]
            return Form([masks[at] for at in filled], {row for row, at in enumerate(filled) if not any(masks[at - 1])})
    return Form(masks)


def boards_in(text: Passage, layout: Layout) -> float:
    """How many boards the text's rows come to, which may be a fraction."""
    if masks := form_of(text, layout).masks:
        return sum(len(line.rows) for line in text.lines) / len(masks)
    return sum(map(text.width, text.rows())) / len(layout.lights)


def assemble(text: Passage, lights: Lights, goal: bool) -> Iterator[Titled]:
    """The boards, each as soon as its last row is read. With `goal`, a cell may be `?`."""
    layout = lights.layout
    masks, after_blank = form_of(text, layout)
    height, size = len(masks), len(layout.lights)
    hint = SIZE_HINT if layout.kind in ("grid", "hex", "cube") else ""
    states_of = lru_cache(4096)(_Cells(text, layout, goal, hint).states)
    gaps = _Gaps(height, hint) if boards_in(text, layout) > 1 else None  # in the only board, blank lines mean nothing
    # The board that is being read: its states and rows so far, its title, and its first line.
    states: list[int] = []
    row = began = 0
    title: Line | None = None
    is_after_blank = is_after_board = False
    for number, line in zip(text.numbers, text.lines, strict=True):
        if line.title:
            if row:
                raise Fault(number, no_row(line, text.symbols, f"the board needs more than {plural(row, 'row')}"))
            title = line
        if not line.rows:
            is_after_blank = True
            continue
        if not row:
            began = number
            if gaps and is_after_board:
                gaps.before_board(number, is_after_blank, is_apart=bool(title) or len(line.rows) >= (height or 1))
        elif gaps and row not in after_blank and is_after_blank != gaps.between_rows:
            gaps.before_row(number, is_after_blank, row)
        for written in line.rows:
            if row == height > 0:
                raise Fault(number, f"this line runs past the {plural(row, 'row')} of a board{hint}")
            try:
                states += states_of(written, masks[row] if height else None)
            except Fault as fault:
                raise Fault(number, fault.cause) from None
            row += 1
        is_after_blank = False
        if row == height or (not height and len(states) >= size):
            if len(states) > size:
                break
            if cause := lights.misfit(states):
                raise Fault(began, cause)
            yield states, title.title if title else None
            states, row, title, is_after_board = [], 0, None, True
    if row:
        if gaps and gaps.rows_above:
            raise Fault(began, gaps.left_over(row))
        found = plural(row, "row") if height else plural(len(states), "light")
        cause = f"the board has {found}, but the puzzle has {height or size}{hint}"
        raise Fault(began, cause + (lookalike_advice(title.title, text.symbols) if title else ""))
    if not is_after_board:
        raise text.fault(-1, f"there is no board here; write its rows with the symbols {text.symbols}")


class _Gaps:
    """Blank lines stand between all rows, between all boards, or nowhere. The first case of each sets the rule."""

    def __init__(self, height: int, hint: str) -> None:
        self._height, self._hint = height, hint
        self.between_rows: bool | None = None
        self._between_boards: bool | None = None
        self.rows_above = 0  # of the earlier boards that nothing parts from this one

    def before_row(self, line: int, has_gap: bool, row: int) -> None:
        if self.between_rows is not None:
            raise Fault(line, self.left_over(row) if self.rows_above else self._uneven(has_gap, f"after row {row}"))
        self.between_rows = has_gap

    def before_board(self, line: int, has_gap: bool, is_apart: bool) -> None:
        """`is_apart` says that the board has a title or is on one line, so that it needs no blank line."""
        self.rows_above = 0 if has_gap else self.rows_above + self._height
        if is_apart:
            return
        if self._between_boards is None:
            self._between_boards = has_gap
        if has_gap != self._between_boards or (self.between_rows and not has_gap):
            surplus = f"the board above has more than {plural(self.rows_above, 'row')}, or " if self.rows_above else ""
            raise Fault(line, surplus + self._uneven(has_gap, "before this board"))

    def left_over(self, rows: int) -> str:
        together = f"{self.rows_above + rows:,} rows stand together, but a board has {self._height}"
        return f"{together}, which leaves {plural(rows, 'row')} over{self._hint}"

    def _uneven(self, has_gap: bool, where: str) -> str:
        mend = f"put them between all boards, between all rows, or nowhere{self._hint}"
        return f"the blank lines are uneven, with {'one' if has_gap else 'none'} {where}; {mend}"


class _Cells:
    """Reads the rows of one text, which must keep to one spelling for each state."""

    def __init__(self, text: Passage, layout: Layout, goal: bool, hint: str) -> None:
        self._symbols, self._empty_is_zero = text.symbols, text.empty_is_zero
        self._is_ragged = layout.kind in (*WITH_HOLES, "hex")
        self._goal, self._hint = goal, hint
        self._spellings: dict[int, str] = {}  # the alias that the text first used for each state

    def states(self, row: Row, mask: bytes | None) -> list[int]:
        """The row's states. `mask` has 1 at each cell and 0 at each hole; without one, any length will do."""
        cells = self._with_empty_cells(row, mask)
        found = len(cells)
        if mask and found == len(mask) and 0 in mask:
            for cell in compress(cells, (not is_cell for is_cell in mask)):
                if not _marks_hole(cell, self._symbols):
                    raise Fault(0, f"{quote(cell)} stands on a hole in {quote(row.text)}; write '.' there")
            cells = list(compress(cells, mask))
        # A bad cell explains more than a wrong length does, so look for one first, but not all along a huge row.
        looked_at = islice(cells, len(mask) + GLANCE if mask else None)
        states = {cell: self._state(cell, row) for cell in dict.fromkeys(looked_at)}
        if mask is not None and found not in (len(mask), mask.count(1)):
            if row.columns == len(mask) and not self._empty_is_zero:
                raise _empty_cell(row)
            wanted = f"{mask.count(1)}, or {len(mask)} with its holes" if 0 in mask else len(mask)
            raise Fault(0, f"{quote(row.text)} has {plural(found, 'cell')}, but this row needs {wanted}{self._hint}")
        return list(map(states.__getitem__, cells))

    def _with_empty_cells(self, row: Row, mask: bytes | None) -> Sequence[str]:
        """The row's cells, with the empty ones that are state 0 and without those that stand at holes."""
        if not (self._is_ragged and mask):
            return [*[""] * row.before, *row.cells, *[""] * row.after] if self._empty_is_zero else row.cells
        filled = list(filter(None, row.cells))
        if self._empty_is_zero and len(filled) < mask.count(1):
            cells = [*[""] * min(row.before, len(mask)), *row.cells]
            return cells + [""] * min(row.after, len(mask) - len(cells))
        if len(filled) < len(row.cells) and bytes(map(bool, row.cells)) != mask.strip(b"\0"):
            raise Fault(0, f"the empty cells of {quote(row.text)} are not at this row's holes; fill every other cell")
        return filled

    def _state(self, cell: str, row: Row) -> int:
        symbols = self._symbols
        if not cell:
            if self._empty_is_zero:
                return 0
            raise _empty_cell(row)
        if cell == "?":
            if self._goal:
                return ANY
            raise Fault(0, "'?' may stand only in a goal; give every light its state")
        if (state := symbols.state(cell)) is None:
            cause = f"{quote(cell)} in {quote(row.text)} is no state; the symbols are {symbols}"
            raise Fault(0, cause + self._advice(cell, row))
        if symbols.has_aliases and len(cell) == 1:  # a float or a word is no alias
            other = self._spellings.setdefault(state, cell.lower())
            if other != cell.lower():
                raise Fault(0, f"both {quote(other)} and {quote(cell)} stand for state {state}; keep to one pair")
        return state

    def _advice(self, cell: str, row: Row) -> str:
        """The end of the message for a cell that is no state, or "" if there is no likely mend."""
        if advice := lookalike_advice(row.text, self._symbols):
            return advice
        if re.search(r"[^\W\d_]{2}", row.text[:GLANCE]) and self._symbols.run_together:
            return "; if this line is a title, end it with ':'"
        return "; separate the cells" if len(cell) > 1 and cell.isdigit() else ""


def _empty_cell(row: Row) -> Fault:
    return Fault(0, f"a cell of {quote(row.text)} is empty; fill every cell, or leave all those of state 0 empty")


def _marks_hole(cell: str, symbols: Symbols) -> bool:
    return cell in ("", ".", "_", "?") or symbols.state(cell) == 0


def no_row(title: Line, symbols: Symbols, why: str) -> str:
    """The message for a title where none can stand. `why` says why none can."""
    ending = lookalike_advice(title.title, symbols) or f", and {why}"
    return f"{quote(title.title)} is not a row of the symbols {symbols}{ending}"


def lookalike_advice(text: str, symbols: Symbols) -> str:
    """The end of a message, if the text would be a row but for letters that look like digits; otherwise ""."""
    strays = [char for char in text[:GLANCE] if not (char.isspace() or char in ",;/|") and symbols.state(char) is None]
    if not strays or not symbols.are_states(LOOKALIKES.get(char, char) for char in strays):
        return ""
    return f"; {quote(strays[0])} is a letter, not the digit {LOOKALIKES[strays[0]]}"
