"""The `auto` back end: algebra, taking turns with SAT on the one kind of system where that is often far faster.

With many more switches than equations there are too many quiet patterns to search. But if each switch also has few
lights, conflicts are local, and a core-guided SAT search finds them one by one. Neither can tell beforehand how long
it will take, so they take turns of doubling length.
"""

import time
from collections.abc import Iterator
from functools import cached_property

from flipkit.backends.algebra.backend import Algebra
from flipkit.backends.base import Backend
from flipkit.backends.watch import GaveUp, Watch
from flipkit.model.layout import Array

FIRST_TURN = 0.2  # seconds
MOST_SWITCHES = 1200  # so few that algebra's first turn always gives a solution or a certificate
MOST_STATES = 12
MOST_LIGHTS_A_SWITCH = 8
MOST_SWITCHES_A_PATTERN = 6


class Auto(Algebra):
    credit = "algebra"

    def solutions(self, target: Array, watch: Watch) -> Iterator[Array]:
        self.credit = "algebra"
        if not self._suits_cores(watch):
            yield from super().solutions(target, watch)
            return
        deadline, turn = watch.deadline, FIRST_TURN
        while True:
            solutions = (super().solutions if self.credit == "algebra" else self._cores.solutions)(target, watch)
            watch.deadline = min(deadline, time.monotonic() + turn)
            try:
                first = next(solutions)
                break
            except GaveUp:
                if watch.deadline == deadline:
                    raise
                self.credit, turn = ("sat", 2 * turn) if self.credit == "algebra" else ("algebra", turn)
            finally:
                watch.deadline = deadline
        yield first
        yield from solutions

    def answers(self, targets: Array) -> tuple[Array, Array]:
        self.credit = "algebra"
        return super().answers(targets)

    def _suits_cores(self, watch: Watch) -> bool:
        system, patterns = self.system, len(self.elimination(watch).orders)
        return (
            system.states <= MOST_STATES
            and system.columns <= min(MOST_SWITCHES, MOST_SWITCHES_A_PATTERN * patterns)
            and len(system.step) <= MOST_LIGHTS_A_SWITCH * system.columns
        )

    @cached_property
    def _cores(self) -> Backend:
        from flipkit.backends.sat.cores import Cores

        return Cores(self.system)
