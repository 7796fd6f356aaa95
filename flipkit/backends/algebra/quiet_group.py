"""The group of quiet patterns of a puzzle whose lights differ in their states, or have too many states for a System.

Each switch counts mod its own period, so the group is the kernel of the matrix of steps, modulo the multiples of those
periods. It splits by the Chinese remainder theorem into a group for each prime, and each of those takes two
eliminations.
"""

import math
from itertools import zip_longest

import numpy as np

from flipkit.backends.algebra.modular import crt_coefficient, mod, prime_powers, product, scale
from flipkit.backends.algebra.smith_form import smith_form
from flipkit.backends.shared.limits import TooLarge
from flipkit.backends.shared.work import Work
from flipkit.model.layout import Array

MOST_CELLS = 2**21

Pattern = tuple[int, list[int]]  # its order, and a count for each column


def require_small(rows: int, columns: int) -> None:
    """Raise TooLarge unless `quiet_patterns` can take a matrix of this shape."""
    if max(rows, columns) * columns > MOST_CELLS:
        raise TooLarge(
            f"with such states, analyze needs switches times lights, and switches squared, within {MOST_CELLS:,}"
        )


def quiet_patterns(matrix: Array, states: list[int], periods: list[int]) -> Work[list[Pattern]]:
    """Generators of the counts that change no row mod its states. Each one's order divides the next."""
    primes = sorted({p for k in set(states) for p in prime_powers(k)})
    by_prime = []
    for p in primes:
        by_prime.append(sorted((yield from _of_prime(matrix, states, periods, p)), reverse=True))
    patterns = []
    for coprime in zip_longest(*by_prime, fillvalue=(1, [0] * len(periods))):
        yield None
        orders, counts = zip(*coprime, strict=True)
        summed = [sum(terms) % period for *terms, period in zip(*counts, periods, strict=True)]
        patterns.append((math.prod(orders), summed))
    return patterns[::-1]


def _of_prime(matrix: Array, states: list[int], periods: list[int], p: int) -> Work[list[Pattern]]:
    """Generators of the patterns whose orders are powers of p.

    Every row and period is scaled up to q, the greatest power of p in any of them, so that one modulus serves for all.
    """
    # No light has more than 2^16 states, so a gcd with p^16 is the greatest power of p that divides the number.
    row_powers = np.array([math.gcd(k, p**16) for k in states], np.int64)
    powers = np.array([math.gcd(period, p**16) for period in periods], np.int64)
    q = int(max(*row_powers, *powers, 1))
    kernel = (yield from smith_form(mod(matrix % q * (q // row_powers)[:, None], q), p, q)).patterns()
    # Counts that differ by a period are the same, so the group is the image of the kernel with periods scaled to q.
    basis, divisors = (yield from smith_form(scale(kernel, (q // powers)[:, None], q), p, q)).basis()
    lifts = [crt_coefficient(power, period) for power, period in zip(powers.tolist(), periods, strict=True)]
    patterns = []
    for counts, divisor in zip(product(kernel, basis, q).T, divisors, strict=True):
        yield None
        if divisor < q:
            lifted = [count * lift for count, lift in zip(counts.tolist(), lifts, strict=True)]
            patterns.append((q // divisor, lifted))
    return patterns
