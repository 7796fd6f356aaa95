"""Levels of a puzzle that algebra does not take."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from flipkit.backends.enumerate.boards import NEVER, Boards
from flipkit.jobs.levels.base import UNLIMITED, Levels
from flipkit.model import check
from flipkit.model.board import Board
from flipkit.model.symbols import ANY


class FromTable(Levels):
    """Drawn uniformly from a table of every board's least cost, which is filled only as far as the par."""

    @cached_property
    def _boards(self) -> Boards:
        return Boards(self.solver.problem)

    def draws(self) -> Iterator[Board]:
        self._boards.grow(lambda final: final >= self.most, self.limits)
        costs = self._boards.distances
        if self.request.unsolvable:
            candidates = np.flatnonzero(costs == NEVER)
        else:
            candidates = np.flatnonzero((self.least <= costs) & (costs <= self.most))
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
        return str(self._boards.distances.max(where=self._boards.distances < NEVER, initial=0))


class FromWalks(Levels):
    """Where the boards are too many to list: undo random presses from the goal, and solve. That is not uniform."""

    def draws(self) -> Iterator[Board]:
        request, sampler, problem = self.request, self.sampler, self.solver.problem
        while request.unsolvable or not self._only_goals_are_solvable():
            self.limits.check()
            if request.unsolvable:
                results = self.results(sampler.boards(1))
                yield from (result.board for result in results if result.status == "unsolvable")
            elif not request.par and not request.unique:
                boards = sampler.solvable(1)
                yield from self.as_boards(boards[check.missed(problem, boards).any(axis=1)])
            else:
                most = self.most if self.most < UNLIMITED else None
                (result,) = self.results(sampler.walked(self.least, most, self.limits)[None])
                if self.least <= (result.cost or 0) <= self.most and self.is_unique_enough(result.board):
                    yield result.board

    def worst_case(self) -> str:
        """The draws end only if no board but a goal is solvable."""
        return "0"

    def _only_goals_are_solvable(self) -> bool:
        """Whether no walk could ever leave the goal. This detects only the obvious cases."""
        problem = self.solver.problem
        if not problem.moves or (problem.goal == ANY).all():
            return True
        is_fixed = not problem.uniform and ANY not in problem.goal
        return is_fixed and not any(self.sampler.undo(problem.goal.astype(np.int64), move) for move in problem.moves)
