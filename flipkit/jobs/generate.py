"""New levels, drawn uniformly from the boards that meet the request.

There are two ways to draw a board of a given par. Draw any solvable board, and keep it if its cost is right. Or draw
presses of the right cost, and keep them if they are their board's answer: each board has exactly one answer, so this
is uniform too. Both hit the same boards, so the way with fewer misses is the one that draws from the smaller set.
"""

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import repeat

import numpy as np

from flipkit.backends.algebra.census import Census, census
from flipkit.backends.algebra.equations import Equations
from flipkit.backends.algebra.search.ball import Ball, ball_size
from flipkit.backends.base import TooLarge
from flipkit.backends.limits import GaveUp
from flipkit.jobs.sampling import Presses, Sampler
from flipkit.jobs.solve import Solver, refuted
from flipkit.model import check
from flipkit.model.board import Board
from flipkit.model.errors import PuzzleError, plural
from flipkit.model.layout import Array
from flipkit.model.puzzle import Puzzle, notation_of, problem_of
from flipkit.model.result import Result, evidence_of
from flipkit.model.values import whole_number

MOST = 10**15
MOST_LISTED = 2**17
PATIENCE = 0.3  # seconds without a new level, after which the boards are counted in case none is left


class Unattainable(PuzzleError):
    """Proved: there are fewer such levels than were asked for."""


def generate(
    puzzle: Puzzle,
    count: int = 1,
    *,
    seed: int | None = None,
    par: int | tuple[int, int] | None = None,
    unique: bool = False,
    unsolvable: bool = False,
    time_limit: float | None = None,
) -> Iterator[Board]:
    """Distinct boards that are not yet solved. `par` is the least cost, or a range with both its ends.

    Raises Unattainable when no such board is left, and TimeoutError when one takes longer than the time limit.
    """
    if unsolvable and (unique or par is not None):
        raise PuzzleError("an unsolvable board has no par and no cheapest solution; ask for one or the other")
    ends = None
    if par is not None:
        first, last = par if isinstance(par, tuple | list) and len(par) == 2 else (par, par)
        least = whole_number(first, "par", 1, MOST)
        ends = least, whole_number(last, "the end of the par range", least, MOST)
    levels = _Levels(Solver(puzzle, time_limit=time_limit), Sampler(problem_of(puzzle), seed), ends, unique, unsolvable)
    return levels.first(whole_number(count, "count", 1, MOST))


