"""A Prover as a search in rounds, so that a portfolio can give it turns.

A turn ends inside `Limits.check`, so a prover needs no code of its own to pause. It runs on its own thread, which
waits in that check until its next turn. Only one such thread runs at a time. There are three exceptions:

- Without threads, the check raises instead. The prover starts again at its next turn, with as much time as all its
  earlier turns together.
- A prover that expects to finish in its first turn takes that turn in the same way, on the caller's thread, since
  changing threads would take as long as such a solve.
- CP-SAT cannot wait. It works on through the others' turns, on a second core, and is stopped if it is left without a
  turn for long. Where only one core is allowed, it starts again at each turn.
"""

import math
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from threading import Thread
from typing import NamedTuple

from flipkit.backends.shared.limits import POLL_SECONDS, Limits, is_compiling
from flipkit.backends.shared.method import Estimate
from flipkit.backends.shared.progress import Progress, Stats
from flipkit.backends.shared.prover import Outcome, Prover
from flipkit.backends.shared.tools import Tool
from flipkit.model.layout import Array

OVERDUE = 2  # a forecast is believed until this many times its seconds have passed, and two first turns more
TURN_GROWTH = 1 / 4  # a paused prover's next turn, as a share of the time that it has had


@dataclass
class Attempt:
    """One board's solve. The first prover to reach a verdict leaves it here, with the outcomes that follow it."""

    board: Array
    progress: Progress
    verdict: Outcome | None = None
    later_outcomes: Iterator[Outcome] | None = None

    def close(self) -> None:
        """Release what the winner holds for its later outcomes, which can be a gigabyte, or a thread."""
        if isinstance(self.later_outcomes, Generator):
            self.later_outcomes.close()


class _Forecast(NamedTuple):
    seconds: float  # the time that the prover said it had left
    made_after: float  # the seconds that it had worked when it said so


class _TurnOver(BaseException):
    """Unwinds a prover. It is no Exception, so that a prover's own error handling cannot swallow it."""


