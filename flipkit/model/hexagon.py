"""The layout `hex`: hexagonal cells that fill a hexagon."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from flipkit.model.labels import Label
from flipkit.model.layout import MOST_NODES, Array, Edges, Layout, Neighbourhood, require_size
from flipkit.model.values import whole_number


class Hexagon(Neighbourhood):
    kind = "hex"

    def __init__(self, side: object) -> None:
        self.side = whole_number(side, "the side of a hexagon", 1, MOST_NODES)
        require_size(3 * self.side * (self.side - 1) + 1, 0, side)
        self.rows = [b"\1" * (2 * self.side - 1 - abs(row)) for row in range(1 - self.side, self.side)]

    def resized(self, size: object) -> Layout:
        return Hexagon(size)

    @cached_property
    def lights(self) -> Sequence[Label]:
        return tuple((r, position) for r, row in enumerate(self.rows, 1) for position in range(1, len(row) + 1))

    def _slanted(self) -> tuple[Array, Array]:
        """Each cell's axial coordinates: its row and column in a sheared square with two opposite corners cut off."""
        row, column = np.indices((2 * self.side - 1,) * 2)
        inside = abs(row - column) < self.side
        return row[inside], column[inside]

    def centres(self) -> Array:
        row, column = self._slanted()
        return np.column_stack([column + (self.side - 1 - row) / 2, row * 3**0.5 / 2])

    def points(self) -> Array:
        row, column = self._slanted()
        return np.column_stack([row, -column, column - row])

    def adjacent(self) -> Edges:
        row, column = self._slanted()
        # The spare last row and column hold -1, and an index of -1 lands on them too.
        numbers = np.full((2 * self.side,) * 2, -1)
        numbers[row, column] = np.arange(len(row))
        directions = [(-1, -1), (-1, 0), (0, -1), (0, 1), (1, 0), (1, 1)]
        neighbours = [numbers[row + down, column + right] for down, right in directions]
        return Edges.union((np.flatnonzero(cells >= 0), cells[cells >= 0]) for cells in neighbours)
