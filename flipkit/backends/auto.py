"""The `auto` back end: it holds the others, and chooses by a puzzle's structure.

Where it cannot be told beforehand which will be the fastest, they take turns.
"""

from collections.abc import Iterator
from functools import cached_property

from flipkit.backends.algebra.backend import Algebra
from flipkit.backends.base import Backend, Bulk, Outcome, Support
from flipkit.backends.enumerate.backend import Enumerate
from flipkit.backends.integer.backend import Integer
from flipkit.backends.limits import Limits
from flipkit.backends.paths.backend import Paths
from flipkit.backends.progress import Progress
from flipkit.backends.sat.backend import Sat
from flipkit.backends.sat.cores import Cores
from flipkit.backends.turns import in_turns
from flipkit.model.layout import Array
from flipkit.model.problem import Problem

FEW_BOARDS = 2**12  # that take less time to try than Numba or HiGHS take to load
MOST_SWITCHES = 1200
MOST_STATES = 12
MOST_LIGHTS_A_SWITCH = 8
MOST_SWITCHES_A_PATTERN = 6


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
    def _others(self) -> list[Backend]:
        """For a puzzle that algebra does not take."""
        problem = self.problem
        if Enumerate.work(problem) <= FEW_BOARDS:
            return [Enumerate(problem)]
        kinds: list[type[Backend]] = [Paths] if problem.ordered else [Integer, Enumerate, Sat]
        return [kind(problem) for kind in kinds if kind.supports(problem)]

    def _beside(self, algebra: Algebra, board: Array, limits: Limits, progress: Progress) -> list[Backend]:
        """With many more switches than equations, there are too many quiet patterns to search. But if each switch also
        has few lights, conflicts are local, and a core-guided SAT search finds them one by one."""
        progress.stats.begin("elimination")
        system = algebra.reduction.system
        if not self._is_loose(algebra, limits) and not (self.problem.closest and system.columns <= MOST_SWITCHES):
            return [algebra]
        if not algebra.reduction.solve(board[None], limits)[1].any():
            return [algebra, Cores(self.problem)] if self._is_loose(algebra, limits) else [algebra]
        # Only algebra has certificates, so it alone says that a board is unsolvable.
        is_open = self.problem.closest and system.rows <= 2 * system.columns and Integer.supports(self.problem)
        return [algebra, Integer(self.problem)] if is_open else [algebra]

    @staticmethod
    def _is_loose(algebra: Algebra, limits: Limits) -> bool:
        system, patterns = algebra.reduction.system, len(algebra.reduction.equations.elimination(limits).orders)
        return (
            system.states <= MOST_STATES
            and system.columns <= min(MOST_SWITCHES, MOST_SWITCHES_A_PATTERN * patterns)
            and len(system.step) <= MOST_LIGHTS_A_SWITCH * system.columns
        )
