"""One back end at work on one puzzle: run it within the limits, check what it says, and make Results of that."""

import math
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property
from itertools import compress, islice, repeat
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from flipkit.backends.backend import Backend
from flipkit.backends.catalogue import BACKENDS, PuzzleMethod, methods_of, refusal
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.progress import Progress
from flipkit.backends.shared.prover import Bulk, Outcome
from flipkit.model import check
from flipkit.model.board import Board, as_array
from flipkit.model.errors import PuzzleError, quote
from flipkit.model.layout import Array
from flipkit.model.problem import Problem
from flipkit.model.puzzle import Puzzle, problem_of
from flipkit.model.result import Evidence, Result
from flipkit.model.values import one_of, packed, whole_number

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from flipkit.backends.algebra.reduction import Reduction
    from flipkit.backends.shared.watched_executor import WatchedExecutor

MOST_THREADS = 1024


class Solver:
    """On Ctrl-C it gives the best result so far, and then passes the signal on."""

    def __init__(
        self,
        puzzle: Puzzle,
        backend: str | tuple[PuzzleMethod, ...] = "auto",
        time_limit: float | None = None,
        limits: Limits | None = None,
        checkpoint: Path | None = None,
    ) -> None:
        """`backend` is a name, or the methods themselves. `limits` are all but the time, which is for each board."""
        self.puzzle, self.problem = puzzle, problem_of(puzzle)
        self._limits, self._checkpoint = limits or Limits(), checkpoint
        self._backend = backend_for(self.problem, backend, self._limits)
        self._time_limit = checked_time_limit(time_limit)
        self.progress = Progress()  # of the latest board that was solved alone
        self.in_bulk = False

    def limits(self) -> Limits:
        """The limits for a board that begins now."""
        return self._limits.from_now(self._time_limit)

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
        (states,), listed = as_array([board]), False
        with self._begun(states, limits or self.limits()) as limits:
            stats = self.progress.stats
            try:
                for outcome in islice(self._outcomes(states, limits), most):
                    stats.begin(stats.method)
                    result, listed = self._verdict(board, outcome), True
                    yield result
            except (GaveUp, KeyboardInterrupt) as stop:
                stats.begin(None)
                yield (result := self._unproved(board, reason := str(stop) or "the search was interrupted", listed))
                if result.status == "optimal" and most != 1:  # the list of solutions is still unfinished
                    yield self._unproved(board, reason, listed=True)
                if isinstance(stop, KeyboardInterrupt):
                    raise

    def _outcomes(self, board: Array, limits: Limits) -> Iterator[Outcome]:
        """With the tie-break `any` a back end need give only one solution, so a second search lists the others."""
        outcomes = self._backend.outcomes(board, limits, self.progress)
        if self.problem.tie_break != "any":
            yield from outcomes
            return
        yield (first := next(outcomes))
        if first.solution is not None:
            for outcome in self._backend_with_ties.outcomes(board, limits, self.progress):
                if outcome.solution is None or not np.array_equal(outcome.solution, first.solution):
                    yield outcome

    @cached_property
    def _backend_with_ties(self) -> Backend:
        return self._backend.for_problem(replace(self.problem, tie_break="presses"))

    @contextmanager
    def _begun(self, board: Array, limits: Limits) -> Iterator[Limits]:
        """Start the board's progress, afresh or from the checkpoint, which is saved as it goes and at the end."""
        self.progress = Progress()
        with ExitStack() as stack:
            if self._checkpoint:
                from flipkit.jobs.checkpoint import Checkpoint

                checkpoint = Checkpoint(self._checkpoint, self.problem, board, self.progress)
                stack.callback(checkpoint.close)
                limits = limits.pausing(checkpoint.save_if_due)
            if self._checkpoint or limits.executor:
                from flipkit.jobs.resume_notice import ResumeNotice

                notice = ResumeNotice(self.progress.stats, limits, self._backend.resumes)
                limits = limits.pausing(notice.warn_if_due)
            yield limits

    def _verdict(self, board: Board, outcome: Outcome) -> Result:
        if outcome.solution is not None:
            return next(self._solved([board], outcome.solution[None], outcome.backend))
        if self.problem.closest:
            raise check.WrongAnswer(f"{outcome.backend} found no closest board")
        if outcome.certificate is not None:
            return next(self._refuted([board], outcome.certificate[None], outcome.backend))
        return Result("unsolvable", None, None, outcome.backend, board, self.puzzle, Evidence(reason=outcome.reason))

    def _unproved(self, board: Board, reason: str, listed: bool) -> Result:
        """The best that is known. After some solutions were listed, it only says that there may be more."""
        problem, progress, (states,) = self.problem, self.progress, as_array([board])
        if problem.closest:  # to press nothing is a solution too
            nothing = np.zeros(0 if problem.ordered else problem.switches, np.int64)
            progress.found(self._backend.name, nothing, 0, int(check.missed(problem, states[None]).sum()))
        backend = progress.backend or self._backend.name
        if listed or progress.best is None:
            bound = progress.bound if problem.ordered and not listed else None
            return Result("unknown", None, bound, backend, board, self.puzzle, Evidence(reason=reason))
        ((cost, evidence),) = self._checked([board], progress.best[None], backend)
        bound, missed = max(progress.bound, least_cost(problem, states)), len(evidence.missed or ())
        # A bound on the cost of the goal says nothing of a solution that misses it.
        is_cheapest = missed == progress.missed_bound and cost <= (progress.bound if missed else bound)
        if is_cheapest and problem.tie_break == "any":
            return Result("optimal", cost, cost, backend, board, self.puzzle, evidence)
        missed_bound = progress.missed_bound if problem.closest else None
        evidence = evidence._replace(reason=reason, missed_bound=missed_bound, only_tie_is_open=is_cheapest)
        return Result("feasible", cost, None if problem.closest else bound, backend, board, self.puzzle, evidence)

    def _in_bulk(self, boards: list[Board], bulk: Bulk) -> Iterator[Result]:
        counts, weights = bulk.answers(as_array(boards))
        failed = np.asarray(weights.any(axis=1))
        solved = self._solved(list(compress(boards, ~failed)), counts[~failed], bulk.backend)
        refuted = self._refuted(list(compress(boards, failed)), weights[failed], bulk.backend)
        return (next(refuted if is_failed else solved) for is_failed in failed.tolist())

    def _solved(self, boards: list[Board], solutions: Array, backend: str) -> Iterator[Result]:
        for board, (cost, evidence) in zip(boards, self._checked(boards, solutions, backend), strict=True):
            yield Result("optimal", cost, cost, backend, board, self.puzzle, evidence)

    def _checked(self, boards: list[Board], solutions: Array, backend: str) -> Iterator[tuple[int, Evidence]]:
        """The cost and evidence of each solution, which is replayed first. Ordered ones come one at a time."""
        problem, starts = self.problem, as_array(boards)
        if problem.ordered:
            (order,) = solutions
            ends = check.end_of_order(problem, starts[0], order)
            counts, orders = problem.counts_of(order)[None], [tuple(order.tolist())]
            costs = [int(problem.costs[np.maximum(order, ~order)].sum())]
        else:
            ends = check.end_of_counts(problem, starts, solutions)
            counts, orders, costs = solutions, [], problem.cost_of(solutions).tolist()
        if ends is None or ((missed := check.missed(problem, ends)).any() and not problem.closest):
            raise check.WrongAnswer(f"the presses that {backend} found do not reach the goal")
        lights = [tuple(np.flatnonzero(own).tolist()) for own in missed] if problem.closest else []
        columns = orders or repeat(None), lights or repeat(None), list(map(len, lights)) or repeat(None)
        return zip(costs, map(Evidence, map(packed, counts), *columns), strict=True)

    def _refuted(self, boards: list[Board], weights: Array, backend: str) -> Iterator[Result]:
        if not check.refute_boards(self.problem, as_array(boards), weights):
            raise check.WrongAnswer(f"the certificate that {backend} found proves nothing")
        for board, own in zip(boards, weights, strict=True):
            yield Result("unsolvable", None, None, backend, board, self.puzzle, Evidence(weights=own.tobytes()))


