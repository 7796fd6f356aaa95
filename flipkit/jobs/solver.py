"""Runs one back end on one puzzle within the limits, checks each of its answers, and turns them into Results."""

import logging
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cached_property
from itertools import compress, islice, repeat
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from flipkit.backends.catalogue import BACKENDS, BUILT_IN, PuzzleMethod, certified, methods_of, refusal
from flipkit.backends.shared.best import Best, Bulk, Outcome
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.portfolio import Portfolio
from flipkit.backends.shared.work import Stats, Stream, first_of, next_of
from flipkit.jobs.standing import LONG_TIE, Action, Standing, stop_waiting
from flipkit.jobs.user_limits import checked_time_limit
from flipkit.model import check
from flipkit.model.board import Board, as_array
from flipkit.model.errors import PuzzleError
from flipkit.model.frozen import packed
from flipkit.model.layout import Array
from flipkit.model.problem import Problem, switches_of
from flipkit.model.puzzle import Puzzle, require_puzzle
from flipkit.model.result import Evidence, Result

if TYPE_CHECKING:
    from flipkit.jobs.checkpoint import Checkpoint
    from flipkit.jobs.unconstrained import Unconstrained
    from flipkit.jobs.user_backend import Backend

LONG_SECONDS = 10  # a shorter solve has no need of a checkpoint or a cluster, so it gets no warning about them
NO_CLUSTER = "this search cannot use a cluster, so it runs on this machine"
NO_RESUMING = "this search cannot be resumed, so the checkpoint keeps only its best solution and its bound"


