"""Enumeration's two methods: try every press vector, or every board. Where order matters, only the boards will do."""

from collections.abc import Iterator
from functools import cached_property

from flipkit.backends.enumerate.boards import Boards
from flipkit.backends.enumerate.vectors import Vectors
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.progress import Progress
from flipkit.backends.shared.prover import Outcome, Prover
from flipkit.model.layout import Array


class ByVectors(Prover):
    """Tries every vector of counts. Its table is built for the first board, and serves the later ones."""

    backend = "enumerate"

    @cached_property
    def _table(self) -> Vectors | Boards:
        return Vectors(self.problem)

    def outcomes(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Outcome]:
        is_solved = False
        for solution in self._table.cheapest(board, limits, progress):
            is_solved = True
            yield Outcome(self.backend, solution)
        if not is_solved:
            yield Outcome(self.backend, reason=self._table.proof)


class ByBoards(ByVectors):
    """The same, with a table of every board's distance from the goal."""

    @cached_property
    def _table(self) -> Vectors | Boards:
        return Boards(self.problem)