def backend_for(problem: Problem, backend: str | tuple[PuzzleMethod, ...], limits: Limits) -> Backend:
    if not isinstance(backend, tuple):
        name = one_of(backend, "back end", ["auto", *BACKENDS])
        methods = methods_of(name, problem, limits)
    else:
        name, methods = "auto", backend
    if reason := refusal(methods, problem, limits):
        able = [other for other in BACKENDS if not refusal(BACKENDS[other], problem, limits)]
        mend = f"use {' or '.join(able)}" if able else "no back end can"
        raise PuzzleError(f"{name} cannot take this puzzle: {reason}; {mend}")
    return Backend(name, methods, problem, limits)


def checked_limits(threads: int | None, executor: "Executor | None") -> Limits:
    """Limits with no deadline, from what a user gave."""
    limits = Limits(executor=None if executor is None else _watched(executor))
    return limits if threads is None else replace(limits, threads=whole_number(threads, "threads", 1, MOST_THREADS))


def _watched(executor: "Executor") -> "WatchedExecutor":
    from flipkit.backends.shared.watched_executor import WatchedExecutor

    if not callable(getattr(executor, "submit", None)):
        raise PuzzleError(f"an executor is a concurrent.futures.Executor, not {quote(executor)}")
    return WatchedExecutor(executor)


def checked_time_limit(time_limit: object) -> float | None:
    if time_limit is None:
        return None
    if not (isinstance(time_limit, Real) and time_limit > 0):  # type: ignore[operator]
        raise PuzzleError(f"a time limit is a number of seconds above 0, not {quote(time_limit)}")
    return math.inf if time_limit > sys.float_info.max else float(time_limit)  # type: ignore[operator]


def least_cost(problem: Problem, board: Array) -> int:
    """A quick lower bound: a press can change only so many of the lights that must change."""
    (wrong,) = check.missed(problem, board[None])
    counted = wrong | problem.uniform  # a uniform goal may be met at another state than the commonest
    switch, light, _ = problem.wiring.listed
    reach = np.bincount(switch[counted[light]], minlength=problem.switches) + problem.wiring.along_lines(counted[None])
    reach = reach.ravel() * ~problem.locked
    return int((-(-wrong.sum() * problem.costs[reach > 0] // reach[reach > 0])).min()) if reach.any() else 0


def refuted(reduction: "Reduction", boards: Array, limits: Limits) -> Array:
    """Which boards have a certificate. This takes only elimination, and no search."""
    _, weights = reduction.solve(boards, limits)
    failed = np.asarray(weights.any(axis=1))
    if not check.refute_boards(reduction.problem, boards[failed], weights[failed]):
        raise check.WrongAnswer("the certificate that elimination found proves nothing")
    return failed
