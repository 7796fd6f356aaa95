"""The page that the working is written on: numbered steps, paragraphs, tables, and pictures side by side."""

import math
import textwrap
from collections.abc import Callable, Iterable, Sequence
from itertools import islice, zip_longest
from typing import NamedTuple, SupportsIndex

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from flipkit.model.errors import plural, printable
from flipkit.model.layout import Array
from flipkit.model.problem import switch_of
from flipkit.model.result import Result
from flipkit.model.symbols import ANY
from flipkit.views.terminal import DOT, SQUARE, placed_cells, state_names
from flipkit.views.words import repeated

WIDTH = 79
INDENT = "  "
CUT = "..."  # stands for what is left out
GAP = 3  # spaces between pictures, and between the columns of a table
MOST_ROWS = 20  # of a picture
CORNER = 6  # rows and columns that are shown of a grid that is larger than that
MOST_EDGES = 2**22  # from switch to light, beyond which no press is replayed for a picture
MOST_NAME = 40  # characters
MOST_LISTED = 12  # names in a sentence
MOST_LIST_LINES = 3  # of a list that stands in for a picture


class Figure(NamedTuple):
    """Something about each light or each switch: a picture if they have places and it fits, and otherwise a list."""

    caption: str
    lines: list[str]
    is_picture: bool = True


