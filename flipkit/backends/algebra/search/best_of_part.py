"""What the searches of a part share: all the cheapest solutions so far, and a floor below which there is no other."""

import math
from collections.abc import Callable
from typing import Never

import numpy as np

from flipkit.backends.algebra.part import Part
from flipkit.backends.shared import tuning
from flipkit.backends.shared.best import Best
from flipkit.backends.shared.portfolio import Method
from flipkit.model.layout import Array

MOST_TIE_BYTES = 2**25


class BestOfPart(Best):
    """The record of the search of one coset, which is some start plus each quiet pattern of `part`.

    `ties` are the solutions of the least cost so far. Once they are more than `room`, the search is `crowded`, and only
    a cheaper solution is of interest. Every solution that matters and costs less than `floor` has been offered, so the
    search is over when the floor passes the ceiling.
    """

    def __init__(
        self, part: Part, start: Array, listener: Callable[[Best], None] = lambda _: None, cost: int | None = None
    ) -> None:
        """Give `cost` if it is known that nothing is cheaper, and only solutions of just that cost matter."""
        super().__init__(listener)
        self.part = part
        # With no tie to break, one solution is already too many, and only a cheaper one is of interest.
        self.keeps_ties = part.prices.tie_break != "any"
        self.room = max(1, min(tuning.MOST_TIES, MOST_TIE_BYTES // part.switches)) if self.keeps_ties else 0
        self.cost = int(part.prices.of(start)) if cost is None else cost
        self.floor: float = 0 if cost is None else cost
        self._ties: set[bytes] = set()
        self.offer(start[None])
        if not len(part.patterns):
            self.raise_floor()

    @property
    def crowded(self) -> bool:
        """Whether there are more ties than can be kept."""
        return len(self._ties) > self.room

    @property
    def ceiling(self) -> int:
        """The greatest cost that is still of interest."""
        return self.cost - 1 if self.crowded else self.cost

    def is_proved(self) -> bool:
        return self.floor > self.ceiling

    @property
    def ties(self) -> Array:
        return np.frombuffer(b"".join(sorted(self._ties)), np.uint8).reshape(-1, self.part.switches)

    def wanted(self, costs: Array) -> Array:
        """Of solutions with these costs, the positions of those that are worth writing out for `offer`."""
        return np.flatnonzero(costs == costs.min())[: self.room + 1]

    def offer(self, solutions: Array) -> None:
        """Keep the cheapest of these solutions, unless they are above the ceiling."""
        costs = self.part.prices.of(solutions)
        if not len(costs) or (least := int(costs.min())) > self.ceiling:
            return
        if least < self.cost:
            self._ties = set()
        self._ties.update(map(bytes, np.ascontiguousarray(solutions[costs == least])))
        self.found("algebra", solutions[costs.argmin()], least)

    def raise_floor(self, floor: float = math.inf) -> None:
        """Record that every solution below this cost has been offered. By default, that is all of them."""
        self.floor = max(self.floor, floor)
        self.proved(int(min(self.floor, self.cost)))


# These methods yield no answer of their own. They work on the record until it is proved.
PartMethod = Method[Part, BestOfPart, Never]
