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
    """An integer type that holds one value plus the product of two."""
    return np.uint16 if k <= 256 else np.uint32


def mod(values: Array, k: int) -> Array:
    """`values % k`, but faster: NumPy vectorises masks and division by a constant, and not the remainder."""
    is_power_of_two = k & (k - 1) == 0
    remainders = values & (k - 1) if is_power_of_two else values - values // k * k
    return np.asarray(remainders).astype(value_type(k))


def add(a: Array, b: Array, k: int, times: Array | int | None = None) -> Array:
    """`a + b`, or `a + times * b` for `times` in 0..k-1, mod k. With `times = k - 1` it subtracts."""
    if k == 2:
        return np.asarray(a ^ (b if times is None else b & np.asarray(times, np.uint8)))
    if times is None and k <= 128:
        total = a + b
        return np.asarray(np.minimum(total, total - k))  # if total < k, the unsigned difference wraps round and loses
    return mod(a + np.asarray(1 if times is None else times, _product_type(k)) * b, k)


def scale(values: Array, times: Array | int, k: int) -> Array:
    return mod(np.asarray(times, _product_type(k)) * values, k)


def product(a: Array, b: Array, k: int) -> Array:
    """The matrix product mod k, a slab of rows at a time. It uses floats because BLAS is fast, and is still exact.

    Every partial sum is a whole number of at most len(b)·(k-1)². A float32 holds every such number below 2^24, and a
    float64 every one below 2^53. To pass that, b would need 2^37 rows with 256 states, or 2^21 rows with 65,536 states.
    The first does not fit in memory, and the second is not allowed.
    """
    float_type, integer_type = ("float32", "int32") if len(b) * (k - 1) ** 2 < 2**24 else ("float64", "int64")
    right: Array = b.astype(float_type)
    result = np.empty((len(a), b.shape[1]), value_type(k))
    slab = max(1, 2**22 // max(*b.shape, 1))
    for start in range(0, len(a), slab):
        rows = slice(start, start + slab)
        result[rows] = mod((a[rows].astype(float_type) @ right).astype(integer_type), k)
    return result


@cache
def prime_powers(k: int) -> dict[int, int]:
    """Each prime in k, with its greatest power that divides k."""
    powers: dict[int, int] = {}
    rest, p = k, 2
    while rest > 1:
        while rest % p == 0:
            powers[p] = powers.get(p, 1) * p
            rest //= p
        p += 1
    return powers


def crt_coefficient(power: int, k: int) -> int:
    """The number that lifts a value mod a prime power of k to one mod k. It is 1 mod that power, and 0 mod the rest."""
    rest = k // power
    return rest * pow(rest, -1, power)


@cache
def inverses(k: int) -> Array:
    """A table of each value's inverse mod k, with 0 for the values that have none."""
    return np.array([pow(value, -1, k) if gcd(value, k) == 1 else 0 for value in range(k)], value_type(k))


@cache
def normalisers(k: int) -> Array:
    """A table that has, for each value v, a unit u such that u·v ≡ gcd(v, k) (mod k)."""
    units = np.flatnonzero(inverses(k))
    values = np.arange(k)[:, None]
    return np.asarray(units[(values * units % k == np.gcd(values, k) % k).argmax(axis=1)], np.uint8)


def as_strings(rows: Array) -> Array:
    """Each row of bytes as one value that sorts lexicographically."""
    return np.ascontiguousarray(rows).view(f"S{rows.shape[1]}")[:, 0]


class Words:
    """Arithmetic on short vectors mod k, each packed into one 64-bit word that holds up to `digits` values.

    With more than two states each digit has a spare top bit, so that a sum never carries into the next digit.
    """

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
        total = a + b
        spare_bit = self._width - 1
        # Adding 2^spare_bit - k to a digit sets its spare bit exactly if the digit is at least k.
        reached_k = ((total + self._ones * (2**spare_bit - self._k)) >> spare_bit) & self._ones
        return np.asarray(total - reached_k * self._k)
