"""Fold and bound: decide the quiet patterns one at a time, and prune by a bound that folding tightens.

Each class of switches has a table: what its switches cost for each amount that the undecided patterns may move it.
The classes cannot all have their way, so the sum of their cheapest entries is a lower bound. A decision folds classes
together, which adds their tables, and the bound rises. After the last decision one class is left, and the bound is
the cost.

This file walks the tree a level at a time in NumPy: a beam for a good solution, a random sample for the tree's size,
and the top levels in full. The subtrees below those are independent tasks for the compiled loops in `kernel`.
"""

import math
from collections.abc import Callable
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from flipkit.backends.algebra.modular import add, product
from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.search.best import Best
from flipkit.backends.algebra.search.fold.plan import LANES, Level, plan
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.method import Estimate
from flipkit.backends.shared.progress import Stats
from flipkit.backends.shared.tuning import Tuning
from flipkit.model.layout import Array

LEVEL_ENTRIES = 2**23
TASK_SECONDS = BEAM_SECONDS = 0.05
SURVEY_SECONDS = 0.02
RESUMED_SECONDS = 100.0  # what a search from a checkpoint is taken to have left, until its ledger says


class Nodes(NamedTuple):
    """Nodes of one level: the decisions that led to each, and its classes' tables, with the nodes on the last axis."""

    decisions: Array
    tables: Array
    bounds: Array

    def take(self, chosen: Array) -> "Nodes":
        return Nodes(self.decisions[chosen], self.tables.take(chosen, axis=2), self.bounds[chosen])


