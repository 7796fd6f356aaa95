"""Everything that linear algebra says about a System: a solution or a certificate, and the kernel of quiet patterns.

A large system is first chased down to a dense core. The core splits by the Chinese remainder theorem (CRT) into one
system for each prime power in k. Only the equations split that way. The cost does not, so the results are lifted back
to mod k for the search.
"""

from itertools import zip_longest
from math import prod
from typing import TYPE_CHECKING

import numpy as np

from flipkit.backends.algebra.modular import add, crt_coefficient, mod, prime_powers, scale
from flipkit.backends.algebra.smith_form import SmithForm, smith_form
from flipkit.backends.algebra.system import System
from flipkit.backends.shared import tools, tuning
from flipkit.backends.shared.limits import TooLarge
from flipkit.backends.shared.work import Work
from flipkit.model.layout import Array

if TYPE_CHECKING:
    from flipkit.backends.algebra.chase import Chase

MOST_CELLS = 2**30  # in one dense matrix


def dense_seconds(rows: int, columns: int, states: int) -> float:
    """About how long it takes to eliminate a dense matrix of this shape."""
    speedup = 16 if states == 2 else 1  # two states are packed as bits
    return rows * columns * min(rows, columns) / tuning.DENSE_ELIMINATION_RATE / speedup


def chased(system: System) -> Work["Chase | None"]:
    """The system's Chase, or None if it is quicker to eliminate the whole matrix.

    A chase is quick to plan, and its shape tells how large the core will be.
    """
    if not tools.HAS_NUMBA or dense_seconds(system.rows, system.columns, system.states) <= tuning.NUMBA_LOADING:
        return None
    from flipkit.backends.algebra.chase import chase

    return (yield from chase(system))


def eliminate(system: System, chase: "Chase | None" = None) -> Work["Elimination"]:
    """Eliminate the system. Pass its `chase` if that has been planned already."""
    k = system.states
    chase = chase or (yield from chased(system))
    rows, columns = chase.shape if chase else (system.rows, system.columns)
    height = max(rows, columns) if chase else rows  # a chase also needs an identity matrix over its symbolic unknowns
    if height * columns > MOST_CELLS:
        raise TooLarge(
            f"algebra cannot eliminate this puzzle: its dense core is {rows:,} by {columns:,}, "
            f"and the limit is {MOST_CELLS:,} entries"
        )
    core = (yield from chase.core()) if chase else system.matrix()
    forms = {}
    for p, q in prime_powers(k).items():
        forms[q] = yield from smith_form(core if q == k else mod(core, q), p, q)
    return Elimination(system, chase, forms)


class Elimination:
    """An eliminated System, which can then be solved for any target.

    Targets, solutions, certificates and patterns are the rows of their arrays.
    """

    def __init__(self, system: System, chase: "Chase | None", forms: dict[int, SmithForm]) -> None:
        """`forms` has the core's Smith form for each prime power in the modulus."""
        self._k, self._chase, self._forms = system.states, chase, forms
        self._core_columns, self._all_columns = chase.shape[1] if chase else system.columns, system.columns
        # The quiet patterns are a direct sum of cyclic groups of these orders, each a prime power.
        self.orders = [order for form in forms.values() for order in form.orders]

    @property
    def quiet(self) -> int:
        """The number of quiet patterns."""
        return prod(int(order ** self.orders.count(order)) for order in set(self.orders))

    def solve(self, targets: Array) -> Work[tuple[Array, Array]]:
        """A solution and a certificate for each target. The solution holds exactly if the certificate is zero."""
        k = self._k
        core = (yield from self._chase.reduce(targets.T)) if self._chase else targets.T
        solutions = np.zeros((self._core_columns, len(targets)), np.uint8)
        certificates = np.zeros_like(core)
        for q, form in self._forms.items():
            solution, certificate = form.solve(core if q == k else mod(core, q))
            solutions = add(solutions, solution, k, crt_coefficient(q, k))
            # One certificate is enough, so each target keeps the first that is found.
            certificates = np.where(certificates.any(axis=0), certificates, scale(certificate, k // q, k))
        if self._chase:
            solutions = yield from self._chase.extend(targets.T, solutions)
            certificates = yield from self._chase.certificates(certificates)
        return solutions.T, certificates.T

    def patterns(self) -> Work[Array]:
        """Generators of the kernel: one quiet pattern for each entry of `orders`."""
        k = self._k
        if self._all_columns * len(self.orders) > MOST_CELLS:
            raise TooLarge(f"the puzzle's {len(self.orders):,} independent quiet patterns are too many to hold")
        core = np.hstack([scale(form.patterns(), k // q, k) for q, form in self._forms.items()])
        return np.ascontiguousarray(((yield from self._chase.extend(None, core)) if self._chase else core).T)

    @property
    def invariant_factors(self) -> list[int]:
        """The orders of the fewest cyclic groups whose direct sum is the kernel. Each divides the next."""
        return [prod(self.orders[row] for row in rows) for rows in self._coprime_rows()]

    def generators(self) -> Work[Array]:
        """A quiet pattern for each invariant factor."""
        patterns = yield from self.patterns()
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
