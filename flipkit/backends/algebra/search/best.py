"""What the searches share: their interfaces, and the cheapest solutions seen so far."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

import numpy as np

from flipkit.backends.algebra.part import Part
from flipkit.backends.limits import Limits
from flipkit.backends.progress import Stats
from flipkit.model.layout import Array

Report = Callable[[Array, int], None]  # takes the best solution so far and a lower bound on the cost

MOST_TIES = 2048
MOST_TIE_BYTES = 2**25


class Search(Protocol):
    part: Part

    def solutions(self, start: Array, limits: Limits, stats: Stats, report: Report) -> Iterator[Array]:
        """Every cheapest sum of `start` and a quiet pattern, in tie-break order."""


class Best:
    """The least cost seen, and its solutions until they are too many to keep."""

    def __init__(self, part: Part, start: Array, report: Report | None = None, cost: int | None = None) -> None:
        """With `cost`, nothing is cheaper and only solutions of that cost matter."""
        self.part, self.start, self._report = part, start, report
        self.room = max(1, min(MOST_TIES, MOST_TIE_BYTES // part.switches))
        self.cost = int(part.prices.of(start)) if cost is None else cost
        self.floor: float = cost or 0  # every solution that costs less has been offered
        self._ties: set[bytes] = set()
        self.offer(start[None])

    @property
    def crowded(self) -> bool:
        return len(self._ties) > self.room

    @property
    def ceiling(self) -> int:
        """The greatest cost that is still of interest."""
        return self.cost - self.crowded

    @property
    def proved(self) -> bool:
        return self.floor > self.ceiling

    @property
    def ties(self) -> Array:
        return np.frombuffer(b"".join(self._ties), np.uint8).reshape(-1, self.part.switches)

    def offer(self, solutions: Array) -> None:
        costs = self.part.prices.of(solutions)
        if not len(costs) or (least := int(costs.min())) > self.ceiling:
            return
        if least < self.cost:
            self.cost, self._ties = least, set()
        self._ties.update(map(bytes, np.ascontiguousarray(solutions[costs == least])))
        self.raise_floor(0)

    def raise_floor(self, floor: float = math.inf) -> None:
        self.floor = max(self.floor, floor)
        if self._report:
            self._report(np.frombuffer(next(iter(self._ties)), np.uint8), int(min(self.floor, self.cost)))


class Estimate(NamedTuple):
    """Rough seconds of work. They only choose among methods, and never change an answer."""

    round: float
    proof: float


class Method(Protocol):
    """A search in rounds. It keeps what it prepares for the part, and forgets the rest at `begin`."""

    name: str

    def begin(self, best: Best) -> None: ...

    def estimate(self) -> Estimate: ...

    def advance(self, limits: Limits, stats: Stats) -> None:
        """Do the next round: offer solutions to `best`, raise its floor, and count the work."""
