"""What one board's solve has found so far, and what each method spent on it."""

import time
from dataclasses import dataclass
from typing import Any, Protocol

from flipkit.model.layout import Array

Saved = dict[str, Any]  # fit for JSON


@dataclass
class Effort:
    why: str  # the method was tried
    seconds: float = 0.0
    work: int = 0  # in the method's own unit, such as conflicts or patterns


class Stats:
    """One method runs at a time, and is charged for the time and the work until the next begins."""

    def __init__(self) -> None:
        self.efforts: dict[str, Effort] = {}
        self.method: str | None = None
        self.may_resume = True  # false while the method that is expected to finish cannot be saved or shared
        self.forecast: float | None = None  # the seconds that the running method says it has left, until that is read
        self.share: tuple[float, float] | None = None  # of a long search: the share done, and the seconds left
        self._since = time.monotonic()

    def begin(self, method: str | None, why: str = "") -> None:
        """Without a reason of its own, a new method is a stage of the one that was running."""
        now = time.monotonic()
        if self.method:
            self.efforts[self.method].seconds += now - self._since
        if method != self.method:
            self.share = None
        if method and method not in self.efforts:
            self.efforts[method] = Effort(why or f"it follows {self.method}")
        self.method, self._since = method, now

    def advance(self, share: float, seconds: float | None = None) -> None:
        """So much of the method's work is done, in so many seconds or since it began."""
        seconds = time.monotonic() - self._since if seconds is None else seconds
        self.share = (share, seconds * (1 - share) / share) if share else None
        self.forecast = self.share[1] if self.share else None

    def count(self, work: int) -> None:
        if self.method:
            self.efforts[self.method].work += int(work)


class Resumable(Protocol):
    """A search that can be saved, and go on from that."""

    def key(self) -> bytes: ...

    def saved(self) -> Saved: ...

    def restore(self, saved: Saved) -> None: ...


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
        self.earlier: dict[str, Saved] | None = None  # the searches of a checkpoint, by key; None if none is kept
        self._searches: dict[str, Resumable] = {}

    def keep(self, search: Resumable) -> None:
        """Take up the search from where an earlier run left it, and have it in what is saved."""
        if self.earlier is not None:
            from hashlib import sha256

            self._searches[key := sha256(search.key()).hexdigest()] = search
            if key in self.earlier:
                search.restore(self.earlier[key])

    def saved(self) -> dict[str, Saved]:
        return (self.earlier or {}) | {key: search.saved() for key, search in self._searches.items()}

    def proved(self, bound: int) -> None:
        self.bound = max(self.bound, bound)

    def proved_missed(self, bound: int) -> None:
        self.missed_bound = max(self.missed_bound, bound)

    def improves(self, cost: int, missed: int = 0) -> bool:
        return self.cost is None or (missed, cost) < (self.missed, self.cost)

    def found(self, backend: str, solution: Array, cost: int, missed: int = 0) -> None:
        if self.improves(cost, missed):
            self.backend, self.best, self.cost, self.missed = backend, solution.copy(), cost, missed
