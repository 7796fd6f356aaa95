"""Rows gathered into boards of the puzzle's size.

A text is tried in each way that the layout allows: as it stands, then with its first line as a count or a size, and
then again with floats and words such as TRUE for cells. The first reading that takes the whole text wins. If none does,
the one that got furthest explains why.
"""

import re
import sys
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple, Protocol, TypeVar

from flipkit.model.errors import Place, plural, quote
from flipkit.model.layout import Layout
from flipkit.model.symbols import Symbols
from flipkit.model.text.cells import Cells, mistaken_letter
from flipkit.model.text.lines import Fault, Line, Row, Script, Titled

T = TypeVar("T")


class Lights(Protocol):
    """What is known of the puzzle."""

    layout: Layout
    symbols: Symbols

    def misfit(self, states: Sequence[int]) -> str: ...


class Plan(NamedTuple):
    """One way to write a board."""

    rows: Sequence[bytes]  # as in Layout.rows; with none, row breaks are free
    breaks: Container[int] = ()  # rows that may always follow a blank line
    alone: bool = False  # whether the board must be the whole text


def read(
    script: Script, lights: Lights, place: Place, collect: Callable[[Iterator[Titled]], T], goal: bool = False
) -> T:
    """The boards in the text, gathered by `collect`, which may be called again if a reading fails."""
    faults: list[tuple[float, Fault]] = []
    for symbols in _spellings(script, lights.symbols):
        for way in _Reader.boards, _Reader.after_header:
            for plan in _plans(lights.layout):
                reader = _Reader(lights, symbols, plan, goal, script.may_state_size)
                try:
                    return collect(way(reader, script.lines(symbols)))
                except Fault as fault:
                    faults.append((reader.rows_read, fault))
    raise max(faults, key=lambda entry: entry[0])[1].error(place)


def _spellings(script: Script, symbols: Symbols) -> Iterator[Symbols]:
    yield symbols
    if script.may_hold_values():
        yield symbols.with_values()
        yield symbols.with_values(on_off=True)


def _plans(layout: Layout) -> list[Plan]:
    rows = layout.rows
    plans = [Plan(rows)]
    if layout.kind == "cube":
        side = len(rows[0])
        plans = [Plan(rows, range(0, len(rows), side)), Plan([rows[0] * side] * 6)]
    elif layout.kind == "shape" and not all(map(any, rows)):
        filled = [at for at, row in enumerate(rows) if any(row)]
        after_holes = frozenset(number for number, at in enumerate(filled) if at - 1 not in filled)
        plans.append(Plan([rows[at] for at in filled], after_holes))
    on_one_line = [Plan([b"".join(rows)], alone=True)] if len(rows) > 1 else []
    past_empty_rows = [Plan(plan.rows, range(sys.maxsize), alone=True) for plan in plans]
    return plans + on_one_line + past_empty_rows


def header_of(row: Row) -> list[int]:
    """The count, or the rows and columns, that a line may be."""
    match = re.fullmatch(r"([1-9][0-9]{0,8})(?:[\s,;xX]+([1-9][0-9]{0,8}))?", row.text)
    return [int(number) for number in match.groups() if number] if match else []


def broken_promise(number: int, promised: int, count: int) -> Fault:
    return Fault(number, f"the first line promises {plural(promised, 'board')}, but the text holds {count:,}")


def no_row(title: Line, symbols: Symbols, but: str) -> Fault:
    """A line that was taken for a title, where none can stand."""
    number, text = title[0], str(title[1])
    return Fault(number, f"{quote(text)} is not a row of the symbols {symbols}{mistaken_letter(text, symbols) or but}")


def check_last_title(title: Line | None, symbols: Symbols) -> None:
    if title and str(title[1]).lower() != "end":
        raise no_row(title, symbols, ", and no board follows")


