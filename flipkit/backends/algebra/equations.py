"""All the solutions of a System: one solution, and the quiet patterns that lead to the rest.

Elimination works with counts. This module multiplies them by their strides, to give the values that Prices reads.
"""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from flipkit.backends.algebra.elimination import Elimination, chased, dense_seconds, eliminate
from flipkit.backends.algebra.modular import scale
from flipkit.backends.algebra.part import Part, independent_parts, mixed_radix
from flipkit.backends.algebra.system import System
from flipkit.backends.shared.work import Work
from flipkit.model.exact_sums import product_of
from flipkit.model.layout import Array

if TYPE_CHECKING:
    from flipkit.backends.algebra.chase import Chase


CHASE_SECONDS = 1e-10  # to carry one symbolic unknown through one entry of the matrix


class Equations:
    """A System with its elimination, which is done when it is first needed, and kept."""

    def __init__(self, system: System) -> None:
        self.system = system
        self._strided = bool((system.prices.strides > 1).any())
        self._chase: Chase | None = None
        self._elimination: Elimination | None = None

    def seconds_left(self) -> Work[float]:
        """Roughly what the elimination still has to do. A large system is chased first, which leaves a smaller core."""
        if self._elimination:
            return 0
        system = self.system
        chase = self._chase = self._chase or (yield from chased(system))
        rows, columns = chase.shape if chase else (system.rows, system.columns)
        chasing = CHASE_SECONDS * columns * len(system.step) if chase else 0
        return chasing + dense_seconds(rows, columns, system.states)

    def elimination(self) -> Work[Elimination]:
        self._elimination = self._elimination or (yield from eliminate(self.system, self._chase))
        return self._elimination

    def solve(self, targets: Array) -> Work[tuple[Array, Array]]:
        """A solution and a certificate for each target. The solution holds exactly if the certificate is zero."""
        elimination = yield from self.elimination()
        solutions, certificates = yield from elimination.solve(targets)
        return self._values(solutions), certificates

    def solutions_per_target(self) -> Work[int]:
        """How many solutions a solvable target has."""
        return (yield from self.elimination()).quiet // product_of(self.system.prices.strides)

    def whole(self) -> Work[Part]:
        """All the quiet patterns as one part, on every switch."""
        elimination = yield from self.elimination()
        patterns = self._values((yield from elimination.patterns()))
        return (yield from self._part(patterns, elimination.orders, np.arange(len(self.system.prices))))

    def parts(self) -> Work[list[tuple[Array, Part]]]:
        """Each independent part with its switches, smallest first."""
        elimination = yield from self.elimination()
        patterns, orders = self._values((yield from elimination.patterns())), np.array(elimination.orders)
        if self._strided:
            is_nonzero = patterns.any(axis=1)
            patterns, orders = patterns[is_nonzero], orders[is_nonzero]
        parts = []
        for rows, switches in (yield from independent_parts(patterns)):
            part = yield from self._part(patterns[rows].take(switches, axis=1), orders[rows].tolist(), switches)
            parts.append((switches, part))
        return sorted(parts, key=lambda entry: entry[1].size)

    def _part(self, patterns: Array, orders: list[int], switches: Array) -> Work[Part]:
        if self._strided:  # counts that differ by whole periods have equal values, so the patterns may be dependent
            patterns, orders = yield from mixed_radix(patterns[patterns.any(axis=1)], self.system.states)
        return Part(patterns, orders, self.system.prices.take(switches), partial(self._symmetries, switches))

    def _symmetries(self, switches: Array) -> list[Array]:
        """The symmetries that map these switches onto themselves, as permutations of their places in `switches`."""
        images = (symmetry[switches] for symmetry in self.system.symmetries())
        return [switches.searchsorted(image) for image in images if np.array_equal(np.sort(image), switches)]

    def _values(self, counts: Array) -> Array:
        """The values of the switches, without the hubs."""
        counts = counts[:, : len(self.system.prices)]
        return scale(counts, self.system.prices.strides, self.system.states) if self._strided else counts
