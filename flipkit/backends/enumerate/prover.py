"""Enumeration's two methods: try every press vector, or every board. Where order matters, only the boards will do."""

from collections.abc import Iterator
from functools import cached_property

from flipkit.backends.enumerate.boards import Boards
from flipkit.backends.enumerate.vectors import Vectors
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.progress import Progress
from flipkit.backends.shared.prover import Outcome, Prover
from flipkit.model.layout import Array
from flipkit.model.problem import Problem


class Enumeration(Prover):
    """Looks each board up in a table of either kind, which is built for the first board and serves the later ones."""

    backend = "enumerate"

    def __init__(self, problem: Problem, kind: type[Vectors | Boards]) -> None:
        super().__init__(problem)
        self._kind = kind

    @cached_property
    def _table(self) -> Vectors | Boards:
        return self._kind(self.problem)

    def outcomes(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Outcome]:
        is_solved = False
        for solution in self._table.cheapest(board, limits, progress):
            is_solved = True
            progress.trail = self._table.trail
            yield Outcome(self.backend, solution)
        if not is_solved:
            progress.trail = self._table.trail
            yield Outcome(self.backend, reason=self._table.proof)
