"""Few quiet patterns: list them all once, and score them against many boards at a time."""

from functools import cached_property

import numpy as np

from flipkit.backends.algebra.modular import add, as_strings
from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.search import sum_costs
from flipkit.backends.shared import tuning
from flipkit.backends.shared.best import Best
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.work import Stage, Stream, Worked
from flipkit.model.layout import Array


def every_pattern(part: Part) -> Array:
    """Every element of the part's group, a row each. The first is zero."""
    patterns = np.zeros((1, part.switches), np.uint8)
    for pattern, radix in zip(part.patterns, part.radices, strict=True):
        patterns = add(patterns, pattern, part.states, np.arange(radix)[:, None, None]).reshape(-1, part.switches)
    return patterns


def is_listed(part: Part) -> bool:
    return part.size * sum_costs.terms(part) <= tuning.MOST_LISTED


class Listing:
    """The search that prices every solution at once. See `sum_costs` for how."""

    def __init__(self, part: Part) -> None:
        self.part = part

    @cached_property
    def _patterns(self) -> Array:
        return every_pattern(self.part)

    @cached_property
    def _indicators(self) -> Array:
        return sum_costs.indicators(self.part, self._patterns)

    def __call__(self, start: Array, best: Best, limits: Limits) -> Stream[Array]:
        yield Stage("listing", "there are few quiet patterns")
        yield Worked(self.part.size)
        yield from self.part.in_order(self._cheapest(start[None])[1])

    def first(self, starts: Array) -> Array:
        """For each start, the cheapest solution in its coset that comes first in tie-break order."""
        boards, ties = self._cheapest(starts)
        # Sort by start and then by tie-break, in one pass: big-endian numbers sort correctly as bytes.
        numbers = boards.astype(">u4").view(np.uint8).reshape(-1, 4)
        order = np.argsort(as_strings(np.hstack([numbers, self.part.prices.keys(ties)])))
        return ties[order[np.searchsorted(boards, np.arange(len(starts)))]]

    def _cheapest(self, starts: Array) -> tuple[Array, Array]:
        """Every cheapest solution of every start. Returns the starts' indices, in rising order, and the solutions."""
        with np.errstate(invalid="ignore"):  # OpenBLAS can raise that flag in lanes beyond a small matrix
            costs = sum_costs.gains(self.part, starts) @ self._indicators
        boards, patterns = np.nonzero(costs == costs.min(axis=1, keepdims=True))
        return boards, add(starts[boards], self._patterns[patterns], self.part.states)
