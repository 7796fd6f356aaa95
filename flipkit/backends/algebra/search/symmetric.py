"""Symmetric boards tend to have good symmetric solutions, and those are few enough to search in full.

The solutions that a symmetry leaves unchanged form a coset of the quiet patterns that it leaves unchanged, which is a
part with about half as many generators. The best of them is only an upper bound, so this method never proves anything.
It shortens the proofs of the others.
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

# Symmetry is required of only a sample of the switches, this many for each pattern. If other switches then break the
# symmetry, the solutions are still true ones.
SAMPLE = 8


class SymmetricSearch(NamedTuple):
    """The search of the solutions that one symmetry leaves unchanged."""

    best: Best
    portfolio: Portfolio[Part, Best]


class Symmetric:
    """A search whose first round finds the symmetric cosets, and whose later rounds search them one by one."""

    def __init__(self, part: Part, tuning: Tuning, methods: Sequence[Method[Part, Search[Best]]]) -> None:
        """`methods` are those that search the smaller parts."""
        self._part, self._tuning, self._methods = part, tuning, methods

    def begin(self, best: Best) -> None:
        self._best = best
        self._searches: list[SymmetricSearch] | None = None

    def estimate(self, guess: Estimate) -> Estimate:
        if self._searches is None:
            return guess
        if (choice := self._next_choice(self._searches)) is None:
            return Estimate(math.inf)
        is_soon = choice.proof < self._tuning.symmetric_soon
        return Estimate(choice.estimate.round, weight=self._tuning.symmetric_weight if is_soon else 1)

    def advance(self, limits: Limits, stats: Stats) -> None:
        if self._searches is None:
            self._searches = self._find_searches(limits)
        elif choice := self._next_choice(self._searches):
            inner_stats = Stats()
            self._searches[0].portfolio.run(choice, limits.alone(), inner_stats)
            stats.count(sum(effort.work for effort in inner_stats.efforts.values()))

    @staticmethod
    def _next_choice(searches: list[SymmetricSearch]) -> Choice | None:
        """What the first search would do next. Those that are done, or cannot go on, are dropped."""
        while searches:
            with suppress(GaveUp):
                if not searches[0].best.proved:
                    return searches[0].portfolio.choose()
            del searches[0]
        return None

    def _begin_search(self, smaller: Part, start: Array, limits: Limits) -> SymmetricSearch:
        def offer(solution: Array, _: int) -> None:
            self._best.offer(solution[None])

        best = Best(smaller, start, self._tuning.most_ties, offer)
        portfolio = Portfolio(self._methods, smaller, limits)
        portfolio.begin(best, most_aside=self._tuning.most_aside)
        return SymmetricSearch(best, portfolio)

    def _find_searches(self, limits: Limits) -> list[SymmetricSearch]:
        """A search for each symmetry that leaves some solution unchanged, smallest first.

        Symmetries that fix equally many patterns and switches are mostly mirror images of each other, so only the first
        of them is searched.
        """
        part, start, k = self._part, self._best.start, self._part.states
        sample = np.random.default_rng(0).permutation(part.switches)[: SAMPLE * len(part.patterns)]
        searches: dict[tuple[int, int], SymmetricSearch] = {}
        for image in part.symmetries():
            # Solve for the sums of patterns that make the start equal to its own image on the sample.
            gaps = add(part.patterns[:, sample], part.patterns[:, image[sample]], k, k - 1)
            elimination = Elimination(System.of_matrix(gaps.T, k), limits)
            start_gap = add(start[image[sample]], start[sample], k, k - 1)
            coefficients, certificate = elimination.solve(start_gap[None], limits)
            fixed_switches = int(np.count_nonzero(image == np.arange(len(image))))
            kind = elimination.quiet, fixed_switches
            if gaps.any() and not certificate.any() and kind not in searches:
                patterns = product(elimination.patterns(limits), part.patterns, k)
                smaller = part.subgroup(patterns[patterns.any(axis=1)], limits)
                (symmetric_start,) = add(start, product(coefficients, part.patterns, k), k)
                searches[kind] = self._begin_search(smaller, symmetric_start, limits)
        return [searches[kind] for kind in sorted(searches)]
