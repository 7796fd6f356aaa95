"""The size and the storage of the table of distances, which has an entry for each board with each set of tallies."""

import math
import sys

import numpy as np

from flipkit.model.layout import Array
from flipkit.model.problem import Problem
from flipkit.model.symbols import ANY

NEVER = 2**62  # the distance of an entry that is not known to have a solution
# Entries, in a table that has room for all. A browser's Python has 32 bits, and a phone would not grant it 256 MB.
MOST_BOARDS = 2**25 if sys.maxsize > 2**32 else 2**22
MOST_STORED = 2**22  # entries, in a table that stores only those with a solution
MOST_NUMBER = 2**52  # of an entry


def entries(problem: Problem) -> float:
    """How many entries the table must hold at most; infinite if that is too many."""
    quotas = problem.quotas
    if not problem.has_at_most(MOST_NUMBER) or np.count_nonzero(quotas.tops) > MOST_NUMBER.bit_length():
        return math.inf
    size = problem.boards * math.prod((quotas.tops[quotas.tops > 0] + 1).tolist())
    if size <= MOST_BOARDS:
        return size
    # Where the quotas limit every switch, an entry with a solution is an end with one of a few sets of presses undone.
    if size > MOST_NUMBER or (cover := quotas.cover(~problem.locked)) is None:
        return math.inf
    is_free = (problem.goal == ANY) | problem.closest
    stored = math.prod(problem.states[is_free].tolist()) * (problem.modulus if problem.uniform else 1)
    for quota in cover:
        moves = len(group := quotas.group(quota)) + int(problem.reversible[group].sum())
        stored *= math.comb(moves + int(quotas.most[quota]), moves)
    tallies_that_keep_quotas = math.prod((quotas.tops - quotas.least + 1).tolist())
    return stored if max(stored, tallies_that_keep_quotas) <= MOST_STORED else math.inf


class Table:
    """A distance for each number, which is NEVER until it is set. It is read and written an array at a time."""

    def __init__(self, size: int) -> None:
        self._all = np.full(size, NEVER) if size <= MOST_BOARDS else None
        self._stored: dict[int, int] = {}

    def __getitem__(self, numbers: Array) -> Array:
        if self._all is not None:
            return np.asarray(self._all[numbers])
        return np.array([self._stored.get(number, NEVER) for number in numbers.tolist()], np.int64)

    def __setitem__(self, numbers: Array, distances: Array) -> None:
        if self._all is not None:
            self._all[numbers] = distances
        else:
            self._stored.update(zip(numbers.tolist(), distances.tolist(), strict=True))

    def numbers(self) -> Array:
        """Those whose distance has been set, in rising order."""
        return np.array(sorted(self._stored), np.int64) if self._all is None else np.flatnonzero(self._all < NEVER)


def every_number(digits: list[Array], places: list[int]) -> Array:
    """Every number that has one of the given digits at each place."""
    numbers = np.zeros(1, np.int64)
    for choices, place in zip(digits, places, strict=True):
        numbers = np.add.outer(numbers, place * choices.astype(np.int64)).ravel()
    return numbers
