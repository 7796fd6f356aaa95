"""One solution by elimination, then the cheapest by a search of its coset: that solution plus each quiet pattern."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from typing import TYPE_CHECKING

import numpy as np

from flipkit.backends.algebra.minimiser import Minimiser
from flipkit.backends.algebra.reduction import Reduction, idle_twins
from flipkit.backends.algebra.search.catalogue import METHODS, PartMethod
from flipkit.backends.algebra.ties import merged, with_half_turns
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.progress import Progress
from flipkit.backends.shared.prover import Bulk, Outcome, Prover
from flipkit.model.layout import Array
from flipkit.model.problem import Problem

if TYPE_CHECKING:
    from flipkit.backends.algebra.closest import Closest

MOST_BATCH = 4096  # boards that are solved at once
BATCH_WORK = 2**20  # array entries for all the boards of a batch


class Cosets(Prover):
    """The prover that eliminates, and then searches the coset part by part."""

    backend = "algebra"

    def __init__(self, problem: Problem, methods: Sequence[PartMethod] = METHODS) -> None:
        """`methods` are those that may search each part."""
        super().__init__(problem)
        self._methods = methods
        self._closest: Closest | None = None

    @cached_property
    def _reduction(self) -> Reduction:
        return Reduction(self.problem)

    @cached_property
    def _minimiser(self) -> Minimiser:
        return Minimiser(self._reduction.equations, self._methods)

    @cached_property
    def _without_twins(self) -> "Cosets | None":
        """A prover of the same problem with its idle twins locked, or None if it has none."""
        idle = idle_twins(self.problem)
        return Cosets(replace(self.problem, locked=self.problem.locked | idle), self._methods) if idle.any() else None

    def outcomes(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Outcome]:
        if self._without_twins is None:
            yield from self._outcomes(board, limits, progress)
            return
        # The answer presses no idle twin. They are needed only to list the other cheapest solutions.
        first = next(self._without_twins.outcomes(board, limits, progress))
        yield first
        if first.solution is not None:
            yield from islice(self._outcomes(board, limits, progress), 1, None)

    def _outcomes(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Outcome]:
        progress.stats.begin("elimination")
        progress.stats.forecast = self._reduction.equations.seconds_left(limits)
        limits.check()  # the portfolio may give another method the turn, in the light of this forecast
        (solution,), (weights,) = self._reduction.solve(board[None], limits)
        progress.stats.count(self._reduction.system.rows)
        if not weights.any():
            solutions = self._cheapest(solution, 0, limits, progress)
        elif self.problem.closest:
            solutions = self._nearest(board, limits, progress)
        else:
            yield Outcome(self.backend, certificate=weights)
            return
        for counts in with_half_turns(self.problem, solutions):
            yield Outcome(self.backend, counts)

    def _cheapest(self, solution: Array, missed: int, limits: Limits, progress: Progress) -> Iterator[Array]:
        """The counts of every cheapest solution in this one's coset. All of them miss `missed` lights of the goal."""

        def improved(best: Array, bound: int) -> None:
            self._found(best, missed, progress)
            if not missed:
                progress.proved(bound)

        for cheapest in self._minimiser.cheapest(solution, limits, progress, improved):
            yield self._reduction.counts(cheapest[None])[0]

    def _nearest(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Array]:
        """Solve each of the nearest solvable boards, and keep the cheapest."""
        from flipkit.backends.algebra.closest import Closest

        def solution_of(near: Array) -> tuple[Array, int]:
            return self._reduction.solve(near[None], limits)[0][0], int(np.count_nonzero(near != board))

        def improved(near: Array, bound: int) -> None:
            progress.proved_missed(bound)
            if progress.best is None or np.count_nonzero(near != board) < progress.missed:
                self._found(*solution_of(near), progress)

        progress.proved_missed(1)
        self._closest = self._closest or Closest(self._reduction, limits, self._methods)
        least = 0
        streams: list[Iterator[Array]] = []  # the solutions of each board whose cost is the least so far
        for near in self._closest.boards(board, limits, progress, improved):
            stream = self._cheapest(*solution_of(near), limits, progress)
            first = next(stream)
            cost = int(abs(first) @ self.problem.costs)
            if not streams or cost < least:
                least, streams = cost, []
            if cost == least:
                streams.append(chain([first], stream))
        return merged(self.problem, streams)

    def _found(self, solution: Array, missed: int, progress: Progress) -> None:
        cost = int(self._reduction.system.prices.of(solution))
        if progress.improves(cost, missed):
            progress.found(self.backend, self._reduction.counts(solution[None])[0], cost, missed)

    def bulk(self) -> Bulk | None:
        if self._without_twins:
            return self._without_twins.bulk()
        if self.problem.closest or (patterns := self._minimiser.listed) is None:
            return None

        def answers(boards: Array) -> tuple[Array, Array]:
            solutions, weights = self._reduction.solve(boards, Limits())
            return self._reduction.counts(self._minimiser.first(solutions)), weights

        # The check replays a batch along every edge, even those that the System leaves out.
        problem = self.problem
        work = max(problem.wiring.work, len(self._reduction.system.step)) + problem.lights + problem.switches
        batch = min(MOST_BATCH, BATCH_WORK // (work + patterns))
        return Bulk(self.backend, batch, answers) if batch else None
