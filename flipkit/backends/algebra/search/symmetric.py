"""Symmetric boards tend to have good symmetric solutions, and those are few enough to search in full.

The solutions that a symmetry keeps are one of them plus the quiet patterns that it keeps: a part with about half the
patterns. Its best is only an upper bound, so this method never proves anything. It shortens the others' proofs.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from flipkit.backends.algebra.elimination import Elimination
from flipkit.backends.algebra.modular import add, product
from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.search.best import Best
from flipkit.backends.algebra.system import System
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.method import Estimate, Method
from flipkit.backends.shared.portfolio import Choice, Portfolio, Search
from flipkit.backends.shared.progress import Stats
from flipkit.backends.shared.tuning import Tuning
from flipkit.model.layout import Array

SAMPLE = 8  # switches for each pattern that are made to match. Should others not, the solutions are still true ones


class Kept(NamedTuple):
    """The search of the solutions that one symmetry keeps."""

    best: Best
    portfolio: Portfolio[Part, Best]


class Symmetric:
    def __init__(self, part: Part, tuning: Tuning, methods: Sequence[Method[Part, Search[Best]]]) -> None:
        """`methods` are those that search the smaller parts."""
        self._part, self._tuning, self._methods = part, tuning, methods

    def begin(self, best: Best) -> None:
        self._best = best
        self._searches: list[Kept] | None = None

    def estimate(self, guess: Estimate) -> Estimate:
        if self._searches is None:
            return guess
        if (choice := self._next_choice(self._searches)) is None:
            return Estimate(math.inf)
        is_soon = choice.proof < self._tuning.symmetric_soon
        return Estimate(choice.estimate.round, weight=self._tuning.symmetric_weight if is_soon else 1)

    def advance(self, limits: Limits, stats: Stats) -> None:
        if self._searches is None:
            self._searches = self._kept(limits)
        elif choice := self._next_choice(self._searches):
            own_stats = Stats()
            self._searches[0].portfolio.run(choice, limits.alone(), own_stats)
            stats.count(sum(effort.work for effort in own_stats.efforts.values()))

    @staticmethod
    def _next_choice(searches: list[Kept]) -> Choice | None:
        """What the first search would do next. Those that are done, or cannot go on, are dropped."""
        while searches:
            with suppress(GaveUp):
                if not searches[0].best.proved:
                    return searches[0].portfolio.choose()
            del searches[0]
        return None

    def _search(self, smaller: Part, start: Array, limits: Limits) -> Kept:
        def offer(solution: Array, _: int) -> None:
            self._best.offer(solution[None])

        kept = Kept(Best(smaller, start, self._tuning.most_ties, offer), Portfolio(self._methods, smaller, limits))
        kept.portfolio.begin(kept.best, most_aside=self._tuning.most_aside)
        return kept

    def _kept(self, limits: Limits) -> list[Kept]:
        """Smallest first. Symmetries that keep as many patterns and switches are mostly mirror images: one will do."""
        part, start, k = self._part, self._best.start, self._part.states
        sample = np.random.default_rng(0).permutation(part.switches)[: SAMPLE * len(part.patterns)]
        searches: dict[tuple[int, int], Kept] = {}
        for moved in part.symmetries():
            gaps = add(part.patterns[:, sample], part.patterns[:, moved[sample]], k, k - 1)
            elimination = Elimination(System.of_matrix(gaps.T, k), limits)
            sums, certificate = elimination.solve(add(start[moved[sample]], start[sample], k, k - 1)[None], limits)
            kind = elimination.quiet, int(np.count_nonzero(moved == np.arange(len(moved))))
            if gaps.any() and not certificate.any() and kind not in searches:
                patterns = product(elimination.patterns(limits), part.patterns, k)
                smaller = part.subgroup(patterns[patterns.any(axis=1)], limits)
                (own,) = add(start, product(sums, part.patterns, k), k)
                searches[kind] = self._search(smaller, own, limits)
        return [searches[kind] for kind in sorted(searches)]
