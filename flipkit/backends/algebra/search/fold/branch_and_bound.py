"""Fold and bound: decide the quiet patterns one at a time, and prune by a bound that folding tightens.

Switches that the undecided patterns move in step form a class. Each class has a table: what its switches cost for each
amount by which it may be moved. No solution does better than the cheapest entry of every table, so the sum of those
entries is a lower bound. A decision folds classes together, which adds their tables, and the bound rises. After the
last decision one class is left, and the bound is the cost.

This file walks the tree a level at a time in NumPy, in three ways: a beam search for a good solution, a random survey
to estimate the tree's size, and a full search of the top levels. The subtrees below those are independent tasks for the
compiled loops in `fold_loops`.
"""

import math
from collections.abc import Callable
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from flipkit.backends.algebra.modular import add, product
from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.search.best_of_part import BestOfPart, PartMethod
from flipkit.backends.algebra.search.fold.decision_order import LANES, Level, plan
from flipkit.backends.algebra.search.fold.ledger import Ledger, SavedSearch
from flipkit.backends.algebra.search.fold.workers import Cluster
from flipkit.backends.shared import tools, tuning
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.work import Forecast, LiveForecast, Work, Worked
from flipkit.model.layout import Array

LEVEL_ENTRIES = 2**23  # about the most table entries to gather for one level
TASK_SECONDS = 0.05  # of expected search for each task
SURVEY_SECONDS = 0.02
SURVEY_WIDTH = 32  # nodes that the survey follows at each level
RESUMED_SECONDS = 100.0  # what a search from a checkpoint is taken to have left, until its ledger says
LONGEST_WAIT = 10  # seconds that each other method may have first. A proof of hours should not wait minutes to begin
LONGEST_WAIT_OF_CLUSTER = 1  # the same, where a cluster stands idle meanwhile


class Nodes(NamedTuple):
    """Some nodes of one level of the tree."""

    decisions: Array  # by node and level: the choices that led to the node
    tables: Array  # by class, move and node: the cost
    bounds: Array  # by node: the sum of each table's least entry

    def take(self, chosen: Array) -> "Nodes":
        return Nodes(self.decisions[chosen], self.tables.take(chosen, axis=2), self.bounds[chosen])


