"""Levels of a puzzle that algebra does not take."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from flipkit.backends.enumerate.bellman_ford import Boards
from flipkit.backends.enumerate.board_table import UndoneVectors, table_of
from flipkit.jobs.levels.base import UNLIMITED, Levels, ParRange
from flipkit.jobs.solver import Solver
from flipkit.model import check
from flipkit.model.board import Board
from flipkit.model.layout import Array
from flipkit.model.result import Result
from flipkit.model.symbols import ANY

POOL = 8  # draws for each level that is to be spread over the pars


class FromTable(Levels):
    """Drawn uniformly from a table of every board's least cost, which is filled only as far as the par."""

    @cached_property
    def _boards(self) -> Boards | UndoneVectors:
        return table_of(self.solver.problem)

    def draws(self, wanted: ParRange) -> Iterator[Board]:
        if self.request.unsolvable:
            solvable, _ = self._within(ParRange(0, UNLIMITED))
            candidates = np.delete(np.arange(self.solver.problem.boards), solvable)
        else:
            candidates = self._within(wanted)[0]
        # This is a Fisher-Yates shuffle, done lazily: candidates[: last + 1] are those that have not been drawn.
        for last in reversed(range(len(candidates))):
            self.limits.check()
            drawn = int(self.sampler.rng.random() * (last + 1))
            (board,) = self.as_boards(self._boards.states(candidates[[drawn]]))
            candidates[drawn] = candidates[last]
            if self.is_unique_enough(board):
                yield board

    def by_par(self, wanted: ParRange, count: int) -> dict[int, Iterator[Board]]:
        return self.for_each_par(np.unique(self._within(wanted)[1]).tolist())

    def _within(self, wanted: ParRange) -> tuple[Array, Array]:
        """The numbers of the boards that have the range's pars, and those pars."""
        self.limits.run(self._boards.grow(lambda final: final >= wanted.most))
        solvable, costs = self._boards.least_costs()
        is_within = (wanted.least <= costs) & (costs <= wanted.most)
        return solvable[is_within], costs[is_within]

    def worst_case(self) -> str:
        self.limits.run(self._boards.grow(lambda _: False))
        return str(self._boards.least_costs()[1].max(initial=0))


class FromWalks(Levels):
    """Where the boards are too many to list: undo random presses from the goal, and solve. That is not uniform."""

    def draws(self, wanted: ParRange) -> Iterator[Board]:
        request, sampler, problem = self.request, self.sampler, self.solver.problem
        if request.par or request.unique:
            yield from (result.board for result in self._solved_walks(wanted))
            return
        while request.unsolvable or not self._is_plainly_unattainable(wanted):
            self.limits.check()
            if request.unsolvable:
                results = self.results(sampler.boards(1))
                yield from (result.board for result in results if result.status == "unsolvable")
            else:
                boards = sampler.solvable(1) if problem.linear else sampler.walked(1, None, self.limits)
                needs_presses = check.missed(problem, boards).any(axis=1) | problem.needs_presses
                yield from self.as_boards(boards[needs_presses])

    def by_par(self, wanted: ParRange, count: int) -> dict[int, Iterator[Board]]:
        """Nothing tells which pars exist, or when one has run out. So the levels are picked from a larger pool."""
        pool = defaultdict[int, list[Board]](list)
        pooled: set[Board] = set()
        for drawn, result in enumerate(self._solved_walks(wanted), 1):
            if result.board not in pooled:
                pool[result.cost or 0].append(result.board)
                pooled |= self.look_alikes(result.board)
                self.restart_clock()
            if drawn >= POOL * count and sum(map(len, pool.values())) >= count:
                break
        return {par: iter(boards) for par, boards in pool.items()}

    def _solved_walks(self, wanted: ParRange) -> Iterator[Result]:
        """The results of the walks that meet the request."""
        most = wanted.most if wanted.most < UNLIMITED else None
        while not self._is_plainly_unattainable(wanted):
            self.limits.check()
            for result in self.results(self.sampler.walked(wanted.least, most, self.limits)):
                if wanted.least <= (result.cost or 0) <= wanted.most and self.is_unique_enough(result.board):
                    yield result

    def worst_case(self) -> str:
        if self._has_no_level:
            return "0"
        most_cost = self.solver.problem.most_cost
        return "not known" if most_cost is None else f"at most {most_cost}"

    def _is_plainly_unattainable(self, wanted: ParRange) -> bool:
        """Whether no walk could ever give a level. This detects only the obvious cases."""
        if self._has_no_level:
            return True
        most_cost = self.solver.problem.most_cost
        return (self._cheapest_allowed or 0) > wanted.most or (most_cost is not None and most_cost < wanted.least)

    @cached_property
    def _has_no_level(self) -> bool:
        """Whether it is obvious that every board is solved already, or unsolvable."""
        problem = self.solver.problem
        if not problem.moves or self._cheapest_allowed is None:
            return True
        if (problem.goal == ANY).all():
            return not problem.needs_presses
        is_fixed = not problem.uniform and ANY not in problem.goal
        return is_fixed and not any(self.sampler.undo(problem.goal.astype(np.int64), move) for move in problem.moves)

    @cached_property
    def _cheapest_allowed(self) -> int | None:
        """The least cost of any presses with allowed counts, whatever they do to the lights; None if there are none."""
        if not self.solver.problem.needs_presses:
            return 0
        anywhere = self.solver.puzzle.replace(
            goal="?", ends=None, lit_only=None, when=None, avoid=None, tie_break="any"
        )
        (result,) = self.settled(Solver(anywhere).results([anywhere.notation.board(0)], self.limits))
        return result.cost
