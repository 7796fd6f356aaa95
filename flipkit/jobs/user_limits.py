"""The limits that a user gives, checked: time, threads and an executor."""

import math
import sys
from numbers import Real
from typing import TYPE_CHECKING

from flipkit.backends.shared.limits import Limits, cores
from flipkit.model.errors import PuzzleError, quote
from flipkit.model.values import whole_number

if TYPE_CHECKING:
    from concurrent.futures import Executor


MOST_THREADS = 1024


def checked_limits(threads: int | None, executor: "Executor | None") -> Limits:
    """Limits with no deadline, from what a user gave."""
    if executor is not None and not callable(getattr(executor, "submit", None)):
        raise PuzzleError(f"an executor is a concurrent.futures.Executor, not {quote(executor)}")
    return Limits(
        threads=cores() if threads is None else whole_number(threads, "threads", 1, MOST_THREADS), executor=executor
    )


def checked_time_limit(time_limit: object) -> float | None:
    """A user's time limit in seconds. An integer that is too large for a float becomes infinity."""
    if time_limit is None:
        return None
    if not (isinstance(time_limit, Real) and time_limit > 0):  # type: ignore[operator]
        raise PuzzleError(f"a time limit is a number of seconds above 0, not {quote(time_limit)}")
    return math.inf if time_limit > sys.float_info.max else float(time_limit)  # type: ignore[operator]
