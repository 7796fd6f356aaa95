"""What one board's solve has found so far, and what each method spent on it."""

import time
from dataclasses import dataclass
from typing import Any, Protocol

from flipkit.model.layout import Array
from flipkit.model.result import Trail

Saved = dict[str, Any]  # the state of a search, in values that JSON can hold


@dataclass
class Effort:
    """What one method spent on a board."""

    why: str  # the reason that the method was tried
    seconds: float = 0.0
    work: int = 0  # in the method's own unit, such as conflicts or patterns


class Stats:
    """One method runs at a time, and is charged for the time and the work until the next begins."""

    def __init__(self) -> None:
        self.efforts: dict[str, Effort] = {}
        self.method: str | None = None  # the one that is running
        self.may_resume = True  # false while the method that is expected to finish cannot be saved or shared
        self.forecast: float | None = None  # the seconds that the running method says it has left, until that is read
        self.share: tuple[float, float] | None = None  # of a long search: the share done, and the seconds left
        self._since = time.monotonic()

    def begin(self, method: str | None, why: str = "") -> None:
        """Charge the running method for its time, and switch to `method`, or to none.

        A new method that is given no reason is reported as a stage of the one that was running.
        """
        now = time.monotonic()
        if self.method:
            self.efforts[self.method].seconds += now - self._since
        if method != self.method:
            self.share = None
        if method and method not in self.efforts:
            self.efforts[method] = Effort(why or f"it follows {self.method}")
        self.method, self._since = method, now

    def advance(self, share: float, seconds: float | None = None) -> None:
        """Note that `share` of the method's work is done, and forecast the rest at the same pace.

        `seconds` is the time that this share took. By default, it is the time since the last call of `begin`.
        """
        if not share:
            self.share = self.forecast = None
            return
        if seconds is None:
            seconds = time.monotonic() - self._since
        self.forecast = seconds * (1 - share) / share
        self.share = (share, self.forecast)

    def count(self, work: int) -> None:
        """Add to the work of the running method."""
        if self.method:
            self.efforts[self.method].work += int(work)


class Resumable(Protocol):
    """A search that can be saved in a checkpoint, and resumed from it."""

    def key(self) -> bytes:
        """What tells this search from any other, and is the same in every run."""

    def saved(self) -> Saved: ...

    def restore(self, saved: Saved) -> None: ...


class Progress:
    """The best solution and the bounds that any method has reported for one board. They only ever improve.

    The best solution is the one that misses the fewest lights, and then costs the least. `bound` is a proved lower
    bound on the cost of the answer, and `missed_bound` on the number of lights that the answer misses.
    """

    def __init__(self) -> None:
        self.best: Array | None = None
        self.backend = ""  # the one that found `best`
        self.cost: int | None = None
        self.missed = self.bound = self.missed_bound = 0
        self.stats = Stats()
        self.trail = Trail()
        self.earlier: dict[str, Saved] | None = None  # the searches of a checkpoint, by key; None if none is kept
        self._searches: dict[str, Resumable] = {}

    def keep(self, search: Resumable) -> None:
        """If there is a checkpoint, resume the search from where it left off, and include it in later saves."""
        if self.earlier is not None:
            from hashlib import sha256

            key = sha256(search.key()).hexdigest()
            self._searches[key] = search
            if key in self.earlier:
                search.restore(self.earlier[key])

    def saved(self) -> dict[str, Saved]:
        """The state of each search, by key, including those of the checkpoint that this run has not yet reached."""
        return (self.earlier or {}) | {key: search.saved() for key, search in self._searches.items()}

    def proved(self, bound: int) -> None:
        self.bound = max(self.bound, bound)

    def proved_missed(self, bound: int) -> None:
        self.missed_bound = max(self.missed_bound, bound)

    def improves(self, cost: int, missed: int = 0) -> bool:
        return self.cost is None or (missed, cost) < (self.missed, self.cost)

    def found(self, backend: str, solution: Array, cost: int, missed: int = 0) -> None:
        """Keep a copy of the solution if it is the best so far."""
        if self.improves(cost, missed):
            self.backend, self.best, self.cost, self.missed = backend, solution.copy(), cost, missed
