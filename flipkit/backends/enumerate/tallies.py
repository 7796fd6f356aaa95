"""The quotas' tallies, as the highest digits of an entry's number in the table of distances.

They count the presses from a board to the end. So they are 0 at an end, and undoing a move raises them. The tally of a
quota with no most stays at its least once it is there.
"""

import numpy as np

from flipkit.backends.enumerate.table import every_number
from flipkit.model.layout import Array
from flipkit.model.problem import Problem


class Tallies:
    """`size` is the number of entries. `kept` has those of board 0 whose tallies keep the quotas."""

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
