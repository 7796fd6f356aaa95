"""Quiet patterns where the lights' states differ, or are too many for algebra's bytes.

The group splits by prime. Mod a prime power, an entry with the fewest factors of the prime divides all the others, so
it clears its row and column exactly. That leaves a diagonal, the Smith form, from which the orders can be read.
"""

import math
from collections.abc import Iterator
from itertools import zip_longest

import numpy as np

from flipkit.backends.shared.base import TooLarge
from flipkit.backends.shared.limits import Limits
from flipkit.model.layout import Array

MOST_CELLS = 2**21

Pattern = tuple[int, list[int]]  # its order, and a count for each column


def require_small(rows: int, columns: int) -> None:
    if max(rows, columns) * columns > MOST_CELLS:
        raise TooLarge(f"with such states, analyze takes up to {MOST_CELLS:,} pairs of a switch and a light or switch")


def quiet_patterns(matrix: Array, states: list[int], periods: list[int], limits: Limits) -> list[Pattern]:
    """Generators of the counts that change no row mod its states. Each one's order divides the next."""
    primes = _primes({*states, *periods})
    by_prime = [sorted(_of_prime(matrix, states, periods, p, limits), reverse=True) for p in primes]
    patterns = []
    for coprime in zip_longest(*by_prime, fillvalue=(1, [0] * len(periods))):
        limits.check()
        orders, counts = zip(*coprime, strict=True)
        patterns.append((math.prod(orders), [sum(own) % k for *own, k in zip(*counts, periods, strict=True)]))
    return patterns[::-1]


def _of_prime(matrix: Array, states: list[int], periods: list[int], p: int, limits: Limits) -> Iterator[Pattern]:
    row_powers, powers = (np.array([math.gcd(k, p**16) for k in ks], np.int64) for ks in (states, periods))
    q = int(max(*row_powers, *powers, 1))
    divisors, basis = _diagonalised(matrix % q * (q // row_powers)[:, None] % q, q, limits)
    kernel = basis * (q // divisors) % q
    # Counts that differ by a period are the same, so the group is the image of the kernel with periods scaled to q.
    divisors, basis = _diagonalised(kernel * (q // powers)[:, None] % q, q, limits)
    # What a count mod the prime's share of its period is mod the whole period, if it is 0 mod the other shares.
    lifts = [k // power * pow(k // power, -1, power) for k, power in zip(periods, powers.tolist(), strict=True)]
    for column in np.flatnonzero(divisors < q):
        limits.check()
        counts = kernel @ basis[:, column] % q
        yield q // int(divisors[column]), list(map(int.__mul__, counts.tolist(), lifts))


def _diagonalised(matrix: Array, q: int, limits: Limits) -> tuple[Array, Array]:
    """Independent combinations of the columns, and for each the greatest divisor of q that divides its image."""
    columns = matrix.shape[1]
    divisors, basis = np.full(columns, q), np.eye(columns, dtype=np.int64)
    common = np.gcd(np.arange(q), q)
    while matrix.any():
        limits.check()
        row, column = np.unravel_index(common[matrix].argmin(), matrix.shape)
        divisors[column] = divisor = int(common[matrix[row, column]])
        times = matrix[row] // divisor * pow(int(matrix[row, column]) // divisor, -1, q) % q
        others = np.flatnonzero(times)
        matrix[:, others] = (matrix[:, others] - matrix[:, [column]] * times[others]) % q
        others = others[others != column]
        basis[:, others] = (basis[:, others] - basis[:, [column]] * times[others]) % q
    return divisors, basis


def _primes(numbers: set[int]) -> Iterator[int]:
    rest, p = math.lcm(*numbers), 1
    while rest > 1:
        if rest % (p := p + 1) == 0:
            rest //= math.gcd(rest, p**16)
            yield p
