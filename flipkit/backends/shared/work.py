"""Long work as generators, which is the one way in which anything pauses or stops.

Whatever may take long yields several times a second. Its caller may then go on with it, run something else, or close
it. Most often it yields nothing, but it may yield a **report** on how it is getting on.

`Work` computes one value, which `yield from` gives. A `Stream` yields any number of values among its reports.
"""

import math
import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

T = TypeVar("T")
U = TypeVar("U")


class Worked(NamedTuple):
    """More work was done, in the method's own unit, such as conflicts or patterns."""

    units: int


class Stage(NamedTuple):
    """The time and the work from here on count under this name."""

    name: str
    why: str = ""  # the reason that --stats shows; if empty, it just follows the stage before


class Forecast(NamedTuple):
    """Rough seconds of work. They only choose among methods, and never change an answer."""

    proof: float = math.inf  # until the method has its proof; infinite where that is not known
    round: float = 0  # until it has anything to show, so that a shorter turn would be wasted
    weight: float | None = None  # its claim to time while another is the favourite; None keeps the last
    reason: str = ""  # for that weight, as `--stats` shows it
    done: float = 0  # the share of a long search that is done
    resumable: bool = False  # whether that search can use a checkpoint or a cluster

    @classmethod
    def at_pace(cls, done: float, seconds: float) -> "Forecast":
        """The forecast for a search of which this share took so many seconds."""
        return cls(seconds * (1 - done) / done, done=done) if done else cls()


class LiveForecast(NamedTuple):
    """A forecast that is made afresh for each choice, since it falls when another method finds a better solution."""

    now: Callable[[], Forecast]


class Compiling(NamedTuple):
    """The method has been waiting for a compile, and can do nothing until that ends."""


Report = Worked | Stage | Forecast | LiveForecast | Compiling | None
Work = Generator[Report, None, T]
Stream = Generator[T | Report, None, None]


def next_of(stream: Stream[T]) -> Work[T | None]:
    """The stream's next value, or None at its end. If this work is closed, so is the stream."""
    try:
        for item in stream:
            if not isinstance(item, Report):
                return item
            yield item
    except BaseException:
        stream.close()
        raise
    return None


def first_of(stream: Stream[T]) -> Work[T]:
    """The next value of a stream that is known to have one."""
    value = yield from next_of(stream)
    assert value is not None
    return value


def mapped(function: Callable[[T], U], stream: Stream[T]) -> Stream[U]:
    with closing(stream):
        for item in stream:
            yield item if isinstance(item, Report) else function(item)


def until(is_over: Callable[[], bool], work: Stream[T]) -> Stream[T]:
    """The work, which is closed as soon as the condition holds."""
    with closing(work):
        if not is_over():
            for item in work:
                yield item
                if is_over():
                    return


@dataclass
class Effort:
    """What one method spent on a board."""

    why: str  # the reason that the method was tried
    seconds: float = 0.0
    work: int = 0


class Stats:
    """The reports of some work, added up."""

    def __init__(self) -> None:
        self.efforts: dict[str, Effort] = {}
        self.method: str | None = None  # the one that is running, or that finished the work
        self.forecast = Forecast()
        self._since = time.monotonic()

    def note(self, report: Report) -> None:
        now = time.monotonic()
        if self.method:
            self.efforts[self.method].seconds += now - self._since
        self._since = now
        if isinstance(report, Stage):
            self.efforts.setdefault(report.name, Effort(report.why or f"it follows {self.method}"))
            self.method = report.name
        elif isinstance(report, Worked) and self.method:
            self.efforts[self.method].work += int(report.units)
        elif isinstance(report, Forecast):
            self.forecast = report

    def stop(self) -> None:
        """Note that the work was stopped, so that no method finished it."""
        self.note(None)
        self.method = None
