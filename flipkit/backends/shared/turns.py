"""A Prover as a search in rounds, so that a portfolio can give it turns.

A turn ends inside `Limits.check`, so a prover needs no code of its own to pause. It runs on a thread of its own, which
waits there until its next turn, and only one such thread runs at a time. There are three exceptions:

- Without threads, the check raises instead. The prover begins again at its next turn, which is twice as long.
- So it does where it expects to finish in its first turn, since changing threads would take as long as such a solve.
- CP-SAT cannot wait. It works on through the others' turns, on a second core, and is stopped if it is left without a
  turn for long. Where only one core is allowed, it begins again at each turn.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from queue import SimpleQueue
from threading import Thread
from typing import NamedTuple

from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.method import Estimate
from flipkit.backends.shared.progress import Progress, Stats
from flipkit.backends.shared.prover import Outcome, Prover
from flipkit.backends.shared.tools import Tool
from flipkit.model.layout import Array

OVERDUE = 2  # a forecast is believed until so many times its seconds have passed, and two turns more


@dataclass
class Attempt:
    """One board's solve. The first prover to reach a verdict leaves it here, with the outcomes that follow it."""

    board: Array
    progress: Progress
    verdict: Outcome | None = None
    later_outcomes: Iterable[Outcome] = ()
    is_over: bool = False  # once all the provers have been stopped


class _Forecast(NamedTuple):
    seconds: float  # that the prover said it had left
    made_after: float  # so many seconds of its work


class _TurnOver(Exception):
    """Unwinds a prover that is not to be paused."""


class Turns:
    def __init__(self, prover: Prover, guess: Estimate, limits: Limits) -> None:
        self.prover, self._guess, self._tuning, self._clock = prover, guess, limits.tuning, limits.clock
        self._can_wait = Tool.THREADS in limits.tools and (prover.can_pause or limits.threads > 1)
        self._last_win: float | None = None  # the seconds that it took on the last board, if it won that
        self._thread: _PausedThread | None = None  # while it is paused
        self._stage: str | None = None  # the name under which its work was last counted

    def begin(self, attempt: Attempt) -> None:
        self._attempt, self._spent = attempt, 0.0
        # The boards of a pack tend to be alike.
        self._forecast = _Forecast(self._guess.proof if self._last_win is None else self._last_win, made_after=0)
        self._last_win = None

    def estimate(self, guess: Estimate) -> Estimate:
        since = self._spent - self._forecast.made_after
        is_overdue = guess.weight and since > OVERDUE * self._forecast.seconds + 2 * self._tuning.first_turn
        left = math.inf if is_overdue else max(self._forecast.seconds - since, 0)
        return guess._replace(round=self._next_turn(), proof=left)

    def advance(self, limits: Limits, stats: Stats) -> None:
        began = self._clock()
        self._turn_ends, stats.forecast = began + self._next_turn(), None
        try:
            self._attempt.verdict = self._take_turn(limits, stats)
        finally:
            self._rests_since, self._stage = self._clock(), stats.method
            self._spent += self._rests_since - began
        if stats.forecast is not None:
            self._forecast = _Forecast(stats.forecast, made_after=self._spent)
        if self._attempt.verdict:
            self._attempt.later_outcomes, self._last_win = self._outcomes, self._spent

    def _next_turn(self) -> float:
        shortest = self._tuning.first_turn
        if not self._guess.weight:  # it will not finish early, so it takes all its time at once
            return max(self._forecast.seconds, self._spent, shortest)
        if self._thread:
            return min(max(self._spent / 4, shortest), self._tuning.longest_turn)
        return max(self._spent, shortest)  # it begins afresh, so it must get further than before

    def stop_if_neglected(self, stats: Stats) -> None:
        """Work that goes on between turns may take as long again as it has had, and no more."""
        patience = max(self._spent, self._tuning.longest_turn / 2)
        if self._thread and not self.prover.can_pause and self._clock() - self._rests_since > patience:
            self.stop(stats)

    def stop(self, stats: Stats) -> None:
        """End a search that is paused. Nothing of it is computing once this returns."""
        if self._thread:
            running, self._turn_ends = stats.method, -math.inf
            stats.begin(self._stage)  # it may count some last work
            self._thread.unwind()
            stats.begin(running)
            self._thread = None

    def _take_turn(self, limits: Limits, stats: Stats) -> Outcome | None:
        """The first outcome, or None if the turn ended before it."""
        if self._thread:
            stats.begin(self._stage)
            return self._thread.resume()
        limits = limits.pausing(partial(self._pause, self._attempt))
        self._outcomes = self.prover.outcomes(self._attempt.board, limits, self._attempt.progress)
        is_quick = not self._spent and self._forecast.seconds <= self._next_turn()
        if self._can_wait and not is_quick:
            self._thread = _PausedThread(self._outcomes)
            return self._thread.resume()
        try:
            return next(self._outcomes)
        except _TurnOver:
            return None

    def _pause(self, attempt: Attempt) -> None:
        """The winner's later outcomes are worked out on the caller's thread, without pauses."""
        if not attempt.is_over and self._clock() > self._turn_ends:
            if self._thread is None:
                raise _TurnOver
            self._thread.pause()


class _PausedThread:
    """Works out the first outcome. Its thread runs only while the caller waits in `resume` or `unwind`."""

    def __init__(self, outcomes: Iterator[Outcome]) -> None:
        self._may_go_on: SimpleQueue[bool] = SimpleQueue()
        self._replies: SimpleQueue[Outcome | BaseException | None] = SimpleQueue()
        self._is_unwinding = False
        self._thread = Thread(target=self._work, args=[outcomes], daemon=True)
        self._thread.start()

    def resume(self) -> Outcome | None:
        """The outcome, or None at a pause. What the prover raises is raised here."""
        self._may_go_on.put(True)
        reply = self._replies.get()
        if isinstance(reply, BaseException):
            raise reply
        return reply

    def pause(self) -> None:
        """Called on its own thread."""
        self._replies.put(None)
        if self._is_unwinding or not self._may_go_on.get():
            raise _TurnOver

    def unwind(self) -> None:
        self._is_unwinding = True
        self._may_go_on.put(False)
        self._thread.join()

    def _work(self, outcomes: Iterator[Outcome]) -> None:
        try:
            if self._may_go_on.get():
                self._replies.put(next(outcomes))
        except BaseException as error:
            self._replies.put(error)
