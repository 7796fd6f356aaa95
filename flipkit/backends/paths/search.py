"""One search from one board: first the least cost, by A*, and then the sequences of that cost, depth first.

When A* ends, it has expanded every node whose bound is below the least cost, and so knows the cheapest way to each. The
depth-first search follows only moves that keep the bound within that cost and reach a node by a cheapest way, so every
solution that it finds is a cheapest. A node from which it found no solution is a dead end, and is not tried again.
"""

from collections.abc import Iterator

import numpy as np

from flipkit.backends.paths import kernel
from flipkit.backends.paths.kernel import BOUND, FEWEST, NEAREST, NODES, WAITING, Rules, Store
from flipkit.backends.shared.compiler import prepare
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.progress import Progress
from flipkit.model.layout import Array

MOST_BYTES = 1400 * 2**20
FIRST_NODES = 2**12
SLICE = 2**22  # elementary operations between checks of the limits
HASH_WORK = 8  # the operations that one look-up in the hash table counts as, besides reading the board
SLOT_BYTES = 16  # of the hash table, at most, for each node
NO_CEILING = 2**61


class Search:
    """Owns the kernel's Store, and grows it. Node 0 is the start."""

    def __init__(self, rules: Rules, board: Array, sums: Array, limits: Limits, progress: Progress) -> None:
        """`sums` is a solution of the relaxation, with a value for each unknown that the rules price."""
        self._rules, self._limits, self._progress = rules, limits, progress
        self._children = np.empty(len(rules.costs), np.int64)
        packed = np.zeros((1, rules.places[-1] // 64 + 1), np.int64)
        np.add.at(packed[0], rules.places // 64, board.astype(np.int64) << rules.places % 64)
        self._store = Store(
            boards=packed,
            sums=sums[None].copy(),
            spent=np.zeros(1, np.int64),
            slots=np.zeros(0, np.int32),  # made when the store first grows
            heap=np.zeros((1, 3), np.int64),
            tally=np.array([1, 1, len(board) + 1, -1]),  # one node, which is in the heap, and no nearest node yet
        )
        prepare(kernel.rehash, (self._store, 0, 0), limits)
        prepare(kernel.advance, (rules, self._store, 0, 0, 0, 0, self._children), limits)

    @property
    def reached(self) -> int:
        """How many boards have been reached."""
        return int(self._store.tally[NODES])

    def nearest(self, enough: int) -> tuple[int, int]:
        """The fewest lights missed, and the least cost of that. It stops early if it misses no more than `enough`."""
        rules, store = self._rules, self._store
        work_on_moves = len(rules.costs) * (store.boards.shape[1] + len(rules.patterns) + HASH_WORK) + len(rules.lights)
        work_on_board = rules.patterns.size + len(rules.goal) * (int(rules.states[0]) if rules.uniform else 1)
        nodes_per_slice = max(1, SLICE // (work_on_moves + work_on_board))
        while store.tally[WAITING] and store.tally[FEWEST] > enough:
            self._progress.proved(int(store.heap[0, BOUND]))
            steps = min(nodes_per_slice, self._make_room())
            store = self._store  # it may have grown
            self._progress.stats.count(kernel.advance(rules, store, -1, NO_CEILING, enough, steps, self._children))
        return int(store.tally[FEWEST]), int(store.spent[store.tally[NEAREST]])

    def walks(self, missed: int, cost: int) -> Iterator[list[int]]:
        """Every sequence of that cost that misses so many lights, in order, as positions among the moves."""
        walk: list[int] = []  # the moves between the nodes on the stack
        dead_ends: set[int] = set()
        walks_found = 0
        stack = [(0, self._steps(0, missed, cost), 0)]  # a node, its steps not yet tried, and the walks found before it
        while stack:
            node, untried, walks_before = stack[-1]
            if untried is None:
                walks_found += 1
                yield walk.copy()
            elif step := next(untried, None):
                move, child = step
                if child not in dead_ends:
                    walk.append(move)
                    stack.append((child, self._steps(child, missed, cost), walks_found))
                continue
            if walks_found == walks_before:
                dead_ends.add(node)
            stack.pop()
            if walk:
                walk.pop()

    def _steps(self, node: int, missed: int, cost: int) -> Iterator[tuple[int, int]] | None:
        """The moves that may go on from the node, with the nodes that they lead to; None at the end of a solution."""
        self._store.tally[WAITING] = 0  # the heap has done its work
        self._make_room()
        self._progress.stats.count(1)
        missed_here = kernel.advance(self._rules, self._store, node, cost, 0, 1, self._children)
        if missed_here <= missed:
            return None
        return iter([(move, child) for move, child in enumerate(self._children.tolist()) if child >= 0])

    def _make_room(self) -> int:
        """Grow the store if it cannot take one more node's children, and return how many nodes' it can take."""
        self._limits.check()
        moves = max(len(self._children), 1)
        used = int(self._store.tally[[NODES, WAITING]].max()) + 1
        if used + moves > len(self._store.spent):
            self._grow(used + moves)
        return (len(self._store.spent) - used) // moves

    def _grow(self, needed: int) -> None:
        """Move to a store of at least `needed` rows, and rebuild the hash table."""
        old = self._store
        node_bytes = sum(array[0].nbytes for array in (old.boards, old.sums, old.spent, old.heap)) + SLOT_BYTES
        size = min(max(FIRST_NODES, 4 * needed), MOST_BYTES // node_bytes)
        if needed > size:
            raise GaveUp(f"the search filled its {MOST_BYTES >> 20:,} MB of memory")
        self._store = Store(
            boards=_grown(old.boards, size),
            sums=_grown(old.sums, size),
            spent=_grown(old.spent, size),
            slots=np.zeros(2 << (size - 1).bit_length(), np.int32),  # a power of two, and at least twice the size
            heap=_grown(old.heap, size),
            tally=old.tally,
        )
        nodes_per_slice = SLICE // (HASH_WORK + self._store.boards.shape[1]) + 1
        for first in range(0, self.reached, nodes_per_slice):
            self._limits.check()
            kernel.rehash(self._store, first, min(first + nodes_per_slice, self.reached))


def _grown(array: Array, rows: int) -> Array:
    grown = np.empty((rows, *array.shape[1:]), array.dtype)
    grown[: len(array)] = array
    return grown
