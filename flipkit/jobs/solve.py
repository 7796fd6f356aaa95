"""Solving boards: run a back end within limits, check what it says, and make a Result of it."""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import compress, islice
from numbers import Real
from typing import TypeVar

import numpy as np

from flipkit.backends.algebra.backend import Algebra
from flipkit.backends.algebra.equations import Equations
from flipkit.backends.auto import Auto
from flipkit.backends.base import Backend, Bulk, Outcome
from flipkit.backends.enumerate import Enumerate
from flipkit.backends.limits import GaveUp, Limits
from flipkit.backends.progress import Progress
from flipkit.backends.sat.backend import Sat
from flipkit.model import check
from flipkit.model.board import Board, BoardLike
from flipkit.model.errors import PuzzleError, quote
from flipkit.model.layout import Array
from flipkit.model.problem import Problem
from flipkit.model.puzzle import Puzzle, notation_of, problem_of, require_puzzle
from flipkit.model.result import Evidence, Result, Status
from flipkit.model.symbols import ANY
from flipkit.model.values import one_of, whole_number

BACKENDS: dict[str, type[Backend]] = {each.name: each for each in (Enumerate, Sat, Algebra)}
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


def board_of(puzzle: Puzzle, board: BoardLike | None) -> Board:
    if board is not None:
        return notation_of(puzzle).board(board)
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


def backend_for(problem: Problem, name: str) -> Backend:
    kind = BACKENDS.get(one_of(name, "back end", ["auto", *BACKENDS]), Auto)
    if not (support := kind.supports(problem)):
        able = ["auto", *(other for other in BACKENDS if BACKENDS[other].supports(problem))]
        raise PuzzleError(f"{kind.name} cannot take this puzzle: {support.refusal}; use {' or '.join(able)}")
    return kind(problem)


def least_cost(problem: Problem, board: Array) -> int:
    """A quick lower bound: a press can change only so many of the lights that must change."""
    wrong = np.ones(problem.lights, bool) if problem.uniform else (board != problem.goal) & (problem.goal != ANY)
    needed = problem.lights - np.bincount(board).max() if problem.uniform else np.count_nonzero(wrong)
    reach = np.bincount(problem.edges.switch, wrong[problem.edges.light], problem.switches) * ~problem.locked
    return math.ceil(needed / (reach / problem.costs).max() - 1e-6) if reach.any() else 0


def refuted(equations: Equations, boards: Array, limits: Limits) -> Array:
    """Which boards have a certificate. This takes only elimination, and no search."""
    _, weights = equations.solve(boards, limits)
    failed = np.asarray(weights.any(axis=1))
    if not check.refute_boards(equations.problem, boards[failed], weights[failed]):
        raise check.WrongAnswer("the certificate that elimination found proves nothing")
    return failed


class Solver:
    """One back end at work on one puzzle. On Ctrl-C it gives the best result so far, and then passes the signal on."""

    def __init__(
        self, puzzle: Puzzle, backend: str = "auto", time_limit: float | None = None, threads: int | None = None
    ) -> None:
        self.puzzle, self.problem = puzzle, problem_of(puzzle)
        self._backend = backend_for(self.problem, backend)
        self._time_limit = checked_time_limit(time_limit)
        self._threads = None if threads is None else whole_number(threads, "threads", 1, MOST_THREADS)
        self.progress = Progress()  # of the latest board that was solved alone
        self.in_bulk = False

    def limits(self) -> Limits:
        """The limits for a board that begins now."""
        return Limits.from_now(self._time_limit, self._threads)

    def results(self, boards: Iterable[Board], limits: Limits | None = None) -> Iterator[Result]:
        """Each board's answer. `limits` are for all of them together, in place of the solver's own for each."""
        boards = iter(boards)
        while (bulk := self._backend.bulk()) is None:
            if (board := next(boards, None)) is None:
                return
            yield from self.cheapest(board, 1, limits)
        self.in_bulk = True
        while batch := list(islice(boards, bulk.most)):
            yield from self._in_bulk(batch, bulk)

    def cheapest(self, board: Board, most: int | None = None, limits: Limits | None = None) -> Iterator[Result]:
        """Every cheapest solution, or the first few."""
        limits, (states,) = limits or self.limits(), as_array([board])
        progress = self.progress = Progress()
        listed = False
        try:
            for outcome in islice(self._backend.outcomes(states, limits, progress), most):
                progress.stats.begin(progress.stats.method)
                result, listed = self._verdict(board, outcome), True
                yield result
        except (GaveUp, KeyboardInterrupt) as stop:
            progress.stats.begin(None)
            yield self._unproved(board, None if listed else progress.best, str(stop) or "the search was interrupted")
            if isinstance(stop, KeyboardInterrupt):
                raise

    def _verdict(self, board: Board, outcome: Outcome) -> Result:
        if outcome.solution is not None:
            return next(self._solved([board], outcome.solution[None], outcome.backend))
        if outcome.certificate is not None:
            return next(self._refuted([board], outcome.certificate[None], outcome.backend))
        return Result("unsolvable", None, None, outcome.backend, board, self.puzzle, Evidence())

    def _unproved(self, board: Board, best: Array | None, reason: str) -> Result:
        backend = self.progress.backend or self._backend.name
        if best is None:
            return Result("unknown", None, None, backend, board, self.puzzle, Evidence(reason=reason))
        bound = max(self.progress.bound, least_cost(self.problem, as_array([board])[0]))
        return next(self._solved([board], best[None], backend, "feasible", bound, reason))

    def _in_bulk(self, boards: list[Board], bulk: Bulk) -> Iterator[Result]:
        counts, weights = bulk.answers(as_array(boards))
        failed = np.asarray(weights.any(axis=1))
        solved = self._solved(list(compress(boards, ~failed)), counts[~failed], bulk.backend)
        refuted = self._refuted(list(compress(boards, failed)), weights[failed], bulk.backend)
        return (next(refuted if is_failed else solved) for is_failed in failed.tolist())

    def _solved(
        self,
        boards: list[Board],
        counts: Array,
        backend: str,
        status: Status = "optimal",
        bound: int | None = None,
        reason: str = "",
    ) -> Iterator[Result]:
        if not check.solve_boards(self.problem, as_array(boards), counts):
            raise check.WrongAnswer(f"the presses that {backend} found do not reach the goal")
        for board, cost, own in zip(boards, (counts @ self.problem.costs).tolist(), counts, strict=True):
            evidence = Evidence(own.tobytes(), None, reason)
            yield Result(status, cost, cost if bound is None else bound, backend, board, self.puzzle, evidence)

    def _refuted(self, boards: list[Board], weights: Array, backend: str) -> Iterator[Result]:
        if not check.refute_boards(self.problem, as_array(boards), weights):
            raise check.WrongAnswer(f"the certificate that {backend} found proves nothing")
        for board, own in zip(boards, weights, strict=True):
            yield Result("unsolvable", None, None, backend, board, self.puzzle, Evidence(weights=own.tobytes()))