class Sheet:
    """The text so far, and the ways to name and draw the parts of one result's puzzle."""

    def __init__(self, result: Result) -> None:
        self.result, self.puzzle = result, result.puzzle
        self.problem, self.layout = result.puzzle.problem, result.puzzle.layout
        self.board = np.array(result.board, np.int64)
        self.has_unit_costs = bool((self.problem.costs == 1).all())
        self._states = state_names(result.puzzle)
        self._text = self._gap = ""  # the gap goes before the next block
        self._steps = 0

    def text(self) -> str:
        return self._text + "\n"

    # Writing

    def step(self, title: str) -> None:
        self._steps += 1
        self.lines([f"{self._steps}. {title}"])
        self._gap = "\n"  # a title stands right above its text

    def left_out(self, count: int, what: str) -> None:
        """Say under the last pictures or table that there are so many more, if there are."""
        if count:
            self._text += f"\n{INDENT}({plural(count, f'more {what}')} left out)"

    def say(self, *sentences: str) -> None:
        """A paragraph of those sentences that are not empty."""
        self.lines(wrapped(" ".join(filter(None, sentences)), WIDTH))

    def lines(self, lines: Iterable[str], indent: str = "") -> None:
        if block := "\n".join((indent + line).rstrip() for line in lines):
            self._text += self._gap + block
            self._gap = "\n\n"

    def table(self, rows: Sequence[Sequence[str]]) -> None:
        self.lines(in_columns(rows), INDENT)

    def show(self, figures: Iterable[Figure], most_lines: float = math.inf) -> int:
        """Show one row of the figures, and more rows while they fit `most_lines`. Returns how many were shown."""
        lines: list[str] = []
        shown = 0
        for row in _rows_of(figures):
            if row[0].is_picture:
                columns = ([figure.caption, *figure.lines] for figure in row)
                block = [*([""] if lines else []), *in_columns(list(zip_longest(*columns, fillvalue="")))]
            else:
                block = wrapped(f"{row[0].caption}: {row[0].lines[0]}", WIDTH - len(INDENT), hanging=2 * INDENT)
            if lines and len(lines) + len(block) > most_lines:
                break
            lines += block
            shown += len(row)
        self.lines(lines, INDENT)
        return shown

    # Naming

    def light(self, light: SupportsIndex) -> str:
        return short(self.layout.light_names[light])

    def switch(self, switch: SupportsIndex) -> str:
        return short(self.layout.switch_names[switch])

    def state(self, state: int) -> str:
        return "?" if state == ANY else short(self._states[state])

    def presses(self, switch: SupportsIndex, count: int) -> str:
        mark = "'" if count < 0 else ""
        return repeated(self.switch(switch) + mark, abs(count))

    def run(self, move: int, times: int) -> str:
        """One of the evidence's runs: a move that is made `times` over."""
        return self.presses(switch_of(move), -times if move < 0 else times)

    def price(self, cost: int) -> str:
        return plural(cost, "press") if self.has_unit_costs else f"cost {cost:,}"

    @property
    def goal_state(self) -> int | None:
        """The state that every light must end in, if there is one."""
        goal = self.problem.goal
        is_one_state = not self.problem.uniform and goal[0] != ANY and (goal == goal[0]).all()
        return int(goal[0]) if is_one_state else None

    # Drawing

    @property
    def is_cropped(self) -> bool:
        """Whether pictures show only the top left corner."""
        rows = self.layout.rows
        return self.layout.kind == "grid" and (len(rows) > MOST_ROWS or len(rows[0]) > WIDTH // 2 - 1)

    @property
    def can_draw_switches(self) -> bool:
        return self.layout.cells_are_switches and self._picture(self.board, lambda _: DOT) is not None

    def board_figure(self, caption: str, states: Array) -> Figure:
        if picture := self._picture(states, self.state):
            return Figure(caption, picture)
        return _list(caption, (f"{self.light(at)}={self.state(state)}" for at, state in enumerate(states)), len(states))

    def light_figure(self, caption: str, values: Array, as_numbers: bool = False) -> Figure:
        """A number for each light. If all are 0 or 1, the ones are just marked."""
        is_marked = not as_numbers and bool(((values == 0) | (values == 1)).all())
        if picture := self._picture(values, lambda value: (SQUARE if is_marked else str(value)) if value else DOT):
            return Figure(caption, picture)
        lights = np.flatnonzero(values)
        names = (self.light(at) if is_marked else f"{self.light(at)}={values[at]}" for at in lights)
        return _list(caption, names, len(lights))

    def character_figures(self, caption: str, characters: Sequence[str]) -> list[Figure]:
        """A character for each light, if that can be drawn."""
        picture = self._picture(np.arange(len(characters)), lambda light: printable(characters[light]))
        return [Figure(caption, picture)] if picture else []

    def switch_figure(self, caption: str, values: Array) -> Figure:
        """A number for each switch."""
        if self.layout.cells_are_switches and (picture := self._picture(values, str)):
            return Figure(caption, picture)
        return _list(caption, (f"{self.switch(at)}={value}" for at, value in enumerate(values)), len(values))

    def press_figure(self, caption: str, counts: Array) -> Figure:
        """The presses of each switch. With two states, they are just marked."""

        def cell(count: int) -> str:
            return ("x" if self.problem.modulus == 2 else str(count)) if count else DOT

        if self.layout.cells_are_switches and (picture := self._picture(counts, cell)):
            return Figure(caption, picture)
        pressed = np.flatnonzero(counts)
        return _list(caption, (self.presses(switch, int(counts[switch])) for switch in pressed), len(pressed))

    def _picture(self, values: Array, cell: Callable[[int], str]) -> list[str] | None:
        """A cell for each light's value, at its place. None if the lights have no places, or it would not fit."""
        if self.is_cropped:
            return _corner(values.reshape(len(self.layout.rows), -1), cell)
        if not self.layout.rows or self.problem.lights > MOST_ROWS * WIDTH // 2:
            return None
        cells = list(map(Text, _aligned(list(map(cell, values.tolist())))))
        picture = placed_cells(self.puzzle, cells, WIDTH + 1)  # which allows for a space after the last cell
        lines = [line.removeprefix(INDENT) for line in picture.plain.split("\n")] if picture else []
        return lines if 0 < len(lines) <= MOST_ROWS else None


def _corner(grid: Array, cell: Callable[[int], str]) -> list[str]:
    corner = grid[:CORNER, :CORNER]
    cells, columns = _aligned(list(map(cell, corner.ravel().tolist()))), corner.shape[1]
    more = [CUT] if columns < grid.shape[1] else []
    lines = [" ".join([*cells[start : start + columns], *more]) for start in range(0, len(cells), columns)]
    return [*lines, CUT] if len(corner) < len(grid) else lines


def _aligned(cells: list[str]) -> list[str]:
    width = max(map(cell_len, cells))
    return [" " * (width - cell_len(cell)) + cell for cell in cells]


def _list(caption: str, names: Iterable[str], count: int) -> Figure:
    """As many names as fit a few lines."""
    shown: list[str] = []
    for name in names:
        if shown and cell_len("  ".join([caption, *shown, name])) > (MOST_LIST_LINES - 0.5) * WIDTH:
            break
        shown.append(name)
    more = [f"and {count - len(shown):,} more"] if len(shown) < count else []
    return Figure(caption, ["  ".join([*shown, *more]) or "none"], is_picture=False)


def _rows_of(figures: Iterable[Figure]) -> Iterable[list[Figure]]:
    """Pictures go side by side while they fit, and a list has its row to itself."""
    row: list[Figure] = []
    room = 0
    for figure in figures:
        width = max(map(cell_len, [figure.caption, *figure.lines])) if figure.is_picture else WIDTH
        if width > room:
            if row:
                yield row
            row, room = [], WIDTH - len(INDENT)
        row.append(figure)
        room -= width + GAP
    if row:
        yield row


def in_columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """The rows as lines, with each column as wide as its widest cell."""
    widths = [max(map(cell_len, column)) + GAP for column in zip(*rows, strict=True)]
    return [
        "".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)) for row in rows
    ]


def wrapped(text: str, width: int, hanging: str = "") -> list[str]:
    return textwrap.wrap(text, width, subsequent_indent=hanging, break_on_hyphens=False, break_long_words=False)


def short(name: str) -> str:
    """A user's name for something, made safe for a terminal, and cut if it is very long."""
    return printable(name if len(name) <= MOST_NAME else f"{name[: MOST_NAME - len(CUT)]}{CUT}")


def first_few(names: Iterable[str], count: int) -> str:
    """The first few of `count` names, for a sentence. No commas part them, since the names of cells have their own."""
    shown = list(islice(names, MOST_LISTED))
    last = f"{count - len(shown):,} more" if count > len(shown) else shown.pop()
    return f"{' '.join(shown)} and {last}" if shown else last


def with_middle_cut(rows: Sequence[Sequence[str]], most: int, what: str) -> tuple[list[Sequence[str]], str]:
    """At most so many rows, the first and the last ones, and a sentence on those that are left out."""
    if len(rows) <= most:
        return list(rows), ""
    kept = [*rows[: most - most // 3], [CUT] * len(rows[0]), *rows[len(rows) - most // 3 :]]
    return kept, f"The table leaves out {plural(len(rows) - most, what)} in the middle."
