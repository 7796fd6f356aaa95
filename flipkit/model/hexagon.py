"""The layout `hex`: hexagonal cells that fill a hexagon, or an outline that is drawn."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from flipkit.model.errors import Text, place_of
from flipkit.model.grid import Shape
from flipkit.model.labels import Label
from flipkit.model.layout import MOST_NODES, Array, Edges, Layout, Neighbourhood, require_size
from flipkit.model.values import items, whole_number

# Where a cell's neighbours lie in slanted coordinates, as rows down and columns right.
DIRECTIONS = [(-1, -1), (-1, 0), (0, -1), (0, 1), (1, 0), (1, 1)]


def hexagonal(given: object) -> Layout:
    """A hexagon of that side, or the cells of that picture. One row is a picture unless it could mean a number."""
    if isinstance(given, list | tuple) and len(given) == 1 and isinstance(given[0], str):
        (given,) = given
    if not isinstance(given, str):
        return HexPicture(given) if isinstance(given, list | tuple) else Hexagon(given)
    is_one_row = not re.search("[/\n]", given.strip())
    may_mean_number = re.search("[0-9]", given) or len(set(re.findall("[a-z]", given))) > 2  # as `three` does
    return Hexagon(given) if is_one_row and may_mean_number else HexPicture(given)


class _Honeycomb(Neighbourhood):
    """Hexagonal cells. In **slanted** coordinates they lie on a square grid whose columns lean, half a cell a row."""

    @abstractmethod
    def _slanted(self) -> tuple[Array, Array]:
        """Each cell's row and slanted column, from 0."""

    def centres(self) -> Array:
        row, column = self._slanted()
        x = column - row / 2
        return np.column_stack([x - x.min(), row * 3**0.5 / 2])

    def points(self) -> Array:
        row, column = self._slanted()
        return np.column_stack([row, -column, column - row])

    def adjacent(self) -> Edges:
        row, column = self._slanted()
        # A code for each cell, in rising order. A spare column keeps the end of a row from touching the next.
        width = int(column.max()) + 2
        codes = row.astype(np.int64) * width + column
        pairs = []
        for down, right in DIRECTIONS:
            wanted = codes + down * width + right
            found = codes.searchsorted(wanted) % len(codes)
            pairs.append((np.flatnonzero(codes[found] == wanted), found[codes[found] == wanted]))
        return Edges.union(pairs)


class Hexagon(_Honeycomb):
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
        """The hexagon is a square with two opposite corners cut off."""
        row, column = np.indices((2 * self.side - 1,) * 2)
        inside = abs(row - column) < self.side
        return row[inside], column[inside]


class HexPicture(_Honeycomb):
    """Its cells are named as a shape's. Every second row sits half a cell to the right."""

    kind = "hex picture"

    def __init__(self, drawing: object) -> None:
        self._shape = Shape(_without_spaces(drawing), "hex")
        self.rows, self.drawing = self._shape.rows, self._shape.drawing

    @property
    def lights(self) -> Sequence[Label]:
        return self._shape.lights

    def _slanted(self) -> tuple[Array, Array]:
        row, column = np.nonzero(self._shape.mask)
        return row, column + (row + 1) // 2


def _without_spaces(drawing: object) -> object:
    """The same picture, which still knows where it was written."""
    if not isinstance(drawing, str):
        return [_without_spaces(row) if isinstance(row, str) else row for row in items(drawing, "hex")]
    tight = re.sub(r"[^\S\n]", "", drawing)
    return Text.at(tight, place) if (place := place_of(drawing)) else tight
