"""The layout `cube`: square cells on six faces, adjacent across the edges."""

from collections.abc import Sequence
from functools import cached_property
from itertools import product

import numpy as np

from flipkit.model.labels import Label
from flipkit.model.layout import MOST_NODES, Array, Edges, Layout, Neighbourhood, require_size
from flipkit.model.values import whole_number

# Each face's column and row in the unfolded cross.
FACES = {"U": (1, 0), "L": (0, 1), "F": (1, 1), "R": (2, 1), "B": (3, 1), "D": (1, 2)}


class Cube(Neighbourhood):
    """The lights run face by face in the order of FACES, and row by row as each face lies in the unfolded cross."""

    kind = "cube"

    def __init__(self, side: object) -> None:
        self.side = whole_number(side, "the side of a cube", 1, MOST_NODES)
        require_size(6 * self.side**2, 0, side)
        self.rows = [b"\1" * self.side] * (6 * self.side)

    def resized(self, size: object) -> Layout:
        return Cube(size)

    @cached_property
    def lights(self) -> Sequence[Label]:
        return tuple(product(FACES, range(1, self.side + 1), range(1, self.side + 1)))

    def centres(self) -> Array:
        row, column = np.indices((self.side, self.side)).reshape(2, -1)
        return np.vstack([np.column_stack([column + x * self.side, row + y * self.side]) for x, y in FACES.values()])

    def points(self) -> Array:
        # The origin is the cube's centre, and a cell is 2 wide so that every coordinate is whole.
        down, right = 2 * np.indices((self.side, self.side)).reshape(2, -1) + 1 - self.side
        out = np.full_like(down, self.side)
        xyz_by_face = {
            "U": (right, -down, out),
            "L": (-out, -right, -down),
            "F": (right, -out, -down),
            "R": (out, right, -down),
            "B": (-right, out, -down),
            "D": (right, down, -out),
        }
        return np.vstack([np.column_stack(xyz_by_face[face]) for face in FACES])

    def adjacent(self) -> Edges:
        faces = np.arange(6 * self.side**2).reshape(6, self.side, self.side)
        up, left, front, right, back, down = faces
        touching = [
            # Within each face, and then round the belt of L, F, R and B.
            (faces[:, :-1], faces[:, 1:]),
            (faces[:, :, :-1], faces[:, :, 1:]),
            (faces[1:5, :, -1], faces[[2, 3, 4, 1], :, 0]),
            # The top and the bottom, each against the four faces of the belt.
            (up[:, 0], left[0]),
            (up[-1], front[0]),
            (up[::-1, -1], right[0]),
            (up[0, ::-1], back[0]),
            (down[::-1, 0], left[-1]),
            (down[0], front[-1]),
            (down[:, -1], right[-1]),
            (down[-1, ::-1], back[-1]),
        ]
        return Edges.union((a.ravel(), b.ravel()) for pair in touching for a, b in (pair, pair[::-1]))
