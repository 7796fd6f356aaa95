"""What the searches of a part share: the cheapest solutions seen so far, and a floor below which there is none."""

import base64
import math
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain

import numpy as np

from flipkit.backends.algebra.part import Part
from flipkit.backends.shared.progress import Saved
from flipkit.model.layout import Array

Improved = Callable[[Array, int], None]  # is called with the best solution so far and a lower bound on the cost

MOST_TIE_BYTES = 2**25


class Best:
    """The state of the search of one coset, which is `start` plus each quiet pattern of `part`.

    `cost` is the least cost seen, and `ties` are the solutions of that cost. Once they are more than `room`, the search
    is `crowded`, and only a cheaper solution is of interest. Every solution that matters and costs less than `floor`
    has been offered, so the search is over when the floor passes the ceiling.
    """

    def __init__(
        self, part: Part, start: Array, most_ties: int, improved: Improved | None = None, cost: int | None = None
    ) -> None:
        """Give `cost` if it is known that nothing is cheaper, and only solutions of just that cost matter."""
        self.part, self.start, self._improved = part, start, improved
        # With no tie to break, one solution is already too many, and only a cheaper one is of interest.
        self.keeps_ties = part.prices.tie_break != "any"
        self.room = max(1, min(most_ties, MOST_TIE_BYTES // part.switches)) if self.keeps_ties else 0
        self.cost = int(part.prices.of(start)) if cost is None else cost
        self.floor: float = 0 if cost is None else cost
        self._ties: set[bytes] = set()
        self.spent: defaultdict[str, float] = defaultdict(float)  # what the portfolio has charged each method
        self.ledger: Callable[[], Saved] | None = None  # gives what is left of fold's search, once that has begun
        self.in_order: Iterator[Array] | None = None  # every cheapest solution, if a method has found them all itself
        self.offer(start[None])
        if not len(part.patterns):
            self.raise_floor()

    def key(self) -> bytes:
        """Bytes that tell this search from any other of the same board, in a checkpoint."""
        prices = self.part.prices
        arrays = self.part.patterns, self.start, prices.table[prices.kind, 1:]
        key = b"".join(array.astype("<i4" if array.itemsize > 1 else "u1").tobytes() for array in arrays)
        return key if self.keeps_ties else key + b"any"

    def saved(self) -> Saved:
        """The state to put in a checkpoint."""
        ties = base64.b64encode(zlib.compress(b"".join(sorted(self._ties)))).decode()
        floor = min(self.floor, self.cost + 1)
        ledger = self.ledger() if self.ledger else None
        return {"ties": ties, "floor": floor, "spent": dict(self.spent), "ledger": ledger}

    def restore(self, saved: Saved) -> None:
        ties = np.frombuffer(zlib.decompress(base64.b64decode(saved["ties"])), np.uint8)
        self.offer(ties.reshape(-1, self.part.switches))
        self.raise_floor(saved["floor"])
        self.spent.update(saved["spent"])
        self.ledger = saved["ledger"].copy if saved["ledger"] else None

    @property
    def crowded(self) -> bool:
        """Whether there are more ties than can be kept."""
        return len(self._ties) > self.room

    @property
    def ceiling(self) -> int:
        """The greatest cost that is still of interest."""
        return self.cost - 1 if self.crowded else self.cost

    @property
    def proved(self) -> bool:
        return self.floor > self.ceiling

    @property
    def ties(self) -> Array:
        return np.frombuffer(b"".join(self._ties), np.uint8).reshape(-1, self.part.switches)

    def wanted(self, costs: Array) -> Array:
        """Of solutions with these costs, the positions of those that are worth writing out for `offer`."""
        return np.flatnonzero(costs == costs.min())[: self.room + 1]

    def offer(self, solutions: Array) -> None:
        """Keep the cheapest of these solutions, unless they are above the ceiling."""
        costs = self.part.prices.of(solutions)
        if not len(costs) or (least := int(costs.min())) > self.ceiling:
            return
        if least < self.cost:
            self.cost, self._ties = least, set()
        self._ties.update(map(bytes, np.ascontiguousarray(solutions[costs == least])))
        self._report()

    def settle(self, in_order: Iterator[Array]) -> None:
        """End the search with all the coset's cheapest solutions, in tie-break order.

        They are discarded if they cost more than the `cost` that was asked for.
        """
        first = next(in_order)
        is_cheap_enough = self.part.prices.of(first) <= self.cost
        self.in_order = chain([first], in_order) if is_cheap_enough else iter(())
        self.floor = math.inf
        self.offer(first[None])

    def raise_floor(self, floor: float = math.inf) -> None:
        """Record that every solution below this cost has been offered. By default, that is all of them."""
        self.floor = max(self.floor, floor)
        self._report()

    def _report(self) -> None:
        if self._improved and self._ties:
            solution = np.frombuffer(next(iter(self._ties)), np.uint8)
            self._improved(solution, int(min(self.floor, self.cost)))
