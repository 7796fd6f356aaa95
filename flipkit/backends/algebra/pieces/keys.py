"""Short keys for effects.

An effect's **key** is a few fixed, random sums of its rows mod k, packed into one integer. Keys add up as effects do.
Different effects seldom share a key, but they may.
"""

import numpy as np

from flipkit.model.layout import Array


class Keys:
    """The keys of effects on so many rows. Each sum has a field of bits, with one spare bit for a carry."""

    def __init__(self, rows: int, k: int) -> None:
        self._k, self._carry_bit = k, (k - 1).bit_length()
        self._field_units = 1 << np.arange(0, 63 - self._carry_bit, self._carry_bit + 1, dtype=np.int64)
        self._ones = int(self._field_units.sum())  # a 1 in every field
        self._weights = np.random.default_rng(0).integers(k, size=(rows, len(self._field_units)))

    def of(self, effects: Array) -> Array:
        return np.asarray(effects @ self._weights % self._k @ self._field_units)

    def add(self, a: Array, b: Array) -> Array:
        """Add the fields, and take k from each that has reached it. Such a field is one that the bias makes carry."""
        total = a + b
        bias = ((1 << self._carry_bit) - self._k) * self._ones
        return np.asarray(total - ((total + bias) >> self._carry_bit & self._ones) * self._k)

    def every_sum(self, choices: list[Array]) -> Array:
        """The key of every sum of one from each array, with the last array's choice changing fastest."""
        sums = np.zeros(1, np.int64)
        for keys in choices:
            sums = self.add(sums[:, None], keys).ravel()
        return sums
