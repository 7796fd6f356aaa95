"""The long part of fold and bound: hand out the ledger's stretches as tasks, and record their results."""

import logging
import time
from collections.abc import Callable

import numpy as np

from flipkit.backends.algebra.search.best import Best
from flipkit.backends.algebra.search.fold import kernel
from flipkit.backends.algebra.search.fold.kernel import NEED, STOP
from flipkit.backends.algebra.search.fold.ledger import Ledger, Stretch
from flipkit.backends.algebra.search.fold.plan import LANES
from flipkit.backends.algebra.search.fold.tasks import Subtrees, Task, TaskResult, run
from flipkit.backends.shared.compiler import prepare
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.progress import Saved, Stats
from flipkit.backends.shared.workers import Workers
from flipkit.model.layout import Array


def search_below(
    subtrees: Subtrees,
    bounds: Array,
    origin: Saved,
    best: Best,
    offer: Callable[[Array], None],
    limits: Limits,
    stats: Stats,
) -> None:
    """Search the subtrees until `best` is proved, going on from its ledger if it has one for the same tree.

    `bounds` are those of the tops, in rising order. `origin` is saved with the ledger, and says how to find the same
    tops again. `offer` takes the decisions that lead to each good leaf.
    """
    ledger = Ledger(bounds[::LANES].tolist(), subtrees.radices)
    if best.ledger:
        saved = best.ledger()
        if saved["tree"] == origin["tree"]:
            ledger.restore(saved)
        else:
            logging.getLogger("flipkit").warning(
                "the checkpoint divides the search differently, so only its best solution and its bound are kept"
            )
    best.ledger = lambda: origin | ledger.saved()
    shared = np.array([subtrees.score(best.ceiling), 0])  # indexed by NEED and STOP
    began = time.monotonic() - ledger.seconds

    def task(stretch: Stretch) -> Task:
        return subtrees.task(stretch, shared, int(best.floor), best.room + 1, limits)

    def record(stretch: Stretch, result: TaskResult) -> None:
        if stretch not in ledger.open:  # both this machine and an executor did it, and the other finished first
            return
        offer(subtrees.decisions(stretch, result.hits))
        ledger.settle(stretch, result.stopped_at)
        ledger.seconds = time.monotonic() - began
        best.raise_floor(ledger.bound)
        shared[NEED] = max(shared[NEED], subtrees.score(best.ceiling))
        stats.count(result.work)
        stats.advance(ledger.done, ledger.seconds)

    best.raise_floor(ledger.bound)
    if not best.proved:
        prepare(kernel.search, task(min(ledger.open)).arguments(), limits)
    workers = Workers[Stretch, Task, TaskResult](run, limits)
    try:
        while not best.proved:
            limits.check()
            workers.fill(sorted(ledger.open), task)
            for stretch, result in workers.results():
                record(stretch, result)
    finally:
        shared[STOP] = 1
        for stretch, result in workers.close():
            record(stretch, result)
