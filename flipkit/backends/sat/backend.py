"""The minimisation loop and the tie-break, on one incremental solver."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from pysat.solvers import Cadical153

from flipkit.backends.base import Backend, Unsolvable
from flipkit.backends.sat.cnf import Cnf, require_encodable
from flipkit.backends.sat.cost_bound import cost_bound
from flipkit.backends.system import System
from flipkit.backends.watch import Watch
from flipkit.model.layout import Array

SLICE_SECONDS = 0.1


class Sat(Backend):
    def __init__(self, system: System) -> None:
        super().__init__(system)
        require_encodable(system)
        self._within: Callable[[int], int] | None = None
        self._encoded = False
        self._conflicts = 100
        # On the main thread python-sat takes over SIGINT, and leaves it blocked.
        self._worker = ThreadPoolExecutor(1)

    def solutions(self, target: Array, watch: Watch) -> Iterator[Array]:
        if not self._encoded:
            self._solver = Cadical153()
            self._cnf = Cnf(self.system, self._solver.add_clause, watch)
            self._encoded = True
        board = self._cnf.literals(target)
        model = self._model(board, watch)
        if model is None:
            raise Unsolvable
        yield from self._in_order(*self._minimised(board, model, watch), watch)

    def _minimised(self, board: list[int], model: set[int], watch: Watch) -> tuple[list[int], set[int]]:
        """Assumptions whose models are the cheapest solutions, and one such model."""
        while True:
            counts = self._counts(model)
            cost = int(counts @ self.system.costs)
            watch.found(counts, cost)
            self._within = self._within or cost_bound(self._cnf, watch)
            cheaper = self._model([*board, self._within(cost - 1)], watch) if cost else None
            if cheaper is None:
                watch.proved(cost)
                return [*board, self._within(cost)], model
            model = cheaper

    def _in_order(self, given: list[int], model: set[int] | None, watch: Watch) -> Iterator[Array]:
        """Every model of `given`: fix each bit as the tie-break prefers while a model remains, then backtrack."""
        sign = 1 if self.system.greatest else -1
        preferred = [sign * bit for bits in self._cnf.bits for bit in reversed(bits)]
        fixed: list[int] = []
        while model is not None:
            for literal in preferred[len(fixed) :]:
                if literal not in model:
                    model = self._model([*given, *fixed, literal], watch) or model
                fixed.append(literal if literal in model else -literal)
            yield self._counts(model)
            model = None
            while fixed and model is None:
                literal = fixed.pop()
                if literal * sign > 0 and (model := self._model([*given, *fixed, -literal], watch)):
                    fixed.append(-literal)

    def _model(self, assumptions: list[int], watch: Watch) -> set[int] | None:
        """CaDiCaL cannot be interrupted, so it runs in slices, each a budget of conflicts."""
        while True:
            watch.check()
            began = time.monotonic()
            verdict = self._verdict(assumptions, self._conflicts)
            if verdict is False:
                return None
            if verdict:
                model = set(self._solver.get_model())
                return {bit if bit in model else -bit for bit in range(1, self._cnf.true + 1)}
            scale = SLICE_SECONDS / max(time.monotonic() - began, SLICE_SECONDS / 2)
            self._conflicts = max(10, int(self._conflicts * scale))

    def _verdict(self, assumptions: list[int], conflicts: int) -> bool | None:
        self._solver.conf_budget(conflicts)
        verdict: bool | None = self._worker.submit(self._solver.solve_limited, assumptions).result()
        return verdict

    def _counts(self, model: set[int]) -> Array:
        counts = [sum(1 << place for place, bit in enumerate(bits) if bit in model) for bits in self._cnf.bits]
        return np.array(counts, np.uint8)
