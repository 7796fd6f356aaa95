"""Find the fewest lights to miss, by solving another System.

A board is solvable exactly when its target is orthogonal to every certificate, that is, to the left kernel of the
matrix. The products with the certificates are its syndrome. So we look for a shift of each light, at a price of 1 for
any shift but 0, that makes the syndrome zero: this is syndrome decoding. The new System has a row for each independent
certificate. It thus has few rows where presses can reach many boards, and few quiet patterns where they can reach few.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from flipkit.backends.algebra.elimination import Elimination
from flipkit.backends.algebra.equations import Equations
from flipkit.backends.algebra.minimiser import Minimiser
from flipkit.backends.algebra.modular import product
from flipkit.backends.algebra.prices import ONCE, Prices
from flipkit.backends.algebra.reduction import Reduction
from flipkit.backends.algebra.search.best import Improved
from flipkit.backends.algebra.search.catalogue import METHODS, PartMethod
from flipkit.backends.algebra.system import System
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.progress import Progress
from flipkit.model.layout import Array


class Closest:
    """Finds the solvable boards that are nearest to a given board."""

    def __init__(self, reduction: Reduction, limits: Limits, methods: Sequence[PartMethod] = METHODS) -> None:
        self._reduction, system = reduction, reduction.system
        self._certificates = Elimination(system.transposed(), limits).patterns(limits)
        self._prices = Prices(system.states, np.ones(reduction.problem.lights, np.int64), ONCE, reduction.scales)
        self._equations = Equations(System.of_matrix(reduction.weights(self._certificates), self._prices))
        self._minimiser = Minimiser(self._equations, methods)

    def boards(self, board: Array, limits: Limits, progress: Progress, improved: Improved) -> Iterator[Array]:
        """Every solvable board that differs from this one in the fewest lights.

        `improved` is called with the nearest board so far, and a lower bound on the number of lights that differ.
        """
        reduction = self._reduction

        def shifted(shifts: Array) -> Array:
            return np.asarray((board + shifts // reduction.scales) % reduction.problem.states).astype(np.uint8)

        def report(shifts: Array, bound: int) -> None:
            improved(shifted(shifts), bound)

        syndrome = product(reduction.targets(board[None]), self._certificates.T, reduction.system.states)
        (shifts,), _ = self._equations.solve(syndrome, limits)
        return map(shifted, self._minimiser.cheapest(shifts, limits, progress, report))