class Turns:
    """The `Search` that gives one Prover its turns, and keeps track of how long it expects to take."""

    def __init__(self, prover: Prover, guess: Estimate, limits: Limits) -> None:
        self.prover = prover
        self._guess, self._tuning, self._clock = guess, limits.tuning, limits.clock
        self._can_wait = Tool.THREADS in limits.tools and (prover.can_pause or limits.threads > 1)
        self._last_win: float | None = None  # the seconds that it took on the last board, if it won that
        self._paused: _ThreadedRun | None = None  # the run that the next turn continues
        self._stage: str | None = None  # the name under which its work was last counted

    def begin(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self._spent = 0.0  # seconds, in all its turns on this board
        # The boards of a pack tend to be alike, so the last winner expects to take as long again.
        expected = self._guess.proof if self._last_win is None else self._last_win
        self._forecast = _Forecast(expected, made_after=0)
        self._last_win = None

    def estimate(self, guess: Estimate) -> Estimate:
        """The time left is unknown once the forecast is overdue, except for a method of weight 0."""
        since_forecast = self._spent - self._forecast.made_after
        is_overdue = since_forecast > OVERDUE * self._forecast.seconds + 2 * self._tuning.first_turn
        left = math.inf if is_overdue and guess.weight else max(self._forecast.seconds - since_forecast, 0)
        return guess._replace(round=self._next_turn(), proof=left)

    def advance(self, limits: Limits, stats: Stats) -> None:
        """Take one turn. A verdict is left in the Attempt."""
        began = self._clock()
        turn_ends = began + self._next_turn()
        setback = OVERDUE * self._forecast.seconds + self._tuning.longest_turn
        stats.forecast = None

        def is_over() -> bool:
            """A much longer forecast ends the turn too, before the prover takes the memory for so much work."""
            return self._clock() > turn_ends or (self._paused is not None and (stats.forecast or 0) > setback)

        try:
            if self._paused:
                stats.begin(self._stage)
            run = self._paused or self._start(limits)
            verdict = run.take_turn(is_over)
        finally:
            self._stage = stats.method
            self._rests_since = self._clock()
            self._spent += self._rests_since - began
        if stats.forecast is not None:
            self._forecast = _Forecast(stats.forecast, made_after=self._spent)
        elif is_compiling():  # no forecast allows for a first compile, so none is made overdue by it
            self._forecast = self._forecast._replace(made_after=self._forecast.made_after + self._rests_since - began)
        if verdict is not None:
            self._attempt.close()  # an earlier verdict, which lacked a certificate, gives way to this one
            self._attempt.verdict = verdict
            self._attempt.later_outcomes = run.outcomes
            self._last_win = self._spent

    def stop_if_neglected(self, stats: Stats) -> None:
        """A prover that works on between its turns may do so for as long again as it has had, and no more."""
        patience = max(self._spent, self._tuning.longest_turn / 2)
        if self._paused and not self.prover.can_pause and self._clock() - self._rests_since > patience:
            self.stop(stats)

    def stop(self, stats: Stats) -> None:
        """End the run that is paused, if there is one. Nothing of it is computing once this returns."""
        if not self._paused:
            return
        run = self._paused
        self._paused = None  # first, so that Ctrl-C in the wait below cannot leave this run to the next board
        current_method = stats.method
        try:
            stats.begin(self._stage)  # it may count some last work as it unwinds
        finally:
            run.stop()
        stats.begin(current_method)

    def _next_turn(self) -> float:
        """The length of the next turn, in seconds."""
        shortest = self._tuning.first_turn
        if not self._guess.weight:  # it will not finish early, so it takes all its time at once
            return max(self._forecast.seconds, self._spent, shortest)
        if self._paused:
            return min(max(TURN_GROWTH * self._spent, shortest), self._tuning.longest_turn)
        return max(self._spent, shortest)  # it starts afresh, so it must get further than before

    def _start(self, limits: Limits) -> "_Run":
        expects_one_turn = not self._spent and self._forecast.seconds <= self._next_turn()
        if expects_one_turn or not self._can_wait:
            return _Run(self.prover, self._attempt, limits)
        self._paused = _ThreadedRun(self.prover, self._attempt, limits)
        return self._paused


class _Run:
    """One start of a prover on one board. It runs on the caller's thread, and so lasts for one turn only."""

    def __init__(self, prover: Prover, attempt: Attempt, limits: Limits) -> None:
        self._is_over: Callable[[], bool] = lambda: True
        self._has_verdict = False
        self.outcomes = prover.outcomes(attempt.board, limits.pausing(self._check_turn), attempt.progress)

    def take_turn(self, is_over: Callable[[], bool]) -> Outcome | None:
        """The verdict, or None if the turn ended before it. What the prover raises is raised here."""
        self._is_over = is_over
        return self._verdict()

    def _verdict(self) -> Outcome | None:
        try:
            verdict = next(self.outcomes)
        except _TurnOver:
            return None
        self._has_verdict = True
        return verdict

    def _check_turn(self) -> None:
        """Called at each check of the limits. The outcomes that follow a verdict are worked out without pauses."""
        if not self._has_verdict and self._is_over():
            self._end_turn()

    def _end_turn(self) -> None:
        raise _TurnOver


class _ThreadedRun(_Run):
    """A run that can be paused. Its thread works only while the caller waits in `take_turn` or `stop`."""

    def __init__(self, prover: Prover, attempt: Attempt, limits: Limits) -> None:
        super().__init__(prover, attempt, limits)
        self._wake_ups: SimpleQueue[None] = SimpleQueue()
        self._replies: SimpleQueue[Outcome | BaseException | None] = SimpleQueue()  # one for each turn
        self._is_stopping = False
        self._thread = Thread(target=self._work, daemon=True)

    def take_turn(self, is_over: Callable[[], bool]) -> Outcome | None:
        self._is_over = is_over
        if self._thread.ident is None:
            self._thread.start()
        else:
            self._wake_ups.put(None)
        while True:
            with suppress(Empty):  # on Windows, Ctrl-C cannot break into a wait that has no timeout
                reply = self._replies.get(timeout=POLL_SECONDS)
                break
        if not isinstance(reply, BaseException):
            return reply
        try:
            raise reply
        finally:
            del reply  # its traceback holds this frame, and that cycle would keep all the prover's memory

    def stop(self) -> None:
        """Unwind the prover at its next check, and wait for that. It unwinds even if Ctrl-C ends the wait."""
        self._is_stopping = True
        self._is_over = lambda: True
        self._wake_ups.put(None)
        if self._thread.is_alive():
            self._thread.join()

    def _end_turn(self) -> None:
        if not self._is_stopping:
            self._replies.put(None)
            self._wake_ups.get()
        if self._is_stopping:
            raise _TurnOver

    def _work(self) -> None:
        try:
            self._replies.put(self._verdict())
        except BaseException as error:
            self._replies.put(error)
