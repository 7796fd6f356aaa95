"""Tasks on this machine's threads, or on an executor that the user gave."""

import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import Generic, Protocol, TypeVar

from flipkit.backends.shared.limits import POLL_SECONDS, Limits
from flipkit.backends.shared.watched_executor import WatchedExecutor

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
    having waited, and fewer when they queue. A task that fails is only forgotten, so it goes out again. While the
    executor is out of order, this machine does its tasks too, so the same key may come back twice.
    """

    def __init__(self, run: Callable[[T], R], limits: Limits) -> None:
        self._run, self._threads, self._watched = run, ThreadPoolExecutor(limits.threads), limits.executor
        self._here: dict[Future[R], K] = {}
        self._away: dict[Future[R], tuple[K, float]] = {}  # with the time at which each was sent
        self._most_here = self._most_away = limits.threads + 1
        self._last_answer = time.monotonic()

    def fill(self, wanted: Iterable[K], make: Callable[[K], T]) -> None:
        watched = None if self._watched is None or self._watched.is_given_up else self._watched
        is_answering = watched is not None and watched.is_working
        busy = {*self._here.values(), *(key for key, _ in self._away.values() if is_answering)}
        waiting = (key for key in wanted if key not in busy)
        if not is_answering:
            for key in islice(waiting, self._most_here - len(self._here)):
                self._here[self._threads.submit(self._run, make(key))] = key
        if watched is not None:
            for key in islice(waiting, max(self._most_away - len(self._away), 0)):
                try:
                    self._away[watched.executor.submit(self._run, make(key))] = key, time.monotonic()
                except Exception as error:
                    watched.failed(error)

    def results(self) -> Iterator[tuple[K, R]]:
        """Those that come in a moment."""
        wait([*self._here, *self._away], POLL_SECONDS, FIRST_COMPLETED)
        for future in list(filter(Future.done, self._here)):
            yield self._here.pop(future), future.result()
        if self._watched is not None:
            yield from self._results_from(self._watched)

    def _results_from(self, watched: WatchedExecutor) -> Iterator[tuple[K, R]]:
        for future in [future for future in self._away if future.done()]:  # `wait` misses those that Dask cancels
            key, sent = self._away.pop(future)
            try:
                result = future.result()
            except Exception as error:
                watched.failed(error)
                continue
            watched.answered()
            self._last_answer = time.monotonic()
            has_queued = self._last_answer - sent > 1.7 * result.seconds + POLL_SECONDS
            self._most_away = max(self._most_here, self._most_away + (-1 if has_queued else 1))
            yield key, result
        watched.waited(time.monotonic() - self._last_answer)

    def close(self) -> Iterator[tuple[K, R]]:
        """Cancel what is under way, and give what still comes in."""
        keys = self._here | {future: key for future, (key, _) in self._away.items()}
        running = [future for future in keys if not future.cancel()]
        self._threads.shutdown()
        for future in wait(running, LAST_WAIT).done:
            if not future.cancelled() and not future.exception():
                yield keys[future], future.result()
