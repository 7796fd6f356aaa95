"""A stretch of fold's search as a task: plain arrays that can be sent anywhere, and need no other task to be right."""

import time
from threading import TIMEOUT_MAX, Timer
from typing import NamedTuple

import numpy as np

from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.search.fold import kernel
from flipkit.backends.algebra.search.fold.kernel import STOP, Cursor, Program
from flipkit.backends.algebra.search.fold.ledger import Stretch
from flipkit.backends.algebra.search.fold.plan import LANES, Level
from flipkit.backends.shared.compiler import prepare
from flipkit.backends.shared.limits import Limits
from flipkit.model.layout import Array

LEAF_DEPTHS = 12, 9, 6  # the transform works three levels at a time, and 2^12 vectors fit a core's own cache


class Task(NamedTuple):
    program: Program
    scores: Array  # the tables of the group's tops, a column each
    stretch: Stretch
    shared: Array  # the score that a leaf needs, and whether to stop. Threads see it change; other workers get a copy
    enough: int  # no leaf scores more
    room: int  # for ties
    work: int
    seconds: float  # after which it stops by itself, since a worker elsewhere cannot be told to

    def arguments(self) -> tuple[Program, Array, Array, Cursor, int, Array, int, Array]:
        program, (rows, lanes), path = self.program, self.scores.shape, self.stretch.path
        table, leaves = _aligned(program.bases[-1], self.scores.dtype), _aligned(len(program.leaf), self.scores.dtype)
        table[1 : 1 + rows] = self.scores[:, np.arange(LANES) % lanes]
        cursor = Cursor(np.array(path, np.int32), np.zeros(len(path), np.int32), self.stretch.fixed, self.work)
        return (
            program,
            table,
            leaves,
            cursor,
            lanes,
            self.shared,
            self.enough,
            np.empty((self.room, 2 + len(path)), np.int32),
        )


class Done(NamedTuple):
    hits: Array  # as the kernel gives them
    stopped_at: tuple[int, ...] | None
    work: int
    seconds: float


def run(task: Task) -> Done:
    began, shared = time.monotonic(), np.require(task.shared, requirements="W")
    *_, hits = arguments = task._replace(shared=shared).arguments()
    prepare(kernel.search, arguments, Limits())  # on a cluster's worker, it may not be loaded yet
    alarm = Timer(min(task.seconds, TIMEOUT_MAX), shared.put, [STOP, 1])
    alarm.start()
    try:
        found, work, is_finished = kernel.search(*arguments)
    finally:
        alarm.cancel()
    stopped_at = None if is_finished else tuple(arguments[3].choices.tolist())
    return Done(hits[:found].copy(), stopped_at, work, time.monotonic() - began)


class Subtrees:
    """The search below some nodes of one level, which is the first of `levels`."""

    def __init__(self, part: Part, levels: list[Level], decisions: Array, tables: Array) -> None:
        self._k, self._total, self._decisions = part.states, part.prices.most, decisions
        self._leaf_depth = _leaf_depth(levels) if self._k == 2 else 0
        self._program, self._scores = _program(levels, self._k, self._leaf_depth), self._scores_of(tables)
        self.radices: list[int] = self._program.radices.tolist()

    def task(self, stretch: Stretch, shared: Array, floor: int, room: int, limits: Limits) -> Task:
        scores = self._scores[:, stretch.group * LANES : (stretch.group + 1) * LANES].copy()
        seconds = limits.deadline - limits.clock()
        return Task(self._program, scores, stretch, shared, self.score(floor), room, limits.tuning.task_work, seconds)

    def decisions(self, stretch: Stretch, hits: Array) -> Array:
        """All the decisions that lead to each hit."""
        last = hits[:, [1]] >> np.arange(self._leaf_depth) & 1
        return np.hstack([self._decisions[stretch.group * LANES + hits[:, 0]], hits[:, 2:], last]).astype(np.uint8)

    def score(self, cost: int) -> int:
        return self._total - 2 * cost if self._k == 2 else -cost

    def _scores_of(self, tables: Array) -> Array:
        """The classes' tables as the kernel's rows."""
        if self._k > 2:
            return -tables.reshape(-1, tables.shape[2])
        savings = tables[:, 1] - tables[:, 0]
        # Class 0 cannot move, so its table lacks the cost of moving. That is what the other entries leave of the total.
        savings[0] = self._total - tables[1:].sum(axis=(0, 1)) - 2 * tables[0, 0]
        return np.asarray(savings)


def _aligned(rows: int, integers: np.dtype[np.signedinteger]) -> Array:
    """A table of zeros that starts on a cache line."""
    block = np.zeros((rows + 1) * LANES, integers)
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
