"""Runs one back end on one puzzle within the limits, checks each of its answers, and turns them into Results."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property
from itertools import compress, islice, repeat
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from flipkit.backends.backend import Backend
from flipkit.backends.catalogue import BACKENDS, PuzzleMethod, methods_of, refusal
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.progress import Progress
from flipkit.backends.shared.prover import Bulk, Outcome
from flipkit.jobs.user_limits import checked_time_limit
from flipkit.jobs.without_search import quick_lower_bound
from flipkit.model import check
from flipkit.model.board import Board, as_array
from flipkit.model.errors import PuzzleError
from flipkit.model.frozen import packed
from flipkit.model.layout import Array
from flipkit.model.problem import Problem, switches_of
from flipkit.model.puzzle import Puzzle, constraints_of, problem_of
from flipkit.model.result import Evidence, Result, with_trail
from flipkit.model.values import one_of

if TYPE_CHECKING:
    from flipkit.jobs.blame import Blame


class Solver:
    """Solves any number of boards of one puzzle, and keeps the back end's preparation between them.

    On Ctrl-C it yields the best result so far, and then raises KeyboardInterrupt.
    """

    def __init__(
        self,
        puzzle: Puzzle,
        backend: str | tuple[PuzzleMethod, ...] = "auto",
        time_limit: float | None = None,
        limits: Limits | None = None,
        checkpoint: Path | None = None,
    ) -> None:
        """`backend` is a name, or a tuple of methods. `time_limit` sets a fresh deadline in `limits` for each board."""
        self.puzzle = puzzle
        self.problem = problem_of(puzzle)
        self._limits = limits or Limits()
        self._checkpoint = checkpoint
        self._backend = backend_for(self.problem, backend, self._limits)
        self._time_limit = checked_time_limit(time_limit)
        self.progress = Progress()  # of the latest board that was solved alone
        self.in_bulk = False  # whether boards are being solved in batches

    def limits(self) -> Limits:
        """The limits for a board that begins now."""
        return self._limits.from_now(self._time_limit)

    def results(self, boards: Iterable[Board], limits: Limits | None = None) -> Iterator[Result]:
        """Each board's answer. If `limits` are given, all the boards share them, and the time limit is not used.

        Boards are solved one at a time until the back end offers to solve them in batches.
        """
        boards = iter(boards)
        while (bulk := self._backend.bulk()) is None:
            if (board := next(boards, None)) is None:
                return
            yield from self.cheapest(board, 1, limits)
        self.in_bulk = True
        while batch := list(islice(boards, bulk.most)):
            yield from self._in_bulk(batch, bulk)

    def cheapest(self, board: Board, most: int | None = None, limits: Limits | None = None) -> Iterator[Result]:
        """Every cheapest solution of the board, or only the first `most` of them."""
        (states,) = as_array([board])
        listed_any = False
        with self._tracking_progress(states, limits or self.limits()) as limits:
            stats = self.progress.stats
            try:
                for outcome in islice(self._outcomes(states, limits), most):
                    stats.begin(stats.method)  # brings the method's seconds up to date
                    result = with_trail(self._proved(board, outcome, limits), self.progress.trail)
                    listed_any = True
                    yield result
            except (GaveUp, KeyboardInterrupt) as stop:
                stats.begin(None)
                reason = str(stop) or "the search was interrupted"
                result = with_trail(self._unproved(board, reason, listed_any), self.progress.trail)
                yield result
                if result.status == "optimal" and most != 1:  # the list of solutions is still unfinished
                    yield self._unproved(board, reason, listed_any=True)
                if isinstance(stop, KeyboardInterrupt):
                    raise

    def _outcomes(self, board: Array, limits: Limits) -> Iterator[Outcome]:
        """With the tie-break `any` a back end need give only one solution, so a second search lists the others."""
        outcomes = self._backend.outcomes(board, limits, self.progress)
        if self.problem.tie_break != "any":
            yield from outcomes
            return
        first = next(outcomes)
        yield first
        if first.solution is not None:
            for outcome in self._backend_with_ties.outcomes(board, limits, self.progress):
                if outcome.solution is None or not np.array_equal(outcome.solution, first.solution):
                    yield outcome

    @cached_property
    def _backend_with_ties(self) -> Backend:
        return self._backend.for_problem(replace(self.problem, tie_break="presses"))

    @contextmanager
    def _tracking_progress(self, board: Array, limits: Limits) -> Iterator[Limits]:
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

    def _proved(self, board: Board, outcome: Outcome, limits: Limits) -> Result:
        """The checked Result for a back end's final outcome."""
        if outcome.solution is not None:
            result = next(self._solved([board], outcome.solution[None], outcome.backend))
            self._require_consistent(result)
            return result
        if self.progress.best is not None:
            raise check.WrongAnswer(f"{outcome.backend} claimed that there is no solution, but one was found")
        (states,) = as_array([board])
        if self.problem.closest and check.may_press_nothing(self.problem, states):
            raise check.WrongAnswer(f"{outcome.backend} found no closest board")
        is_solvable_unconstrained, certificate = None, outcome.certificate
        if certificate is None and constraints_of(self.puzzle):
            is_solvable_unconstrained, certificate = self._blame.without_constraints(states, limits)
        if certificate is not None:
            return next(self._refuted([board], certificate[None], outcome.backend))
        evidence = Evidence(reason=outcome.reason, is_solvable_unconstrained=is_solvable_unconstrained)
        return Result("unsolvable", None, None, outcome.backend, board, self.puzzle, evidence)

    def _require_consistent(self, result: Result) -> None:
        """Raise WrongAnswer if a solution that was found earlier beats this one, or if this one beats a bound."""
        progress, cost, missed = self.progress, result.cost or 0, len(result.missed or ())
        if progress.cost is not None and (progress.missed, progress.cost) < (missed, cost):
            raise check.WrongAnswer(f"{result.backend} claimed the best solution, but a better one was found")
        if missed < progress.missed_bound or (cost < progress.bound and not self.problem.closest):
            raise check.WrongAnswer(f"the solution that {result.backend} found is below a bound that was claimed")

    @cached_property
    def _blame(self) -> "Blame":
        from flipkit.jobs.blame import Blame

        return Blame(self.puzzle, self._limits)

    def _unproved(self, board: Board, reason: str, listed_any: bool) -> Result:
        """The best that is known when a search stops early. After listed solutions, it only says there may be more."""
        problem, progress = self.problem, self.progress
        (states,) = as_array([board])
        if problem.closest and check.may_press_nothing(problem, states):  # that is a solution too
            no_presses = np.zeros(0 if problem.ordered else problem.switches, np.int64)
            progress.found(self._backend.name, no_presses, 0, int(check.missed(problem, states[None]).sum()))
        backend = progress.backend or self._backend.name
        if listed_any or progress.best is None:
            has_bound = (problem.ordered or progress.bound > 0) and not (listed_any or problem.closest)
            bound = progress.bound if has_bound else None
            return Result("unknown", None, bound, backend, board, self.puzzle, Evidence(reason=reason))
        ((cost, evidence),) = self._checked([board], progress.best[None], backend)
        bound = max(progress.bound, quick_lower_bound(problem, states))
        missed = len(evidence.missed or ())
        # The quick bound is on the cost of reaching the goal, so it says nothing of a solution that misses lights.
        is_cheapest = missed == progress.missed_bound and cost <= (progress.bound if missed else bound)
        if is_cheapest and problem.tie_break == "any":
            result = Result("optimal", cost, cost, backend, board, self.puzzle, evidence)
        else:
            missed_bound = progress.missed_bound if problem.closest else None
            evidence = evidence._replace(reason=reason, missed_bound=missed_bound, only_tie_is_open=is_cheapest)
            result = Result("feasible", cost, None if problem.closest else bound, backend, board, self.puzzle, evidence)
        self._require_consistent(result)
        return result

    def _in_bulk(self, boards: list[Board], bulk: Bulk) -> Iterator[Result]:
        """Solve a batch at once. The solutions and the certificates are checked apart, and merged back in order."""
        counts, weights = bulk.answers(as_array(boards))
        unsolvable = np.asarray(weights.any(axis=1))
        solved = self._solved(list(compress(boards, ~unsolvable)), counts[~unsolvable], bulk.backend)
        refuted = self._refuted(list(compress(boards, unsolvable)), weights[unsolvable], bulk.backend)
        return (next(refuted if is_unsolvable else solved) for is_unsolvable in unsolvable.tolist())

    def _solved(self, boards: list[Board], solutions: Array, backend: str) -> Iterator[Result]:
        for board, (cost, evidence) in zip(boards, self._checked(boards, solutions, backend), strict=True):
            yield Result("optimal", cost, cost, backend, board, self.puzzle, evidence)

    def _checked(self, boards: list[Board], solutions: Array, backend: str) -> Iterator[tuple[int, Evidence]]:
        """Replay each solution, and give its cost and evidence. Raises WrongAnswer if one does not work.

        A solution is a row of counts. In an ordered puzzle it is a row of moves, and there must be only one.
        """
        problem, starts = self.problem, as_array(boards)
        orders: Iterable[tuple[int, ...] | None]
        if problem.ordered:
            (order,) = solutions
            ends = check.end_of_order(problem, starts[0], order)
            counts = problem.counts_of(order)[None]
            orders = [tuple(order.tolist())]
            costs = [int(problem.costs[switches_of(order)].sum())]
        else:
            ends = check.end_of_counts(problem, starts, solutions)
            counts = solutions
            orders = repeat(None)
            costs = problem.cost_of(solutions).tolist()
        missed = None if ends is None else check.missed(problem, ends)
        if missed is None or (missed.any() and not problem.closest):
            raise check.WrongAnswer(f"the presses that {backend} found break a rule, or miss the goal")
        if problem.closest:
            missed_lights = [tuple(np.flatnonzero(row).tolist()) for row in missed]
            evidence = map(Evidence, map(packed, counts), orders, missed_lights, map(len, missed_lights))
        else:
            evidence = map(Evidence, map(packed, counts), orders)
        return zip(costs, evidence, strict=True)

    def _refuted(self, boards: list[Board], weights: Array, backend: str) -> Iterator[Result]:
        if not check.certificates_hold(self.problem, as_array(boards), weights):
            raise check.WrongAnswer(f"the certificate that {backend} found proves nothing")
        for board, certificate in zip(boards, weights, strict=True):
            yield Result("unsolvable", None, None, backend, board, self.puzzle, Evidence(weights=certificate.tobytes()))


def backend_for(problem: Problem, backend: str | tuple[PuzzleMethod, ...], limits: Limits) -> Backend:
    """The back end of this name, or of these methods. If it cannot take the puzzle, the error says which can."""
    if not isinstance(backend, tuple):
        name = one_of(backend, "back end", ["auto", *BACKENDS])
        methods = methods_of(name, problem, limits)
    else:
        name, methods = "auto", backend
    if reason := refusal(methods, problem, limits):
        able = [other for other in BACKENDS if not refusal(BACKENDS[other], problem, limits)]
        advice = f"use {' or '.join(able)}" if able else "no back end can"
        raise PuzzleError(f"{name} cannot take this puzzle: {reason}; {advice}")
    return Backend(name, methods, problem, limits)
