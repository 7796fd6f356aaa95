"""What each value of an unknown stands for: a count, a cost, and a place in the tie-break.

A backward press is not an unknown of its own, which would add a quiet pattern for every switch. It is a value near k
that costs little. A switch whose period is only k/s takes as values only the multiples of s, its **stride**, so that
counts which differ by a period have the same value.

A **half turn** is half the period of a reversible switch. It has the same effect and cost in either direction.
"""

from functools import cached_property

import numpy as np

from flipkit.model.layout import Array

# The ways to pay for a value: for each forward press; for each press in the shorter direction; or once if it is not 0.
FORWARD, BOTH, ONCE = range(3)

PriceRow = tuple[int, ...]  # an unknown's price for each value, and -1 for those that it cannot take


class Prices:
    """The prices of some unknowns mod k. Each unknown has a cost of one press, a way to pay and a stride.

    Unknowns that agree in all three are of one **kind**. The tables here have a row for each kind and a column for each
    value.
    """

    def __init__(
        self, k: int, costs: Array, ways: Array | int = FORWARD, strides: Array | int = 1, tie_break: str = "presses"
    ):
        self.k = k
        self.tie_break = tie_break
        self.prefers_more_presses = tie_break != "counts"
        self.costs, self.ways, self.strides = np.broadcast_arrays(costs, ways, strides)
        # In the plain case every value is its own count, so no table is needed.
        self.plain = not self.ways.any() and bool((self.strides == 1).all())

    def __len__(self) -> int:
        return len(self.costs)

    def take(self, unknowns: Array) -> "Prices":
        return Prices(self.k, self.costs[unknowns], self.ways[unknowns], self.strides[unknowns], self.tie_break)

    @cached_property
    def _kinds(self) -> tuple[Array, Array]:
        """The first unknown of each kind, as a column, and the kind of each unknown."""
        keys = (self.costs * 3 + self.ways) * 257 + self.strides  # there are 3 ways, and a stride is at most 256
        _, first, kind = np.unique(keys, return_index=True, return_inverse=True)
        return first[:, None], kind

    @property
    def kind(self) -> Array:
        """For each unknown, its row in the tables."""
        return self._kinds[1]

    @cached_property
    def possible(self) -> Array:
        """A table of whether the value is a multiple of the kind's stride."""
        return np.asarray(np.arange(self.k) % self.strides[self._kinds[0]] == 0)

    @cached_property
    def _count_table(self) -> Array:
        """A table of the signed count for each value. A half turn goes the way that the tie-break prefers."""
        first = self._kinds[0]
        forward = np.arange(self.k) // self.strides[first]
        period = self.k // self.strides[first]
        prefers_backward = 2 * forward > period if self.prefers_more_presses else 2 * forward >= period
        is_backward = (self.ways[first] == BOTH) & prefers_backward
        return np.where(self.possible, np.where(is_backward, forward - period, forward), 0)

    @cached_property
    def table(self) -> Array:
        """A table of the price of each value. Impossible values are priced 0."""
        first, counts = self._kinds[0], self._count_table
        paid_presses = np.where(self.ways[first] == ONCE, counts != 0, abs(counts))
        return np.asarray(paid_presses * self.costs[first])

    @cached_property
    def rows(self) -> list[PriceRow]:
        """The prices of each unknown, as tuples that can be hashed."""
        rows = list(map(tuple, np.where(self.possible, self.table, -1).tolist()))
        return list(map(rows.__getitem__, self.kind.tolist()))

    @cached_property
    def most(self) -> int:
        """The greatest total cost that any values can have."""
        return int(self.table.max(axis=1)[self.kind].sum())

    def dearest(self) -> Array:
        """The dearest value of each unknown."""
        return np.asarray(self.table.argmax(axis=1)[self.kind].astype(np.uint8))

    def is_half_turn(self, unknown: int) -> Array:
        """For each value of the unknown, whether it is a half turn."""
        is_both = self.ways[unknown] == BOTH and self.k // self.strides[unknown] % 2 == 0
        return np.asarray((2 * np.arange(self.k) == self.k) & is_both)

    def per_unknown(self, values: Array) -> Array:
        """The price of each value, in an array of the same shape. The last axis runs over the unknowns."""
        return np.asarray(values * self.costs if self.plain else self.table[self.kind, values])

    def of(self, values: Array) -> Array:
        """The cost of each row of values."""
        return np.asarray(values @ self.costs if self.plain else self.per_unknown(values).sum(axis=-1))

    def counts(self, values: Array) -> Array:
        """The signed count that each value stands for."""
        return values if self.plain else self._count_table[self.kind, values]

    def keys(self, values: Array) -> Array:
        """Bytes that sort lexicographically into tie-break order."""
        ranks = values if self.plain else self._ranks[self.kind, values]
        return ~ranks if self.prefers_more_presses else ranks

    def every_key(self) -> Array:
        """The key of every value of every unknown, with a row for each value and a column for each unknown."""
        return self.keys(np.arange(self.k, dtype=np.uint8).repeat(len(self)).reshape(self.k, -1))

    @cached_property
    def _ranks(self) -> Array:
        """A table of each value's rank among its kind's values, by `weight_of` its count."""
        return np.argsort(np.argsort(weight_of(self._count_table), kind="stable")).astype(np.uint8)


def weight_of(counts: Array) -> Array:
    """Sort keys that order a switch's counts by its forward presses, and then by its backward ones."""
    wide = counts.astype(np.int64)
    return np.where(wide > 0, wide << 16, -wide)  # no count reaches 2^16
