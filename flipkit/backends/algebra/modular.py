"""Arithmetic mod k on arrays. k need not be prime, so only units have inverses.

Values are bytes, which is what makes the searches fast. Only `analyze` has k above 256, and then they are 16 bits.
"""

from functools import cache
from math import gcd

import numpy as np

from flipkit.model.layout import Array


def value_type(k: int) -> type[np.unsignedinteger]:
    return np.uint8 if k <= 256 else np.uint16


def _product_type(k: int) -> type[np.unsignedinteger]:
    """It holds one value plus the product of two."""
    return np.uint16 if k <= 256 else np.uint32


def mod(values: Array, k: int) -> Array:
    """NumPy vectorises division by a constant, but not the remainder."""
    return np.asarray(values & k - 1 if k & k - 1 == 0 else values - values // k * k).astype(value_type(k))


def add(a: Array, b: Array, k: int, times: Array | int | None = None) -> Array:
    """`a + b`, or `a + times * b` for `times` in 0..k-1."""
    if k == 2:
        return np.asarray(a ^ (b if times is None else b & np.asarray(times, np.uint8)))
    if times is None and k <= 128:
        return np.asarray(np.minimum(total := a + b, total - k))  # below k, the difference wraps round
    return mod(a + np.asarray(1 if times is None else times, _product_type(k)) * b, k)


def scale(values: Array, times: Array | int, k: int) -> Array:
    return mod(np.asarray(times, _product_type(k)) * values, k)


def product(a: Array, b: Array, k: int) -> Array:
    """The matrix product, a slab of rows at a time, in floats because BLAS is fast. It is exact all the same.

    Every partial sum is a whole number of at most len(b)·(k-1)². A float32 holds all of those below 2^24. A float64
    holds all below 2^53, which takes 2^37 rows to pass with 256 states, and 2^21 with 65,536. Neither fits in memory
    or is allowed.
    """
    exact, whole = ("float32", "int32") if len(b) * (k - 1) ** 2 < 2**24 else ("float64", "int64")
    right: Array = b.astype(exact)
    result = np.empty((len(a), b.shape[1]), value_type(k))
    slab = max(1, 2**22 // max(*b.shape, 1))
    for at in range(0, len(a), slab):
        result[at : at + slab] = mod((a[at : at + slab].astype(exact) @ right).astype(whole), k)
    return result


@cache
def prime_powers(k: int) -> dict[int, int]:
    """Each prime in k, with its greatest power that divides k."""
    powers: dict[int, int] = {}
    rest, p = k, 2
    while rest > 1:
        while rest % p == 0:
            powers[p], rest = powers.get(p, 1) * p, rest // p
        p += 1
    return powers


@cache
def inverses(k: int) -> Array:
    """Each unit's inverse, and 0 for the rest."""
    return np.array([pow(value, -1, k) if gcd(value, k) == 1 else 0 for value in range(k)], value_type(k))


@cache
def normalisers(k: int) -> Array:
    """For each value, a unit that turns it into its greatest common divisor with k."""
    units = np.flatnonzero(inverses(k))
    values = np.arange(k)[:, None]
    return np.asarray(units[(values * units % k == np.gcd(values, k) % k).argmax(axis=1)], np.uint8)


def as_strings(rows: Array) -> Array:
    """Each row of bytes as one value that sorts lexicographically."""
    return np.ascontiguousarray(rows).view(f"S{rows.shape[1]}")[:, 0]


class Words:
    """Short vectors mod k, packed into 64 bits. Above two states each digit has a spare bit, to catch its carry."""

    def __init__(self, k: int) -> None:
        self._k = k
        self._width = 1 if k == 2 else (k - 1).bit_length() + 1
        self.digits = 64 // self._width
        self._places = np.uint64(1) << np.arange(self.digits, dtype=np.uint64) * np.uint64(self._width)
        self._ones = self._places.sum()

    def pack(self, vectors: Array) -> Array:
        return np.asarray(vectors @ self._places[: vectors.shape[-1]])

    def add(self, a: Array, b: Array) -> Array:
        if self._k == 2:
            return np.asarray(a ^ b)
        total, top = a + b, self._width - 1
        reached_k = (total + self._ones * (2**top - self._k)) >> top & self._ones
        return np.asarray(total - reached_k * self._k)
