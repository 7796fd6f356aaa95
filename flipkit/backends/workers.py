"""Tasks on this machine's threads, or on an executor that the user gave."""

import logging
import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from typing import Generic, Protocol, TypeVar

from flipkit.backends.limits import POLL_SECONDS, Limits

MOST_FAILURES = 8  # in a row, after which the executor is given up
LAST_WAIT = 0.3  # seconds for running tasks to hand in what they have


class Timed(Protocol):
    @property
    def seconds(self) -> float: ...


K = TypeVar("K", bound=Hashable)
T = TypeVar("T")
R = TypeVar("R", bound=Timed)


class Workers(Generic[K, T, R]):
    """Tasks are made only as workers come free, so that each starts from all that is known by then.

    An executor does not say how many workers it has. So more tasks are kept under way while they come back without
    having waited, and fewer when they queue. A task that fails is only forgotten, so it goes out again.
    """

    def __init__(self, run: Callable[[T], R], limits: Limits) -> None:
        self._run, self._own = run, ThreadPoolExecutor(limits.threads)
        self._executor: Executor = limits.executor or self._own
        self._running: dict[Future[R], tuple[K, float, Executor]] = {}
        self._least = self._most = limits.threads + 1
        self._failures = 0

    def fill(self, wanted: Iterable[K], make: Callable[[K], T]) -> None:
        busy = {key for key, *_ in self._running.values()}
        for key in wanted:
            if len(self._running) >= self._most:
                return
            if key not in busy:
                try:
                    self._running[self._executor.submit(self._run, make(key))] = key, time.monotonic(), self._executor
                except Exception as error:
                    self._fail(error, self._executor)

    def results(self) -> Iterator[tuple[K, R]]:
        """Those that come in a moment."""
        for future in wait(self._running, POLL_SECONDS, FIRST_COMPLETED).done:
            key, sent, executor = self._running.pop(future)
            try:
                result = future.result()
            except Exception as error:
                self._fail(error, executor)
                continue
            if self._executor is not self._own:
                has_queued = time.monotonic() - sent > 1.7 * result.seconds + POLL_SECONDS
                self._most, self._failures = max(self._least, self._most + (-1 if has_queued else 1)), 0
            yield key, result

    def close(self) -> Iterator[tuple[K, R]]:
        """Cancel what is under way, and give what still comes in."""
        running = [future for future in self._running if not future.cancel()]
        self._own.shutdown()
        for future in wait(running, LAST_WAIT).done:
            if not future.cancelled() and not future.exception():
                yield self._running[future][0], future.result()

    def _fail(self, error: Exception, executor: Executor) -> None:
        if executor is self._own:
            raise error
        self._failures += 1
        if self._failures == MOST_FAILURES:
            logging.getLogger("flipkit").warning(f"the executor keeps failing ({error!r}); the search goes on here")
            self._executor, self._most = self._own, self._least
