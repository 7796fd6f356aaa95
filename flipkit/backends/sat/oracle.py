"""CaDiCaL, within the limits."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from pysat.solvers import Cadical153

from flipkit.backends.sat.cnf import Clause
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.progress import Stats
from flipkit.backends.shared.tools import Tool

SLICE_SECONDS = 0.1  # the time to aim at between checks of the limits


class Oracle:
    """An incremental solver: `add` gives it a clause, and `model` asks for a model under assumptions."""

    def __init__(self, limits: Limits, stats: Stats) -> None:
        self._solver, self._limits, self._stats = Cadical153(), limits, stats
        # On the main thread python-sat takes over SIGINT, raises an error of its own, and leaves the signal blocked.
        self._worker = ThreadPoolExecutor(1) if Tool.THREADS in limits.tools else None
        self.add: Callable[[Clause], object] = self._solver.add_clause
        self._conflicts_per_slice = 100
        self._conflicts_counted = 0

    def model(self, assumptions: list[int], variables: int) -> set[int] | None:
        """The true literals of the first `variables` variables in some model, or None if there is no model.

        CaDiCaL cannot be interrupted, so it runs in slices of a limited number of conflicts. That number follows the
        time that the last slice took, and at most doubles.
        """
        while True:
            began = time.monotonic()
            verdict = self._verdict(assumptions, self._conflicts_per_slice)
            if verdict is False:
                return None
            if verdict:
                model = set(self._solver.get_model()[:variables])
                return {bit if bit in model else -bit for bit in range(1, variables + 1)}
            scale = SLICE_SECONDS / max(time.monotonic() - began, SLICE_SECONDS / 2)
            self._conflicts_per_slice = max(10, int(self._conflicts_per_slice * scale))

    def _verdict(self, assumptions: list[int], conflicts: int) -> bool | None:
        """Whether the assumptions can hold; None if that takes more conflicts."""
        self._limits.check()
        self._solver.conf_budget(conflicts)
        solve: Callable[[], bool | None] = partial(self._solver.solve_limited, assumptions)
        verdict = self._worker.submit(solve).result() if self._worker else solve()
        total_conflicts = self._solver.accum_stats()["conflicts"]
        self._stats.count(total_conflicts - self._conflicts_counted)
        self._conflicts_counted = total_conflicts
        return verdict
