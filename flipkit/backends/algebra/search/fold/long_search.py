"""The long part of fold and bound: hand out the ledger's stretches as tasks, and record their results."""

import time
from collections.abc import Callable, Iterable

import numpy as np

from flipkit.backends.algebra.search.best_of_part import BestOfPart
from flipkit.backends.algebra.search.fold.fold_loops import NEED, STOP, search
from flipkit.backends.algebra.search.fold.ledger import Ledger, Stretch
from flipkit.backends.algebra.search.fold.tasks import Subtrees, Task, TaskResult, run
from flipkit.backends.algebra.search.fold.workers import Cluster, Workers
from flipkit.backends.shared.compiler import compiled
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.work import Forecast, Work, Worked
from flipkit.model.layout import Array


def search_below(
    subtrees: Subtrees,
    ledger: Ledger,
    best: BestOfPart,
    offer: Callable[[Array], None],
    cluster: Cluster | None,
    limits: Limits,
) -> Work[None]:
    """Search the ledger's stretches until `best` is proved. `offer` takes the decisions that lead to each good leaf."""
    shared = np.array([subtrees.score(best.ceiling), 0])  # indexed by NEED and STOP

    def task(stretch: Stretch) -> Task:
        return subtrees.task(stretch, shared, int(best.floor), best.room + 1, limits)

    def record(results: Iterable[tuple[Stretch, TaskResult]]) -> int:
        """Enter the results, and return their work."""
        work = 0
        for stretch, result in results:
            if stretch in ledger.open:  # or else both this machine and the cluster did it, and the other was first
                offer(subtrees.decisions(stretch, result.hits))
                ledger.settle(stretch, result.stopped_at)
                ledger.seconds = time.monotonic() - began
                best.raise_floor(ledger.bound)
                shared[NEED] = max(shared[NEED], subtrees.score(best.ceiling))
                work += result.work
        return work

    best.raise_floor(ledger.bound)
    if best.is_proved():
        return
    yield from compiled(search, *task(min(ledger.open)).arguments())
    began = time.monotonic() - ledger.seconds
    workers = Workers[Stretch, Task, TaskResult](run, limits.threads, cluster)
    try:
        while not best.is_proved():
            workers.fill(sorted(ledger.open), task)
            yield Worked(work := record(workers.results()))
            if work:
                yield Forecast.at_pace(ledger.done, ledger.seconds)._replace(resumable=True)
    finally:
        shared[STOP] = 1
        record(workers.close())
