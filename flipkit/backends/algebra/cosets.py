"""One solution by elimination, then the cheapest by a search of its coset: that solution plus each quiet pattern."""

from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from flipkit.backends.algebra.minimiser import Minimiser
from flipkit.backends.algebra.reduction import Reduction, idle_twins
from flipkit.backends.algebra.tie_order import merged, with_half_turns
from flipkit.backends.shared.best import Best, Bulk, Outcome
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.work import Forecast, Stream, Worked, first_of, mapped, next_of
from flipkit.model.layout import Array
from flipkit.model.problem import Problem

if TYPE_CHECKING:
    from flipkit.backends.algebra.closest import Closest

BACKEND = "algebra"
MOST_BATCH = 4096  # boards that are solved at once
BATCH_WORK = 2**20  # array entries for all the boards of a batch


class Cosets:
    """The method that eliminates, and then searches the coset part by part."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._closest: Closest | None = None
        idle = idle_twins(problem)
        self._without_twins = Cosets(replace(problem, locked=problem.locked | idle)) if idle.any() else None

    @cached_property
    def _reduction(self) -> Reduction:
        return Reduction(self._problem)

    @cached_property
    def _minimiser(self) -> Minimiser:
        return Minimiser(self._reduction.equations)

    def __call__(self, board: Array, best: Best, limits: Limits) -> Stream[Outcome]:
        outcomes = self._outcomes(board, best, limits)
        if self._without_twins:  # the answer presses no idle twin. They are needed only to list the other solutions
            first = yield from first_of(self._without_twins(board, best, limits))
            yield first
            if first.solution is None:
                return
            yield from first_of(outcomes)  # the same answer again
        yield from outcomes

    def _outcomes(self, board: Array, best: Best, limits: Limits) -> Stream[Outcome]:
        yield Forecast((yield from self._reduction.equations.seconds_left()))
        (solution,), (weights,) = yield from self._reduction.solve(board[None])
        yield Worked(self._reduction.system.rows)
        if not weights.any():
            solutions = self._cheapest(solution, 0, best, limits)
        elif self._problem.closest:
            solutions = self._nearest(board, best, limits)
        else:
            yield Outcome(BACKEND, certificate=weights)
            return
        yield from mapped(partial(Outcome, BACKEND), with_half_turns(self._problem, solutions))

    def _cheapest(self, solution: Array, missed: int, best: Best, limits: Limits) -> Stream[Array]:
        """The counts of every cheapest solution in this one's coset. All of them miss `missed` lights of the goal."""

        def pass_on(of_coset: Best) -> None:
            if of_coset.solution is not None and best.is_beaten_by(of_coset.cost, missed):
                best.found(BACKEND, self._counts(of_coset.solution), of_coset.cost, missed)
            if not missed:
                best.proved(of_coset.bound)

        return mapped(self._counts, self._minimiser(solution, Best(pass_on), limits))

    def _nearest(self, board: Array, best: Best, limits: Limits) -> Stream[Array]:
        """Solve each of the nearest solvable boards, and keep the cheapest."""
        from flipkit.backends.algebra.closest import closest

        def pass_on(of_shifts: Best) -> None:
            """The cost of the shifts is the number of lights that they change."""
            best.proved(missed_bound=of_shifts.bound)
            if of_shifts.solution is not None and (best.solution is None or of_shifts.cost < best.missed):
                (solution,), _ = Limits().run(self._reduction.solve(nearest.shifted(board, of_shifts.solution)[None]))
                cost = int(self._reduction.system.prices.of(solution))
                best.found(BACKEND, self._counts(solution), cost, of_shifts.cost)

        best.proved(missed_bound=1)
        nearest = self._closest = self._closest or (yield from closest(self._reduction))
        boards = nearest.boards(board, Best(pass_on), limits)
        least = 0
        streams: list[tuple[Array, Stream[Array]]] = []  # the solutions of each board whose cost is the least so far
        while (near := (yield from next_of(boards))) is not None:
            (solution,), _ = yield from self._reduction.solve(near[None])
            stream = self._cheapest(solution, int(np.count_nonzero(near != board)), best, limits)
            first = yield from first_of(stream)
            cost = int(abs(first) @ self._problem.costs)
            if not streams or cost < least:
                least, streams = cost, []
            if cost == least:
                streams.append((first, stream))
        yield from merged(self._problem, streams)

    def _counts(self, solution: Array) -> Array:
        return np.asarray(self._reduction.counts(solution[None])[0])

    def bulk(self) -> Bulk | None:
        """The quick way for further boards, if what was prepared so far shows that there is one."""
        if self._without_twins:
            return self._without_twins.bulk()
        if self._problem.closest or (patterns := self._minimiser.listed) is None:
            return None

        def answers(boards: Array) -> tuple[Array, Array]:
            solutions, weights = Limits().run(self._reduction.solve(boards))
            return self._reduction.counts(self._minimiser.first(solutions)), weights

        # The check replays a batch along every edge, even those that the System leaves out.
        problem = self._problem
        work = max(problem.wiring.work, len(self._reduction.system.step)) + problem.lights + problem.switches
        batch = min(MOST_BATCH, BATCH_WORK // (work + patterns))
        return Bulk(BACKEND, batch, answers) if batch else None
