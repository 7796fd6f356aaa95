"""The `auto` back end: it holds the others, and chooses by a puzzle's structure.

Where it cannot be told beforehand which will be the fastest, they take turns.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from flipkit.backends.algebra.backend import FEW_SWITCHES, Algebra
from flipkit.backends.algebra.reduction import idle_twins
from flipkit.backends.enumerate.backend import Enumerate
from flipkit.backends.integer.backend import Integer
from flipkit.backends.paths.backend import Paths
from flipkit.backends.sat.backend import Sat
from flipkit.backends.sat.cores import Cores
from flipkit.backends.shared.base import Backend, Bulk, Outcome, Support
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.progress import Progress
from flipkit.backends.shared.turns import Shares, in_turns
from flipkit.model.layout import Array
from flipkit.model.problem import Problem

FEW_BOARDS = 2**12  # that take less time to try than Numba or CP-SAT take to load
SMALL_SHARE, LARGE_SHARE = 0.3, 100
MOST_SWITCHES = 4000  # for another back end to stand a chance


class Auto(Backend):
    name = "auto"

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._algebra = Algebra(problem) if Algebra.supports(problem) else None

    @classmethod
    def supports(cls, problem: Problem) -> Support:
        supports = (kind.supports(problem) for kind in (Algebra, Paths, Integer, Enumerate))
        return Support() if any(supports) else Sat.supports(problem)

    def outcomes(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Outcome]:
        backends = self._others if self._algebra is None else self._beside(self._algebra, board, limits, progress)
        return in_turns(backends, board, limits, progress)

    def bulk(self) -> Bulk | None:
        return self._algebra.bulk() if self._algebra else None

    @cached_property
    def _others(self) -> Shares:
        """For a puzzle that algebra does not take."""
        problem = self.problem
        if Enumerate.work(problem) <= FEW_BOARDS:
            return {Enumerate(problem): 1}
        kinds: list[type[Backend]] = [Paths] if problem.ordered else [Integer, Enumerate, Sat]
        able = (kind for kind in kinds if kind.supports(problem))
        return {kind(problem): SMALL_SHARE if at else 1 for at, kind in enumerate(able)}

    def _beside(self, algebra: Algebra, board: Array, limits: Limits, progress: Progress) -> Shares:
        """Algebra, and a rival where its conflicts are local: SAT's cores find those one by one, or CP-SAT does."""
        problem = self.problem
        if problem.switches > MOST_SWITCHES or (idle_twins(problem).any() and not problem.closest):
            return {algebra: 1}
        progress.stats.begin("elimination")
        system, is_loose = algebra.reduction.system, algebra.is_loose(limits)
        if not (is_loose or problem.closest) or (system.columns > FEW_SWITCHES and algebra.plan(limits)):
            return {algebra: 1}
        if algebra.reduction.solve(board[None], limits)[1].any():
            # Only algebra has certificates, so it alone says that a board is unsolvable. It solves each of the
            # nearest boards in turn, though, and those can be too many.
            is_open = problem.closest and Integer.supports(problem)
            return {algebra: 1, Integer(problem): SMALL_SHARE} if is_open else {algebra: 1}
        kind: type[Backend] = Cores if system.states == 2 else Integer
        if not is_loose or not kind.supports(problem):
            return {algebra: 1}
        # Buckets are sure to finish, but must wait for Numba. Then the rival gets little more than a head start.
        rival = kind(replace(problem, closest=False))
        return {rival: 1, algebra: LARGE_SHARE if algebra.plan(limits) else SMALL_SHARE}
