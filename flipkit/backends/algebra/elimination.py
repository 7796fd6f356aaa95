"""Everything that linear algebra says about a System: a solution or a certificate, and the kernel of quiet patterns.

A large system is first chased down to a dense core. The core splits by the Chinese remainder theorem (CRT) into one
system for each prime power in k. Only the equations split that way. The cost does not, so the results are lifted back
to mod k for the search.
"""

from itertools import zip_longest
from math import prod
from typing import TYPE_CHECKING

import numpy as np

from flipkit.backends.algebra.exchange import Exchange
from flipkit.backends.algebra.modular import add, crt_coefficient, mod, prime_powers, scale
from flipkit.backends.algebra.system import System
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.method import Estimate, Method
from flipkit.backends.shared.portfolio import applicable, favourite
from flipkit.backends.shared.prover import TooLarge
from flipkit.backends.shared.tools import COMPILER
from flipkit.backends.shared.tuning import Tuning
from flipkit.model.layout import Array

if TYPE_CHECKING:
    from flipkit.backends.algebra.chase import Chase

MOST_CELLS = 2**30  # in one dense matrix


def dense_seconds(rows: int, columns: int, states: int, tuning: Tuning) -> float:
    """About how long it takes to eliminate a dense matrix of this shape."""
    speedup = 16 if states == 2 else 1  # two states are packed as bits
    return rows * columns * min(rows, columns) / tuning.dense_elimination_rate / speedup


def _chase(system: System, limits: Limits) -> "Chase":
    from flipkit.backends.algebra.chase import Chase

    return Chase(system, limits)


def _guess_dense(system: System, tuning: Tuning) -> Estimate:
    seconds = dense_seconds(system.rows, system.columns, system.states, tuning)
    return Estimate(seconds, seconds)


# The two ways to begin. Preparing one gives the Chase that leaves a dense core, or None to eliminate the whole matrix.
FIRST_STEPS: list[Method[System, "Chase | None"]] = [
    Method("dense", lambda *_: None, _guess_dense),
    Method(
        "chase",
        _chase,
        lambda _, tuning: Estimate(tuning.numba_loading, tuning.numba_loading),
        needs=COMPILER,
    ),
]


def chased(system: System, limits: Limits) -> "Chase | None":
    """The system's Chase, or None if it is quicker to eliminate the whole matrix.

    A chase is quick to plan, and its shape tells how large the core will be.
    """
    guesses = {method: method.guess(system, limits.tuning) for method in applicable(FIRST_STEPS, system, limits)}
    return favourite(guesses).prepare(system, limits)


class Elimination:
    """An eliminated System, which can then be solved for any target.

    Targets, solutions, certificates and patterns are the rows of their arrays.
    """

    def __init__(self, system: System, limits: Limits, chase: "Chase | None" = None) -> None:
        self._k = k = system.states
        self._chase = chase or chased(system, limits)
        rows, columns = self._chase.shape if self._chase else (system.rows, system.columns)
        # A chase also needs an identity matrix over its symbolic unknowns.
        height = max(rows, columns) if self._chase else rows
        if height * columns > MOST_CELLS:
            raise TooLarge(
                f"algebra cannot eliminate this puzzle: its dense core is {rows:,} by {columns:,}, "
                f"and the limit is {MOST_CELLS:,} entries"
            )
        core = self._chase.core(limits) if self._chase else system.matrix()
        self._core_columns, self._all_columns = columns, system.columns
        self._exchanges = {q: Exchange(self._modulo(core, q), p, q, limits) for p, q in prime_powers(k).items()}
        # The quiet patterns are a direct sum of cyclic groups of these orders, each a prime power.
        self.orders = [order for exchange in self._exchanges.values() for order in exchange.orders]

    @property
    def quiet(self) -> int:
        """The number of quiet patterns."""
        return prod(int(order ** self.orders.count(order)) for order in set(self.orders))

    def solve(self, targets: Array, limits: Limits) -> tuple[Array, Array]:
        """A solution and a certificate for each target. The solution holds exactly if the certificate is zero."""
        k = self._k
        core = self._chase.reduce(targets.T, limits) if self._chase else targets.T
        solutions = np.zeros((self._core_columns, len(targets)), np.uint8)
        certificates = np.zeros_like(core)
        for q, exchange in self._exchanges.items():
            solution, certificate = exchange.solve(self._modulo(core, q))
            solutions = add(solutions, solution, k, crt_coefficient(q, k))
            # One certificate is enough, so each target keeps the first that is found.
            certificates = np.where(certificates.any(axis=0), certificates, scale(certificate, k // q, k))
        if self._chase:
            return self._chase.extend(targets.T, solutions, limits).T, self._chase.certificates(certificates, limits).T
        return solutions.T, certificates.T

    def patterns(self, limits: Limits) -> Array:
        """Generators of the kernel: one quiet pattern for each entry of `orders`."""
        k = self._k
        if self._all_columns * len(self.orders) > MOST_CELLS:
            raise TooLarge(f"the puzzle's {len(self.orders):,} independent quiet patterns are too many to hold")
        core = np.hstack([scale(exchange.patterns(), k // q, k) for q, exchange in self._exchanges.items()])
        return np.ascontiguousarray((self._chase.extend(None, core, limits) if self._chase else core).T)

    @property
    def invariant_factors(self) -> list[int]:
        """The orders of the fewest cyclic groups whose direct sum is the kernel. Each divides the next."""
        return [prod(self.orders[row] for row in rows) for rows in self._coprime_rows()]

    def generators(self, limits: Limits) -> Array:
        """A quiet pattern for each invariant factor."""
        patterns = self.patterns(limits)
        sums = [patterns[rows].sum(axis=0) % self._k for rows in self._coprime_rows()]
        return np.array(sums, np.uint8).reshape(len(sums), self._all_columns)

    def _coprime_rows(self) -> list[list[int]]:
        """For each invariant factor, the rows of `patterns` whose sum generates it.

        Cyclic groups of coprime orders sum to a cyclic group. The greatest power of each prime goes into the last
        factor, the next greatest into the one before, and so on.
        """
        rows = sorted(range(len(self.orders)), key=self.orders.__getitem__, reverse=True)
        by_prime = ([row for row in rows if self.orders[row] % p == 0] for p in prime_powers(self._k))
        return [[row for row in rows if row is not None] for rows in zip_longest(*by_prime)][::-1]

    def _modulo(self, values: Array, q: int) -> Array:
        return values if q == self._k else mod(values, q)
