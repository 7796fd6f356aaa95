"""The `enumerate` back end: try every press vector, and pick the answer by its definition.

A vector is a head and a tail. The effect of every tail is listed once, and equal effects get equal numbers, so one
array comparison tries all the tails with a head.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import product

import numpy as np

from flipkit.backends.base import Backend, TooLarge, Unsolvable
from flipkit.backends.system import System
from flipkit.backends.watch import Watch
from flipkit.model.layout import Array

MOST_VECTORS = 2**32
MOST_TAILS = 2**16
MOST_TAIL_CELLS = 2**22


class Enumerate(Backend):
    def __init__(self, system: System) -> None:
        super().__init__(system)
        k, n = system.states, system.columns
        if n > 32 or k**n > MOST_VECTORS:
            raise TooLarge(f"enumerate would try {k}^{n} press vectors, and its limit is 2^32; use the back end auto")
        most_tails = max(1, min(MOST_TAILS, MOST_TAIL_CELLS // max(system.rows, 1)))
        tail = max(length for length in range(n + 1) if k**length <= most_tails)
        self._head = n - tail
        self._tails = np.indices((k,) * tail, np.uint8).reshape(tail, k**tail).T
        self._effects = system.matrix().T.astype(np.float64)

    def _effect(self, counts: Array, switches: slice) -> Array:
        return np.asarray(counts @ self._effects[switches], np.int64)

    @cached_property
    def _numbered(self) -> tuple[dict[bytes, int], Array]:
        effects = (self._effect(self._tails, slice(self._head, None)) % self.system.states).astype(np.uint8)
        numbers: dict[bytes, int] = {}
        return numbers, np.array([numbers.setdefault(effect.tobytes(), len(numbers)) for effect in effects], np.int32)

    def solutions(self, target: Array, watch: Watch) -> Iterator[Array]:
        k, costs = self.system.states, self.system.costs
        numbers, number_of_tail = self._numbered
        tail_costs = self._tails @ costs[self._head :]
        cheapest: list[tuple[int, ...]] = []
        for head in product(range(k), repeat=self._head):
            watch.check()
            wanted = ((target - self._effect(np.array(head), slice(self._head))) % k).astype(np.uint8)
            works = np.flatnonzero(number_of_tail == numbers.get(wanted.tobytes(), -1))
            if len(works):
                least = tail_costs[works].min()
                vectors = [(*head, *tail) for tail in self._tails[works[tail_costs[works] == least]].tolist()]
                cost = int(np.dot(vectors[0], costs))
                if watch.cost is None or cost < watch.cost:
                    cheapest = []
                    watch.found(np.array(vectors[0], np.uint8), cost)
                if cost == watch.cost:
                    cheapest += vectors
        if not cheapest:
            raise Unsolvable
        for counts in sorted(cheapest, key=_press_list) if self.system.greatest else sorted(cheapest):
            yield np.array(counts, np.uint8)


def _press_list(counts: tuple[int, ...]) -> list[int]:
    return [switch for switch, count in enumerate(counts) for _ in range(count)]
