"""Rows gathered into boards of the puzzle's size.

A text is tried in each way that the layout allows: as it stands, then with its first line as a count or a size, and
then again with floats and words such as TRUE for cells. The first reading that takes the whole text wins. If none does,
the one that got furthest explains why.
"""

import sys
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple, Protocol, TypeVar

from flipkit.model.errors import Place, plural
from flipkit.model.layout import Layout
from flipkit.model.symbols import Symbols
from flipkit.model.text.cells import Cells
from flipkit.model.text.headings import broken_promise, check_last_title, header_of, no_row, second_title
from flipkit.model.text.lines import Fault, Line, Script, Titled

T = TypeVar("T")

SIZE_HINT = " (for another size, use --size)"


class Lights(Protocol):
    """What the reader needs to know of the puzzle. `Notation` provides it."""

    layout: Layout
    symbols: Symbols

    def misfit(self, states: Sequence[int]) -> str: ...


class Plan(NamedTuple):
    """One way to write a board."""

    rows: Sequence[bytes]  # as in Layout.rows; with none, row breaks are free
    breaks: Container[int] = ()  # rows that may always follow a blank line
    alone: bool = False  # whether it must be the only board in the text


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
                    faults.append((reader.progress, fault))
    raise max(faults, key=lambda entry: entry[0])[1].error(place)


def _spellings(script: Script, symbols: Symbols) -> Iterator[Symbols]:
    """The ways to spell cells, in the order in which to try them."""
    yield symbols
    if script.may_hold_values():
        yield symbols.with_values()
        yield symbols.with_values(on_off=True)


def _plans(layout: Layout) -> list[Plan]:
    """The ways to lay out a board of this layout, in the order in which to try them."""
    rows = layout.rows
    plans = [Plan(rows)]
    if layout.kind == "cube":
        side = len(rows[0])
        face_under_face = Plan(rows, breaks=range(0, len(rows), side))
        face_per_line = Plan([rows[0] * side] * 6)
        plans = [face_under_face, face_per_line]
    elif layout.kind == "shape" and not all(map(any, rows)):
        # Rows that are all holes may be left out, or left blank.
        filled = [index for index, row in enumerate(rows) if any(row)]
        after_holes = frozenset(number for number, index in enumerate(filled) if index - 1 not in filled)
        plans.append(Plan([rows[index] for index in filled], after_holes))
    on_one_line = [Plan([b"".join(rows)], alone=True)] if len(rows) > 1 else []
    with_gaps_anywhere = [Plan(plan.rows, range(sys.maxsize), alone=True) for plan in plans]
    return plans + on_one_line + with_gaps_anywhere