class Fold:
    def __init__(self, part: Part, tuning: Tuning) -> None:
        self._part, self._tuning = part, tuning
        self._loading = tuning.numba_loading  # until its compiled search has run once
        self._levels: list[Level] = []
        most = 2 * part.prices.most
        self._integers = next(kind for kind in (np.int16, np.int32, np.int64) if most < np.iinfo(kind).max)

    def begin(self, best: Best) -> None:
        self._best = best
        self._surveyed: int | None = None  # the ceiling at which the tree's size was sampled

    def estimate(self, guess: Estimate) -> Estimate:
        if self._surveyed is None:
            return guess._replace(round=BEAM_SECONDS) if self._levels else guess
        proof = self._seconds + self._loading
        is_survey_stale = self._best.ceiling < self._surveyed
        return Estimate(SURVEY_SECONDS if is_survey_stale else proof, proof)

    def advance(self, limits: Limits, stats: Stats) -> None:
        best, self._stats = self._best, stats
        if self._surveyed is None:
            self._levels = self._levels or plan(self._part, limits)
            self._root = self._first_fold()
            if best.ledger:
                self._surveyed, self._seconds = best.ceiling, RESUMED_SECONDS
            else:
                self._beam(limits)
        if self._surveyed is None or best.ceiling < self._surveyed:
            self._surveyed, self._seconds = best.ceiling, 0.0 if best.proved else self._survey(limits)
        else:
            self._search(limits)

    def _first_fold(self) -> Nodes:
        part = self._part
        moved = add(self._best.start, np.arange(part.states, dtype=np.uint8)[:, None], part.states)
        tables = np.pad(part.prices.each(moved).T.astype(self._integers), ((1, 0), (0, 0)))
        return self._children(Nodes(np.zeros((1, 0), np.uint8), tables[:, :, None], np.zeros(1)), self._levels[0])

    def _children(self, nodes: Nodes, level: Level) -> Nodes:
        k, sizes = self._part.states, np.diff(level.starts)
        # A move that a class cannot make repeats one that it can, so that the least entry is a true one.
        moves = np.arange(k) - np.arange(k) % np.repeat(level.strides, sizes)[:, None]
        shifts = level.lead[level.members, None, None] * np.arange(level.radix)
        rows = level.members[:, None, None] * k + ((level.times[:, None] * moves)[:, :, None] + shifts) % k
        entries = nodes.tables.reshape(-1, len(nodes.bounds))
        tables = entries[rows[level.starts[:-1]]]
        if sizes.max() > k:
            tables = np.add.reduceat(entries[rows], level.starts[:-1], dtype=entries.dtype)
        else:
            for member in range(1, sizes.max()):
                tables[sizes > member] += entries[rows[level.starts[:-1][sizes > member] + member]]
        tables = tables.reshape(len(sizes), k, -1)
        choices = np.repeat(np.arange(level.radix, dtype=np.uint8), len(nodes.bounds))
        decisions = np.column_stack([np.tile(nodes.decisions, (level.radix, 1)), choices])
        return Nodes(decisions, tables, tables.min(axis=1).sum(axis=0))

    def _descend(self, keep: Callable[[Nodes, Level], Array | None], limits: Limits, ceiling: int) -> Nodes:
        """Walk down the levels with the nodes that `keep` picks, until it picks None or none are left."""
        nodes = self._root
        for level in self._levels[1:]:
            limits.check()
            nodes = nodes.take(np.flatnonzero(nodes.bounds <= ceiling))
            if not len(nodes.bounds) or (chosen := keep(nodes, level)) is None:
                break
            nodes = self._children(nodes.take(chosen), level)
            self._stats.count(len(nodes.bounds))
        return nodes.take(np.flatnonzero(nodes.bounds <= ceiling))

    def _entries(self, level: Level) -> int:
        return len(level.members) * self._part.states * level.radix

    def _beam(self, limits: Limits) -> None:
        """Follow the nodes of least bound. Whatever the beam missed costs at least the least bound that it dropped."""
        width = max(1, min(1024, self._tuning.beam_entries // sum(map(self._entries, self._levels))))
        dropped = [math.inf]

        def keep(nodes: Nodes, _: Level) -> Array:
            order = np.argsort(nodes.bounds, kind="stable")
            dropped.extend(nodes.bounds[order[width : width + 1]].tolist())
            return order[:width]

        leaves = self._descend(keep, limits, self._best.ceiling)
        self._offer(leaves.decisions[leaves.bounds == leaves.bounds.min(initial=self._best.ceiling)])
        self._best.raise_floor(min(dropped))

    def _survey(self, limits: Limits) -> float:
        """The seconds that a full search would take, by Knuth's estimate: follow a random few, and scale up."""
        rng = np.random.default_rng(0)
        weight, unpruned, seconds = 1.0, 1.0, 0.0

        def keep(nodes: Nodes, level: Level) -> Array:
            nonlocal weight, unpruned, seconds
            alive = len(nodes.bounds)
            seconds += min(weight * alive, unpruned / LANES + 1) * (self._entries(level) * 3e-10 + 1e-8)
            chosen = rng.permutation(alive)[: max(1, min(32, LEVEL_ENTRIES // self._entries(level)))]
            weight, unpruned = min(weight * alive / len(chosen), 1e100), min(unpruned * level.radix, 1e100)
            return chosen

        self._descend(keep, limits, self._best.ceiling)
        return seconds / limits.threads

    def _search(self, limits: Limits) -> None:
        best, saved = self._best, self._best.ledger() if self._best.ledger else {}
        wanted = self._tuning.subtrees_a_task * min(
            max(self._seconds / TASK_SECONDS, 1) * limits.threads, 32 * limits.threads
        )

        def keep(nodes: Nodes, level: Level) -> Array | None:
            alive, depth = nodes.decisions.shape
            is_wide = alive >= wanted or alive * self._entries(level) > 8 * LEVEL_ENTRIES
            return None if (depth == saved["depth"] if saved else is_wide) else np.arange(alive)

        tops = self._descend(keep, limits, ceiling := saved.get("ceiling", best.ceiling))
        if len(tops.bounds) and (depth := tops.decisions.shape[1]) < len(self._levels):
            from flipkit.backends.algebra.search.fold.run import search_below
            from flipkit.backends.algebra.search.fold.tasks import Subtrees

            self._loading = 0
            tops = tops.take(np.argsort(tops.bounds, kind="stable"))
            subtrees = Subtrees(self._part, self._levels[depth - 1 :], tops.decisions, tops.tables)
            # A ledger means the same leaves only under the same plan, which another release may not make.
            digest = sha256(b"".join([tops.decisions.tobytes(), *(level.pattern.tobytes() for level in self._levels)]))
            origin = {"depth": depth, "ceiling": ceiling, "tree": f"{len(subtrees.radices)} {digest.hexdigest()}"}
            search_below(subtrees, tops.bounds, origin, best, self._offer, limits, self._stats)
        else:
            self._offer(tops.decisions)
        best.ledger = None
        best.raise_floor()

    def _offer(self, decisions: Array) -> None:
        if len(decisions):
            k, patterns = self._part.states, np.array([level.pattern for level in self._levels])
            self._best.offer(add(self._best.start, product(decisions, patterns, k), k))
