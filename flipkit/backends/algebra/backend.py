"""One solution by elimination, and then the cheapest by a search of the quiet patterns; or both at once, by buckets."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from typing import TYPE_CHECKING

import numpy as np

from flipkit.backends.algebra.closest import Closest
from flipkit.backends.algebra.minimiser import Minimiser
from flipkit.backends.algebra.reduction import Reduction, idle_twins, reducible
from flipkit.backends.algebra.ties import merged, with_half_turns
from flipkit.backends.shared.base import Backend, Bulk, Outcome, Support
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.progress import Progress
from flipkit.model.layout import Array
from flipkit.model.problem import Problem

if TYPE_CHECKING:
    from flipkit.backends.algebra.buckets.plan import Plan

MOST_BATCH = 4096
MOST_STEPS_A_SWITCH = 8  # on average, in a sparse system
FREE_A_SIDE = 2.5  # a flat board has fewer free unknowns than this for each cell of its side
FEW_SWITCHES = 500  # that a search may settle in less time than Numba takes to load
PLAINLY_FREE = 200  # more switches than equations, at which there is no need to eliminate to know


class Algebra(Backend):
    name = "algebra"
    _closest: Closest | None = None
    _plan: "Plan | None" = None
    _planned = False

    @classmethod
    def supports(cls, problem: Problem) -> Support:
        return reducible(problem)

    @cached_property
    def reduction(self) -> Reduction:
        return Reduction(self.problem)

    @cached_property
    def _minimiser(self) -> Minimiser:
        return Minimiser(self.reduction.equations)

    @cached_property
    def _without_twins(self) -> "Algebra | None":
        idle = idle_twins(self.problem)
        return Algebra(replace(self.problem, locked=self.problem.locked | idle)) if idle.any() else None

    def outcomes(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Outcome]:
        if self._without_twins:  # they are needed only to list the other cheapest solutions
            yield (first := next(self._without_twins.outcomes(board, limits, progress)))
            if first.solution is None:
                return
        yield from islice(self._outcomes(board, limits, progress), bool(self._without_twins), None)

    def _outcomes(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Outcome]:
        progress.stats.begin("elimination")
        if (solutions := self._by_buckets(board, limits, progress)) is None:
            progress.stats.begin("elimination")
            (solution,), (weights,) = self.reduction.solve(board[None], limits)
            progress.stats.count(self.reduction.system.rows)
            if weights.any() and not self.problem.closest:
                yield Outcome(self.name, certificate=weights)
                return
            is_exact = not weights.any()
            solutions = (
                self._cheapest(solution, 0, limits, progress) if is_exact else self._nearest(board, limits, progress)
            )
        for counts in with_half_turns(self.problem, solutions):
            yield Outcome(self.name, counts)

    def is_loose(self, limits: Limits) -> bool:
        """Whether the system is sparse, with more freedom than a flat board has and than is quickly searched."""
        system, equations = self.reduction.system, self.reduction.equations
        if len(system.step) > MOST_STEPS_A_SWITCH * system.columns:
            return False
        if system.columns - system.rows > PLAINLY_FREE and system.columns > FEW_SWITCHES:
            return True
        chase = equations.chase(limits)
        free = chase.shape[1] if chase else len(equations.elimination(limits).orders)
        is_free = free > min(FREE_A_SIDE * math.sqrt(system.columns), system.columns / 6)
        return is_free and (chase is not None or self._minimiser.must_race(limits))

    def plan(self, limits: Limits) -> "Plan | None":
        """The buckets, where they are the better way."""
        if not self._planned and self.is_loose(limits):
            from flipkit.backends.algebra.buckets.plan import plan

            self._plan = plan(self.reduction.system, limits)
        self._planned = True
        return self._plan

    def _by_buckets(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Array] | None:
        if (plan := self.plan(limits)) is None:
            return None
        reduction = self.reduction
        if limits.deadline < math.inf and not reduction.equations.chase(limits):  # a stop should leave a solution
            (solution,), (weights,) = reduction.solve(board[None], limits)
            if weights.any():
                return None
            self._found(solution, 0, progress)
        progress.stats.begin("buckets")
        from flipkit.backends.algebra.buckets.tables import cheapest

        solutions = cheapest(plan, reduction.system.prices, reduction.targets(board[None])[0], limits, progress.stats)
        if (first := next(solutions, None)) is None:
            return None
        return (reduction.counts(solution[None])[0] for solution in chain([first], solutions))

    def _cheapest(self, solution: Array, missed: int, limits: Limits, progress: Progress) -> Iterator[Array]:
        def improved(best: Array, bound: int) -> None:
            self._found(best, missed, progress)
            if not missed:
                progress.proved(bound)

        for cheapest in self._minimiser.cheapest(solution, limits, progress, improved):
            yield self.reduction.counts(cheapest[None])[0]

    def _nearest(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Array]:
        """Solve each of the nearest solvable boards, and keep the cheapest."""

        def solution_of(near: Array) -> tuple[Array, int]:
            return self.reduction.solve(near[None], limits)[0][0], int(np.count_nonzero(near != board))

        def improved(near: Array, bound: int) -> None:
            progress.proved_missed(bound)
            if progress.best is None or np.count_nonzero(near != board) < progress.missed:
                self._found(*solution_of(near), progress)

        progress.proved_missed(1)
        self._closest = self._closest or Closest(self.reduction, limits)
        least, streams = 0, list[Iterator[Array]]()
        for near in self._closest.boards(board, limits, progress, improved):
            first = next(stream := self._cheapest(*solution_of(near), limits, progress))
            if (cost := int(abs(first) @ self.problem.costs)) < least or not streams:
                least, streams = cost, []
            if cost == least:
                streams.append(chain([first], stream))
        return merged(self.problem, streams)

    def _found(self, solution: Array, missed: int, progress: Progress) -> None:
        if progress.improves(cost := int(self.reduction.system.prices.of(solution)), missed):
            progress.found(self.name, self.reduction.counts(solution[None])[0], cost, missed)

    def bulk(self) -> Bulk | None:
        if self._without_twins:
            return self._without_twins.bulk()
        if self.problem.closest or not self._planned or (patterns := self._minimiser.listed) is None:
            return None

        def answers(boards: Array) -> tuple[Array, Array]:
            solutions, weights = self.reduction.solve(boards, Limits())
            return self.reduction.counts(self._minimiser.first(solutions)), weights

        # The check replays a batch along every edge, even those that the System leaves out.
        problem = self.problem
        work = max(problem.wiring.work, len(self.reduction.system.step)) + problem.lights + problem.switches
        most = min(MOST_BATCH, 2**20 // (work + patterns))
        return Bulk(self.name, most, answers) if most else None
