"""Square cells: the layouts `grid` and `shape`, their named rules and stencils."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from flipkit.model.errors import PuzzleError, quote, written
from flipkit.model.labels import Label
from flipkit.model.layout import MOST_NODES, Array, Edges, Layout, OnCells, Pairs, PressRule, require_size
from flipkit.model.pieces import Pieces
from flipkit.model.values import one_of, picture, size_of

Offset = tuple[int, int]  # rows down, columns right
Wrap = tuple[bool, bool]  # whether top meets bottom, and whether left meets right

OFFSETS: dict[str, list[Offset]] = {
    "self": [(0, 0)],
    "adjacent": [(-1, 0), (0, -1), (0, 1), (1, 0)],
    "diagonal": [(-1, -1), (-1, 1), (1, -1), (1, 1)],
    "knight": [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)],
}
WRAPS: dict[str, Wrap] = {
    "false": (False, False),
    "true": (True, True),
    "horizontal": (False, True),
    "vertical": (True, False),
}


class Shape(Layout):
    """A rectangle of cells with holes in it."""

    kind = "shape"
    rules = (*OFFSETS, "row", "column", "lines")

    def __init__(self, drawing: object, key: str = "shape") -> None:
        self.drawing = rows = picture(drawing, key)
        require_size(sum(len(row) - row.count(".") for row in rows), 0, drawing)
        self.mask = np.array([np.fromiter(map(".".__ne__, row), bool) for row in rows])
        if not self.mask.any():
            raise PuzzleError(f"the {key} is all holes; write any character but '.' for a cell", drawing)
        self.rows = [row.tobytes() for row in self.mask]

    @cached_property
    def lights(self) -> Sequence[Label]:
        # The labels share these integers, which saves memory on a large grid.
        numbers = list(range(1, max(self.mask.shape) + 1))
        rows, columns = (map(numbers.__getitem__, axis.tolist()) for axis in np.nonzero(self.mask))
        return tuple(zip(rows, columns, strict=True))

    @cached_property
    def _numbers(self) -> Array:
        """Each cell's position among the lights, and -1 at holes."""
        return np.where(self.mask, np.cumsum(self.mask).reshape(self.mask.shape) - 1, -1).astype(np.int32)

    def under(self, rule: PressRule) -> Layout:
        if rule.pieces is not None:
            return Pieces(self, self._numbers, _wrap(rule), rule)
        names = self.toggles(rule)
        if "lines" in names and len(names) > 1:
            raise PuzzleError("the rule 'lines' has switches of its own, so it stands alone", rule.toggles)
        return Lines(self) if "lines" in names else self

    def edges(self, rule: PressRule) -> Edges:
        wrap = _wrap(rule)
        if rule.stencil is None:
            return self._edges_of_named_rules(rule, wrap)
        steps = _stencil(rule)
        require_size(0, self._most_edges(steps, wrap), rule.stencil)
        pairs = [self._shifted(offset, wrap) for offset in steps]
        switch, light = map(np.concatenate, zip(*pairs, strict=True))
        return Edges.summed(switch, light, np.repeat(list(steps.values()), [len(cells) for cells, _ in pairs]))

    def check_stencil(self, rule: PressRule) -> None:
        if rule.stencil is not None:
            _stencil(rule)

    def lines(self, rule: PressRule) -> tuple[Array, ...]:
        names = self.toggles(rule)
        return tuple(line for name, line in zip(("row", "column"), np.nonzero(self.mask), strict=True) if name in names)

    def _edges_of_named_rules(self, rule: PressRule, wrap: Wrap) -> Edges:
        """The edges to list for named rules, beside the whole rows and columns that `lines` gives.

        A press must advance each cell in the union of its rules by exactly 1. So a listed step is 1 less the number of
        lines that reach the cell already: 0 for a neighbour in the same row, and -1 where a row and a column cross.
        """
        lines = self.lines(rule)
        offsets = [offset for name in self.toggles(rule) & OFFSETS.keys() for offset in OFFSETS[name]]
        if lines:
            offsets += OFFSETS["self"]
        require_size(0, self._most_edges(offsets, wrap), rule.toggles)
        edges = Edges.union(self._shifted(offset, wrap) for offset in offsets)
        if not lines:
            return edges
        switch, light, step = edges
        for line in lines:
            step[line[switch] == line[light]] -= 1
        return Edges(*(column[step != 0] for column in edges))

    def _most_edges(self, offsets: Iterable[Offset], wrap: Wrap) -> int:
        """An upper bound on the edges that these offsets give, found without building them."""
        rows, columns = self.mask.shape
        cells = int(self.mask.sum())
        lost = [(0 if wrap[0] else abs(down), 0 if wrap[1] else abs(right)) for down, right in offsets]
        return sum(min(cells, max(rows - down, 0) * max(columns - right, 0)) for down, right in lost)

    def _shifted(self, offset: Offset, wrap: Wrap) -> Pairs:
        """Each cell, and the cell at this offset from it, where there is one."""
        sources, targets = [], []
        for side, shift, wraps in zip(self.mask.shape, offset, wrap, strict=True):
            sources.append(np.arange(side) if wraps else np.arange(max(0, -shift), min(side, side - shift)))
            targets.append((sources[-1] + shift) % side)
        source, target = self._numbers[np.ix_(*sources)], self._numbers[np.ix_(*targets)]
        both = (source >= 0) & (target >= 0)
        return source[both], target[both]


