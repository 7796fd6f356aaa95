"""The one form that elimination and the searches know: `A·x ≡ target (mod k)`, with a price for each value of x."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from flipkit.backends.algebra.prices import Prices
from flipkit.model.layout import Array, starts_of
from flipkit.model.problem import Problem

MOST_MODULUS = 256  # so that a value fits a byte


def reducible(problem: Problem) -> bool:
    """Whether a Reduction can make a System of the Problem."""
    return problem.linear and problem.modulus <= MOST_MODULUS


@dataclass(frozen=True, eq=False)
class System:
    """A sparse matrix A, and the prices of its columns.

    A has the entry `step[e]` at `row[e]`, `column[e]`. Entries are in 1..k-1, and are sorted by row.

    The last `hubs` columns are not switches and have no price. A **hub** is the sum of the presses along one line of
    the puzzle. Each is defined by one of the last `hubs` rows, whose targets are 0.
    """

    rows: int
    row: Array
    column: Array
    step: Array
    prices: Prices
    hubs: int = 0
    symmetries: Callable[[], list[Array]] = list  # gives each symmetry as a permutation of the priced columns

    @classmethod
    def of_matrix(cls, matrix: Array, prices: Prices | int) -> "System":
        """The System of a dense matrix. Where costs do not matter, `prices` may be just the modulus."""
        row, column = np.nonzero(matrix)
        prices = prices if isinstance(prices, Prices) else Prices(prices, np.ones(matrix.shape[1], np.int64))
        return cls(len(matrix), row.astype(np.int32), column.astype(np.int32), matrix[row, column], prices)

    @property
    def states(self) -> int:
        return self.prices.k

    @property
    def columns(self) -> int:
        return len(self.prices) + self.hubs

    def transposed(self) -> "System":
        order = np.argsort(self.column, kind="stable")
        prices = Prices(self.states, np.ones(self.rows, np.int64))
        return System(self.columns, self.column[order], self.row[order], self.step[order], prices)

    def row_starts(self) -> Array:
        """Where each row's entries start, and where the last row's end."""
        return starts_of(np.bincount(self.row, minlength=self.rows))

    def matrix(self) -> Array:
        matrix = np.zeros((self.rows, self.columns), np.uint8)
        matrix[self.row, self.column] = self.step
        return matrix
