"""One search from one board: first the least cost, by A*, and then the sequences of that cost, depth first.

When A* ends, it has expanded every node whose bound is below the least cost. So a walk that keeps its bound within that
cost, and meets no node that has a cheaper way, is on cheapest ways all along. A node that led it nowhere never will.
"""

from collections.abc import Iterator

import numpy as np

from flipkit.backends.paths import kernel
from flipkit.backends.paths.kernel import FEWEST, NEAREST, NODES, WAITING, Rules, Store
from flipkit.backends.shared.compiler import prepare
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.progress import Progress
from flipkit.model.layout import Array

MOST_BYTES = 1400 * 2**20
FIRST_NODES = 2**12
SLICE = 2**22  # small steps between checks of the limits
NO_CEILING = 2**61


class Search:
    def __init__(self, rules: Rules, board: Array, sums: Array, limits: Limits, progress: Progress) -> None:
        self._rules, self._limits, self._progress = rules, limits, progress
        self._children = np.empty(len(rules.costs), np.int64)
        packed = np.zeros((1, rules.places[-1] // 64 + 1), np.int64)
        np.add.at(packed[0], rules.places // 64, board.astype(np.int64) << rules.places % 64)
        heap, tally = np.zeros((1, 3), np.int64), np.array([1, 1, len(board) + 1, -1])
        self._store = Store(packed, sums[None].copy(), np.zeros(1, np.int64), np.zeros(0, np.int32), heap, tally)
        prepare(kernel.rehash, (self._store, 0, 0), limits)
        prepare(kernel.advance, (rules, self._store, 0, 0, 0, 0, self._children), limits)

    @property
    def reached(self) -> int:
        return int(self._store.tally[NODES])

    def nearest(self, enough: int) -> tuple[int, int]:
        """The fewest lights missed, and the least cost of that. It stops early if it misses no more than `enough`."""
        rules, store = self._rules, self._store
        work = len(rules.costs) * (store.boards.shape[1] + len(rules.patterns) + 8) + len(rules.lights)
        work += rules.patterns.size + len(rules.goal) * (int(rules.states[0]) if rules.uniform else 1)
        most = max(1, SLICE // work)
        while store.tally[WAITING] and store.tally[FEWEST] > enough:
            self._progress.proved(int(store.heap[0, 0]))
            steps = min(most, self._room())
            store = self._store
            self._progress.stats.count(kernel.advance(rules, store, -1, NO_CEILING, enough, steps, self._children))
        return int(store.tally[FEWEST]), int(store.spent[store.tally[NEAREST]])

    def walks(self, missed: int, cost: int) -> Iterator[list[int]]:
        """Every sequence of that cost that misses so many lights, in order, as positions among the moves."""
        walk: list[int] = []
        barren: set[int] = set()
        found = 0
        stack = [(0, self._steps(0, missed, cost), 0)]  # a node, its steps not yet tried, and the walks found before it
        while stack:
            node, steps, before = stack[-1]
            if steps is None:
                found += 1
                yield walk.copy()
            elif step := next(steps, None):
                if step[1] not in barren:
                    walk.append(step[0])
                    stack.append((step[1], self._steps(step[1], missed, cost), found))
                continue
            if found == before:
                barren.add(node)
            del stack[-1], walk[-1:]

    def _steps(self, node: int, missed: int, cost: int) -> Iterator[tuple[int, int]] | None:
        """The moves that may go on from the node, with the nodes that they lead to; None at the end of a solution."""
        self._store.tally[WAITING] = 0  # the heap has done its work
        self._room()
        self._progress.stats.count(1)
        if kernel.advance(self._rules, self._store, node, cost, 0, 1, self._children) <= missed:
            return None
        return iter([step for step in enumerate(self._children.tolist()) if step[1] >= 0])

    def _room(self) -> int:
        """How many nodes can be expanded before the store is full. It grows when none can."""
        self._limits.check()
        store, moves = self._store, max(len(self._children), 1)
        used = int(store.tally[[NODES, WAITING]].max()) + 1
        if used + moves > len(store.spent):
            a_node = sum(array[0].nbytes for array in (store.boards, store.sums, store.spent, store.heap)) + 16
            size = min(max(FIRST_NODES, 4 * (used + moves)), MOST_BYTES // a_node)
            if used + moves > size:
                raise GaveUp(f"the search filled its {MOST_BYTES >> 20:,} MB of memory")
            boards, sums, spent, heap = (_grown(array, size) for array in (*store[:3], store.heap))
            store = Store(boards, sums, spent, np.zeros(2 << (size - 1).bit_length(), np.int32), heap, store.tally)
            self._store = store
            for first in range(0, self.reached, step := SLICE // (8 + boards.shape[1]) + 1):
                self._limits.check()
                kernel.rehash(store, first, min(first + step, self.reached))
        return (len(store.spent) - used) // moves


def _grown(array: Array, rows: int) -> Array:
    grown = np.empty((rows, *array.shape[1:]), array.dtype)
    grown[: len(array)] = array
    return grown
