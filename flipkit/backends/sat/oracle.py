"""CaDiCaL, as work that can pause."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from pysat.solvers import Cadical153

from flipkit.backends.sat.cnf import Clause
from flipkit.backends.shared import tools
from flipkit.backends.shared.work import Work, Worked

SLICE_SECONDS = 0.1  # the time to aim at between yields

Model = set[int]  # the literals that are true


class Oracle:
    """An incremental solver: `add` gives it a clause, and `model` asks for a model under assumptions."""

    def __init__(self) -> None:
        self._solver = Cadical153()
        # On the main thread python-sat takes over SIGINT, raises an error of its own, and leaves the signal blocked.
        self._worker = None if tools.IN_BROWSER else ThreadPoolExecutor(1)
        self.add: Callable[[Clause], object] = self._solver.add_clause
        self._conflicts_per_slice = 100

    def model(self, assumptions: list[int], variables: int) -> Work[Model | None]:
        """The true literals of the first `variables` variables in some model, or None if there is no model.

        CaDiCaL cannot be interrupted, so it runs in slices of a limited number of conflicts. That number follows the
        time that the last slice took, and at most doubles.
        """
        solve = partial(self._solver.solve_limited, assumptions)
        while True:
            began, conflicts = time.monotonic(), self._solver.accum_stats()["conflicts"]
            self._solver.conf_budget(self._conflicts_per_slice)
            has_model = self._worker.submit(solve).result() if self._worker else solve()
            seconds = time.monotonic() - began
            yield Worked(self._solver.accum_stats()["conflicts"] - conflicts)
            if has_model:
                model = set(self._solver.get_model()[:variables])
                return {bit if bit in model else -bit for bit in range(1, variables + 1)}
            if has_model is not None:
                return None
            scale = SLICE_SECONDS / max(seconds, SLICE_SECONDS / 2)
            self._conflicts_per_slice = max(10, int(self._conflicts_per_slice * scale))


def preferring(
    literals: Iterable[int], model: Model, fixed: list[int], ask: Callable[[list[int]], Work[Model | None]]
) -> Work[Model]:
    """Make each literal in turn true if some model allows that, and otherwise false, and add it so to `fixed`.

    `model` is any that keeps what is fixed already. `ask` gives a model under assumptions.
    """
    for literal in literals:
        if literal not in model:
            model = (yield from ask([*fixed, literal])) or model
        fixed.append(literal if literal in model else -literal)
    return model
