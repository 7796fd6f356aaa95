"""Levels of a puzzle that algebra does not take."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from flipkit.backends.enumerate.boards import Boards
from flipkit.jobs.levels.base import UNLIMITED, Levels
from flipkit.jobs.solver import Solver
from flipkit.model import check
from flipkit.model.board import Board
from flipkit.model.puzzle import notation_of
from flipkit.model.symbols import ANY


class FromTable(Levels):
    """Drawn uniformly from a table of every board's least cost, which is filled only as far as the par."""

    @cached_property
    def _boards(self) -> Boards:
        return Boards(self.solver.problem)

    def draws(self) -> Iterator[Board]:
        self._boards.grow(lambda final: final >= self.most, self.limits)
        solvable, costs = self._boards.least_costs()
        if self.request.unsolvable:
            candidates = np.delete(np.arange(self.solver.problem.boards), solvable)
        else:
            candidates = solvable[(self.least <= costs) & (costs <= self.most)]
        # This is a Fisher-Yates shuffle, done lazily: candidates[: last + 1] are those that have not been drawn.
        for last in reversed(range(len(candidates))):
            self.limits.check()
            drawn = int(self.sampler.rng.random() * (last + 1))
            (board,) = self.as_boards(self._boards.states(candidates[[drawn]]))
            candidates[drawn] = candidates[last]
            if self.is_unique_enough(board):
                yield board

    def worst_case(self) -> str:
        self._boards.grow(lambda _: False, self.limits)
        return str(self._boards.least_costs()[1].max(initial=0))


class FromWalks(Levels):
    """Where the boards are too many to list: undo random presses from the goal, and solve. That is not uniform."""

    def draws(self) -> Iterator[Board]:
        request, sampler, problem = self.request, self.sampler, self.solver.problem
        most = self.most if self.most < UNLIMITED else None
        while request.unsolvable or not self._is_plainly_unattainable:
            self.limits.check()
            if request.unsolvable:
                results = self.results(sampler.boards(1))
                yield from (result.board for result in results if result.status == "unsolvable")
            elif not request.par and not request.unique:
                boards = sampler.solvable(1) if problem.linear else sampler.walked(1, None, self.limits)
                needs_presses = check.missed(problem, boards).any(axis=1) | problem.quotas.least.any()
                yield from self.as_boards(boards[needs_presses])
            else:
                for result in self.results(sampler.walked(self.least, most, self.limits)):
                    if self.least <= (result.cost or 0) <= self.most and self.is_unique_enough(result.board):
                        yield result.board

    def worst_case(self) -> str:
        if self._has_no_level:
            return "0"
        most_cost = self.solver.problem.most_cost
        return "not known" if most_cost is None else f"at most {most_cost}"

    @cached_property
    def _is_plainly_unattainable(self) -> bool:
        """Whether no walk could ever give a level. This detects only the obvious cases."""
        if self._has_no_level:
            return True
        most_cost = self.solver.problem.most_cost
        return (self._cheapest_within_quotas or 0) > self.most or (most_cost is not None and most_cost < self.least)

    @cached_property
    def _has_no_level(self) -> bool:
        """Whether it is obvious that every board is solved already, or unsolvable."""
        problem = self.solver.problem
        if not problem.moves or self._cheapest_within_quotas is None:
            return True
        if (problem.goal == ANY).all():
            return not problem.quotas.least.any()
        is_fixed = not problem.uniform and ANY not in problem.goal
        return is_fixed and not any(self.sampler.undo(problem.goal.astype(np.int64), move) for move in problem.moves)

    @cached_property
    def _cheapest_within_quotas(self) -> int | None:
        """The least cost of any presses that keep the quotas, whatever they do to the lights; None if none do."""
        if not self.solver.problem.quotas.least.any():
            return 0
        anywhere = self.solver.puzzle.replace(
            goal="?", ends=None, lit_only=None, when=None, avoid=None, tie_break="any"
        )
        (result,) = self.settled(Solver(anywhere).results([notation_of(anywhere).board(0)], self.limits))
        return result.cost
