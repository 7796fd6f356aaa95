"""Short keys for effects.

An effect's **key** is a few fixed, random sums of its rows mod k, packed into one integer. Keys add up as effects do.
Different effects seldom share a key, but they may.
"""

import numpy as np

from flipkit.backends.algebra.modular import Words
from flipkit.model.layout import Array


class Keys:
    """The keys of effects on so many rows."""

    def __init__(self, rows: int, k: int) -> None:
        self._k, self._words = k, Words(k)
        self._weights = np.random.default_rng(0).integers(k, size=(rows, self._words.digits))
        self.add = self._words.add

    def of(self, effects: Array) -> Array:
        return self._words.pack((effects @ self._weights % self._k).astype(np.uint8))

    def every_sum(self, choices: list[Array]) -> Array:
        """The key of every sum of one from each array, with the last array's choice changing fastest."""
        sums = np.zeros(1, np.uint64)
        for keys in choices:
            sums = self.add(sums[:, None], keys).ravel()
        return sums
