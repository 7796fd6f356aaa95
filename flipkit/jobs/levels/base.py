"""What every way of drawing levels shares: the request, the levels so far, and the limit on each."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from flipkit.backends.shared.limits import GaveUp
from flipkit.jobs.sampling import Sampler
from flipkit.jobs.solver import Solver
from flipkit.model.board import Board, as_array
from flipkit.model.errors import PuzzleError, plural
from flipkit.model.layout import Array
from flipkit.model.puzzle import notation_of
from flipkit.model.result import PROVED, Result, evidence_of
from flipkit.model.symmetry import symmetries
from flipkit.model.values import packed

MOST = 10**15


class Unattainable(PuzzleError):
    """Proved: there are fewer such levels than were asked for."""


class Request(NamedTuple):
    par: tuple[int, int] | None
    unique: bool
    unsolvable: bool
    up_to_symmetry: bool

    def __str__(self) -> str:
        wishes = []
        if self.par:
            wishes.append(f"has par {self.par[0]}" + (f"..{self.par[1]}" if self.par[1] > self.par[0] else ""))
        if self.unique:
            wishes.append("has one cheapest solution")
        return "is unsolvable" if self.unsolvable else " and ".join(wishes) or "is solvable but not yet solved"


class Levels(ABC):
    def __init__(self, solver: Solver, sampler: Sampler, request: Request) -> None:
        self.solver, self.sampler, self.request = solver, sampler, request
        self.least, self.most = request.par or (1, MOST)
        self.found: set[Board] = set()  # the levels so far, and their look-alikes
        self._turns = [symmetry.lights for symmetry in symmetries(solver.problem)] if request.up_to_symmetry else []

    @abstractmethod
    def draws(self) -> Iterator[Board]:
        """Boards that meet the request, perhaps with repeats. They end only when all have been found."""

    @abstractmethod
    def worst_case(self) -> str:
        """What is known of the greatest par, once the draws have ended."""

    def first(self, count: int) -> Iterator[Board]:
        self._restart()
        made = 0
        try:
            for board in self.draws():
                if board not in self.found:
                    self.found.update([board], self.as_boards(as_array([board])[0][self._turns]) if self._turns else ())
                    yield board
                    if (made := made + 1) == count:
                        return
                    self._restart()
            worst = f"; the worst case is {self.worst_case()}" if self.request.par else ""
        except GaveUp as stop:
            raise TimeoutError(f"{stop} after {made:,} of {plural(count, 'level')}") from None
        beyond = f", beyond the {made:,} found{' and their look-alikes' * bool(self._turns)}" if made else ""
        raise Unattainable(f"no board {self.request}{beyond}{worst}")

    def _restart(self) -> None:
        self.limits, self.since = self.solver.limits(), time.monotonic()

    def as_boards(self, boards: Array) -> Iterator[Board]:
        return (Board(packed(row), notation_of(self.solver.puzzle)) for row in boards)

    def results(self, boards: Array) -> Iterator[Result]:
        return self._settled(self.solver.results(self.as_boards(boards), self.limits))

    def is_unique_enough(self, board: Board) -> bool:
        if not self.request.unique or board in self.found:
            return True
        return len(list(self._settled(self.solver.cheapest(board, 2, self.limits)))) == 1

    def _settled(self, results: Iterator[Result]) -> Iterator[Result]:
        """A board that was not settled can be neither kept nor passed over."""
        for result in results:
            if result.status not in PROVED:
                next(results, None)  # if Ctrl-C stopped the solve, this raises it
                raise GaveUp(evidence_of(result).reason)
            self.limits.check()
            yield result
