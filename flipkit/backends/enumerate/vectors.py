"""Try every vector of counts.

A vector is split into a head, the counts of the first switches, and a tail, those of the rest. The effect of every
tail is listed once, and equal effects get equal ids, so one array comparison finds the tails that can complete a head.
"""

import heapq
import math
from collections.abc import Iterator
from itertools import product

import numpy as np

from flipkit.backends.enumerate.goal import missed
from flipkit.backends.shared.best import Best, Outcome
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.work import Stream, Worked
from flipkit.model.errors import plural
from flipkit.model.layout import Array
from flipkit.model.problem import Problem
from flipkit.model.result import Trail
from flipkit.model.symbols import ANY

MOST_TAILS = 2**16
MOST_TAIL_CELLS = 2**22

Vector = tuple[int, ...]


class Vectors:
    """The method, with its table of tails. A Vector has a count only for each switch that has more than one choice."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._switches = switches_with_a_choice(problem)
        ranges = [problem.distinct_counts(switch) for switch in self._switches]
        self._vectors = math.prod(map(len, ranges))
        most_tails = max(1, min(MOST_TAILS, MOST_TAIL_CELLS // (problem.lights + len(problem.quotas))))
        head_length = 0
        while math.prod(map(len, ranges[head_length:])) > most_tails:
            head_length += 1
        self._head_ranges = ranges[:head_length]
        self._tails = np.array(list(product(*ranges[head_length:])), np.int64)
        steps = steps_of(problem, self._switches)
        self._head_steps = steps[:head_length]
        self._tail_effects = self._tails @ steps[head_length:]
        counted = np.zeros((len(ranges), len(problem.quotas)), np.int64)  # for each switch and quota
        for row, switch in zip(counted, self._switches, strict=True):
            row[problem.quotas.of(switch)] = 1
        self._head_counted = counted[:head_length]
        self._tail_tallies = abs(self._tails) @ counted[head_length:]
        self._effect_ids: dict[bytes, int] = {}
        tail_ids = []
        for effect in self._seen_by_goal(self._tail_effects):
            tail_ids.append(self._effect_ids.setdefault(bytes(effect), len(self._effect_ids)))
        self._tail_ids = np.array(tail_ids, np.int32)

    def _seen_by_goal(self, changes: Array) -> Array:
        """What the goal sees of a change to the lights. With `closest` any change may do, so it sees nothing."""
        problem = self._problem
        if problem.closest:
            return np.zeros(changes.shape, np.uint16)
        seen = changes - changes[..., :1] if problem.uniform else np.where(problem.goal == ANY, 0, changes)
        return np.asarray(seen % problem.states).astype(np.uint16)

    def __call__(self, board: Array, best: Best, limits: Limits) -> Stream[Outcome]:
        problem, requirements = self._problem, self._problem.requirements
        costs = problem.costs[self._switches]
        tail_costs = abs(self._tails) @ costs[len(self._head_ranges) :]
        best_score = (math.inf, math.inf)  # the lights missed, and then the cost
        cheapest: list[Vector] = []
        for head in _product(self._head_ranges):
            yield Worked(len(self._tails))
            tails, misses = self._completions(board, np.array(head, np.int64))
            if not len(tails):
                continue
            totals = int(np.abs(np.array(head, np.int64)) @ costs[: len(head)]) + tail_costs[tails]
            may_win = (misses < best_score[0]) | ((misses == best_score[0]) & (totals <= best_score[1]))
            rows = np.flatnonzero(may_win & (problem.closest | (misses == 0)))
            if not len(rows):
                continue
            vectors = np.hstack([np.full((len(rows), len(head)), head, np.int64), self._tails[tails[rows]]])
            if requirements:
                meet_formulas = requirements.meet_formulas(self._counts(vectors))
                rows, vectors = rows[meet_formulas], vectors[meet_formulas]
            for at in np.lexsort([totals[rows], misses[rows]]).tolist():
                if (score := (int(misses[rows[at]]), int(totals[rows[at]]))) > best_score:
                    break
                if requirements.functions:
                    yield None
                    if not requirements.meet_functions(self._counts(vectors[at])):
                        continue
                if score < best_score:
                    best_score, cheapest = score, []
                    best.found("enumerate", self._counts(vectors[at]), score[1], score[0])
                cheapest.append(tuple(vectors[at].tolist()))
        in_order = heapq.merge(
            *map(self._either_way, cheapest), key=_presses_by_move, reverse=problem.prefers_more_presses
        )
        best.trail = Trail(vectors=self._vectors)
        for vector in in_order:
            yield Outcome("enumerate", self._counts(np.array(vector, np.int64)))
        if not cheapest:
            yield Outcome("enumerate", reason=f"trying all {plural(self._vectors, 'press vector')}")

    def _completions(self, board: Array, head: Array) -> tuple[Array, Array]:
        """The indices of the tails that may follow the head to the goal, and the lights that each of them misses."""
        problem = self._problem
        after_head = board + head @ self._head_steps
        wanted_effect = bytes(self._seen_by_goal(problem.goal - after_head))
        tails = np.flatnonzero(self._tail_ids == self._effect_ids.get(wanted_effect, -1))
        if quotas := problem.quotas:
            tallies = abs(head) @ self._head_counted + self._tail_tallies[tails]
            tails = tails[((quotas.least <= tallies) & (tallies <= quotas.most)).all(axis=1)]
        ends = after_head + self._tail_effects[tails]
        if problem.stops:
            fits = ((ends >= 0) & (ends < problem.states)).all(axis=1)
            tails, ends = tails[fits], ends[fits]
        return tails, missed(problem, ends % problem.states)

    def _either_way(self, vector: Vector) -> Iterator[Vector]:
        """The vector with each of its half turns made forward or backward, in tie-break order."""
        problem = self._problem
        ways = []
        for switch, count in zip(self._switches, vector, strict=True):
            is_half = problem.reversible[switch] and 2 * count == problem.periods[switch]
            is_half &= not problem.requirements.names(switch)  # both of its ways were tried
            ways.append(sorted([count, -count], reverse=problem.prefers_more_presses) if is_half else [count])
        return product(*ways)

    def _counts(self, vectors: Array) -> Array:
        """With a count for every switch, for one vector or for each row."""
        counts = np.zeros((*vectors.shape[:-1], self._problem.switches), np.int64)
        counts[..., self._switches] = vectors
        return counts


def switches_with_a_choice(problem: Problem) -> list[int]:
    return [switch for switch in range(problem.switches) if len(problem.distinct_counts(switch)) > 1]


def steps_of(problem: Problem, switches: list[int]) -> Array:
    """A row for each of these switches, with its step on each light."""
    steps = np.zeros((len(switches), problem.lights), np.int64)
    for row, switch in zip(steps, switches, strict=True):
        lights, amounts = problem.effect(switch)
        row[lights] = amounts
    return steps


def _presses_by_move(vector: Vector) -> list[tuple[int, int]]:
    """The key of the tie-break: each switch's presses forward, and then backward."""
    return [(max(count, 0), max(-count, 0)) for count in vector]


def _product(ranges: list[range]) -> Iterator[Vector]:
    """As `itertools.product`, which would first list each range, however long."""
    if not ranges:
        return iter([()])
    return ((*rest, last) for rest in _product(ranges[:-1]) for last in ranges[-1])
