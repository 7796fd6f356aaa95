"""The limits on one board's solve, and what it has found so far."""

import math
import os
import time

from flipkit.model.layout import Array


class GaveUp(Exception):
    """The work stopped at a limit, before a proof."""


class Watch:
    def __init__(self, time_limit: float | None = None, threads: int | None = None) -> None:
        self.deadline = time.monotonic() + (math.inf if time_limit is None else time_limit)
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self.threads = threads or cores
        self.best: Array | None = None
        self.cost: int | None = None
        self.bound = 0

    def check(self) -> None:
        """Every loop that can run long calls this several times a second."""
        if time.monotonic() > self.deadline:
            raise GaveUp

    def proved(self, bound: int) -> None:
        self.bound = max(self.bound, bound)

    def found(self, solution: Array, cost: int) -> None:
        if self.cost is None or cost < self.cost:
            self.best, self.cost = solution.copy(), cost
