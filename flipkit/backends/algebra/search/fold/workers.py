"""Tasks on this machine's threads, or on an executor that the user gave.

A cluster can break in two ways: a task fails, or nothing comes back at all, as when the workers have died. Either way
the search goes on without it, and returns to it as soon as a task does come back. After several failures in a row, it
is given up.
"""

import logging
import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import Generic, Protocol, TypeVar

from flipkit.backends.shared.limits import POLL_SECONDS
from flipkit.model.errors import printable

LAST_WAIT = 0.3  # seconds for running tasks to hand in what they have
QUEUED_FACTOR = 1.7  # a task whose round trip takes this many times its running time has waited in a queue
MOST_FAILURES = 8
PATIENCE = 15.0  # seconds without an answer before the cluster counts as broken. A task takes a few


class Cluster:
    """The executor that the user gave, and whether tasks should still go to it."""

    def __init__(self, executor: Executor) -> None:
        self.executor = executor
        self.is_working = True
        self._failures = 0  # in a row
        self._has_warned = False

    @property
    def is_given_up(self) -> bool:
        return self._failures >= MOST_FAILURES

    def answered(self) -> None:
        self._failures = 0
        self.is_working = True

    def failed(self, error: BaseException) -> None:
        self._failures += 1
        cause = str(error).partition("\n")[0][:200] or type(error).__name__
        self._break_down(f"a task failed on the cluster ({printable(cause)})")

    def waited(self, seconds: float) -> None:
        """Note that tasks have been out for `seconds` with no answer."""
        if seconds > PATIENCE:
            self._break_down(f"the cluster has not answered for {PATIENCE:.0f} seconds")

    def _break_down(self, fault: str) -> None:
        self.is_working = False
        if not self._has_warned:
            self._has_warned = True
            logging.getLogger("flipkit").warning(f"{fault}, so the search goes on here until the cluster answers again")


class Timed(Protocol):
    @property
    def seconds(self) -> float: ...


K = TypeVar("K", bound=Hashable)
T = TypeVar("T")
R = TypeVar("R", bound=Timed)


class Workers(Generic[K, T, R]):
    """Runs tasks of type T, each known by a key K, to results R.

    Tasks are made only as workers come free, so that each starts from all that is known by then.

    An executor does not say how many workers it has. So more tasks are kept under way while they come back without
    having waited, and fewer when they queue. A task that fails is only forgotten, so it goes out again. While the
    executor is out of order, this machine does its tasks too, so the same key may come back twice.
    """

    def __init__(self, run: Callable[[T], R], threads: int, cluster: Cluster | None) -> None:
        self._run = run
        self._threads = ThreadPoolExecutor(threads)
        self._cluster = cluster
        self._local: dict[Future[R], K] = {}
        self._remote: dict[Future[R], tuple[K, float]] = {}  # with the time at which each was sent
        self._most_local = self._most_remote = threads + 1
        self._last_answer = time.monotonic()

    def fill(self, wanted: Iterable[K], make: Callable[[K], T]) -> None:
        """Make and start a task for each of the first wanted keys that are not under way, while there is room."""
        cluster = None if self._cluster is None or self._cluster.is_given_up else self._cluster
        is_answering = cluster is not None and cluster.is_working
        busy = set(self._local.values())
        if is_answering:
            busy.update(key for key, _ in self._remote.values())
        waiting = (key for key in wanted if key not in busy)
        if not is_answering:
            for key in islice(waiting, self._most_local - len(self._local)):
                self._local[self._threads.submit(self._run, make(key))] = key
        if cluster is not None:
            for key in islice(waiting, max(self._most_remote - len(self._remote), 0)):
                try:
                    self._remote[cluster.executor.submit(self._run, make(key))] = key, time.monotonic()
                except Exception as error:
                    cluster.failed(error)

    def results(self) -> Iterator[tuple[K, R]]:
        """Wait briefly for a task to finish, and give the results of all that have."""
        wait([*self._local, *self._remote], POLL_SECONDS, FIRST_COMPLETED)
        for future in list(filter(Future.done, self._local)):
            yield self._local.pop(future), future.result()
        if self._cluster is not None:
            yield from self._results_from(self._cluster)

    def _results_from(self, cluster: Cluster) -> Iterator[tuple[K, R]]:
        for future in [future for future in self._remote if future.done()]:  # `wait` misses those that Dask cancels
            key, sent = self._remote.pop(future)
            try:
                result = future.result()
            except Exception as error:
                cluster.failed(error)
                continue
            cluster.answered()
            self._last_answer = time.monotonic()
            has_queued = self._last_answer - sent > QUEUED_FACTOR * result.seconds + POLL_SECONDS
            self._most_remote = max(self._most_local, self._most_remote + (-1 if has_queued else 1))
            yield key, result
        cluster.waited(time.monotonic() - self._last_answer)

    def close(self) -> Iterator[tuple[K, R]]:
        """Cancel what is under way, and give what still comes in."""
        keys = self._local | {future: key for future, (key, _) in self._remote.items()}
        running = [future for future in keys if not future.cancel()]
        self._threads.shutdown()
        for future in wait(running, LAST_WAIT).done:
            if not future.cancelled() and not future.exception():
                yield keys[future], future.result()
