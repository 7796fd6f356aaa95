"""Find the fewest lights to miss, by solving another System.

A board is solvable exactly when its target is orthogonal to every certificate, that is, to the left kernel of the
matrix. The products with the certificates are its syndrome. So we look for a shift of each light, at a price of 1 for
any shift but 0, that makes the syndrome zero: this is syndrome decoding. The new System has a row for each independent
certificate. It thus has few rows where presses can reach many boards, and few quiet patterns where they can reach few.
"""

from functools import partial

import numpy as np

from flipkit.backends.algebra.elimination import eliminate
from flipkit.backends.algebra.equations import Equations
from flipkit.backends.algebra.minimiser import Minimiser
from flipkit.backends.algebra.modular import product
from flipkit.backends.algebra.prices import ONCE, Prices
from flipkit.backends.algebra.reduction import Reduction
from flipkit.backends.algebra.system import System
from flipkit.backends.shared.best import Best
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.work import Stream, Work, mapped
from flipkit.model.layout import Array


def closest(reduction: Reduction) -> Work["Closest"]:
    elimination = yield from eliminate(reduction.system.transposed())
    return Closest(reduction, (yield from elimination.patterns()))


class Closest:
    """Finds the solvable boards that are nearest to a given board."""

    def __init__(self, reduction: Reduction, certificates: Array) -> None:
        self._reduction, self._certificates = reduction, certificates
        prices = Prices(reduction.system.states, np.ones(reduction.problem.lights, np.int64), ONCE, reduction.scales)
        self._equations = Equations(System.of_matrix(reduction.weights(certificates), prices))
        self._minimiser = Minimiser(self._equations)

    def boards(self, board: Array, best: Best, limits: Limits) -> Stream[Array]:
        """Every solvable board that differs from this one in the fewest lights. `best` is the record of the shifts."""
        syndrome = product(self._reduction.targets(board[None]), self._certificates.T, self._reduction.system.states)
        (shifts,), _ = yield from self._equations.solve(syndrome)
        yield from mapped(partial(self.shifted, board), self._minimiser(shifts, best, limits))

    def shifted(self, board: Array, shifts: Array) -> Array:
        return np.asarray((board + shifts // self._reduction.scales) % self._reduction.problem.states).astype(np.uint8)