class Solver:
    """Solves any number of boards of one puzzle, and keeps the back end's preparation between them.

    On Ctrl-C it yields the best result so far, and then raises KeyboardInterrupt.
    """

    def __init__(
        self,
        puzzle: Puzzle,
        backend: "str | Backend" = "auto",
        time_limit: float | None = None,
        limits: Limits | None = None,
        checkpoint: Path | None = None,
        on_long_tie: Action = lambda: None,
    ) -> None:
        """`time_limit` sets a fresh deadline in `limits` for each board."""
        self.puzzle = puzzle
        self.problem = require_puzzle(puzzle).problem
        self._limits = limits or Limits()
        self._checkpoint, self._on_long_tie = checkpoint, on_long_tie
        self.backend, self._methods = methods_for(puzzle, backend)
        self._is_built_in = self.backend in BUILT_IN
        self._portfolio = Portfolio(self._methods, self.problem, self._limits)
        self._time_limit = checked_time_limit(time_limit)
        self.best, self.stats = Best(), Stats()  # of the latest board that was solved alone
        self.in_bulk = False  # whether boards are being solved in batches

    def limits(self) -> Limits:
        """The limits for a board that begins now."""
        return self._limits.from_now(self._time_limit)

    def results(self, boards: Iterable[Board], limits: Limits | None = None) -> Iterator[Result]:
        """Each board's answer. If `limits` are given, all the boards share them, and the time limit is not used.

        Boards are solved one at a time until the back end offers to solve them in batches.
        """
        boards = iter(boards)
        while (bulk := self._bulk()) is None:
            if (board := next(boards, None)) is None:
                return
            yield from self.cheapest(board, 1, limits)
        self.in_bulk = True
        while batch := list(islice(boards, bulk.most)):
            yield from self._in_bulk(batch, bulk)

    def _bulk(self) -> Bulk | None:
        """The quick way to settle further boards, if a method that has run offers one."""
        offers = (search.bulk() for search in self._portfolio.prepared.values() if hasattr(search, "bulk"))
        return next(filter(None, offers), None)

    def cheapest(self, board: Board, most: int | None = None, limits: Limits | None = None) -> Iterator[Result]:
        """Every cheapest solution of the board, or only the first `most` of them."""
        (states,), limits = as_array([board]), limits or self.limits()
        self.best, self.stats = Best(), Stats()
        listed_any = False
        with ExitStack() as stack:
            checkpoint = None
            if self._checkpoint:
                from flipkit.jobs.checkpoint import Checkpoint

                checkpoint = stack.enter_context(closing(Checkpoint(self._checkpoint, self.problem, states, self.best)))
                limits = replace(limits, checkpoint=checkpoint.searches)
            stream = self._outcomes(states, limits)
            if self._is_built_in:
                has_no_tie = self.problem.tie_break == "any" and most == 1
                patience = (0, stop_waiting) if has_no_tie else (LONG_TIE, self._on_long_tie)
                stream = Standing(self.problem, states, self.best).watching(stream, *patience, limits)
            if checkpoint or limits.executor:
                stream = self._saved_and_watched(stream, checkpoint, limits)
            outcomes = stack.enter_context(closing(limits.values(stream, self.stats)))
            try:
                for outcome in islice(outcomes, most):
                    result = replace(self._proved(board, outcome, limits), trail=self.best.trail)
                    listed_any = True
                    yield result
            except (GaveUp, KeyboardInterrupt) as stop:
                outcomes.close()  # a method may hand in a last solution as it stops
                self.stats.stop()
                reason = str(stop) or "the search was interrupted"
                result = replace(self._unproved(board, reason, listed_any), trail=self.best.trail)
                yield result
                if result.status == "optimal" and most != 1:  # the list of solutions is still unfinished
                    yield self._unproved(board, reason, listed_any=True)
                if isinstance(stop, KeyboardInterrupt):
                    raise
            except check.WrongAnswer as error:
                if self._is_built_in:
                    raise
                raise check.FaultyBackend(f"the back end {self.backend} is at fault: {error}") from None

    def _outcomes(self, board: Array, limits: Limits) -> Stream[Outcome]:
        """With the tie-break `any` a back end need give only one solution, so a second search lists the others."""
        outcomes = certified(self._portfolio, board, self.best, limits)
        if self.problem.tie_break != "any":
            yield from outcomes
            return
        with closing(outcomes):
            first = yield from first_of(outcomes)
        yield first
        if first.solution is not None:
            outcomes = self._portfolio_with_ties(board, self.best, limits)
            while outcome := (yield from next_of(outcomes)):
                if outcome.solution is None or not np.array_equal(outcome.solution, first.solution):
                    yield outcome

    @cached_property
    def _portfolio_with_ties(self) -> Portfolio[Problem, Best, Outcome]:
        return Portfolio(self._methods, replace(self.problem, tie_break="presses"), self._limits)

    def _saved_and_watched(
        self, stream: Stream[Outcome], checkpoint: "Checkpoint | None", limits: Limits
    ) -> Stream[Outcome]:
        """The stream, with a save whenever one is due, and a warning if a long search has no use for what was given."""
        warn_at = limits.clock() + LONG_SECONDS
        with closing(stream):
            for item in stream:
                if checkpoint:
                    checkpoint.save_if_due()
                if limits.clock() > warn_at and not self.stats.forecast.resumable:
                    warn_at = math.inf
                    logging.getLogger("flipkit").warning(NO_CLUSTER if limits.executor else NO_RESUMING)
                yield item

    def _proved(self, board: Board, outcome: Outcome, limits: Limits) -> Result:
        """The checked Result for a back end's final outcome."""
        if outcome.solution is not None:
            result = next(self._solved([board], outcome.solution[None], outcome.backend))
            self._require_consistent(result)
            return result
        if self.best.solution is not None:
            raise check.WrongAnswer(f"{outcome.backend} claimed that there is no solution, but one was found")
        (states,) = as_array([board])
        if self.problem.closest and check.may_press_nothing(self.problem, states):
            raise check.WrongAnswer(f"{outcome.backend} found no closest board")
        is_solvable_unconstrained, certificate = None, outcome.certificate
        if certificate is None and self.puzzle.constraints:
            is_solvable_unconstrained, certificate = self._unconstrained.verdict(states, limits)
        if certificate is not None:
            return next(self._refuted([board], certificate[None], outcome.backend))
        evidence = Evidence(reason=outcome.reason, is_solvable_unconstrained=is_solvable_unconstrained)
        return Result("unsolvable", None, None, outcome.backend, board, self.puzzle, evidence)

    def _require_consistent(self, result: Result) -> None:
        """Raise WrongAnswer if a solution that was found earlier beats this one, or if this one beats a bound."""
        best, cost, missed = self.best, result.cost or 0, len(result.missed or ())
        if best.solution is not None and (best.missed, best.cost) < (missed, cost):
            raise check.WrongAnswer(f"{result.backend} claimed the best solution, but a better one was found")
        if missed < best.missed_bound or (cost < best.bound and not self.problem.closest):
            raise check.WrongAnswer(f"the solution that {result.backend} found is below a bound that was claimed")

    @cached_property
    def _unconstrained(self) -> "Unconstrained":
        from flipkit.jobs.unconstrained import Unconstrained

        return Unconstrained(self.puzzle, self._limits)

    def _unproved(self, board: Board, reason: str, listed_any: bool) -> Result:
        """The best that is known when a search stops early. After listed solutions, it only says there may be more."""
        problem, best = self.problem, self.best
        (states,) = as_array([board])
        if problem.closest and check.may_press_nothing(problem, states):  # that is a solution too
            no_presses = np.zeros(0 if problem.ordered else problem.switches, np.int64)
            best.found(self.backend, no_presses, 0, int(check.missed(problem, states[None]).sum()))
        backend = best.backend or self.backend
        if listed_any or best.solution is None:
            has_bound = (problem.ordered or best.bound > 0) and not (listed_any or problem.closest)
            bound = best.bound if has_bound else None
            return Result("unknown", None, bound, backend, board, self.puzzle, Evidence(reason=reason))
        ((cost, evidence),) = self._checked([board], best.solution[None], backend)
        standing = Standing(problem, states, best)
        is_cheapest = standing.is_cheapest and self._is_built_in  # what a user's back end proves is for it alone to say
        if is_cheapest and problem.tie_break == "any":
            result = Result("optimal", cost, cost, backend, board, self.puzzle, evidence)
        else:
            bound, missed_bound = (None, best.missed_bound) if problem.closest else (standing.bound, None)
            evidence = evidence._replace(reason=reason, missed_bound=missed_bound, only_tie_is_open=is_cheapest)
            result = Result("feasible", cost, bound, backend, board, self.puzzle, evidence)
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


def methods_for(puzzle: Puzzle, backend: "str | Backend") -> tuple[str, Sequence[PuzzleMethod]]:
    """The back end's name and its methods. If it cannot take the puzzle, the error says which can."""
    problem = puzzle.problem
    if isinstance(backend, str) and (name := backend.strip().lower()) in BUILT_IN:
        methods = methods_of(name, problem)
    else:
        from flipkit.jobs.user_backend import user_method

        methods = [user_method(puzzle, backend)]
        name = methods[0].name
    if reason := refusal(methods, problem):
        able = [other for other in BACKENDS if not refusal(BACKENDS[other], problem)]
        advice = f"use {' or '.join(able)}" if able else "no back end can"
        raise PuzzleError(f"{name} cannot take this puzzle: {reason}; {advice}")
    return name, methods
