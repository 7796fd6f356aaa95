"""A stretch of fold's search as a task: plain arrays that can be sent to any worker, and depend on no other task."""

import time
from threading import TIMEOUT_MAX, Timer
from typing import NamedTuple

import numpy as np

from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.search.fold.decision_order import LANES, Level
from flipkit.backends.algebra.search.fold.fold_loops import STOP, Cursor, Program, search
from flipkit.backends.algebra.search.fold.ledger import Stretch
from flipkit.backends.shared import tuning
from flipkit.backends.shared.compiler import compiled
from flipkit.backends.shared.limits import Limits
from flipkit.model.layout import Array

# How many last levels the Walsh-Hadamard transform may replace. It works three levels at a time, and 2^12 vectors fit a
# core's own cache.
LEAF_DEPTHS = 12, 9, 6
CACHE_LINE = 64  # bytes


class Task(NamedTuple):
    """All that a worker needs to search one stretch."""

    program: Program
    scores: Array  # the tables of the group's tops, a column each
    stretch: Stretch
    shared: Array  # the score that a leaf needs, and whether to stop. Threads see it change; other workers get a copy
    enough: int  # no leaf scores more
    room: int  # the most hits to keep
    work: int  # after which it stops, and hands back the rest of the stretch
    seconds: float  # after which it stops by itself, since a worker elsewhere cannot be told to

    def arguments(self) -> tuple[Program, Array, Array, Cursor, int, Array, int, Array]:
        """The arguments of `fold_loops.search`, with fresh working arrays."""
        program, path = self.program, self.stretch.path
        rows, lanes = self.scores.shape
        table = _aligned(program.bases[-1], self.scores.dtype)
        table[1 : 1 + rows] = self.scores[:, np.arange(LANES) % lanes]  # a short group repeats its tops
        leaves = _aligned(len(program.leaf), self.scores.dtype)
        cursor = Cursor(np.array(path, np.int32), np.zeros(len(path), np.int32), self.stretch.fixed, self.work)
        hits = np.empty((self.room, 2 + len(path)), np.int32)
        return program, table, leaves, cursor, lanes, self.shared, self.enough, hits


class TaskResult(NamedTuple):
    hits: Array  # the best leaves, as `fold_loops.search` gives them
    stopped_at: tuple[int, ...] | None  # the path to go on from, or None if the stretch is finished
    work: int
    seconds: float


def run(task: Task) -> TaskResult:
    """Do a task, on whichever thread, process or machine it was sent to."""
    began = time.monotonic()
    shared = np.require(task.shared, requirements="W")  # an array from another process may be read-only
    arguments = task._replace(shared=shared).arguments()
    cursor, hits = arguments[3], arguments[-1]
    loop = Limits().run(compiled(search, *arguments))  # on a cluster's worker, it may not be loaded yet
    alarm = Timer(min(task.seconds, TIMEOUT_MAX), shared.put, [STOP, 1])
    alarm.start()
    try:
        found, work, is_finished = loop(*arguments)
    finally:
        alarm.cancel()
    stopped_at = None if is_finished else tuple(cursor.choices.tolist())
    return TaskResult(hits[:found].copy(), stopped_at, work, time.monotonic() - began)


class Subtrees:
    """The subtrees below the tops, in the kernel's form.

    The tops are nodes of the first of `levels`, and are given by their `decisions` and `tables`, as in `Nodes`.
    """

    def __init__(self, part: Part, levels: list[Level], decisions: Array, tables: Array) -> None:
        self._k = part.states
        self._total = part.prices.most
        self._decisions = decisions
        self._leaf_depth = _leaf_depth(levels) if self._k == 2 else 0
        self._program = _program(levels, self._k, self._leaf_depth)
        self._scores = self._scores_of(tables)
        self.radices: list[int] = self._program.radices.tolist()

    def task(self, stretch: Stretch, shared: Array, floor: int, room: int, limits: Limits) -> Task:
        scores = self._scores[:, stretch.group * LANES : (stretch.group + 1) * LANES].copy()
        seconds = limits.deadline - limits.clock()
        return Task(self._program, scores, stretch, shared, self.score(floor), room, tuning.TASK_WORK, seconds)

    def decisions(self, stretch: Stretch, hits: Array) -> Array:
        """All the decisions that lead to each hit."""
        to_top = self._decisions[stretch.group * LANES + hits[:, 0]]
        walked = hits[:, 2:]
        transformed = (hits[:, [1]] >> np.arange(self._leaf_depth)) & 1
        return np.hstack([to_top, walked, transformed]).astype(np.uint8)

    def score(self, cost: int) -> int:
        """The kernel's score for a cost. With two states it is the cost of the unpressed switches less the pressed."""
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
    skip = (-block.ctypes.data % CACHE_LINE) // block.itemsize
    return block[skip : skip + rows * LANES].reshape(rows, LANES)


def _program(levels: list[Level], k: int, leaf_depth: int) -> Program:
    """Lay the levels out in one table: after the zero row, each level's classes, with one row or k rows each."""
    walked = levels[1 : len(levels) - leaf_depth]  # the levels between the tops and the transform
    height = 1 if k == 2 else k
    classes = [len(level.strides) for level in walked]
    bases = 1 + height * np.cumsum([0, len(levels[0].strides), *classes])
    sizes, members, leads, steps, flips = [], [], [], [], []
    for level, old_base in zip(walked, bases, strict=False):
        size = np.diff(level.starts)
        rows = old_base + height * level.members
        if k == 2:
            # A decision folds at most two classes into one. A class with one member takes the zero row as its second.
            second = np.where(size > 1, rows[level.starts[1:] - 1], 0)
            rows = np.column_stack([rows[level.starts[:-1]], second]).ravel()
        sizes.append(size)
        members.append(rows)
        leads.append(level.lead[level.members])
        steps.append(level.times * np.repeat(level.strides, size).astype(np.int64) % k)
        flips.append(old_base + np.flatnonzero(level.lead))
    # A class of the last walked level is coded by one bit for each remaining pattern, set if that pattern moves it.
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
    """How many last levels to leave to the transform, or 0 for none.

    A transform of d levels has 2^d inputs, and pays if more than a sixth of them hold a class.
    """
    for depth in LEAF_DEPTHS:
        if depth < len(levels) - 1 and 6 * len(levels[-1 - depth].strides) > 2**depth:
            return depth
    return 0
