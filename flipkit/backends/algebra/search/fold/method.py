"""Fold and bound: decide the quiet patterns one at a time, and prune by a bound that folding tightens.

Switches that the undecided patterns move in step form a class. Each class has a table: what its switches cost for each
amount by which it may be moved. No solution does better than the cheapest entry of every table, so the sum of those
entries is a lower bound. A decision folds classes together, which adds their tables, and the bound rises. After the
last decision one class is left, and the bound is the cost.

This file walks the tree a level at a time in NumPy, in three ways: a beam search for a good solution, a random survey
to estimate the tree's size, and a full search of the top levels. The subtrees below those are independent tasks for the
compiled loops in `kernel`.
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

LEVEL_ENTRIES = 2**23  # about the most table entries to gather for one level
TASK_SECONDS = 0.05  # of expected search for each task
BEAM_SECONDS = 0.05
SURVEY_SECONDS = 0.02
SURVEY_WIDTH = 32  # nodes that the survey follows at each level
RESUMED_SECONDS = 100.0  # what a search from a checkpoint is taken to have left, until its ledger says


class Nodes(NamedTuple):
    """Some nodes of one level of the tree."""

    decisions: Array  # by node and level: the choices that led to the node
    tables: Array  # by class, move and node: the cost
    bounds: Array  # by node: the sum of each table's least entry

    def take(self, chosen: Array) -> "Nodes":
        return Nodes(self.decisions[chosen], self.tables.take(chosen, axis=2), self.bounds[chosen])


class Fold:
    """A search whose first round plans, follows a beam and surveys the tree.

    A later round surveys again if the ceiling has fallen. Otherwise it searches the whole tree.
    """

    def __init__(self, part: Part, tuning: Tuning) -> None:
        self._part, self._tuning = part, tuning
        self._loading_seconds = tuning.numba_loading  # until its compiled search has run once
        self._levels: list[Level] = []
        greatest = 2 * part.prices.most  # of any number in a table or a score
        self._integers = next(kind for kind in (np.int16, np.int32, np.int64) if greatest < np.iinfo(kind).max)

    def begin(self, best: Best) -> None:
        self._best = best
        self._surveyed_ceiling: int | None = None  # the ceiling at the time of the last survey

    def estimate(self, guess: Estimate) -> Estimate:
        if self._surveyed_ceiling is None:
            return guess._replace(round=BEAM_SECONDS) if self._levels else guess
        proof = self._search_seconds + self._loading_seconds
        is_survey_stale = self._best.ceiling < self._surveyed_ceiling
        return Estimate(SURVEY_SECONDS if is_survey_stale else proof, proof)

    def advance(self, limits: Limits, stats: Stats) -> None:
        self._stats = stats
        best = self._best
        if self._surveyed_ceiling is None:
            self._levels = self._levels or plan(self._part, limits)
            self._root = self._first_fold()
            if best.ledger:
                self._surveyed_ceiling = best.ceiling
                self._search_seconds = RESUMED_SECONDS
            else:
                self._beam(limits)
        if self._surveyed_ceiling is None or best.ceiling < self._surveyed_ceiling:
            self._search_seconds = 0.0 if best.proved else self._survey(limits)
            self._surveyed_ceiling = best.ceiling
        else:
            self._search(limits)

    def _first_fold(self) -> Nodes:
        """The root: a table for each switch, after an empty one for class 0, folded into the first level's classes."""
        part = self._part
        moved = add(self._best.start, np.arange(part.states, dtype=np.uint8)[:, None], part.states)
        tables = np.pad(part.prices.per_unknown(moved).T.astype(self._integers), ((1, 0), (0, 0)))
        return self._children(Nodes(np.zeros((1, 0), np.uint8), tables[:, :, None], np.zeros(1)), self._levels[0])

    def _children(self, nodes: Nodes, level: Level) -> Nodes:
        """Every child of the nodes, with its tables shifted by the level's decision and then folded."""
        k = self._part.states
        sizes = np.diff(level.starts)  # the number of members in each new class
        # A move that a class cannot make repeats one that it can, so that the least entry is a true one.
        moves = np.arange(k) - np.arange(k) % np.repeat(level.strides, sizes)[:, None]
        shifts = level.lead[level.members, None, None] * np.arange(level.radix)
        # By member, move of its new class and choice: the row of `entries` that has the member's cost.
        rows = level.members[:, None, None] * k + ((level.times[:, None] * moves)[:, :, None] + shifts) % k
        entries = nodes.tables.reshape(-1, len(nodes.bounds))
        # Add up the members of each class. For small classes a loop over the members is quicker than `reduceat`.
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
        """Walk down from the root, and return the last nodes that are within the ceiling.

        At each level `keep` picks the nodes to expand, or gives None to stop there.
        """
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
        """How many table entries the children of one node gather at this level."""
        return len(level.members) * self._part.states * level.radix

    def _beam(self, limits: Limits) -> None:
        """Follow the nodes of least bound. A solution that the beam misses costs at least the least bound it drops."""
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
        """The seconds that a full search would take, by Knuth's estimate: follow a few random nodes, and scale up."""
        rng = np.random.default_rng(0)
        weight = 1.0  # how many nodes of the level each surveyed node stands for
        unpruned = 1.0  # how many nodes the level would have with no pruning
        seconds = 0.0

        def keep(nodes: Nodes, level: Level) -> Array:
            nonlocal weight, unpruned, seconds
            alive = len(nodes.bounds)
            # At worst each live node is alone in its vector, but the vectors are never more than would hold every node.
            vectors = min(weight * alive, unpruned / LANES + 1)
            seconds += vectors * (self._entries(level) * 3e-10 + 1e-8)
            width = max(1, min(SURVEY_WIDTH, LEVEL_ENTRIES // self._entries(level)))
            chosen = rng.permutation(alive)[:width]
            weight = min(weight * alive / len(chosen), 1e100)  # capped, so as not to overflow
            unpruned = min(unpruned * level.radix, 1e100)
            return chosen

        self._descend(keep, limits, self._best.ceiling)
        return seconds / limits.threads

    def _search(self, limits: Limits) -> None:
        """Search the whole tree: its top levels here, until they are wide enough to share out, and the rest as tasks.

        A resumed search must find the same tops as before, so it descends to the saved depth under the saved ceiling.
        """
        best = self._best
        saved = best.ledger() if best.ledger else {}
        tasks_per_thread = min(max(self._search_seconds / TASK_SECONDS, 1), 32)
        wanted_tops = self._tuning.subtrees_a_task * (tasks_per_thread * limits.threads)

        def keep(nodes: Nodes, level: Level) -> Array | None:
            alive, depth = nodes.decisions.shape
            if saved:
                is_deep_enough = depth == saved["depth"]
            else:
                is_deep_enough = alive >= wanted_tops or alive * self._entries(level) > 8 * LEVEL_ENTRIES
            return None if is_deep_enough else np.arange(alive)

        ceiling = saved.get("ceiling", best.ceiling)
        tops = self._descend(keep, limits, ceiling)
        depth = tops.decisions.shape[1]
        if len(tops.bounds) and depth < len(self._levels):
            from flipkit.backends.algebra.search.fold.run import search_below
            from flipkit.backends.algebra.search.fold.tasks import Subtrees

            self._loading_seconds = 0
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
        """Offer the solutions at the leaves that these rows of decisions lead to."""
        if len(decisions):
            k, patterns = self._part.states, np.array([level.pattern for level in self._levels])
            self._best.offer(add(self._best.start, product(decisions, patterns, k), k))
