"""Solving boards: run a back end under a watch, check what it says, and make a Result of it."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import compress, islice
from numbers import Real
from typing import TypeVar

import numpy as np

from flipkit.backends.algebra.backend import Algebra
from flipkit.backends.auto import Auto
from flipkit.backends.base import Backend, Unsolvable
from flipkit.backends.enumerate import Enumerate
from flipkit.backends.system import Reduction, System
from flipkit.backends.watch import GaveUp, Watch
from flipkit.model import check
from flipkit.model.board import Board, BoardLike
from flipkit.model.errors import PuzzleError, quote
from flipkit.model.layout import Array
from flipkit.model.puzzle import Puzzle
from flipkit.model.result import Result, Status
from flipkit.model.values import one_of, whole_number


def _sat(system: System) -> Backend:
    from flipkit.backends.sat.backend import Sat  # python-sat is slow to import

    return Sat(system)


BACKENDS: dict[str, Callable[[System], Backend]] = {"enumerate": Enumerate, "sat": _sat, "algebra": Algebra}
MOST_THREADS = 1024

T = TypeVar("T")


def solve(
    puzzle: Puzzle,
    board: BoardLike | None = None,
    *,
    goal: BoardLike | None = None,
    backend: str = "auto",
    time_limit: float | None = None,
    threads: int | None = None,
) -> Result:
    """The answer for a board, or for the puzzle's `start`."""
    (result,) = solve_many(puzzle, [board], goal=goal, backend=backend, time_limit=time_limit, threads=threads)
    return result


def solve_many(
    puzzle: Puzzle,
    boards: Iterable[BoardLike | None],
    *,
    goal: BoardLike | None = None,
    backend: str = "auto",
    time_limit: float | None = None,
    threads: int | None = None,
) -> Iterator[Result]:
    """A result for each board, in order. Preparation is shared, and the time limit is for each board."""
    solver = Solver(_aimed(puzzle, goal), backend, time_limit, threads)
    return solver.results(board_of(solver.puzzle, board) for board in several(boards))


def solve_all(
    puzzle: Puzzle,
    board: BoardLike | None = None,
    *,
    goal: BoardLike | None = None,
    backend: str = "auto",
    time_limit: float | None = None,
    threads: int | None = None,
) -> Iterator[Result]:
    """Every cheapest solution, in tie-break order. If time runs out among them, an `unknown` result comes last."""
    solver = Solver(_aimed(puzzle, goal), backend, time_limit, threads)
    return solver.cheapest(board_of(solver.puzzle, board))


def _aimed(puzzle: Puzzle, goal: BoardLike | None) -> Puzzle:
    return puzzle if goal is None else require_puzzle(puzzle).replace(goal=goal)


def require_puzzle(puzzle: object) -> Puzzle:
    if not isinstance(puzzle, Puzzle):
        raise PuzzleError(f"{quote(puzzle)} is not a Puzzle; get one from flipkit.load or a Puzzle constructor")
    return puzzle


def board_of(puzzle: Puzzle, board: BoardLike | None) -> Board:
    if board is not None:
        return require_puzzle(puzzle)._notation.board(board)
    if (start := require_puzzle(puzzle).start) is None:
        raise PuzzleError("the puzzle has no start; give a board")
    return start


def several(boards: Iterable[T]) -> Iterable[T]:
    if isinstance(boards, str | Mapping | Board) or not isinstance(boards, Iterable):
        raise PuzzleError("expected several boards; put one in a list, or split a text of many with parse_boards")
    return boards


def as_array(boards: list[Board]) -> Array:
    return np.frombuffer(b"".join(map(bytes, boards)), np.uint8).reshape(len(boards), -1)


def checked_time_limit(time_limit: object) -> float | None:
    if time_limit is None:
        return None
    if not isinstance(time_limit, Real) or not 0 < float(time_limit) <= math.inf:
        raise PuzzleError(f"a time limit is a number of seconds above 0, not {quote(time_limit)}")
    return float(time_limit)


