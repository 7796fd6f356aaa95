"""One search from one board: first the least cost, by A*, and then the sequences of that cost, depth first.

When A* ends, it has expanded every node whose bound is below the least cost, and so knows the cheapest way to each. The
depth-first search follows only moves that keep the bound within that cost and reach a node by a cheapest way, so every
solution that it finds is a cheapest. A node from which it found no solution is a dead end, and is not tried again.
"""

import numpy as np

from flipkit.backends.paths.a_star_loops import (
    BOUND,
    DEPTH,
    FEWEST,
    NEAREST,
    NEXT_MOVE,
    NODES,
    WAITING,
    WALKS,
    Store,
    advance,
    rehash,
)
from flipkit.backends.paths.move_tables import NO_CEILING, Rules, packed
from flipkit.backends.shared.best import Best
from flipkit.backends.shared.compiler import compiled
from flipkit.backends.shared.limits import GaveUp
from flipkit.backends.shared.work import Stream, Work, Worked
from flipkit.model.layout import Array

MOST_BYTES = 1400 * 2**20
FIRST_NODES = 2**12
SLICE = 2**22  # elementary operations between yields
HASH_WORK = 8  # the operations that one look-up in the hash table counts as, besides reading the board
SLOT_BYTES = 16  # of the hash table, at most, for each node
NO_TRAIL = np.zeros((0, 3), np.int64)


class CompiledAStar:
    """Owns the kernel's Store, and grows it. Node 0 is the start."""

    def __init__(self, rules: Rules, board: Array, sums: Array) -> None:
        """`sums` is a solution of the relaxation, with a value for each unknown that the rules price."""
        self._rules = rules
        start = packed(board[None], rules.places)
        look_ups = 1 + len(rules.avoided_masks)
        work_on_move = start.size + len(rules.patterns) + len(rules.leasts) + HASH_WORK * look_ups
        work_on_moves = len(rules.costs) * work_on_move + len(rules.lights) + len(rules.tests)
        work_on_board = rules.patterns.size + len(rules.goal) * (int(rules.states[0]) if rules.uniform else 1)
        self._nodes_per_slice = max(1, SLICE // (work_on_moves + work_on_board))
        self._store = Store(
            boards=start,
            sums=sums[None].copy(),
            spent=np.zeros(1, np.int64),
            slots=np.zeros(0, np.int32),  # made when the store first grows
            heap=np.zeros((1, 3), np.int64),
            counters=np.array([1, 1, len(board) + 1, 0, 0, 0]),  # one node, which is in the heap and has not left it
        )

    def load_loops(self) -> Work[None]:
        self._rehash = yield from compiled(rehash, self._store, 0, 0)
        self._steps = yield from compiled(advance, self._rules, self._store, NO_TRAIL, 0, 0, 0)

    @property
    def reached(self) -> int:
        """How many boards have been reached."""
        return int(self._store.counters[NODES])

    def nearest(self, best: Best, enough: int, ceiling: int | None = None) -> Work[tuple[int, int]]:
        """The fewest lights missed, and the least cost of that. It stops early if it misses no more than `enough`.

        If no solution can end anywhere, it misses one light more than there are. Bounds above `ceiling` are dropped.
        """
        counters = self._store.counters
        while counters[WAITING] and counters[FEWEST] > enough:
            best.proved(int(self._store.heap[0, BOUND]))
            yield from self._advance(NO_TRAIL, NO_CEILING if ceiling is None else ceiling, enough)
        return int(counters[FEWEST]), int(self._store.spent[counters[NEAREST]])

    def walks(self, missed: int, cost: int) -> Stream[Array]:
        """Every sequence of that cost that misses so many lights, in order, as positions among the moves."""
        counters = self._store.counters
        trail = np.zeros((1, 3), np.int64)
        while counters[DEPTH] >= 0:
            if (rows := counters[DEPTH] + self._nodes_per_slice + 1) > len(trail):
                trail = _grown(trail, 2 * rows)
            walks_before = counters[WALKS]
            yield from self._advance(trail, cost, missed)
            if counters[WALKS] > walks_before:
                yield trail[: counters[DEPTH], NEXT_MOVE] - 1
                counters[DEPTH] -= 1

    def _advance(self, trail: Array, ceiling: int, enough: int) -> Work[None]:
        """Run the kernel for one slice, after growing the store if it cannot take one more node's children."""
        moves = max(len(self._rules.costs), 1)
        used = int(self._store.counters[[NODES, WAITING]].max()) + 1
        if used + moves > len(self._store.spent):
            yield from self._grow(used + moves)
        steps = min(self._nodes_per_slice, (len(self._store.spent) - used) // moves)
        yield Worked(self._steps(self._rules, self._store, trail, ceiling, enough, steps))

    def _grow(self, needed: int) -> Work[None]:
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
            counters=old.counters,
        )
        nodes_per_slice = SLICE // (HASH_WORK + self._store.boards.shape[1]) + 1
        for first in range(0, self.reached, nodes_per_slice):
            yield None
            self._rehash(self._store, first, min(first + nodes_per_slice, self.reached))


def _grown(array: Array, rows: int) -> Array:
    grown = np.empty((rows, *array.shape[1:]), array.dtype)
    grown[: len(array)] = array
    return grown
