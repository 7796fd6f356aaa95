"""Runs the subtrees of fold and bound on threads. A task is plain arrays, and needs no other task to be right."""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait

import numpy as np

from flipkit.backends.algebra.compiler import POLL_SECONDS, prepare
from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.search import fold_kernel
from flipkit.backends.algebra.search.best import Best
from flipkit.backends.algebra.search.fold_kernel import NEED, STOP, Program
from flipkit.backends.algebra.search.fold_plan import Level
from flipkit.backends.algebra.search.lanes import LANES
from flipkit.backends.watch import Watch
from flipkit.model.layout import Array

LEAF_DEPTHS = 12, 9, 6  # the transform works three levels at a time, and 2^12 vectors fit a core's own cache


class Subtrees:
    """The search below the nodes of one level, which is the first of `levels`."""

    def __init__(self, part: Part, levels: list[Level], integers: type[np.signedinteger]) -> None:
        self._k, self._total, self._integers = part.states, int(part.costs.sum()), integers
        self._leaf_depth = _leaf_depth(levels) if self._k == 2 else 0
        walked = levels[: len(levels) - self._leaf_depth]
        height = 1 if self._k == 2 else self._k
        bases = 1 + height * np.cumsum([0] + [len(level.strides) for level in walked])
        self._rows = int(bases[-1])
        members: list[Array] = []
        classes, flips = [], []
        for level, old, new in zip(walked[1:], bases, bases[1:], strict=False):
            sizes, rows = np.diff(level.starts), old + height * level.members
            first = sum(map(len, members)) + level.starts
            spans = first[:-1], first[1:]
            if self._k == 2:
                spans = rows[level.starts[:-1]], np.where(sizes > 1, rows[level.starts[1:] - 1], 0)
            classes.append(np.column_stack([new + height * np.arange(len(sizes)), *spans, level.strides]))
            steps = level.times * np.repeat(level.strides, sizes).astype(np.int64) % self._k
            members.append(np.column_stack([rows, level.lead[level.members], steps]))
            flips.append(old + np.flatnonzero(level.lead))
        switches = walked[-1].switches
        codes = np.zeros(len(switches), np.int64)
        for place, level in enumerate(levels[len(walked) :]):
            codes[1:] |= level.pattern[switches[1:]].astype(np.int64) << place
        leaf = np.zeros(2**self._leaf_depth, np.int32)
        leaf[codes] = bases[-2] + np.arange(len(codes))
        self._program = Program(
            self._k,
            np.array([level.radix for level in walked[1:]]),
            np.cumsum([0, *map(len, classes)]),
            np.vstack(classes).astype(np.int32),
            np.vstack(members).astype(np.int32),
            np.cumsum([0, *map(len, flips)]),
            np.concatenate(flips).astype(np.int32),
            leaf,
        )

    def search(self, tables: Array, best: Best, watch: Watch, offer: Callable[[Array, Array], None]) -> None:
        """Search below each node. `offer` takes nodes and the decisions below them, and passes them to `best`."""
        scores = tables[:, 1] - tables[:, 0] if self._k == 2 else -tables.reshape(-1, tables.shape[2])
        shared = np.array([self._score(best.ceiling), 0])
        enough, room = self._score(int(best.floor)), best.room + 1

        def arguments(first: int) -> tuple[Program, Array, Array, Array, int, Array, int, Array]:
            lanes = min(LANES, scores.shape[1] - first)
            table, levels = self._aligned(self._rows), len(self._program.radices)
            table[1 : 1 + len(scores)] = scores[:, first + np.arange(LANES) % lanes]
            leaves, choices = self._aligned(len(self._program.leaf)), np.zeros(levels, np.int32)
            return self._program, table, leaves, choices, lanes, shared, enough, np.empty((room, 2 + levels), np.int32)

        def task(first: int) -> tuple[Array, Array]:
            given = arguments(first)
            hits = given[-1][: fold_kernel.search(*given)]
            last = hits[:, [1]] >> np.arange(self._leaf_depth) & 1
            return first + hits[:, 0], np.hstack([hits[:, 2:], last]).astype(np.uint8)

        prepare(fold_kernel.search, arguments(0), watch)
        with ThreadPoolExecutor(watch.threads) as pool:
            waiting = {pool.submit(task, first) for first in range(0, scores.shape[1], LANES)}
            try:
                while waiting and not best.proved:
                    watch.check()
                    for done in wait(waiting, POLL_SECONDS, FIRST_COMPLETED).done:
                        offer(*done.result())
                        waiting.remove(done)
                        shared[NEED] = max(shared[NEED], self._score(best.ceiling))
            finally:
                shared[STOP] = 1
                for running in [each for each in waiting if not each.cancel()]:
                    offer(*running.result())

    def _score(self, cost: int) -> int:
        return self._total - 2 * cost if self._k == 2 else -cost

    def _aligned(self, rows: int) -> Array:
        """A table of zeros that starts on a cache line."""
        block = np.zeros((rows + 1) * LANES, self._integers)
        skip = -block.ctypes.data % 64 // block.itemsize
        return block[skip : skip + rows * LANES].reshape(rows, LANES)


def _leaf_depth(levels: list[Level]) -> int:
    """As many last levels as have classes for a good share of all their combinations."""
    dense = (
        depth for depth in LEAF_DEPTHS if depth < len(levels) - 1 and 6 * len(levels[-1 - depth].strides) > 2**depth
    )
    return next(dense, 0)