class Solver:
    """One back end at work on one puzzle. On Ctrl-C it gives the best result so far, and then passes the signal on."""

    def __init__(
        self, puzzle: Puzzle, backend: str = "auto", time_limit: float | None = None, threads: int | None = None
    ) -> None:
        self.puzzle, self._asked = require_puzzle(puzzle), one_of(backend, "back end", ["auto", *BACKENDS])
        self.time_limit = checked_time_limit(time_limit)
        self._threads = None if threads is None else whole_number(threads, "threads", 1, MOST_THREADS)
        began = time.monotonic()
        self.reduction = Reduction(puzzle)
        self._setup = time.monotonic() - began  # it comes out of the first board's time
        self.backend = BACKENDS.get(self._asked, Auto)(self.reduction.system)
        self.watch = Watch()

    @property
    def name(self) -> str:
        return self.backend.credit or self._asked

    def results(self, boards: Iterable[Board]) -> Iterator[Result]:
        boards = iter(boards)
        while batch := list(islice(boards, self.backend.batch or 1)):
            if self.backend.batch:
                yield from self._checked(batch, *self.backend.answers(self.reduction.targets(as_array(batch))))
            else:
                yield from self.cheapest(batch[0], limit=1)

    def cheapest(self, board: Board, limit: int | None = None) -> Iterator[Result]:
        watch = self.watch = Watch(self.time_limit, self._threads)
        watch.deadline, self._setup = watch.deadline - self._setup, 0
        (target,) = self.reduction.targets(as_array([board]))
        watch.proved(self.reduction.system.least_cost(target))
        listed = False
        try:
            for solution in islice(self.backend.solutions(target, watch), limit):
                (result,) = self._solved([board], solution[None])
                listed = True
                yield result
        except Unsolvable as proof:
            if proof.certificate is None:
                yield Result("unsolvable", None, None, self.name, board, self.puzzle)
            else:
                yield from self._refuted([board], proof.certificate[None])
        except (GaveUp, KeyboardInterrupt) as stop:
            if watch.best is None or listed:
                yield Result("unknown", None, None, self.name, board, self.puzzle)
            else:
                yield from self._solved([board], watch.best[None], "feasible", watch.bound)
            if isinstance(stop, KeyboardInterrupt):
                raise

    def unsolvable(self, boards: Array, watch: Watch) -> Array:
        """Which boards have a certificate. This takes only algebra's elimination, and no search."""
        assert isinstance(self.backend, Algebra)
        _, certificates = self.backend.elimination(watch).solve(self.reduction.targets(boards), watch)
        failed = np.asarray(certificates.any(axis=1))
        self._weights(boards[failed], certificates[failed])
        return failed

    def _checked(self, boards: list[Board], solutions: Array, certificates: Array) -> Iterator[Result]:
        failed = np.asarray(certificates.any(axis=1))
        solved = self._solved(list(compress(boards, ~failed)), solutions[~failed])
        refuted = self._refuted(list(compress(boards, failed)), certificates[failed])
        return (next(refuted if is_failed else solved) for is_failed in failed.tolist())

    def _solved(
        self, boards: list[Board], solutions: Array, status: Status = "optimal", bound: int | None = None
    ) -> Iterator[Result]:
        counts = self.reduction.counts(solutions)
        if not check.solve_boards(self.puzzle, as_array(boards), counts):
            raise check.WrongAnswer(f"the presses that {self.name} found do not reach the goal")
        for board, cost, own in zip(boards, (counts @ self.puzzle._costs).tolist(), counts, strict=True):
            yield Result(status, cost, cost if bound is None else bound, self.name, board, self.puzzle, own.tobytes())

    def _refuted(self, boards: list[Board], certificates: Array) -> Iterator[Result]:
        for board, own in zip(boards, self._weights(as_array(boards), certificates), strict=True):
            yield Result("unsolvable", None, None, self.name, board, self.puzzle, None, own.tobytes())

    def _weights(self, boards: Array, certificates: Array) -> Array:
        weights = self.reduction.weights(certificates)
        if not check.refute_boards(self.puzzle, boards, weights):
            raise check.WrongAnswer(f"the certificate that {self.name} found proves nothing")
        return weights
