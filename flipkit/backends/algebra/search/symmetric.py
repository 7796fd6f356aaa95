"""Symmetric boards tend to have good symmetric solutions, and those are few enough to search in full.

The solutions that a symmetry keeps are one of them plus the quiet patterns that it keeps: a part with about half the
patterns. Its best is only an upper bound, so this method never proves anything. It shortens the others' proofs.
"""

import math
from collections.abc import Callable
from typing import Protocol

import numpy as np

from flipkit.backends.algebra.elimination import Elimination
from flipkit.backends.algebra.modular import add, product
from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.search.best import Best, Estimate
from flipkit.backends.algebra.system import System
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.progress import Stats

FROM_PATTERNS = 2**36  # below which the whole search takes a few seconds at most
SAMPLE = 8  # switches for each pattern that are made to match. Should others not, the solutions are still true ones
SOON, FAVOUR = 5, 0.05  # a search that ends within so many seconds is charged only this share of them


class Rounds(Protocol):
    """A search of a smaller part, a round at a time."""

    best: Best

    def estimate(self) -> Estimate: ...

    def advance(self, limits: Limits, stats: Stats) -> None: ...


class Symmetric:
    name = "symmetric"

    def __init__(self, part: Part, search: Callable[[Best], Rounds]) -> None:
        self._part, self._search = part, search

    def begin(self, best: Best) -> None:
        self._best = best
        self._searches: list[Rounds] | None = None if self._part.size >= FROM_PATTERNS else []

    def estimate(self) -> Estimate:
        if self._searches is None:
            return Estimate(1e-3, math.inf)
        seconds, proof = self._searches[0].estimate() if self._searches else (math.inf, math.inf)
        return Estimate(seconds * (FAVOUR if proof < SOON else 1), math.inf)

    def advance(self, limits: Limits, stats: Stats) -> None:
        if self._searches is None:
            self._searches = self._kept(limits)
        else:
            self._searches[0].advance(limits.alone(), stats)
        self._searches = [search for search in self._searches if not search.best.proved]

    def _kept(self, limits: Limits) -> list[Rounds]:
        """Smallest first. Symmetries that keep as many patterns and switches are mostly mirror images: one will do."""
        part, start, k = self._part, self._best.start, self._part.states
        sample = np.random.default_rng(0).permutation(part.switches)[: SAMPLE * len(part.patterns)]
        searches: dict[tuple[int, int], Rounds] = {}
        for moved in part.symmetries():
            gaps = add(part.patterns[:, sample], part.patterns[:, moved[sample]], k, k - 1)
            elimination = Elimination(System.of_matrix(gaps.T, k), limits)
            sums, certificate = elimination.solve(add(start[moved[sample]], start[sample], k, k - 1)[None], limits)
            kind = elimination.quiet, int(np.count_nonzero(moved == np.arange(len(moved))))
            if gaps.any() and not certificate.any() and kind not in searches:
                patterns = product(elimination.patterns(limits), part.patterns, k)
                smaller = part.subgroup(patterns[patterns.any(axis=1)], limits)
                (own,) = add(start, product(sums, part.patterns, k), k)
                searches[kind] = self._search(Best(smaller, own, lambda solution, _: self._best.offer(solution[None])))
        return [searches[kind] for kind in sorted(searches)]