class _Levels:
    def __init__(self, solver: Solver, sampler: Sampler, par: tuple[int, int] | None, unique: bool, unsolvable: bool):
        self._solver, self._equations, self._sampler = solver, Equations(solver.problem), sampler
        self._par, self._unique, self._unsolvable = par, unique, unsolvable
        self._least, self._most = par or (1, MOST)
        self._puzzle, self._system = solver.puzzle, self._equations.system
        self._alike = self._equations.reduction.alike
        self._census: Census | None = None
        self._counted = False
        self._found: set[Board] = set()

    def first(self, count: int) -> Iterator[Board]:
        self._restart()
        try:
            self._elimination = self._equations.elimination(self._limits)
            for board in self._draws():
                if board not in self._found:
                    self._found.add(board)
                    yield board
                    if len(self._found) == count:
                        return
                    self._restart()
            self._count()
        except GaveUp as stop:
            raise TimeoutError(f"{stop} after {len(self._found):,} of {plural(count, 'level')}") from None
        raise Unattainable(self._shortage())

    def _restart(self) -> None:
        self._limits, self._since = self._solver.limits(), time.monotonic()

    def _draws(self) -> Iterator[Board]:
        """Boards that meet the request, with repeats. They end only when all have been found."""
        k, sampler, reduction = self._puzzle.states, self._sampler, self._equations.reduction
        targets = k**self._system.columns // self._elimination.quiet
        if self._unsolvable:
            while len(self._found) < (k**self._system.rows - targets) * self._alike:
                self._limits.check()
                boards = sampler.boards(sampler.batch)
                yield from self._as_boards(boards[refuted(self._equations, boards, self._limits)])
        elif self._par is None and not self._unique:
            while len(self._found) < (targets - 1) * self._alike:
                self._limits.check()
                boards = sampler.solvable(sampler.batch)
                yield from self._as_boards(boards[~check.at_goal(self._solver.problem, boards)])
        elif self._least <= self._ceiling:
            for presses in self._presses(targets):
                if self._exhausted():
                    return
                counts = None if presses is None else reduction.counts(presses)
                boards = sampler.solvable(sampler.batch) if counts is None else sampler.solved_by(counts)
                yield from self._fitting(boards, counts)

    def _presses(self, targets: int) -> Iterator[Array | None]:
        """Batches of press vectors in the par range, or None for batches of any solvable boards."""
        costs, k, sampler = self._system.costs, self._system.states, self._sampler
        most, radices = min(self._most, self._ceiling), np.full(len(costs), k)
        if self._alike == 1 and ball_size(costs, radices, most) <= MOST_LISTED:
            ball = Ball(costs, radices, most, self._limits)
            vectors = np.flatnonzero(ball.costs >= self._least)
            vectors = vectors[np.argsort(sampler.rng.random(len(vectors)), kind="stable")]
            return map(ball.counts, np.array_split(vectors, len(vectors) // sampler.batch + 1))
        presses = Presses(costs, k, self._least, most)
        return presses.batches(sampler.rng, sampler.batch) if presses.log_count < math.log(targets) else repeat(None)

    def _fitting(self, boards: Array, counts: Array | None) -> Iterator[Board]:
        for at, result in enumerate(_proved(self._solver.results(self._as_boards(boards), self._limits))):
            self._limits.check()
            if counts is None:
                fits = self._least <= (result.cost or 0) <= self._most
            else:
                fits = evidence_of(result).counts == bytes(counts[at])
            if fits and self._unique and result.board not in self._found:
                fits = len(list(_proved(self._solver.cheapest(result.board, 2, self._limits)))) == 1
            if fits:
                yield result.board

    def _as_boards(self, boards: Array) -> Iterator[Board]:
        return (Board(row.tobytes(), notation_of(self._puzzle)) for row in boards)

    @cached_property
    def _ceiling(self) -> int:
        """No board's least cost is above the mean cost of its solutions."""
        k, patterns = self._system.states, self._elimination.patterns(self._limits)
        strides = np.gcd.reduce(patterns, axis=0, initial=k, dtype=np.int16)
        return int(self._system.costs @ (k + strides - 2)) // 2

    def _count(self) -> None:
        if not self._counted:
            self._counted = True
            with suppress(TooLarge):
                self._census = census(self._system, self._elimination, self._limits)

    def _exhausted(self) -> bool:
        self._limits.check()
        if time.monotonic() - self._since > PATIENCE:
            self._count()
        if self._census is None:
            return False
        by_cost = self._census.unique if self._unique else self._census.every
        return len(self._found) == sum(by_cost[self._least : self._most + 1]) * self._alike

    def _shortage(self) -> str:
        wishes = []
        if self._par:
            wishes.append(f"has par {self._least}" + (f"..{self._most}" if self._most > self._least else ""))
        if self._unique:
            wishes.append("has one cheapest solution")
        wish = "is unsolvable" if self._unsolvable else " and ".join(wishes) or "is solvable but not yet solved"
        message = f"no board {wish}" + (f", beyond the {len(self._found):,} found" if self._found else "")
        if not self._par:
            return message
        if self._census:
            return f"{message}; the worst case is {len(self._census.every) - 1}"
        return f"{message}; the worst case is at most {self._ceiling}"


def _proved(results: Iterator[Result]) -> Iterator[Result]:
    """A board that was not settled can be neither kept nor passed over."""
    for result in results:
        if result.status != "optimal":
            next(results, None)  # if Ctrl-C stopped the solve, this raises it
            raise GaveUp(evidence_of(result).reason)
        yield result