class Fold:
    """The search that plans, follows a beam, surveys the tree whenever the ceiling has fallen, and then searches it."""

    def __init__(self, part: Part) -> None:
        self._part = part
        self._loading_seconds = tuning.NUMBA_LOADING  # until its compiled search has run once
        self._levels: list[Level] = []
        self._cluster: Cluster | None = None  # kept, so that a fault is waited for and reported once in a pack
        greatest = 2 * part.prices.most  # of any number in a table or a score
        self._integers = next(kind for kind in (np.int16, np.int32, np.int64) if greatest < np.iinfo(kind).max)

    def __call__(self, start: Array, best: BestOfPart, limits: Limits) -> Work[None]:
        self._start, self._best = start, best
        saved = SavedSearch(start, best, limits)
        if best.is_proved():
            return
        self._levels = self._levels or (yield from plan(self._part))
        self._root = self._first_fold()
        seconds = RESUMED_SECONDS
        if not saved.ledger:
            yield from self._beam()
            seconds = yield from self._until_chosen(limits)
        # From here on the other methods have had their share, and a turn of theirs would leave the workers idle.
        yield Forecast(seconds + self._loading_seconds, weight=math.inf, resumable=True)
        yield from self._search(seconds, saved, limits)
        best.raise_floor()

    def _until_chosen(self, limits: Limits) -> Work[float]:
        """Wait for a turn to search in full, while the others try for a lower ceiling. Returns the expected seconds."""
        best = self._best
        longest_wait = LONGEST_WAIT_OF_CLUSTER if limits.executor else LONGEST_WAIT

        def forecast() -> Forecast:
            proof = seconds + self._loading_seconds
            turn = SURVEY_SECONDS if best.ceiling < ceiling else min(proof, longest_wait)
            return Forecast(proof, turn, weight=1, resumable=True)

        while True:
            ceiling, seconds = best.ceiling, (yield from self._survey()) / limits.threads
            yield LiveForecast(forecast)
            if best.ceiling == ceiling:
                return seconds

    def _first_fold(self) -> Nodes:
        """The root: a table for each switch, after an empty one for class 0, folded into the first level's classes."""
        part = self._part
        moved = add(self._start, np.arange(part.states, dtype=np.uint8)[:, None], part.states)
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
        if sizes.max() > k:
            tables = np.add.reduceat(entries[rows], level.starts[:-1], dtype=entries.dtype)
        else:
            tables = entries[rows[level.starts[:-1]]]
            for member in range(1, sizes.max()):
                tables[sizes > member] += entries[rows[level.starts[:-1][sizes > member] + member]]
        tables = tables.reshape(len(sizes), k, -1)
        choices = np.repeat(np.arange(level.radix, dtype=np.uint8), len(nodes.bounds))
        decisions = np.column_stack([np.tile(nodes.decisions, (level.radix, 1)), choices])
        return Nodes(decisions, tables, tables.min(axis=1).sum(axis=0))

    def _descend(self, keep: Callable[[Nodes, Level], Array | None], ceiling: int) -> Work[Nodes]:
        """Walk down from the root, and return the last nodes that are within the ceiling.

        At each level `keep` picks the nodes to expand, or gives None to stop there.
        """
        nodes = self._root
        for level in self._levels[1:]:
            nodes = nodes.take(np.flatnonzero(nodes.bounds <= ceiling))
            if not len(nodes.bounds) or (chosen := keep(nodes, level)) is None:
                break
            nodes = self._children(nodes.take(chosen), level)
            yield Worked(len(nodes.bounds))
        return nodes.take(np.flatnonzero(nodes.bounds <= ceiling))

    def _entries(self, level: Level) -> int:
        """How many table entries the children of one node gather at this level."""
        return len(level.members) * self._part.states * level.radix

    def _beam(self) -> Work[None]:
        """Follow the nodes of least bound. A solution that the beam misses costs at least the least bound it drops."""
        width = max(1, min(1024, tuning.BEAM_ENTRIES // sum(map(self._entries, self._levels))))
        dropped = [math.inf]

        def keep(nodes: Nodes, _: Level) -> Array:
            order = np.argsort(nodes.bounds, kind="stable")
            dropped.extend(nodes.bounds[order[width : width + 1]].tolist())
            return order[:width]

        leaves = yield from self._descend(keep, self._best.ceiling)
        self._offer(leaves.decisions[leaves.bounds == leaves.bounds.min(initial=self._best.ceiling)])
        self._best.raise_floor(min(dropped))

    def _survey(self) -> Work[float]:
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

        yield from self._descend(keep, self._best.ceiling)
        return seconds

    def _search(self, seconds: float, saved: SavedSearch, limits: Limits) -> Work[None]:
        """Search the whole tree: its top levels here, until they are wide enough to share out, and the rest as tasks.

        A resumed search must find the same tops as before, so it descends to the saved depth under the saved ceiling.
        """
        best, earlier = self._best, saved.ledger() if saved.ledger else {}
        tasks_per_thread = min(max(seconds / TASK_SECONDS, 1), 32)
        wanted_tops = tuning.SUBTREES_A_TASK * (tasks_per_thread * limits.threads)

        def keep(nodes: Nodes, level: Level) -> Array | None:
            alive, depth = nodes.decisions.shape
            if earlier:
                is_deep_enough = depth == earlier["depth"]
            else:
                is_deep_enough = alive >= wanted_tops or alive * self._entries(level) > 8 * LEVEL_ENTRIES
            return None if is_deep_enough else np.arange(alive)

        ceiling = earlier.get("ceiling", best.ceiling)
        tops = yield from self._descend(keep, ceiling)
        depth = tops.decisions.shape[1]
        if len(tops.bounds) and depth < len(self._levels):
            from flipkit.backends.algebra.search.fold.long_search import search_below
            from flipkit.backends.algebra.search.fold.tasks import Subtrees

            self._loading_seconds = 0
            tops = tops.take(np.argsort(tops.bounds, kind="stable"))
            subtrees = Subtrees(self._part, self._levels[depth - 1 :], tops.decisions, tops.tables)
            # A ledger means the same leaves only under the same plan, which another release may not make.
            digest = sha256(b"".join([tops.decisions.tobytes(), *(level.pattern.tobytes() for level in self._levels)]))
            origin = {"depth": depth, "ceiling": ceiling, "tree": f"{len(subtrees.radices)} {digest.hexdigest()}"}
            if limits.executor and not self._cluster:
                self._cluster = Cluster(limits.executor)
            ledger = saved.take_up(origin, Ledger(tops.bounds[::LANES].tolist(), subtrees.radices))
            yield from search_below(subtrees, ledger, best, self._offer, self._cluster, limits)
        else:
            self._offer(tops.decisions)

    def _offer(self, decisions: Array) -> None:
        """Offer the solutions at the leaves that these rows of decisions lead to."""
        if len(decisions):
            k, patterns = self._part.states, np.array([level.pattern for level in self._levels])
            self._best.offer(add(self._start, product(decisions, patterns, k), k))


def _guess(part: Part, limits: Limits) -> Forecast:
    """The time to plan the order of decisions, and to follow a beam down it. With a checkpoint, fold goes first."""
    planning = len(part.patterns) * (3e-3 + 2e-8 * part.patterns.size)
    beam = min(0.05, 1e-8 * min(part.size, 2**60) * part.switches)
    return Forecast(round=planning + beam, weight=math.inf if limits.checkpoint else tuning.UNTRIED, resumable=True)


FOLD = PartMethod("fold", Fold, _guess, refusal=lambda _: "" if tools.HAS_NUMBA else "it needs Numba")