class _Reader:
    """One attempt to read a text, with one spelling of the cells and one plan of the rows.

    `progress` ranks the attempts that fail, and the highest one's fault is reported. It counts the rows that were read,
    adjusted by how likely it is that the text was meant this way; -1 means that it surely was not.
    """

    def __init__(self, lights: Lights, symbols: Symbols, plan: Plan, goal: bool, may_state_size: bool) -> None:
        self._layout = lights.layout
        self._misfit = lights.misfit
        self._symbols = symbols
        self._plan = plan
        self._size_hint = SIZE_HINT if self._layout.kind in ("grid", "hex", "cube") else ""
        self._states = lru_cache(maxsize=256)(Cells(symbols, goal, self._size_hint).states)
        # Whether blank lines stand between "rows", and between "boards". The first case of each sets the rule.
        self._has_gaps: dict[str, bool] = {}
        self._may_state_size = may_state_size
        self.progress = 0.0

    def after_header(self, lines: Iterable[Line]) -> Iterator[Titled]:
        """The boards of a text whose first line is their count or their size."""
        self.progress = -1
        rest = iter(lines)
        number, first = next((line for line in rest if line[1]), (0, ""))
        header = [] if isinstance(first, str) or len(first) > 1 else header_of(first[0])
        following = next((line for line in rest if line[1]), None)
        if not header or not following or (len(header) == 2 and not self._may_state_size):
            raise Fault(number, "no header")
        assert not isinstance(first, str)
        # A line of states is more likely a broken row than a header, unless a whole board follows it.
        doubtful = len(first[0].cells) > 1 and self._symbols.is_row(first[0].text)
        rows = self._layout.rows
        self.progress = 0.5  # a header counts for less than a row
        if doubtful:
            self.progress -= len(rows)
        if len(header) == 2 and header != [len(rows), max(map(len, rows), default=0)]:
            raise Fault(number, f"the size {header[0]}x{header[1]} is not the puzzle's{self._size_hint}")
        count = 0
        for count, board in enumerate(self.boards(chain([following], rest)), 1):  # noqa: B007
            yield board
        if len(header) == 1 and header[0] != count:
            self.progress += 2  # every board was read, so the count is the best explanation
            raise broken_promise(number, header[0], count)

    def boards(self, lines: Iterable[Line]) -> Iterator[Titled]:
        """The boards of a text with no header, each as soon as its last row is read."""
        masks, breaks, alone = self._plan
        height = len(masks)  # 0 if the layout has no rows, and then a board ends when every light has a state
        size = len(self._layout.lights)
        has_gaps, states_of = self._has_gaps, self._states
        # The board that is being read: its states and rows so far, its title, and its first line.
        states: list[int] = []
        row = 0
        title: Line | None = None
        began = 0
        count = 0  # of finished boards
        above = 0  # the rows of earlier boards that no gap or title parts from this one
        gap = False  # whether a blank line came after the last row
        number = 0
        for number, content in lines:
            if not content:
                gap = True
                continue
            if count and alone and not isinstance(content, str):
                self.progress = -1
                raise Fault(number, "only a board that is the whole text may be written in this way")
            if isinstance(content, str):
                if row or title:
                    raise self._misplaced_title((number, content), title, row)
                title = number, content
                continue
            if row:
                if (gap or has_gaps.get("rows", True)) and row not in breaks:
                    self._check_gap("rows", gap, number, row, above)
            else:
                began = number
                follows_directly = count and not (gap or title)
                above = above + height if follows_directly else 0
                # A title sets a board apart, and so does writing it on one line. Otherwise the gaps must be even.
                if count and not title and len(content) < (height or 1) and not (gap and has_gaps.get("boards")):
                    self._check_gap("boards", gap, number, row, above)
            for text in content:
                if row == height and height:
                    raise Fault(number, f"this line runs past the {plural(row, 'row')} of a board{self._size_hint}")
                try:
                    states += states_of(text, masks[row] if height else None)
                except Fault as fault:
                    if len(text.cells) > 1 and self._symbols.are_values(text.cells):
                        self.progress += 0.25  # a row of floats is better explained as floats
                    raise Fault(number, fault.cause) from None
                row += 1
                self.progress += 1
            gap = False
            if row == height or (not height and len(states) >= size):
                if len(states) > size:
                    raise Fault(began, self._wrong_size(len(states), row, 0))
                if cause := self._misfit(states):
                    raise Fault(began, cause)
                yield states, str(title[1]) if title else None
                count += 1
                states, title, row = [], None, 0
        if row:
            cause = self._wrong_size(len(states), row, above)
            if title:
                raise no_row(title, self._symbols, f", and if it is a title, {cause}")
            raise Fault(began, cause)
        check_last_title(title, self._symbols)
        if not count:
            raise Fault(number, f"there is no board here; write its rows with the symbols {self._symbols}")

    def _check_gap(self, between: str, gap: bool, number: int, row: int, above: int) -> None:
        """Blank lines must stand between all rows or none, and between all boards or none."""
        is_as_before = self._has_gaps.setdefault(between, gap) == gap
        lacks_gap = not gap and self._has_gaps.get("rows")  # gaps between rows call for gaps between boards too
        if is_as_before and not lacks_gap:
            return
        if above and gap:
            raise Fault(number, self._wrong_size(0, row, above))
        where = f"after row {row}" if row else "before this board"
        here = f"one {where}" if gap else f"none {where}"
        surplus = f"the board above has more than {plural(above, 'row')}, or " if above and not row else ""
        mend = f"put them between all boards, between all rows, or nowhere{self._size_hint}"
        raise Fault(number, f"{surplus}the blank lines are uneven, with {here}; {mend}")

    def _misplaced_title(self, line: Line, title: Line | None, row: int) -> Fault:
        if row:
            return no_row(line, self._symbols, f", and the board needs more than {plural(row, 'row')}")
        return second_title(line, title, self._symbols)

    def _wrong_size(self, lights: int, rows: int, above: int) -> str:
        """The message for a board that ends with these lights and rows, under `above` rows with no gap between."""
        wanted = len(self._plan.rows)
        if above:
            left = f"which leaves {plural(rows, 'row')} over"
            return f"{above + rows:,} rows stand together, but a board has {wanted}, {left}{self._size_hint}"
        found = plural(rows, "row") if wanted else plural(lights, "light")
        return f"the board has {found}, but the puzzle has {wanted or len(self._layout.lights)}{self._size_hint}"
