"""Few quiet patterns: list them all once, and score them against many boards at a time."""

from collections.abc import Iterator

import numpy as np

from flipkit.backends.algebra.modular import add, as_strings
from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.search import sums
from flipkit.backends.algebra.search.best import Improved
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.progress import Progress
from flipkit.model.layout import Array

MOST_TERMS = 2**21


def every_pattern(part: Part) -> Array:
    patterns = np.zeros((1, part.switches), np.uint8)
    for pattern, radix in zip(part.patterns, part.radices, strict=True):
        patterns = add(patterns, pattern, part.states, np.arange(radix)[:, None, None]).reshape(-1, part.switches)
    return patterns


class Listing:
    is_direct = True

    @staticmethod
    def fits(part: Part) -> bool:
        return part.size * sums.terms(part) <= MOST_TERMS

    def __init__(self, part: Part) -> None:
        self.part = part
        self._patterns = every_pattern(part)
        self._indicators = sums.indicators(part, self._patterns)

    def solutions(self, start: Array, limits: Limits, progress: Progress, improved: Improved) -> Iterator[Array]:
        progress.stats.begin("listing")
        progress.stats.count(self.part.size)
        return self.part.in_order(self._cheapest(start[None])[1])

    def first(self, starts: Array) -> Array:
        """The answer for each start."""
        boards, ties = self._cheapest(starts)
        numbers = boards.astype(">u4").view(np.uint8).reshape(-1, 4)
        order = np.argsort(as_strings(np.hstack([numbers, self.part.prices.keys(ties)])))
        return ties[order[np.searchsorted(boards, np.arange(len(starts)))]]

    def _cheapest(self, starts: Array) -> tuple[Array, Array]:
        """Every cheapest solution of every start, and which start it belongs to."""
        costs = sums.gains(self.part, starts) @ self._indicators
        boards, patterns = np.nonzero(costs == costs.min(axis=1, keepdims=True))
        return boards, add(starts[boards], self._patterns[patterns], self.part.states)
