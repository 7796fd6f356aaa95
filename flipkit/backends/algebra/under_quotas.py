"""Two ways in which algebra serves a puzzle with quotas. Both solve it without them, and keep what does not break them.

Neither can settle every board, so they are methods of `auto` only.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import product
from math import prod

import numpy as np

from flipkit.backends.algebra.cosets import Cosets
from flipkit.backends.algebra.modular import add
from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.reduction import Reduction
from flipkit.backends.algebra.search.listing import every_pattern
from flipkit.backends.algebra.ties import with_half_turns
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.progress import Progress
from flipkit.backends.shared.prover import Outcome, Prover
from flipkit.model.layout import Array
from flipkit.model.problem import Problem

MOST_SIFTED = 2**30  # entries in all the solutions of a board
SLICE = 2**19  # entries between checks of the limits
UNSETTLED = "algebra alone could not meet the quotas"


class UnderQuotas(Prover):
    """A prover that goes through solutions of the equations, and keeps those within the quotas."""

    backend = "algebra"

    @cached_property
    def reduction(self) -> Reduction:
        return Reduction(self.problem.unconstrained())


class Sieve(UnderQuotas):
    """Lists every solution, where they are few. No cheapest solution may go full circle, so that the list holds all."""

    def outcomes(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Outcome]:
        problem, reduction = self.problem, self.reduction
        (solution,), (weights,) = reduction.solve(board[None], limits)
        if weights.any():
            cheapest, certificate = [], weights
        elif reduction.equations.solutions_per_target(limits) * problem.switches <= MOST_SIFTED:
            cheapest, certificate = self._cheapest(solution, limits, progress), None
        else:
            raise GaveUp(UNSETTLED)
        if not cheapest:
            if problem.closest:  # the answer misses some lights, so it is not among these solutions
                raise GaveUp(UNSETTLED)
            yield Outcome(self.backend, certificate=certificate, reason="listing every solution")
        for counts in with_half_turns(problem, (reduction.counts(values[None])[0] for values in cheapest)):
            yield Outcome(self.backend, counts)

    def _cheapest(self, solution: Array, limits: Limits, progress: Progress) -> list[Array]:
        """The cheapest of the solutions that keep the quotas, in tie-break order."""
        part = self.reduction.equations.whole(limits)
        least = np.iinfo(np.int64).max
        cheapest: list[Array] = []
        for values in _coset(solution, part, limits, progress):
            values = values[part.prices.of(values) <= least]
            values = values[self.problem.quotas.are_kept(self.reduction.counts(values))]
            costs = part.prices.of(values)
            if costs.min(initial=least) < least:
                least, cheapest = costs.min(), []
                progress.found(self.backend, self.reduction.counts(values[[costs.argmin()]])[0], int(least))
            cheapest.extend(values[costs == least])
        return list(part.in_order(np.array(cheapest))) if len(cheapest) > 1 else cheapest


def start_of_tail(sizes: list[int], most: int) -> int:
    """The first position from which the product of the remaining sizes is at most `most`."""
    return next(first for first in range(len(sizes) + 1) if prod(sizes[first:]) <= most)


def _coset(solution: Array, part: Part, limits: Limits, progress: Progress) -> Iterator[Array]:
    """The solution plus each quiet pattern, in slices. A slice has every sum of the last few generators."""
    split = start_of_tail(part.radices, max(1, SLICE // max(1, part.switches)))
    tails = every_pattern(Part(part.patterns[split:], part.radices[split:], part.prices))
    for done, times in enumerate(product(*map(range, part.radices[:split])), 1):
        limits.check()
        began = limits.clock()
        head = (solution + np.array(times, np.int64) @ part.patterns[:split]) % part.states
        yield add(tails, head.astype(np.uint8), part.states)
        progress.stats.count(len(tails))
        progress.stats.advance(done * len(tails) / part.size, done * (limits.clock() - began))


class Relaxed(Prover):
    """Finds the cheapest solutions without the quotas. If some keep the quotas, they are the cheapest with them too."""

    backend = "algebra"

    @cached_property
    def _free(self) -> Cosets:
        free = self.problem.unconstrained()
        return Cosets(replace(free, tie_break="presses") if free.tie_break == "any" else free)  # it must list them all

    def outcomes(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Outcome]:
        problem, free_progress = self.problem, _Screened(self.problem, progress)
        least_cost = int(problem.quotas.asked_press_costs(problem.costs) @ problem.quotas.least)

        def is_too_dear() -> bool:
            return not problem.closest and problem.most_cost is not None and free_progress.bound > problem.most_cost

        def stop_if_none_can_keep_them() -> None:
            is_too_cheap = free_progress.cost is not None and free_progress.cost < least_cost
            if is_too_dear() or (is_too_cheap and not free_progress.missed):
                raise _Hopeless

        is_settled = False
        limits = limits.pausing(stop_if_none_can_keep_them)
        with suppress(_Hopeless):
            for outcome in self._free.outcomes(board, limits, free_progress):
                if outcome.solution is None or problem.quotas.are_kept(outcome.solution[None]):
                    is_settled = True
                    yield outcome
                limits.check()
        if is_too_dear():
            yield Outcome(self.backend, reason="a bound on the cost that is more than the quotas allow")
        elif not is_settled:
            raise GaveUp(UNSETTLED)


class _Hopeless(Exception):
    """The cheapest solutions without the quotas cost too little or too much to keep them."""


class _Screened(Progress):
    """The progress without the quotas. It passes on to the real progress only what holds with them too."""

    def __init__(self, problem: Problem, real: Progress) -> None:
        super().__init__()
        self._problem, self._real, self.stats = problem, real, real.stats

    def proved(self, bound: int) -> None:
        super().proved(bound)
        if not self._problem.closest:  # or else the answer may miss more lights, and cost less
            self._real.proved(bound)

    def proved_missed(self, bound: int) -> None:
        super().proved_missed(bound)
        self._real.proved_missed(bound)

    def found(self, backend: str, solution: Array, cost: int, missed: int = 0) -> None:
        super().found(backend, solution, cost, missed)
        if self._problem.quotas.are_kept(solution[None]):
            self._real.found(backend, solution, cost, missed)
