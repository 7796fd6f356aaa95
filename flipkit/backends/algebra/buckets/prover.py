"""Bucket elimination as a method for a whole puzzle. It does no linear algebra, and so gives no certificate."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from flipkit.backends.algebra.buckets.plan import Plan, plan
from flipkit.backends.algebra.reduction import Reduction
from flipkit.backends.algebra.ties import with_half_turns
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.progress import Progress
from flipkit.backends.shared.prover import Outcome, Prover
from flipkit.model.layout import Array

SECONDS_PER_ENTRY = 4e-9


class Buckets(Prover):
    """The prover that plans its buckets once, and fills their tables for each board. `tables` explains the method."""

    backend = "algebra"
    _plan: Plan | None = None
    _is_planned = False

    @cached_property
    def _reduction(self) -> Reduction:
        return Reduction(self.problem)

    def outcomes(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Outcome]:
        reduction = self._reduction
        loading = 0.0
        if not self._is_planned:
            self._plan = plan(reduction.system, limits)
            self._is_planned = True
            loading = limits.tuning.numba_loading
        if self._plan is None:
            raise GaveUp("the buckets' tables would not fit")
        progress.stats.forecast = loading + SECONDS_PER_ENTRY * int(self._plan.offsets[-1])
        limits.check()
        from flipkit.backends.algebra.buckets.tables import cheapest

        target = reduction.targets(board[None])[0]
        solutions = cheapest(self._plan, reduction.system.prices, target, limits, progress.stats)
        if (first := next(solutions, None)) is None:
            raise GaveUp("the buckets found no solution, or too many ties to hold")
        counts = (reduction.counts(solution[None])[0] for solution in chain([first], solutions))
        for turned in with_half_turns(self.problem, counts):
            yield Outcome(self.backend, turned)
