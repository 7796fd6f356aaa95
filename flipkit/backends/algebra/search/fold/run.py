"""The long part of fold and bound: hand out the ledger's stretches as tasks, and enter what comes back."""

import logging
import time
from collections.abc import Callable

import numpy as np

from flipkit.backends.algebra.search.best import Best
from flipkit.backends.algebra.search.fold import kernel
from flipkit.backends.algebra.search.fold.kernel import NEED, STOP
from flipkit.backends.algebra.search.fold.ledger import Ledger, Stretch
from flipkit.backends.algebra.search.fold.plan import LANES
from flipkit.backends.algebra.search.fold.tasks import Done, Subtrees, Task, run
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
    """`bounds` are those of the tops, rising, and `origin` says how to find the same tops again."""
    ledger = Ledger(bounds[::LANES].tolist(), subtrees.radices)
    if best.ledger and (saved := best.ledger())["tree"] == origin["tree"]:
        ledger.restore(saved)
    elif best.ledger:
        logging.getLogger("flipkit").warning("the checkpoint's tasks are of another plan; its best and bound are kept")
    best.ledger = lambda: origin | ledger.saved()
    shared, began = np.array([subtrees.score(best.ceiling), 0]), time.monotonic() - ledger.seconds

    def task(stretch: Stretch) -> Task:
        return subtrees.task(stretch, shared, int(best.floor), best.room + 1, limits)

    def enter(stretch: Stretch, done: Done) -> None:
        if stretch not in ledger.open:  # this machine did it while an executor had it too
            return
        offer(subtrees.decisions(stretch, done.hits))
        ledger.settle(stretch, done.stopped_at)
        ledger.seconds = time.monotonic() - began
        best.raise_floor(ledger.bound)
        shared[NEED] = max(shared[NEED], subtrees.score(best.ceiling))
        stats.count(done.work)
        stats.advance(ledger.done, ledger.seconds)

    best.raise_floor(ledger.bound)
    if not best.proved:
        prepare(kernel.search, task(min(ledger.open)).arguments(), limits)
    workers = Workers[Stretch, Task, Done](run, limits)
    try:
        while not best.proved:
            limits.check()
            workers.fill(sorted(ledger.open), task)
            for stretch, done in workers.results():
                enter(stretch, done)
    finally:
        shared[STOP] = 1
        for stretch, done in workers.close():
            enter(stretch, done)
