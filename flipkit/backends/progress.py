"""What one board's solve has found so far, and what each method spent on it."""

import time
from dataclasses import dataclass

from flipkit.model.layout import Array


@dataclass
class Effort:
    seconds: float = 0.0
    work: int = 0  # in the method's own unit, such as conflicts or patterns


class Stats:
    """One method runs at a time, and is charged for the time and the work until the next begins."""

    def __init__(self) -> None:
        self.efforts: dict[str, Effort] = {}
        self.method: str | None = None
        self._since = time.monotonic()

    def begin(self, method: str | None) -> None:
        now = time.monotonic()
        if self.method:
            self.efforts[self.method].seconds += now - self._since
        if method:
            self.efforts.setdefault(method, Effort())
        self.method, self._since = method, now

    def count(self, work: int) -> None:
        if self.method:
            self.efforts[self.method].work += int(work)


class Progress:
    """It only improves, whichever back end reports. The best solution misses the fewest lights, then costs the least.

    `bound` is proved of the cost of the answer, and `missed_bound` of the lights that the answer misses.
    """

    def __init__(self) -> None:
        self.best: Array | None = None
        self.backend = ""  # that found it
        self.cost: int | None = None
        self.missed = self.bound = self.missed_bound = 0
        self.stats = Stats()

    def proved(self, bound: int) -> None:
        self.bound = max(self.bound, bound)

    def proved_missed(self, bound: int) -> None:
        self.missed_bound = max(self.missed_bound, bound)

    def improves(self, cost: int, missed: int = 0) -> bool:
        return self.cost is None or (missed, cost) < (self.missed, self.cost)

    def found(self, backend: str, solution: Array, cost: int, missed: int = 0) -> None:
        if self.improves(cost, missed):
            self.backend, self.best, self.cost, self.missed = backend, solution.copy(), cost, missed
