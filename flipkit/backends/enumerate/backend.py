"""Every press vector or every board, whichever are fewer. Where order matters, only the boards will do."""

import math
from collections.abc import Iterator
from functools import cached_property

from flipkit.backends.enumerate.boards import MOST_BOARDS, Boards
from flipkit.backends.enumerate.vectors import MOST_TAILS, MOST_VECTORS, Vectors, choices
from flipkit.backends.shared.base import Backend, Outcome, Support
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.progress import Progress
from flipkit.model.layout import Array
from flipkit.model.problem import Problem

VECTORS_A_BOARD = 200  # that can be tried in the time that one board takes


class Enumerate(Backend):
    name = "enumerate"

    @classmethod
    def supports(cls, problem: Problem) -> Support:
        if cls.work(problem) < math.inf:
            return Support()
        vectors = "" if problem.ordered else f"2^{math.log2(MOST_VECTORS):.0f} press vectors and more than "
        return Support(f"there are more than {vectors}2^{math.log2(MOST_BOARDS):.0f} boards to try")

    @staticmethod
    def work(problem: Problem) -> float:
        """The time that it would take, in boards."""
        vectors = _vectors(problem)
        return min(vectors / VECTORS_A_BOARD + min(vectors, MOST_TAILS), _boards(problem))

    @cached_property
    def _method(self) -> Vectors | Boards:
        return Boards(self.problem) if self.work(self.problem) == _boards(self.problem) else Vectors(self.problem)

    def outcomes(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Outcome]:
        solved = False
        for solution in self._method.cheapest(board, limits, progress):
            solved = True
            yield Outcome(self.name, solution)
        if not solved:
            yield Outcome(self.name, reason=self._method.proof)


def _vectors(problem: Problem) -> float:
    if problem.ordered:
        return math.inf
    count = 1
    for switch in range(problem.switches):
        own = choices(problem, switch)
        if (count := count * (own.stop - own.start)) > MOST_VECTORS:
            return math.inf
    return count


def _boards(problem: Problem) -> float:
    return problem.boards if problem.has_at_most(MOST_BOARDS) else math.inf
