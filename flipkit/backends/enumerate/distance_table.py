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


class BoardNumbers:
    """Each board as a number, whose digits are its states, with the last light's lowest."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self.radices = problem, problem.states.tolist()
        self.places = [math.prod(self.radices[light + 1 :]) for light in range(problem.lights)]

    def states(self, numbers: Array) -> Array:
        """The boards that have these numbers, a row for each."""
        return np.array([numbers // place % k for place, k in zip(self.places, self.radices, strict=True)]).T

    def ends(self) -> Array:
        """The numbers of the boards at which a solution may end."""
        problem = self._problem
        if problem.uniform and not problem.closest:
            return np.arange(problem.modulus, dtype=np.int64) * sum(self.places)
        lights = zip(problem.goal.tolist(), self.radices, strict=True)
        end_states = [np.arange(k) if goal == ANY or problem.closest else np.array([goal]) for goal, k in lights]
        return every_number(end_states, self.places)


class Tallies:
    """The quotas' tallies, as the highest digits of an entry's number.

    They count the presses from a board to the end. So they are 0 at an end, and undoing a move raises them. The tally
    of a quota with no most stays at its least once it is there.

    `size` is the number of entries. `kept` has those of board 0 whose tallies keep the quotas.
    """

    def __init__(self, problem: Problem) -> None:
        quotas = problem.quotas
        self._quotas, self._tops, self._has_most = quotas, quotas.tops, quotas.has_most
        self._places: dict[int, int] = {}  # a quota whose top is 0 has only one tally, and needs no digit
        self.size = problem.boards
        for quota in np.flatnonzero(self._tops).tolist():
            self._places[quota] = self.size
            self.size *= int(self._tops[quota]) + 1
        kept = [np.arange(quotas.least[quota], self._tops[quota] + 1) for quota in self._places]
        self.kept = every_number(kept, list(self._places.values()))

    def moved(self, numbers: Array, sources: Array, switch: int, undo: bool) -> tuple[Array, Array]:
        """The numbers with the tallies as they can be after a press, or before it. `sources` go with their numbers."""
        if not self._quotas:
            return numbers, sources
        for quota in self._quotas.of(switch):
            place, top = self._places.get(quota, 1), self._tops[quota]
            tallies = numbers // place % (top + 1)
            steps = tallies < top if undo else tallies > 0
            stays = (tallies == top) & ~self._has_most[quota]
            numbers = np.concatenate([numbers[steps] + (place if undo else -place), numbers[stays]])
            sources = np.concatenate([sources[steps], sources[stays]])
        return numbers, sources