class _Reader:
    """One attempt to read a text."""

    def __init__(self, lights: Lights, symbols: Symbols, plan: Plan, goal: bool, may_state_size: bool) -> None:
        self._layout, self._misfit, self._symbols, self._plan = lights.layout, lights.misfit, symbols, plan
        self._resize = " (for another size, use --size)" if self._layout.kind in ("grid", "hex", "cube") else ""
        self._states = lru_cache(maxsize=256)(Cells(symbols, goal, self._resize).states)
        self._spaced: dict[str, bool] = {}
        self._may_state_size = may_state_size
        self.rows_read = 0.0

    def after_header(self, lines: Iterable[Line]) -> Iterator[Titled]:
        self.rows_read = -1
        rest = iter(lines)
        number, first = next((line for line in rest if line[1]), (0, ""))
        header = [] if isinstance(first, str) or len(first) > 1 else header_of(first[0])
        following = next((line for line in rest if line[1]), None)
        if not header or not following or (len(header) == 2 and not self._may_state_size):
            raise Fault(number, "no header")
        assert not isinstance(first, str)
        # A line of states is more likely a broken row than a header, unless a whole board follows it.
        doubtful = len(first[0].cells) > 1 and self._symbols.spell(first[0].text)
        rows = self._layout.rows
        self.rows_read = 0.5 - doubtful * len(rows)
        if len(header) == 2 and header != [len(rows), max(map(len, rows), default=0)]:
            raise Fault(number, f"the size {header[0]}x{header[1]} is not the puzzle's{self._resize}")
        count = 0
        for count, board in enumerate(self.boards(chain([following], rest)), 1):  # noqa: B007
            yield board
        if len(header) == 1 and header[0] != count:
            self.rows_read += 2
            raise broken_promise(number, header[0], count)

    def boards(self, lines: Iterable[Line]) -> Iterator[Titled]:
        (masks, breaks, alone), size, spaced = self._plan, len(self._layout.lights), self._spaced
        height, states_of = len(masks), self._states
        states: list[int] = []
        title: Line | None = None
        row = count = began = number = 0
        above = 0  # the rows of earlier boards that nothing parts from this one
        gap = False
        for number, content in lines:
            if not content:
                gap = True
                continue
            if count and alone and not isinstance(content, str):
                self.rows_read = -1
                raise Fault(number, "only a board that is the whole text may be written in this way")
            if isinstance(content, str):
                if row or title:
                    raise self._stray((number, content), title, row)
                title = number, content
                continue
            if row:
                if (gap or spaced.get("rows", True)) and row not in breaks:
                    self._space("rows", gap, number, row, above)
            else:
                began, above = number, above + height if count and not (gap or title) else 0
                if count and not title and len(content) < (height or 1) and not (gap and spaced.get("boards")):
                    self._space("boards", gap, number, row, above)
            for text in content:
                if row == height and height:
                    raise Fault(number, f"this line runs past the {plural(row, 'row')} of a board{self._resize}")
                try:
                    states += states_of(text, masks[row] if height else None)
                except Fault as fault:
                    if len(text.cells) > 1 and self._symbols.are_values(text.cells):
                        self.rows_read += 0.25  # a row of floats is better explained as floats
                    raise Fault(number, fault.cause) from None
                row += 1
                self.rows_read += 1
            gap = False
            if row == height or (not height and len(states) >= size):
                if len(states) > size:
                    raise Fault(began, self._uneven(len(states), row, 0))
                if cause := self._misfit(states):
                    raise Fault(began, cause)
                yield states, str(title[1]) if title else None
                states, title, row, count = [], None, 0, count + 1
        if row:
            cause = self._uneven(len(states), row, above)
            raise no_row(title, self._symbols, f", and if it is a title, {cause}") if title else Fault(began, cause)
        check_last_title(title, self._symbols)
        if not count:
            raise Fault(number, f"there is no board here; write its rows with the symbols {self._symbols}")

    def _space(self, between: str, gap: bool, number: int, row: int, above: int) -> None:
        """Blank lines must stand between all rows or none, and between all boards or none."""
        if self._spaced.setdefault(between, gap) == gap and (gap or not self._spaced.get("rows")):
            return
        if above and gap:
            raise Fault(number, self._uneven(0, row, above))
        here = f"{'one' if gap else 'none'} " + (f"after row {row}" if row else "before this board")
        surplus = f"the board above has more than {plural(above, 'row')}, or " if above and not row else ""
        mend = f"put them between all boards, between all rows, or nowhere{self._resize}"
        raise Fault(number, f"{surplus}the blank lines are uneven, with {here}; {mend}")

    def _stray(self, line: Line, title: Line | None, row: int) -> Fault:
        if row:
            return no_row(line, self._symbols, f", and the board needs more than {plural(row, 'row')}")
        return second_title(line, title, self._symbols)

    def _uneven(self, lights: int, rows: int, above: int) -> str:
        wanted = len(self._plan.rows)
        if above:
            left = f"which leaves {plural(rows, 'row')} over"
            return f"{above + rows:,} rows stand together, but a board has {wanted}, {left}{self._resize}"
        found = plural(rows, "row") if wanted else plural(lights, "light")
        return f"the board has {found}, but the puzzle has {wanted or len(self._layout.lights)}{self._resize}"


def second_title(line: Line, first: Line | None, symbols: Symbols) -> Fault:
    blamed = first if first and mistaken_letter(str(first[1]), symbols) else line
    return no_row(blamed, symbols, ", and a board has one title at most; start a comment with //")
