"""Board text, read strictly: a misread is worse than a refusal.

A text is tried in each way that the layout allows, first as it stands and then with its first line as a count or a
size. The first reading that takes the whole text wins. If none does, the one that got furthest explains why.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import compress, islice
from typing import NamedTuple, TypeVar

from flipkit.model.board_lines import Fault, Line, Row, filled, has_empty_cell
from flipkit.model.errors import Place, plural, quote
from flipkit.model.layout import Layout
from flipkit.model.symbols import ANY, Symbols

T = TypeVar("T")
Titled = tuple[list[int], str | None]
Lines = Callable[[], Iterable[Line]]


class Plan(NamedTuple):
    """One way to write a board."""

    rows: Sequence[bytes]  # as in Layout.rows; with none, row breaks are free
    breaks: frozenset[int] = frozenset()  # rows that may always follow a blank line
    alone: bool = False  # whether the board must be the whole text


def read(
    lines: Lines,
    layout: Layout,
    symbols: Symbols,
    place: Place,
    collect: Callable[[Iterator[Titled]], T],
    goal: bool = False,
    misfit: Callable[[list[int]], str] = lambda _: "",
) -> T:
    """The boards in the text, gathered by `collect`, which may be called again if a reading fails."""
    faults: list[tuple[float, Fault]] = []
    for headed in (False, True):
        for plan in _plans(layout):
            reader = _Reader(layout, symbols, plan, goal, misfit)
            try:
                return collect(reader.after_header(lines()) if headed else reader.boards(lines()))
            except Fault as fault:
                faults.append((reader.rows_read, fault))
    raise max(faults, key=lambda entry: entry[0])[1].error(place)


def _plans(layout: Layout) -> list[Plan]:
    rows = layout.rows
    plans = [Plan(rows)]
    if layout.kind == "cube":
        side = len(rows[0])
        plans = [Plan(rows, frozenset(range(0, len(rows), side))), Plan([rows[0] * side] * 6)]
    elif layout.kind == "shape" and not all(map(any, rows)):
        filled = [at for at, row in enumerate(rows) if any(row)]
        after_holes = frozenset(number for number, at in enumerate(filled) if at - 1 not in filled)
        plans.append(Plan([rows[at] for at in filled], after_holes))
    return [*plans, Plan([b"".join(rows)], alone=True)] if len(rows) > 1 else plans


def header_of(row: Row) -> list[int]:
    """The count, or the rows and columns, that a line may be."""
    match = re.fullmatch(r"([1-9][0-9]{0,8})(?:[\s,;xX]+([1-9][0-9]{0,8}))?", row.text)
    return [int(number) for number in match.groups() if number] if match else []


class _Reader:
    """One attempt to read a text."""

    def __init__(
        self, layout: Layout, symbols: Symbols, plan: Plan, goal: bool, misfit: Callable[[list[int]], str]
    ) -> None:
        self._misfit = misfit
        self.layout, self.symbols, self.plan, self.goal = layout, symbols, plan, goal
        self.rows_read = 0.0
        self._spellings: dict[int, str] = {}
        self._spaced: dict[str, bool] = {}
        self._states = lru_cache(maxsize=256)(self._decode)

    def after_header(self, lines: Iterable[Line]) -> Iterator[Titled]:
        self.rows_read = -1
        rest = iter(lines)
        number, first = next(((number, content) for number, content in rest if content), (0, ""))
        if isinstance(first, str) or len(first) > 1 or not (header := header_of(first[0])):
            raise Fault(number, "no header")
        # A line of states is more likely a broken row than a header, unless a whole board follows it.
        doubtful = len(first[0].cells) > 1 and all(self.symbols.state(cell) is not None for cell in first[0].cells)
        self.rows_read = 0.5 - doubtful * len(self.layout.rows)
        rows = self.layout.rows
        if len(header) == 2 and header != [len(rows), max(map(len, rows), default=0)]:
            raise Fault(number, f"the size {header[0]}x{header[1]} is not the puzzle's{self._resize()}")
        count = 0
        for count, board in enumerate(self.boards(rest), 1):  # noqa: B007
            yield board
        if len(header) == 1 and header[0] != count:
            self.rows_read += 2
            raise Fault(number, f"the first line promises {plural(header[0], 'board')}, but the text holds {count:,}")

    def boards(self, lines: Iterable[Line]) -> Iterator[Titled]:
        masks, size, spaced = self.plan.rows, len(self.layout.lights), self._spaced
        states: list[int] = []
        title: Line | None = None
        row = count = began = number = 0
        gap = False
        for number, content in lines:
            if not content:
                gap = True
                continue
            if isinstance(content, str):
                if row or title:
                    raise self._stray(number, content, row)
                title = number, content
                continue
            if count and self.plan.alone:
                self.rows_read = -1
                raise Fault(number, "a board may stand on one line only if it is the whole text")
            if row:
                if (gap or spaced.get("rows", True)) and row not in self.plan.breaks:
                    self._space("rows", gap, number, row)
            else:
                began = number
                if count and not title and len(content) < (len(masks) or 1):
                    self._space("boards", gap, number, row)
            for text in content:
                if masks and row == len(masks):
                    raise Fault(number, f"this line runs past the {plural(row, 'row')} of a board{self._resize()}")
                try:
                    states += self._states(text, masks[row] if masks else None)
                except Fault as fault:
                    raise Fault(number, fault.cause) from None
                row += 1
                self.rows_read += 1
            gap = False
            if row == len(masks) or (not masks and len(states) >= size):
                if len(states) > size:
                    raise self._uneven(began, len(states), row)
                if cause := self._misfit(states):
                    raise Fault(began, cause)
                yield states, str(title[1]) if title else None
                states, title, row, count = [], None, 0, count + 1
        if row:
            short = self._uneven(began, len(states), row)
            if title:
                raise Fault(title[0], f"{quote(title[1])} is not a row, and if it is a title, {short.cause}")
            raise short
        if title and str(title[1]).lower() != "end":
            raise Fault(title[0], f"{quote(title[1])} is not a row of the symbols {self.symbols}, and no board follows")
        if not count:
            raise Fault(number, f"there is no board here; write its rows with the symbols {self.symbols}")

    def _decode(self, row: Row, mask: bytes | None) -> list[int]:
        cells: Iterable[str] = row.cells
        if mask is not None and len(row.cells) == len(mask):
            for cell in compress(cells, (not is_cell for is_cell in mask)):
                if cell not in "._" and self.symbols.state(cell) != 0 and not (self.goal and cell == "?"):
                    raise Fault(0, f"{quote(cell)} stands on a hole in {quote(row.text)}; write '.' there")
            cells = list(compress(cells, mask))
        # Of a row that is far too long, the start is enough to find a better cause than its length.
        looked_at = islice(cells, len(mask) + 1000 if mask else None)
        states = {cell: self._state(cell, row) for cell in dict.fromkeys(looked_at)}
        if mask is not None and len(row.cells) not in (len(mask), sum(mask)):
            wanted = f"{sum(mask)}" + (f", or {len(mask)} with its holes" if not all(mask) else "")
            found = plural(len(row.cells), "cell")
            raise Fault(0, f"{quote(row.text)} has {found}, but this row needs {wanted}{self._resize()}")
        if mask and has_empty_cell(row.text) and filled(row, self.symbols) != mask.strip(b"\0"):
            raise Fault(0, f"the empty cells of {quote(row.text)} are not at this row's holes; write '.' at each hole")
        return list(map(states.__getitem__, cells))

    def _state(self, cell: str, row: Row) -> int:
        if cell == "?":
            if self.goal:
                return ANY
            raise Fault(0, "'?' may stand only in a goal; give every light its state")
        state = self.symbols.state(cell)
        if state is None:
            mend = "; separate the cells" if len(cell) > 1 and cell.isdigit() else ""
            if re.search(r"[^\W\d_]{2}", row.text[:1000]) and self.symbols.run_together:
                mend = "; if this line is a comment, start it with //"
            raise Fault(0, f"{quote(cell)} in {quote(row.text)} is no state; the symbols are {self.symbols}{mend}")
        if self.symbols.has_aliases and (other := self._spellings.setdefault(state, cell.lower())) != cell.lower():
            raise Fault(0, f"both {quote(other)} and {quote(cell)} stand for state {state}; keep to one pair")
        return state

    def _space(self, between: str, gap: bool, number: int, row: int) -> None:
        """Blank lines must stand between all rows or none, and between all boards or none."""
        if self._spaced.setdefault(between, gap) != gap or (self._spaced.get("rows") and not gap):
            here = f"{'one' if gap else 'none'} " + (f"after row {row}" if row else "before this board")
            raise Fault(
                number,
                f"the blank lines are uneven, with {here}; put them between all boards, "
                f"between all rows, or nowhere{self._resize()}",
            )

    def _stray(self, number: int, text: str, row: int) -> Fault:
        if row:
            return Fault(
                number,
                f"the board needs more than {plural(row, 'row')}, "
                f"and {quote(text)} is not a row of the symbols {self.symbols}",
            )
        return Fault(
            number,
            f"{quote(text)} is not a row of the symbols {self.symbols}, and a board has one title at most; "
            "start a comment with //",
        )

    def _uneven(self, began: int, lights: int, rows: int) -> Fault:
        found, wanted = (plural(rows, "row"), len(self.plan.rows))
        if not wanted:
            found, wanted = plural(lights, "light"), len(self.layout.lights)
        return Fault(began, f"the board has {found}, but the puzzle has {wanted}{self._resize()}")

    def _resize(self) -> str:
        return " (for another size, use --size)" if self.layout.kind in ("grid", "hex", "cube") else ""
