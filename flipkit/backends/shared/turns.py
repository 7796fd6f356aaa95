"""Back ends that take turns on one board.

Each runs on a thread of its own, and only one thread runs at a time. A turn ends inside `Limits.check`, which then
waits, so a search goes on from where it was and needs no code of its own to pause. CP-SAT cannot wait, and works on
through the others' turns. Where only one thread is allowed it is stopped instead, and begins again at its next turn
with the best solution so far.
"""

import math
import time
from collections.abc import Iterator
from functools import partial
from itertools import count
from queue import SimpleQueue
from threading import Thread

from flipkit.backends.shared.base import Backend, Outcome, TooLarge
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.progress import Progress
from flipkit.model.layout import Array

FIRST_TURN = 0.3  # seconds
GROWTH = 1.5

Shares = dict[Backend, float]  # the back ends in order, and how long each one's turns are


def in_turns(backends: Shares, board: Array, limits: Limits, progress: Progress) -> Iterator[Outcome]:
    """The outcomes of the first back end to reach a verdict. One that meets a limit of its own drops out."""
    if len(backends) == 1:
        yield from next(iter(backends)).outcomes(board, limits, progress)
        return
    runners = [_Runner(backend, share, board, limits, progress) for backend, share in backends.items()]
    try:
        winner, first = _first_verdict(list(runners))
    finally:
        for runner in runners:
            runner.stop()
    yield first
    yield from winner.outcomes


def _first_verdict(runners: list["_Runner"]) -> tuple["_Runner", Outcome]:
    for lap in count():
        for runner in list(runners):
            seconds = FIRST_TURN * GROWTH**lap * runner.share
            try:
                if outcome := runner.run(seconds if len(runners) > 1 else math.inf):
                    return runner, outcome
            except (GaveUp, TooLarge):
                runners.remove(runner)
                if not runners:
                    raise
    raise AssertionError


class _TurnOver(Exception):
    """Ends a search that cannot be paused."""


class _Runner:
    def __init__(self, backend: Backend, share: float, board: Array, limits: Limits, progress: Progress) -> None:
        self.share = share
        self._begin = partial(backend.outcomes, board, limits.pausing(self._pause), progress)
        self._must_restart = not backend.can_pause and limits.threads == 1
        self.outcomes = self._begin()
        self._stats, self._until = progress.stats, math.inf
        self._go: SimpleQueue[bool] = SimpleQueue()
        self._back: SimpleQueue[Outcome | BaseException | None] = SimpleQueue()
        self._thread = Thread(target=self._work, daemon=True)

    def run(self, seconds: float) -> Outcome | None:
        """Give it a turn: its first outcome, or None if it paused."""
        self._until = time.monotonic() + seconds
        self._go.put(True)
        if not self._thread.ident:
            self._thread.start()
        if isinstance(reply := self._back.get(), BaseException):
            raise reply
        return reply

    def stop(self) -> None:
        """End its thread. Outcomes after the first are then worked out on the caller's, without pauses."""
        self._until = -math.inf
        self._go.put(False)
        if self._thread.ident:
            self._thread.join()
        self._until = math.inf

    def _work(self) -> None:
        while self._go.get():
            try:
                self._back.put(next(self.outcomes))
                return
            except _TurnOver:
                self.outcomes = self._begin()
                self._back.put(None)
            except BaseException as error:
                self._back.put(error)
                return

    def _pause(self) -> None:
        if time.monotonic() > self._until:
            if self._must_restart:
                raise _TurnOver
            method = self._stats.method
            self._back.put(None)
            if not self._go.get():
                raise GaveUp
            self._stats.begin(method)
