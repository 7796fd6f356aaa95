"""Dense elimination modulo a prime power q = p^e: the Smith form behind every solution, certificate and analysis.

Read the matrix as a tableau that gives each row's value in terms of the columns' values. Where an entry is a unit, its
row can be solved for its column, and the two exchange roles, as in a pivot step of the simplex method. Once no unit is
left, the tableau gives the pivot columns in terms of the pivot rows' targets and the free columns.

The other rows remain to be satisfied. What the free columns add to them is a multiple of p, so dividing by p leaves a
smaller system modulo q/p, which is solved in the same way. No zero divisor is ever inverted, and a column that finds
its pivot at depth d of this recursion has the entry p^d in the Smith form.
"""

import numpy as np

from flipkit.backends.algebra.modular import add, inverses, product, scale, value_type
from flipkit.backends.shared.work import Work
from flipkit.model.layout import Array


def smith_form(matrix: Array, p: int, q: int) -> Work["SmithForm"]:
    table, pivot_rows, pivots = yield from _exchange(matrix, q)
    deeper = None
    if q > p:
        deeper = yield from smith_form(np.delete(np.delete(table, pivot_rows, 0), pivots, 1) // p, p, q // p)
    return SmithForm(table, pivot_rows, pivots, deeper, p, q)


class SmithForm:
    """A matrix that is eliminated mod q. Targets, solutions and certificates are the columns of their arrays."""

    def __init__(
        self, table: Array, pivot_rows: Array, pivots: Array, deeper: "SmithForm | None", p: int, q: int
    ) -> None:
        self._p, self._q, self._shape = p, q, table.shape
        self._pivot_rows, self.pivots, self._deeper = pivot_rows, pivots, deeper
        self._other_rows = np.delete(np.arange(len(table)), self._pivot_rows)
        self._free = np.delete(np.arange(table.shape[1]), self.pivots)
        solved, unsolved = table[self._pivot_rows], table[self._other_rows]
        # The pivot columns are by_target @ (the pivot rows' targets) + by_free @ (the free columns).
        self._by_target, self._by_free = solved.take(self.pivots, axis=1), solved.take(self._free, axis=1)
        # The pivot rows' targets alone give the other rows the values implied @ (those targets).
        self._implied = unsolved.take(self.pivots, axis=1)
        # The quiet patterns are a direct sum of cyclic groups of these orders.
        self.orders: list[int] = [p] * len(self._free)
        if self._deeper:
            self.orders = [p] * len(self._deeper.pivots) + [p * order for order in self._deeper.orders]

    def solve(self, targets: Array) -> tuple[Array, Array]:
        """A solution and a certificate for each target. The solution holds exactly if the certificate is zero."""
        p, q, boards = self._p, self._q, targets.shape[1]
        pivot_targets = targets[self._pivot_rows]
        residuals = add(targets[self._other_rows], product(self._implied, pivot_targets, q), q, q - 1)
        free = np.zeros((len(self._free), boards), value_type(q))
        weights = np.zeros_like(residuals)  # of the certificates, on the other rows
        if self._deeper:
            free, weights = self._deeper.solve(residuals // p)
        # The free columns add only multiples of p, so a row with any other residual proves that there is no solution.
        stuck = residuals % p != 0
        failed = np.flatnonzero(stuck.any(axis=0))
        if len(failed):
            weights[:, failed] = 0
            weights[stuck[:, failed].argmax(axis=0), failed] = q // p
        certificates = np.zeros_like(targets)
        if weights.any():
            certificates[self._other_rows] = weights
            certificates[self._pivot_rows] = scale(product(self._implied.T, weights, q), q - 1, q)
        pivots = add(product(self._by_target, pivot_targets, q), product(self._by_free, free, q), q)
        return self._in_column_order(pivots, free), certificates

    def patterns(self) -> Array:
        """Generators of the kernel: one quiet pattern for each entry of `orders`."""
        return scale(self.directions(), self._q // np.array(self.orders, np.int64), self._q)

    def directions(self) -> Array:
        """For each entry of `orders`, a vector whose image under the matrix is a multiple of that order."""
        free = np.eye(len(self._free), dtype=value_type(self._q))
        if not self._deeper:
            return self._in_column_order(self._by_free, free)
        free = np.hstack([free[:, self._deeper.pivots], self._deeper.directions()])
        return self._in_column_order(product(self._by_free, free, self._q), free)

    def basis(self) -> tuple[Array, list[int]]:
        """A basis whose images are independent, and for each vector the greatest divisor of q in its image."""
        pivots = np.eye(self._shape[1], dtype=value_type(self._q))[:, self.pivots]
        return np.hstack([pivots, self.directions()]), [1] * len(self.pivots) + self.orders

    def rows(self) -> tuple[Array, Array, Array]:
        """For each row of the form, as `smith_rows.py` describes it: the weights, the divisor and the presses."""
        p, q, pivots, others = self._p, self._q, len(self.pivots), len(self._other_rows)
        unit_rows = np.eye(self._shape[0], dtype=value_type(q))
        residuals = unit_rows[self._other_rows]  # times a target, these give the residuals of `solve`
        residuals[:, self._pivot_rows] = scale(self._implied, q - 1, q)
        divisors, free = np.ones(others, np.int64), np.zeros((len(self._free), others), value_type(q))
        if self._deeper:
            deeper_weights, divisors, deeper_presses = self._deeper.rows()
            residuals, free = product(deeper_weights, residuals, q), deeper_presses.T
        presses = self._in_column_order(
            np.hstack([self._by_target, product(self._by_free, free, q)]), np.pad(free, ((0, 0), (pivots, 0)))
        )
        weights = np.vstack([unit_rows[self._pivot_rows], residuals])
        return weights, np.concatenate([np.ones(pivots, np.int64), p * divisors]), presses.T

    def _in_column_order(self, pivots: Array, free: Array) -> Array:
        """Whole vectors, from the values of their pivot columns and their free columns."""
        vectors = np.empty((self._shape[1], free.shape[1]), value_type(self._q))
        vectors[self.pivots], vectors[self._free] = pivots, free
        return vectors


def _exchange(matrix: Array, q: int) -> Work[tuple[Array, Array, Array]]:
    """The tableau after every exchange, and the pivots' rows and columns. Two states are packed eight to a byte."""
    rows, columns = matrix.shape
    table = np.packbits(matrix, axis=1, bitorder="little") if q == 2 else matrix.astype(value_type(q))
    inverse = inverses(q)
    pivot_of_row = np.full(rows, -1)
    for column in range(columns):
        yield None
        byte, bit = column >> 3, column & 7
        entries = (table[:, byte] >> bit) & 1 if q == 2 else table[:, column].copy()
        touched = np.flatnonzero(entries)
        candidates = touched[(pivot_of_row[touched] < 0) & (inverse[entries[touched]] != 0)]
        if not len(candidates):
            continue
        row = candidates[0]
        pivot_of_row[row] = column
        touched = touched[touched != row]
        if q == 2:
            solved = table[row].copy()
            solved[byte] ^= 1 << bit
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
