"""Dense elimination modulo a prime power q = p^e: the Smith form behind every solution, certificate and analysis.

Read the matrix as a table that gives each row's value from the columns' values. Where an entry is a unit, its row can
be solved for its column, and the two change roles. Once no unit is left, the table gives the pivot columns from the
pivot rows and the free columns, and the other rows must come out right by themselves. What the free columns add to
those rows is a multiple of p: divided by p, it is a smaller system modulo q/p. No zero divisor is ever inverted, and
the depth at which a column finds its pivot is its entry in the Smith form.
"""

import numpy as np

from flipkit.backends.algebra.modular import add, inverses, product, scale, value_type
from flipkit.backends.shared.limits import Limits
from flipkit.model.layout import Array


class Exchange:
    """Targets, solutions and certificates come a column each."""

    def __init__(self, matrix: Array, p: int, q: int, limits: Limits) -> None:
        self._p, self._q, self._shape = p, q, matrix.shape
        table, self._rows, self.pivots = _exchange(matrix, q, limits)
        self._others = np.delete(np.arange(len(table)), self._rows)
        self._free = np.delete(np.arange(table.shape[1]), self.pivots)
        solved, unsolved = table[self._rows], table[self._others]
        self._by_target, self._by_free = solved.take(self.pivots, axis=1), solved.take(self._free, axis=1)
        self._implied = unsolved.take(self.pivots, axis=1)
        self._deeper = Exchange(unsolved.take(self._free, axis=1) // p, p, q // p, limits) if q > p else None
        # The quiet patterns are a direct sum of cyclic groups of these orders.
        self.orders: list[int] = [p] * len(self._free)
        if self._deeper:
            self.orders = [p] * len(self._deeper.pivots) + [p * order for order in self._deeper.orders]

    def solve(self, targets: Array) -> tuple[Array, Array]:
        """Solutions and certificates. A certificate is zero exactly where the solution holds."""
        p, q, boards = self._p, self._q, targets.shape[1]
        given = targets[self._rows]
        missing = add(targets[self._others], product(self._implied, given, q), q, q - 1)
        free, weights = np.zeros((len(self._free), boards), value_type(q)), np.zeros_like(missing)
        if self._deeper:
            free, weights = self._deeper.solve(missing // p)
        stuck = missing % p != 0
        if len(failed := np.flatnonzero(stuck.any(axis=0))):
            weights[:, failed] = 0
            weights[stuck[:, failed].argmax(axis=0), failed] = q // p
        certificates = np.zeros_like(targets)
        if weights.any():
            certificates[self._others] = weights
            certificates[self._rows] = scale(product(self._implied.T, weights, q), q - 1, q)
        pivots = add(product(self._by_target, given, q), product(self._by_free, free, q), q)
        return self._joined(pivots, free), certificates

    def patterns(self) -> Array:
        """A quiet pattern of each order."""
        return scale(self.directions(), self._q // np.array(self.orders, np.int64), self._q)

    def directions(self) -> Array:
        """For each order, a vector whose effect is a multiple of it."""
        free = np.eye(len(self._free), dtype=value_type(self._q))
        if not self._deeper:
            return self._joined(self._by_free, free)
        free = np.hstack([free[:, self._deeper.pivots], self._deeper.directions()])
        return self._joined(product(self._by_free, free, self._q), free)

    def basis(self) -> tuple[Array, list[int]]:
        """A basis whose effects are independent; and for each vector, the greatest divisor of q in its effect."""
        pivots = np.eye(self._shape[1], dtype=value_type(self._q))[:, self.pivots]
        return np.hstack([pivots, self.directions()]), [1] * len(self.pivots) + self.orders

    def _joined(self, pivots: Array, free: Array) -> Array:
        vectors = np.empty((self._shape[1], free.shape[1]), value_type(self._q))
        vectors[self.pivots], vectors[self._free] = pivots, free
        return vectors


def _exchange(matrix: Array, q: int, limits: Limits) -> tuple[Array, Array, Array]:
    """The table after every exchange, and the pivots' rows and columns. Two states are packed eight to a byte."""
    rows, columns = matrix.shape
    table = np.packbits(matrix, axis=1, bitorder="little") if q == 2 else matrix.astype(value_type(q))
    inverse = inverses(q)
    pivot_of_row = np.full(rows, -1)
    for column in range(columns):
        limits.check()
        entries = table[:, column >> 3] >> (column & 7) & 1 if q == 2 else table[:, column].copy()
        touched = np.flatnonzero(entries)
        candidates = touched[(pivot_of_row[touched] < 0) & (inverse[entries[touched]] != 0)]
        if not len(candidates):
            continue
        row = candidates[0]
        pivot_of_row[row] = column
        touched = touched[touched != row]
        if q == 2:
            solved = table[row].copy()
            solved[column >> 3] ^= 1 << (column & 7)
            table[touched] ^= solved
        else:
            table[row] = scale(table[row], q - int(inverse[entries[row]]), q)
            table[row, column] = inverse[entries[row]]
            table[touched, column] = 0
            table[touched] = add(table[touched], table[row], q, entries[touched, None])
    if q == 2:
        table = np.unpackbits(table, axis=1, count=columns, bitorder="little")
    pivot_rows = np.flatnonzero(pivot_of_row >= 0)
    return table, pivot_rows, pivot_of_row[pivot_rows]
