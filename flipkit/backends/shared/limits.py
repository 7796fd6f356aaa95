"""The time, threads and tools that a piece of work may use, and how it is stopped."""

import math
import os
import threading
import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Protocol

from flipkit.backends.shared.tools import Tool, tools_here
from flipkit.backends.shared.tuning import Tuning

if TYPE_CHECKING:
    from flipkit.backends.shared.watched_executor import WatchedExecutor

POLL_SECONDS = 0.05  # between checks, while waiting for work on another thread
COMPILING = "compiling"  # the name prefix of Numba's compile threads, the only ones that may outlive a time limit


class Flag(Protocol):
    """What tells work to stop, such as a `threading.Event`."""

    def is_set(self) -> bool: ...


# The page sets this for each request. All the work that begins in that context stops when the flag is set.
ABANDONED = ContextVar[Flag | None]("abandoned", default=None)


class GaveUp(Exception):
    """The work stopped at a limit, before a proof. Its text says which limit."""

    def __init__(self, reason: str = "time ran out") -> None:
        super().__init__(reason)


def is_compiling() -> bool:
    """Whether Numba is compiling a loop, or loading one from its cache."""
    return any(thread.name.startswith(COMPILING) for thread in threading.enumerate())


def cores() -> int:
    """How many cores this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Limits:
    """What a piece of work may use. Every long loop is given these, and calls `check`."""

    deadline: float = math.inf  # by `clock`
    threads: int = field(default_factory=cores)
    executor: "WatchedExecutor | None" = None  # for the tasks of a long search, in place of threads
    clock: Callable[[], float] = time.monotonic  # in seconds
    tools: frozenset[Tool] = field(default_factory=tools_here)
    tuning: Tuning = field(default_factory=Tuning)
    pauses: tuple[Callable[[], None], ...] = ()  # what happens at each check: a wait for this work's turn, or a save
    abandoned: Flag | None = None  # set once nobody waits for the result

    def from_now(self, seconds: float | None) -> "Limits":
        """The same limits, for work that begins now and may take `seconds`, or any time if that is None."""
        deadline = math.inf if seconds is None else self.clock() + seconds
        return replace(self, deadline=deadline, abandoned=ABANDONED.get())

    def pausing(self, pause: Callable[[], None]) -> "Limits":
        """The same limits, with one more function to call at each check."""
        return replace(self, pauses=(*self.pauses, pause))

    def alone(self) -> "Limits":
        """The same limits without the executor, so that the work stays on this machine."""
        return replace(self, executor=None)

    def check(self) -> None:
        """Raise GaveUp if the work must stop. Every loop that can run long calls this several times a second."""
        for pause in self.pauses:
            pause()
        if self.clock() > self.deadline:
            raise GaveUp
        if self.abandoned and self.abandoned.is_set():
            raise GaveUp("the request was abandoned")
