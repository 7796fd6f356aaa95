"""A fair solution at once: add any pattern, or difference of two, that lowers the cost, until none does.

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
    def __init__(self, part: Part, _: Tuning) -> None:
        self._part = part

    def begin(self, best: Best) -> None:
        self._best, self._is_done = best, False

    def estimate(self, guess: Estimate) -> Estimate:
        return Estimate(math.inf) if self._is_done else guess

    def advance(self, limits: Limits, stats: Stats) -> None:
        part, solution, self._is_done = self._part, self._best.start.copy(), True
        while True:
            # What the patterns have in common can block each of them, and it cancels in their differences. Those that
            # come nearest to paying are paired.
            before, gains = int(part.prices.of(solution)), [self._add(each, solution) for each in part.patterns]
            for first, second in pairwise(part.patterns[np.argsort(gains, kind="stable")[::-1]]):
                limits.check()
                self._add(add(first, second, part.states, part.states - 1), solution)
            stats.count(2 * len(gains) * part.states)
            self._best.offer(solution[None])
            if part.prices.of(solution) == before:
                return

    def _add(self, pattern: Array, solution: Array) -> int:
        """Add the multiple of the pattern that saves most, if any saves. Gives what the next best would gain on it."""
        prices, own = self._part.prices, np.flatnonzero(pattern)
        tried = add(solution[own], pattern[own], prices.k, np.arange(prices.k)[:, None])
        costs = prices.table[prices.kind[own], tried].sum(axis=1)
        solution[own] = tried[costs.argmin()]
        return -int(np.diff(np.sort(costs)[:2])[0])
