"""The `auto` back end: algebra, taking turns with SAT on the one kind of system where that is often far faster.

With many more switches than equations there are too many quiet patterns to search. But if each switch also has few
lights, conflicts are local, and a core-guided SAT search finds them one by one. Neither can tell beforehand how long
it will take, so they take turns.
"""

from collections.abc import Iterator

from flipkit.backends.algebra.backend import Algebra
from flipkit.backends.base import Backend, Bulk, Outcome, Support
from flipkit.backends.limits import Limits
from flipkit.backends.progress import Progress
from flipkit.backends.sat.cores import Cores
from flipkit.backends.turns import in_turns
from flipkit.model.layout import Array
from flipkit.model.problem import Problem

MOST_SWITCHES = 1200
MOST_STATES = 12
MOST_LIGHTS_A_SWITCH = 8
MOST_SWITCHES_A_PATTERN = 6


class Auto(Backend):
    name = "auto"

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._algebra, self._cores = Algebra(problem), Cores(problem)

    @classmethod
    def supports(cls, problem: Problem) -> Support:
        return Support()

    def outcomes(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Outcome]:
        # Only algebra has certificates, so it alone says that a board is unsolvable.
        if self._suits_cores(limits, progress) and not self._algebra.equations.refutes(board, limits):
            return in_turns([self._algebra, self._cores], board, limits, progress)
        return self._algebra.outcomes(board, limits, progress)

    def bulk(self) -> Bulk | None:
        return self._algebra.bulk()

    def _suits_cores(self, limits: Limits, progress: Progress) -> bool:
        progress.stats.begin("elimination")
        equations = self._algebra.equations
        system, patterns = equations.system, len(equations.elimination(limits).orders)
        return (
            system.states <= MOST_STATES
            and system.columns <= min(MOST_SWITCHES, MOST_SWITCHES_A_PATTERN * patterns)
            and len(system.step) <= MOST_LIGHTS_A_SWITCH * system.columns
        )
