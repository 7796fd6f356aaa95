"""Try every vector of counts.

A vector is a head and a tail. The effect of every tail is listed once, and equal effects get equal numbers, so one
array comparison finds the tails that can complete a head.
"""

import heapq
import math
from collections.abc import Iterator
from itertools import product

import numpy as np

from flipkit.backends.enumerate.goal import missed
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.progress import Progress
from flipkit.model.errors import plural
from flipkit.model.layout import Array
from flipkit.model.problem import Problem
from flipkit.model.symbols import ANY

MOST_TAILS = 2**16
MOST_TAIL_CELLS = 2**22

Vector = tuple[int, ...]


def choices(problem: Problem, switch: int) -> range:
    """The counts worth trying. Half a turn is tried forward only, and stands for half a turn backward too."""
    most = 0 if problem.locked[switch] else problem.most_presses[switch]
    return range(most + 1 - problem.periods[switch] if most and problem.reversible[switch] else 0, most + 1)


class Vectors:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._switches = [switch for switch in range(problem.switches) if len(choices(problem, switch)) > 1]
        counts = [choices(problem, switch) for switch in self._switches]
        self.proof = f"trying all {plural(math.prod(map(len, counts)), 'press vector')}"
        most_tails = max(1, min(MOST_TAILS, MOST_TAIL_CELLS // problem.lights))
        head = min(at for at in range(len(counts) + 1) if math.prod(map(len, counts[at:])) <= most_tails)
        self._heads, self._tails = counts[:head], np.array(list(product(*counts[head:])), np.int64)
        effects = np.zeros((len(counts), problem.lights), np.int64)
        for row, (lights, steps) in zip(effects, map(problem.effect, self._switches), strict=True):
            row[lights] = steps
        self._of_head, self._of_tail = effects[:head], self._tails @ effects[head:]
        self._numbers: dict[bytes, int] = {}
        seen = map(bytes, self._seen(self._of_tail))
        self._number_of_tail = np.array([self._numbers.setdefault(key, len(self._numbers)) for key in seen], np.int32)

    def _seen(self, changes: Array) -> Array:
        """What the goal sees of a change to the lights. With `closest` any change may do, so it sees nothing."""
        problem = self._problem
        seen = changes - changes[..., :1] if problem.uniform else changes * (problem.goal != ANY)
        return np.asarray(seen * (not problem.closest) % problem.states).astype(np.uint16)

    def cheapest(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Array]:
        problem, costs = self._problem, self._problem.costs[self._switches]
        tail_costs = abs(self._tails) @ costs[len(self._heads) :]
        least, cheapest = (math.inf, math.inf), list[Vector]()
        for head in _product(self._heads):
            limits.check()
            progress.stats.count(len(self._tails))
            start = board + np.array(head, np.int64) @ self._of_head
            tails = np.flatnonzero(
                self._number_of_tail == self._numbers.get(bytes(self._seen(problem.goal - start)), -1)
            )
            ends = start + self._of_tail[tails]
            fits = ((ends >= 0) & (ends < problem.states)).all(axis=1) if problem.stops else slice(None)
            tails, misses = tails[fits], missed(problem, ends[fits] % problem.states)
            if not len(tails) or (misses.min() and not problem.closest):
                continue
            tails = tails[misses == misses.min()]
            tails = tails[tail_costs[tails] == tail_costs[tails].min()]
            vectors = [(*head, *tail) for tail in self._tails[tails].tolist()]
            if (score := (int(misses.min()), int(np.abs(vectors[0]) @ costs))) < least:
                least, cheapest = score, []
                progress.found("enumerate", self._counts(vectors[0]), score[1], score[0])
            if score == least:
                cheapest += vectors
        in_order = heapq.merge(
            *map(self._either_way, cheapest), key=_presses_by_move, reverse=problem.prefers_more_presses
        )
        return map(self._counts, in_order)

    def _either_way(self, vector: Vector) -> Iterator[Vector]:
        """The vector with each of its half turns made forward or backward, in tie-break order."""
        problem, ways = self._problem, []
        for switch, count in zip(self._switches, vector, strict=True):
            is_half = problem.reversible[switch] and 2 * count == problem.periods[switch]
            ways.append(sorted([count, -count], reverse=problem.prefers_more_presses) if is_half else [count])
        return product(*ways)

    def _counts(self, vector: Vector) -> Array:
        counts = np.zeros(self._problem.switches, np.int64)
        counts[self._switches] = vector
        return counts


def _presses_by_move(vector: Vector) -> list[tuple[int, int]]:
    """Of two solutions of one cost, the smaller list of presses is the one with more presses of an earlier move."""
    return [(max(count, 0), max(-count, 0)) for count in vector]


def _product(ranges: list[range]) -> Iterator[Vector]:
    """As `itertools.product`, which would first list each range, however long."""
    return ((*rest, last) for rest in _product(ranges[:-1]) for last in ranges[-1]) if ranges else iter([()])
