"""What each value of an unknown stands for: a count, a cost, and a place in the tie-break.

A backward press is no unknown of its own, which would add a quiet pattern for every switch. It is a value near k that
costs little. A switch whose period is only k/s takes the multiples of s, its stride, so equal presses are equal values.
"""

from functools import cached_property

import numpy as np

from flipkit.model.layout import Array

FORWARD, BOTH, ONCE = range(3)  # the ways to pay: for each press; for each press either way; once for any value but 0

Row = tuple[int, ...]  # an unknown's price for each value, and -1 for those that it cannot take


class Prices:
    """Unknowns that are priced alike are of one kind. A table has a row for each kind and a column for each value."""

    def __init__(
        self, k: int, costs: Array, ways: Array | int = FORWARD, strides: Array | int = 1, tie_break: str = "presses"
    ):
        self.k, self.tie_break, self.prefers_more_presses = k, tie_break, tie_break != "counts"
        self.costs, self.ways, self.strides = np.broadcast_arrays(costs, ways, strides)
        self.plain = not self.ways.any() and bool((self.strides == 1).all())

    def __len__(self) -> int:
        return len(self.costs)

    def take(self, unknowns: Array) -> "Prices":
        return Prices(self.k, self.costs[unknowns], self.ways[unknowns], self.strides[unknowns], self.tie_break)

    @cached_property
    def _kinds(self) -> tuple[Array, Array]:
        _, first, kind = np.unique((self.costs * 3 + self.ways) * 257 + self.strides, True, True)
        return first[:, None], kind

    @property
    def kind(self) -> Array:
        return self._kinds[1]

    @cached_property
    def possible(self) -> Array:
        return np.asarray(np.arange(self.k) % self.strides[self._kinds[0]] == 0)

    @cached_property
    def _nets(self) -> Array:
        """The count for each value. Half a turn goes the way that the tie-break prefers."""
        first = self._kinds[0]
        forward, period = np.arange(self.k) // self.strides[first], self.k // self.strides[first]
        backward = (self.ways[first] == BOTH) & (2 * forward + (not self.prefers_more_presses) > period)
        return np.asarray((forward - period * backward) * self.possible)

    @cached_property
    def table(self) -> Array:
        """Impossible values are priced 0."""
        first = self._kinds[0]
        return np.asarray(np.where(self.ways[first] == ONCE, self._nets != 0, abs(self._nets)) * self.costs[first])

    @cached_property
    def rows(self) -> list[Row]:
        rows = list(map(tuple, np.where(self.possible, self.table, -1).tolist()))
        return list(map(rows.__getitem__, self.kind.tolist()))

    @cached_property
    def most(self) -> int:
        """The greatest cost of any values."""
        return int(self.table.max(axis=1)[self.kind].sum())

    def dearest(self) -> Array:
        """Values that cost that much."""
        return np.asarray(self.table.argmax(axis=1)[self.kind].astype(np.uint8))

    def is_half(self, unknown: int) -> Array:
        """For each value, whether it is half a turn that can be made either way."""
        is_both = self.ways[unknown] == BOTH and self.k // self.strides[unknown] % 2 == 0
        return np.asarray((2 * np.arange(self.k) == self.k) & is_both)

    def each(self, values: Array) -> Array:
        return np.asarray(values * self.costs if self.plain else self.table[self.kind, values])

    def of(self, values: Array) -> Array:
        """The cost of each row of values."""
        return np.asarray(values @ self.costs if self.plain else self.each(values).sum(axis=-1))

    def counts(self, values: Array) -> Array:
        return values if self.plain else self._nets[self.kind, values]

    def keys(self, values: Array) -> Array:
        """Bytes that sort lexicographically into tie-break order."""
        ranks = values if self.plain else self._ranks[self.kind, values]
        return ~ranks if self.prefers_more_presses else ranks

    def every_key(self) -> Array:
        """A row for each value, and a column for each unknown."""
        return self.keys(np.arange(self.k, dtype=np.uint8).repeat(len(self)).reshape(self.k, -1))

    @cached_property
    def _ranks(self) -> Array:
        return np.argsort(np.argsort(weight_of(self._nets), kind="stable")).astype(np.uint8)


def weight_of(counts: Array) -> Array:
    """Numbers that order a switch's counts by its forward presses, and then by its backward ones."""
    wide = counts.astype(np.int64)
    return np.where(wide > 0, wide << 16, -wide)
