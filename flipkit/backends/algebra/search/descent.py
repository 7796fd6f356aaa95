"""Local search for a fair solution: add any pattern, or difference of two, that lowers the cost, until none does.

It proves nothing. It is for a part so large that a short time limit would end before any other method had begun.
"""

import math
from itertools import pairwise

import numpy as np

from flipkit.backends.algebra.modular import add
from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.search.best import Best
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.method import Estimate
from flipkit.backends.shared.progress import Stats
from flipkit.backends.shared.tuning import Tuning
from flipkit.model.layout import Array


class Descent:
    """A search that does all its work in one round."""

    def __init__(self, part: Part, _: Tuning) -> None:
        self._part = part

    def begin(self, best: Best) -> None:
        self._best, self._is_done = best, False

    def estimate(self, guess: Estimate) -> Estimate:
        return Estimate(math.inf) if self._is_done else guess

    def advance(self, limits: Limits, stats: Stats) -> None:
        self._is_done = True
        part = self._part
        solution = self._best.start.copy()
        while True:
            before = int(part.prices.of(solution))
            gains = [self._add_best_multiple(pattern, solution) for pattern in part.patterns]
            # Switches that the patterns share can make each one too dear, but they cancel in the difference of two.
            # So sort the patterns by how near they came to saving more, and try the differences of neighbours.
            for first, second in pairwise(part.patterns[np.argsort(gains, kind="stable")[::-1]]):
                limits.check()
                self._add_best_multiple(add(first, second, part.states, part.states - 1), solution)
            stats.count(2 * len(gains) * part.states)
            self._best.offer(solution[None])
            if part.prices.of(solution) == before:
                return

    def _add_best_multiple(self, pattern: Array, solution: Array) -> int:
        """Add to the solution, in place, the multiple of the pattern that leaves it cheapest, which may be zero.

        Returns what the second best multiple would save over the best, which is at most 0.
        """
        prices, switches = self._part.prices, np.flatnonzero(pattern)
        tried = add(solution[switches], pattern[switches], prices.k, np.arange(prices.k)[:, None])
        costs = prices.table[prices.kind[switches], tried].sum(axis=1)
        solution[switches] = tried[costs.argmin()]
        return -int(np.diff(np.sort(costs)[:2])[0])
