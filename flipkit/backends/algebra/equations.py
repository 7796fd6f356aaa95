"""What elimination alone says about a Problem's boards. The back end and the jobs both ask here."""

from functools import cached_property

from flipkit.backends.algebra.elimination import Elimination
from flipkit.backends.algebra.system import Reduction, System
from flipkit.backends.limits import Limits
from flipkit.model.layout import Array
from flipkit.model.problem import Problem


class Equations:
    """Each stage is worked out when it is first needed, within that caller's limits, and then kept."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._elimination: Elimination | None = None

    @cached_property
    def reduction(self) -> Reduction:
        return Reduction(self.problem)

    @property
    def system(self) -> System:
        return self.reduction.system

    def elimination(self, limits: Limits) -> Elimination:
        self._elimination = self._elimination or Elimination(self.system, limits)
        return self._elimination

    def solve(self, boards: Array, limits: Limits) -> tuple[Array, Array]:
        """For each board, some solution of the System and weights on the lights: a certificate, unless all are 0."""
        solutions, certificates = self.elimination(limits).solve(self.reduction.targets(boards), limits)
        return solutions, self.reduction.weights(certificates)

    def refutes(self, board: Array, limits: Limits) -> bool:
        return bool(self.solve(board[None], limits)[1].any())
