"""What every way of drawing levels shares: the request, the levels so far, and the limit on each."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from flipkit.backends.shared.limits import GaveUp
from flipkit.jobs.levels.spread import spread
from flipkit.jobs.sampling import Sampler
from flipkit.jobs.solver import Solver
from flipkit.model.board import Board, as_array
from flipkit.model.errors import PuzzleError, plural
from flipkit.model.frozen import packed
from flipkit.model.layout import Array
from flipkit.model.result import PROVED, Result
from flipkit.model.symmetry import symmetries

UNLIMITED = 10**15  # the greatest par or count that can be asked for, which also stands for no limit


class Unattainable(PuzzleError):
    """Raised by `generate` once it is proved that there are fewer such levels than were asked for.

    It is a `PuzzleError`. The levels that do exist have been yielded before it is raised.

    Example:
        >>> try:
        ...     list(flipkit.generate(flipkit.Puzzle.from_grid(2), par=5))
        ... except flipkit.Unattainable as error:
        ...     print(error)
        no board has par 5; the worst case is 4
    """


class Request(NamedTuple):
    """What is asked of each level."""

    par: tuple[int, int] | None  # the least and the greatest, both included
    unique: bool
    unsolvable: bool
    up_to_symmetry: bool
    spread: bool

    def __str__(self) -> str:
        """The words that complete "no board ..."."""
        if self.unsolvable:
            return "is unsolvable"
        demands = []
        if self.par:
            least, most = self.par
            demands.append(f"has par {least}..{most}" if most > least else f"has par {least}")
        if self.unique:
            demands.append("has one cheapest solution")
        return " and ".join(demands) or "is solvable but not yet solved"


@dataclass
class ParRange:
    """The levels of a range of pars, both ends included."""

    least: int
    most: int
    found: int = 0  # so far, with their turns and reflections if those are left out


class Levels(ABC):
    """A source of levels. A subclass draws boards, and this class drops the repeats and times each level."""

    def __init__(self, solver: Solver, sampler: Sampler, request: Request) -> None:
        self.solver, self.sampler, self.request = solver, sampler, request
        self._seen: set[Board] = set()  # the levels so far, and with `up_to_symmetry` their turns and reflections
        self._permutations = []  # of the lights, one for each symmetry
        if request.up_to_symmetry:
            self._permutations = [symmetry.lights for symmetry in symmetries(solver.problem)]

    @abstractmethod
    def draws(self, wanted: ParRange) -> Iterator[Board]:
        """Boards for the range that meet the request, perhaps with repeats. They end only when all have been found."""

    @abstractmethod
    def by_par(self, wanted: ParRange, count: int) -> dict[int, Iterator[Board]]:
        """For each of the range's pars that is known to exist, its distinct levels. `count` are wanted in all."""

    @abstractmethod
    def worst_case(self) -> str:
        """What is known of the greatest par, once the draws have ended."""

    def first(self, count: int) -> Iterator[Board]:
        """The first `count` distinct levels. Raises Unattainable if there are fewer, and TimeoutError at the limit."""
        self.restart_clock()
        whole = ParRange(*self.request.par or (1, UNLIMITED))
        made = 0
        try:
            for board in spread(self.by_par(whole, count), count) if self.request.spread else self._distinct(whole):
                yield board
                made += 1
                if made == count:
                    return
            worst = f"; the worst case is {self.worst_case()}" if self.request.par else ""
        except GaveUp as stop:
            raise TimeoutError(f"{stop} after {made:,} of {plural(count, 'level')}") from None
        look_alikes = " and their look-alikes" if self._permutations else ""
        beyond = f", beyond the {made:,} found{look_alikes}" if made else ""
        raise Unattainable(f"no board {self.request}{beyond}{worst}")

    def _distinct(self, wanted: ParRange) -> Iterator[Board]:
        """The range's draws, without repeats."""
        self.restart_clock()
        for board in self.draws(wanted):
            if board not in self._seen:
                alike = self.look_alikes(board)
                self._seen |= alike
                wanted.found += len(alike)
                yield board
                self.restart_clock()

    def for_each_par(self, pars: Iterable[int]) -> dict[int, Iterator[Board]]:
        return {par: self._distinct(ParRange(par, par)) for par in pars}

    def look_alikes(self, board: Board) -> set[Board]:
        """The board, and with `up_to_symmetry` its turns and reflections."""
        if not self._permutations:
            return {board}
        (states,) = as_array([board])
        return {board, *self.as_boards(states[self._permutations])}

    def restart_clock(self) -> None:
        """Each level has the whole time limit to itself."""
        self.limits = self.solver.limits()
        self.level_began = time.monotonic()

    def as_boards(self, boards: Array) -> Iterator[Board]:
        return (Board(packed(row), self.solver.puzzle.notation) for row in boards)

    def results(self, boards: Array) -> Iterator[Result]:
        """Each is solved within the time of the level that is then being made."""
        waiting = self.as_boards(boards)
        for board in waiting:
            next_boards = chain([board], waiting) if self.solver.in_bulk else [board]
            yield from self.settled(self.solver.results(next_boards, self.limits))

    def is_unique_enough(self, board: Board) -> bool:
        """False if one cheapest solution was asked for and the board has more. A repeat is not solved again."""
        if not self.request.unique or board in self._seen:
            return True
        return len(list(self.settled(self.solver.cheapest(board, 2, self.limits)))) == 1

    def settled(self, results: Iterator[Result]) -> Iterator[Result]:
        """Pass on proved results, and raise GaveUp at any other: to keep or to skip its board could both be wrong."""
        for result in results:
            if result.status not in PROVED:
                next(results, None)  # if Ctrl-C stopped the solve, this raises it
                raise GaveUp(result.evidence.reason)
            self.limits.check()
            yield result
