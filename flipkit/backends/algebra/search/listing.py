"""Few quiet patterns: list them all once, and score them against many boards at a time."""

import numpy as np

from flipkit.backends.algebra.modular import add, as_strings
from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.search import sums
from flipkit.backends.algebra.search.best import Best
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.method import Estimate
from flipkit.backends.shared.progress import Stats
from flipkit.backends.shared.tuning import Tuning
from flipkit.model.layout import Array


def every_pattern(part: Part) -> Array:
    """Every element of the part's group, a row each. The first is zero."""
    patterns = np.zeros((1, part.switches), np.uint8)
    for pattern, radix in zip(part.patterns, part.radices, strict=True):
        patterns = add(patterns, pattern, part.states, np.arange(radix)[:, None, None]).reshape(-1, part.switches)
    return patterns


class Listing:
    """A search that prices every solution in one round. See `sums` for how."""

    def __init__(self, part: Part, _: Tuning) -> None:
        self.part = part
        self._patterns = every_pattern(part)
        self._indicators = sums.indicators(part, self._patterns)

    def begin(self, best: Best) -> None:
        self._best = best

    def estimate(self, guess: Estimate) -> Estimate:
        return guess

    def advance(self, limits: Limits, stats: Stats) -> None:
        stats.count(self.part.size)
        _, cheapest = self._cheapest(self._best.start[None])
        self._best.settle(self.part.in_order(cheapest))

    def first(self, starts: Array) -> Array:
        """For each start, the cheapest solution in its coset that comes first in tie-break order."""
        boards, ties = self._cheapest(starts)
        # Sort by start and then by tie-break, in one pass: big-endian numbers sort correctly as bytes.
        numbers = boards.astype(">u4").view(np.uint8).reshape(-1, 4)
        order = np.argsort(as_strings(np.hstack([numbers, self.part.prices.keys(ties)])))
        return ties[order[np.searchsorted(boards, np.arange(len(starts)))]]

    def _cheapest(self, starts: Array) -> tuple[Array, Array]:
        """Every cheapest solution of every start. Returns the starts' indices, in rising order, and the solutions."""
        costs = sums.gains(self.part, starts) @ self._indicators
        boards, patterns = np.nonzero(costs == costs.min(axis=1, keepdims=True))
        return boards, add(starts[boards], self._patterns[patterns], self.part.states)
