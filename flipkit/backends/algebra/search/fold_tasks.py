"""Runs the subtrees of fold and bound on threads. A task is plain arrays, and needs no other task to be right."""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait

import numpy as np

from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.search import fold_kernel
from flipkit.backends.algebra.search.best import Best
from flipkit.backends.algebra.search.fold_kernel import NEED, STOP, Program
from flipkit.backends.algebra.search.fold_plan import LANES, Level
from flipkit.backends.compiler import prepare
from flipkit.backends.limits import POLL_SECONDS, Limits
from flipkit.model.layout import Array

LEAF_DEPTHS = 12, 9, 6  # the transform works three levels at a time, and 2^12 vectors fit a core's own cache


class Subtrees:
    """The search below the nodes of one level, which is the first of `levels`."""

    def __init__(self, part: Part, levels: list[Level], integers: type[np.signedinteger]) -> None:
        self._k, self._total, self._integers = part.states, part.prices.most, integers
        self._leaf_depth = _leaf_depth(levels) if self._k == 2 else 0
        self._program = _program(levels, self._k, self._leaf_depth)

    def search(self, above: Array, tables: Array, best: Best, limits: Limits, offer: Callable[[Array], None]) -> None:
        """Search below nodes, given by their decisions and tables. `offer` passes leaves' decisions on to `best`."""
        scores = self._scores(tables)
        shared = np.array([self._score(best.ceiling), 0])
        enough, room = self._score(int(best.floor)), best.room + 1

        def arguments(first: int) -> tuple[Program, Array, Array, Array, int, Array, int, Array]:
            lanes = min(LANES, scores.shape[1] - first)
            table, levels = self._aligned(self._program.bases[-1]), len(self._program.radices)
            table[1 : 1 + len(scores)] = scores[:, first + np.arange(LANES) % lanes]
            leaves, choices = self._aligned(len(self._program.leaf)), np.zeros(levels, np.int32)
            return self._program, table, leaves, choices, lanes, shared, enough, np.empty((room, 2 + levels), np.int32)

        def task(first: int) -> Array:
            given = arguments(first)
            hits = given[-1][: fold_kernel.search(*given)]
            last = hits[:, [1]] >> np.arange(self._leaf_depth) & 1
            return np.hstack([above[first + hits[:, 0]], hits[:, 2:], last]).astype(np.uint8)

        prepare(fold_kernel.search, arguments(0), limits)
        with ThreadPoolExecutor(limits.threads) as pool:
            waiting = {pool.submit(task, first) for first in range(0, scores.shape[1], LANES)}
            try:
                while waiting and not best.proved:
                    limits.check()
                    for done in wait(waiting, POLL_SECONDS, FIRST_COMPLETED).done:
                        offer(done.result())
                        waiting.remove(done)
                        shared[NEED] = max(shared[NEED], self._score(best.ceiling))
            finally:
                shared[STOP] = 1
                for running in [each for each in waiting if not each.cancel()]:
                    offer(running.result())

    def _scores(self, tables: Array) -> Array:
        """The classes' tables as the kernel's rows."""
        if self._k > 2:
            return -tables.reshape(-1, tables.shape[2])
        savings = tables[:, 1] - tables[:, 0]
        # Class 0 cannot move, so its table lacks the cost of moving. That is what the other entries leave of the total.
        savings[0] = self._total - tables[1:].sum(axis=(0, 1)) - 2 * tables[0, 0]
        return np.asarray(savings)

    def _score(self, cost: int) -> int:
        return self._total - 2 * cost if self._k == 2 else -cost

    def _aligned(self, rows: int) -> Array:
        """A table of zeros that starts on a cache line."""
        block = np.zeros((rows + 1) * LANES, self._integers)
        skip = -block.ctypes.data % 64 // block.itemsize
        return block[skip : skip + rows * LANES].reshape(rows, LANES)


def _program(levels: list[Level], k: int, leaf_depth: int) -> Program:
    """Lay the levels out in one table: after the zero row, each level's classes, with one row or k rows each."""
    walked, height = levels[1 : len(levels) - leaf_depth], 1 if k == 2 else k
    classes = [len(level.strides) for level in walked]
    bases = 1 + height * np.cumsum([0, len(levels[0].strides), *classes])
    sizes, members, leads, steps, flips = [], [], [], [], []
    for level, old in zip(walked, bases, strict=False):
        size, rows = np.diff(level.starts), old + height * level.members
        if k == 2:
            rows = np.column_stack([rows[level.starts[:-1]], np.where(size > 1, rows[level.starts[1:] - 1], 0)]).ravel()
        sizes.append(size)
        members.append(rows)
        leads.append(level.lead[level.members])
        steps.append(level.times * np.repeat(level.strides, size).astype(np.int64) % k)
        flips.append(old + np.flatnonzero(level.lead))
    switches = walked[-1].switches
    codes = np.zeros(len(switches), np.int64)
    for place, level in enumerate(levels[len(levels) - leaf_depth :]):
        codes[1:] |= level.pattern[switches[1:]].astype(np.int64) << place
    leaf = np.zeros(2**leaf_depth, np.int32)
    leaf[codes] = bases[-2] + np.arange(len(codes))
    return Program(
        states=k,
        radices=np.array([level.radix for level in walked]),
        bases=bases[1:],
        firsts=np.cumsum([0, *classes]),
        starts=np.cumsum(np.concatenate([[0], *sizes])),
        strides=np.concatenate([level.strides for level in walked], dtype=np.int64),
        members=np.concatenate(members, dtype=np.int32),
        leads=np.concatenate(leads, dtype=np.int64),
        steps=np.concatenate(steps, dtype=np.int64),
        flip_starts=np.cumsum([0, *map(len, flips)]),
        flips=np.concatenate(flips, dtype=np.int32),
        leaf=leaf,
    )


def _leaf_depth(levels: list[Level]) -> int:
    """As many last levels as have classes for a good share of all their combinations."""
    dense = (
        depth for depth in LEAF_DEPTHS if depth < len(levels) - 1 and 6 * len(levels[-1 - depth].strides) > 2**depth
    )
    return next(dense, 0)
