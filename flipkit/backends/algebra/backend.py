"""One solution by elimination, and then the cheapest by a search of the quiet patterns."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain

import numpy as np

from flipkit.backends.algebra.closest import Closest
from flipkit.backends.algebra.minimiser import Minimiser
from flipkit.backends.algebra.reduction import Reduction, reducible
from flipkit.backends.algebra.ties import merged, with_half_turns
from flipkit.backends.base import Backend, Bulk, Outcome, Support
from flipkit.backends.limits import Limits
from flipkit.backends.progress import Progress
from flipkit.model.layout import Array
from flipkit.model.problem import Problem

MOST_BATCH = 4096


class Algebra(Backend):
    name = "algebra"
    _closest: Closest | None = None

    @classmethod
    def supports(cls, problem: Problem) -> Support:
        return reducible(problem)

    @cached_property
    def reduction(self) -> Reduction:
        return Reduction(self.problem)

    @cached_property
    def _minimiser(self) -> Minimiser:
        return Minimiser(self.reduction.equations)

    def outcomes(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Outcome]:
        progress.stats.begin("elimination")
        (solution,), (weights,) = self.reduction.solve(board[None], limits)
        progress.stats.count(self.reduction.system.rows)
        if not weights.any():
            solutions = self._cheapest(solution, 0, limits, progress)
        elif self.problem.closest:
            solutions = self._nearest(board, limits, progress)
        else:
            yield Outcome(self.name, certificate=weights)
            return
        for counts in with_half_turns(self.problem, solutions):
            yield Outcome(self.name, counts)

    def _cheapest(self, solution: Array, missed: int, limits: Limits, progress: Progress) -> Iterator[Array]:
        def report(best: Array, bound: int) -> None:
            self._found(best, missed, progress)
            if not missed:
                progress.proved(bound)

        for cheapest in self._minimiser.cheapest(solution, limits, progress.stats, report):
            yield self.reduction.counts(cheapest[None])[0]

    def _nearest(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Array]:
        """Solve each of the nearest solvable boards, and keep the cheapest."""

        def solution_of(near: Array) -> tuple[Array, int]:
            return self.reduction.solve(near[None], limits)[0][0], int(np.count_nonzero(near != board))

        def report(near: Array, bound: int) -> None:
            progress.proved_missed(bound)
            if progress.best is None or np.count_nonzero(near != board) < progress.missed:
                self._found(*solution_of(near), progress)

        progress.proved_missed(1)
        self._closest = self._closest or Closest(self.reduction, limits)
        least, streams = 0, list[Iterator[Array]]()
        for near in self._closest.boards(board, limits, progress.stats, report):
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
        if self.problem.closest or "_minimiser" not in vars(self) or (patterns := self._minimiser.listed) is None:
            return None

        def answers(boards: Array) -> tuple[Array, Array]:
            solutions, weights = self.reduction.solve(boards, Limits())
            return self.reduction.counts(self._minimiser.first(solutions)), weights

        # The check replays a batch along every edge, even those that the System leaves out.
        problem = self.problem
        work = max(len(problem.edges.step), len(self.reduction.system.step)) + problem.lights + problem.switches
        most = min(MOST_BATCH, 2**20 // (work + patterns))
        return Bulk(self.name, most, answers) if most else None
