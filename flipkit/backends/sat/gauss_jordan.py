"""Congruences between unknowns, and others that follow from them.

A SAT solver cannot add one parity constraint to another, so it stalls on systems that row reduction would untangle.
Any sum of rows is true of every solution, so the reduced rows can stand beside the originals, which remain the
definition. This elimination shares nothing with the back end `algebra`.
"""

from collections.abc import Iterator
from math import gcd
from typing import NamedTuple

import numpy as np

from flipkit.backends.shared.work import Work
from flipkit.model.layout import Array

MOST_CELLS = 2**22  # in a system that is worth reducing
MOST_RESIDUES = 32  # a sum mod more than this is added in binary, and not kept as a literal for each value
MOST_SUMS = 2**20  # values of running sums that the reduced rows may add


class Equation(NamedTuple):
    """The unknowns, each times its step, sum to `target` mod `modulus`, or exactly if that is 0."""

    steps: dict[int, int]
    target: int
    modulus: int


def reduced(rows: list[Equation], unknowns: int) -> Work[list[Equation]]:
    """The rows in reduced form, for each prime power in their moduli; none where that would not pay."""
    if len(rows) * unknowns > MOST_CELLS:
        return []
    implied = []
    for p, q in _prime_powers({row.modulus for row in rows}):
        table = np.zeros((len(rows), unknowns + 1), np.int64)
        for line, row in zip(table, rows, strict=True):
            scale = q // gcd(q, row.modulus)  # times this, the row holds mod q
            line[[*row.steps, -1]] = np.array([*row.steps.values(), row.target], np.int64) * scale % q
        yield from _reduce(table, p, q)
        for *steps, target in table[table.any(axis=1)].tolist():
            implied.append(Equation({unknown: step for unknown, step in enumerate(steps) if step}, target, q))
    running_sums = sum(len(row.steps) * min(row.modulus, MOST_RESIDUES) for row in implied)
    return implied if running_sums <= MOST_SUMS else []


def _reduce(table: Array, p: int, q: int) -> Work[None]:
    """Gauss-Jordan mod q, a power of p. Pivots are units while there are any, then p times a unit, and so on."""
    unused = np.ones(len(table), bool)  # the rows that have not been pivots
    power = 1
    while power < q:
        for column in range(table.shape[1] - 1):
            yield None
            candidates = np.flatnonzero(unused & (table[:, column] % (power * p) != 0))
            if len(candidates):
                pivot = candidates[0]
                unused[pivot] = False
                table[pivot] = table[pivot] * pow(int(table[pivot, column]) // power, -1, q) % q
                times = table[:, column] // power
                times[pivot] = 0
                others = np.flatnonzero(times)
                table[others] = (table[others] - times[others, None] * table[pivot]) % q
        power *= p


def _prime_powers(moduli: set[int]) -> Iterator[tuple[int, int]]:
    """Each prime in the moduli, with its greatest power that divides one. No modulus passes 2^16."""
    for p in range(2, max(moduli, default=0) + 1):
        if powers := [gcd(modulus, p**16) for modulus in moduli if modulus % p == 0]:
            moduli = {modulus // gcd(modulus, p**16) for modulus in moduli}
            yield p, max(powers)
