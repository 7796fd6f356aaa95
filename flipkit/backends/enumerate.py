"""The `enumerate` back end: try every press vector, and pick the answer by its definition.

A vector is a head and a tail. The effect of every tail is listed once, and equal effects get equal numbers, so one
array comparison tries all the tails with a head.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import product

import numpy as np

from flipkit.backends.base import Backend, Outcome, Support
from flipkit.backends.limits import Limits
from flipkit.backends.progress import Progress
from flipkit.model.layout import Array
from flipkit.model.problem import Problem
from flipkit.model.symbols import ANY

MOST_VECTORS = 2**32
MOST_TAILS = 2**16
MOST_TAIL_CELLS = 2**22


class Enumerate(Backend):
    name = "enumerate"

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._switches = np.flatnonzero(~problem.locked)
        k, n = problem.states, len(self._switches)
        most_tails = max(1, min(MOST_TAILS, MOST_TAIL_CELLS // problem.lights))
        tail = max(length for length in range(n + 1) if k**length <= most_tails)
        self._head = n - tail
        self._tails = np.indices((k,) * tail, np.uint8).reshape(tail, k**tail).T
        switch, light, step = (column[~problem.locked[problem.edges.switch]] for column in problem.edges)
        self._effects = np.zeros((n, problem.lights))
        self._effects[np.searchsorted(self._switches, switch), light] = step % k

    @classmethod
    def supports(cls, problem: Problem) -> Support:
        k, n = problem.states, int((~problem.locked).sum())
        if n > 32 or k**n > MOST_VECTORS:
            return Support(f"it would try {k}^{n} press vectors, and its limit is 2^32")
        return Support()

    def _seen(self, changes: Array) -> Array:
        """What the goal sees of a change to the lights."""
        seen = changes - changes[..., :1] if self.problem.uniform else changes * (self.problem.goal != ANY)
        return np.asarray(seen % self.problem.states).astype(np.uint8)

    @cached_property
    def _numbered(self) -> tuple[dict[bytes, int], Array]:
        numbers: dict[bytes, int] = {}
        effects = self._seen(self._tails @ self._effects[self._head :])
        return numbers, np.array([numbers.setdefault(effect.tobytes(), len(numbers)) for effect in effects], np.int32)

    def outcomes(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Outcome]:
        progress.stats.begin("vectors")
        problem, costs = self.problem, self.problem.costs[self._switches]
        numbers, number_of_tail = self._numbered
        tail_costs = self._tails @ costs[self._head :]
        cheapest: list[tuple[int, ...]] = []
        for head in product(range(problem.states), repeat=self._head):
            limits.check()
            progress.stats.count(len(self._tails))
            wanted = self._seen(problem.goal - board - np.array(head) @ self._effects[: self._head])
            works = np.flatnonzero(number_of_tail == numbers.get(wanted.tobytes(), -1))
            if len(works):
                least = tail_costs[works].min()
                vectors = [(*head, *tail) for tail in self._tails[works[tail_costs[works] == least]].tolist()]
                cost = int(np.dot(vectors[0], costs))
                if progress.cost is None or cost < progress.cost:
                    cheapest = []
                    progress.found(self.name, self._counts(vectors[0]), cost)
                if cost == progress.cost:
                    cheapest += vectors
        if not cheapest:
            yield Outcome(self.name)
        for vector in sorted(cheapest, key=_press_list) if problem.greatest else sorted(cheapest):
            yield Outcome(self.name, self._counts(vector))

    def _counts(self, vector: tuple[int, ...]) -> Array:
        counts = np.zeros(self.problem.switches, np.uint8)
        counts[self._switches] = vector
        return counts


def _press_list(counts: tuple[int, ...]) -> list[int]:
    return [switch for switch, count in enumerate(counts) for _ in range(count)]
