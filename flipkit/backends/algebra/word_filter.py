"""A quick test that turns away most words that are not in a large table."""

import numpy as np

from flipkit.model.layout import Array

ROOM = 15  # slots for each word, at the least
SPREAD = np.uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio: the multiplier of Fibonacci hashing


class WordFilter:
    """The hashes of some 64-bit words. Where nearly every look-up fails, they say so faster than a binary search."""

    def __init__(self, words: Array) -> None:
        self._bits = (ROOM * len(words)).bit_length()
        self._is_set = np.zeros(2**self._bits, bool)
        self._is_set[self._hashes(words)] = True

    def _hashes(self, words: Array) -> Array:
        return np.asarray(words * SPREAD >> np.uint64(64 - self._bits)).view(np.int64)

    def likely(self, words: Array) -> Array:
        """The positions of those words that may be among the filter's own. None that is among them is left out."""
        return np.flatnonzero(self._is_set[self._hashes(words)])
