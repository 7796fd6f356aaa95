"""The time and the threads that a piece of work may use, and the loop that runs it within them."""

import math
import os
import time
from collections.abc import Callable, Generator
from contextlib import closing
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeVar

from flipkit.backends.shared.tools import rests_for_a_compile
from flipkit.backends.shared.work import Report, Stats, Stream, Work
from flipkit.model.errors import PuzzleError

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")
Saved = dict[str, Any]  # the state of a search, in values that JSON can hold

POLL_SECONDS = 0.05  # between yields, while waiting for work on another thread

# The page sets this for each request. All the work that begins in that context stops once the function returns true.
IS_ABANDONED = ContextVar[Callable[[], bool]]("is_abandoned", default=lambda: False)


class GaveUp(Exception):
    """The work stopped at a limit, before a proof. Its text says which limit."""

    def __init__(self, reason: str = "time ran out") -> None:
        super().__init__(reason)


class TooLarge(PuzzleError):
    """The work would not fit, and that could not be told before it began."""


def cores() -> int:
    """How many cores this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Limits:
    """What a piece of work may use."""

    deadline: float = math.inf  # by `clock`
    threads: int = field(default_factory=cores)
    executor: "Executor | None" = None  # for the tasks of a long search, in place of threads
    # With a checkpoint: for the key of each long search, a function that gives its latest state.
    checkpoint: dict[str, Callable[[], Saved]] | None = None
    clock: Callable[[], float] = time.monotonic  # in seconds
    is_abandoned: Callable[[], bool] = lambda: False  # whether nobody waits for the result any more

    def from_now(self, seconds: float | None) -> "Limits":
        """The same limits, for work that begins now and may take `seconds`, or any time if that is None."""
        deadline = math.inf if seconds is None else self.clock() + seconds
        return replace(self, deadline=deadline, is_abandoned=IS_ABANDONED.get())

    def alone(self) -> "Limits":
        """The same limits, for a side search that is neither saved nor sent to a cluster."""
        return replace(self, executor=None, checkpoint=None)

    def check(self) -> None:
        """Raise GaveUp if the work must stop."""
        if self.clock() > self.deadline:
            raise GaveUp
        if self.is_abandoned():
            raise GaveUp("the request was abandoned")

    def values(self, stream: Stream[T], stats: Stats) -> Generator[T, None, None]:
        """Run a stream, and give its values. At a limit, it is closed and GaveUp is raised."""
        rests = rests_for_a_compile()
        with closing(stream):
            for item in stream:
                if isinstance(item, Report):
                    stats.note(item)
                    next(rests)
                    self.check()
                else:
                    stats.note(None)
                    yield item

    def run(self, work: Work[T], stats: Stats | None = None) -> T:
        """Run some work to its end, and give its value. At a limit, it is closed and GaveUp is raised."""

        def stream() -> Stream[list[T]]:
            yield [(yield from work)]

        ((value,),) = self.values(stream(), stats or Stats())
        return value