class Grid(Shape):
    """A full rectangle."""

    kind = "grid"

    def __init__(self, size: object) -> None:
        rows, columns = size_of(size, MOST_NODES)
        self.mask = np.ones((rows, columns), bool)
        self.rows = [b"\1" * columns] * rows

    def resized(self, size: object) -> Layout:
        return Grid(size)


class Lines(OnCells):
    """A shape's cells, with a switch for each row and then for each column that has any."""

    def __init__(self, cells: Shape) -> None:
        super().__init__(cells)
        self._lines = [np.flatnonzero(cells.mask.any(axis=axis)) for axis in (1, 0)]

    @cached_property
    def switches(self) -> Sequence[Label]:
        rows, columns = self._lines
        return (*(f"r{row + 1}" for row in rows), *(f"c{column + 1}" for column in columns))

    def switch_centres(self) -> Array:
        rows, columns = self._lines
        margin = -1.2  # just outside the first column or row
        return np.array([(margin, y) for y in rows] + [(x, margin) for x in columns])

    def edges(self, rule: PressRule) -> Edges:
        if rule.stencil is not None or any(_wrap(rule)):
            about = rule.wrap if rule.stencil is None else rule.stencil
            raise PuzzleError("the rule 'lines' takes no 'stencil' or 'wrap'; remove it", about)
        rows, columns = self._lines
        row, column = np.nonzero(self.is_cell())  # of each light
        lights = np.arange(len(row))
        return Edges.union([(rows.searchsorted(row), lights), (len(rows) + columns.searchsorted(column), lights)])


def _wrap(rule: PressRule) -> Wrap:
    return WRAPS[one_of(False if rule.wrap is None else rule.wrap, "wrap", list(WRAPS))]


def _stencil(rule: PressRule) -> dict[Offset, int]:
    """The step at each offset from the pressed cell, for the steps that are not 0."""
    drawing = rule.stencil
    if rule.toggles is not None:
        raise PuzzleError("give 'toggles' or 'stencil', not both", drawing)
    if negative := re.search("[-\N{MINUS SIGN}][1-9]", written(drawing)):
        mend = "write '.' for no step, and count a step back forward, as 2 for -1 with 3 states"
        raise PuzzleError(f"{quote(negative[0])} in the stencil, which has one digit for each cell; {mend}", drawing)
    rows = picture(drawing, "stencil")
    height, width = len(rows), len(rows[0])
    if height % 2 == 0 or width % 2 == 0:
        raise PuzzleError(f"a stencil needs odd sides to have a centre, not {height}x{width}; pad it with '.'", drawing)
    if strays := set("".join(rows)) - set(".0123456789"):
        raise PuzzleError(f"{quote(min(strays))} in the stencil; write a digit for a step and '.' for none", drawing)
    steps = {
        (r - height // 2, c - width // 2): int(char)
        for r, row in enumerate(rows)
        for c, char in enumerate(row)
        if char not in ".0"
    }
    if not steps:
        raise PuzzleError("the stencil changes nothing; write a digit from 1 to 9 where a press acts", drawing)
    return steps
