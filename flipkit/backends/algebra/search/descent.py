"""A fair solution at once: add any pattern, or difference of two, that lowers the cost, until none does.

It proves nothing. It is for a part so large that a short time limit would end before any other method had begun.
"""

import math

import numpy as np

from flipkit.backends.algebra.modular import add
from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.search.best import Best, Estimate
from flipkit.backends.limits import Limits
from flipkit.backends.progress import Stats

PATIENCE = 4  # sweeps without a gain
MOST_SWEEPS = 60


class Descent:
    name = "descent"

    def __init__(self, part: Part) -> None:
        self._part = part

    def begin(self, best: Best) -> None:
        self._best, self._is_done = best, False

    def estimate(self) -> Estimate:
        return Estimate(
            math.inf if self._is_done else 2e-4 * len(self._part.patterns) + 1e-7 * self._part.patterns.size, math.inf
        )

    def advance(self, limits: Limits, stats: Stats) -> None:
        part, solution, self._is_done = self._part, self._best.start.copy(), True
        rng, costs = np.random.default_rng(0), [math.inf] * PATIENCE
        while (cost := int(part.prices.of(solution))) < costs[-PATIENCE] and len(costs) < MOST_SWEEPS:
            costs.append(cost)
            # What all the patterns have in common can block each of them, and it cancels in their differences.
            others = rng.permutation(part.patterns) * (len(costs) % PATIENCE != 1)
            for pattern in add(part.patterns, others, part.states, part.states - 1):
                limits.check()
                own = np.flatnonzero(pattern)
                tried = add(solution[own], pattern[own], part.states, np.arange(part.states)[:, None])
                solution[own] = tried[part.prices.table[part.prices.kind[own], tried].sum(axis=1).argmin()]
            stats.count(len(part.patterns) * part.states)
            self._best.offer(solution[None])
