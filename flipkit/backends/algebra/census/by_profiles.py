"""Count press vectors by their profiles, where the quiet patterns are few.

Switches with the same prices and the same place in every quiet pattern are a class. A profile says how many of each
class have each value, and that fixes what the vector costs after each pattern: a list, whose least entry is its board's
least cost. Lists add over classes. So list them for two halves, each with the number of vectors behind it, and take the
least of every sum. A pattern only reorders a list, and maps a half onto itself, so the first half needs just one order
of each.
"""

import math
from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np

from flipkit.backends.algebra.modular import add, as_strings
from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.search.listing import every_pattern
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.progress import Stats
from flipkit.model.layout import Array

MOST_PATTERNS = 2**10
MOST_IN_A_CLASS = 2**18  # profiles
MOST_ENTRIES = 2**28  # in the lists of a half
SECOND_HALF = 2**16


class Lists(NamedTuple):
    costs: Array  # a row for each distinct list, with a column for each pattern
    vectors: Array  # how many press vectors have each, as Python's integers
    examples: Array  # one of them


def classes_of(part: Part) -> list[Array]:
    keys = np.vstack([part.patterns, part.prices.kind]).T
    _, which = np.unique(keys, axis=0, return_inverse=True)
    return np.split(np.argsort(which.ravel(), kind="stable"), np.cumsum(np.bincount(which.ravel()))[:-1])


def work(part: Part) -> float:
    """About how many entries it would add up; infinite if the lists would not fit."""
    if part.size > MOST_PATTERNS:
        return math.inf
    sizes = [[_profiles(part, own) for own in half] for half in _halves(part)]
    first, second = map(math.prod, sizes)
    is_long = max(first // part.size, second) * (part.size + part.switches) > MOST_ENTRIES
    return math.inf if is_long or max(max(own, default=0) for own in sizes) > MOST_IN_A_CLASS else first * second


def tally(part: Part, limits: Limits, stats: Stats) -> tuple[Array, Array]:
    """The effects by least cost, and presses for a hardest one."""
    first, second = _Lister(part, limits).halves()
    columns, (weights, weight_of) = np.ascontiguousarray(second.costs.T), np.unique(second.vectors, return_inverse=True)
    rows = part.prices.most + 1
    totals, worst, hardest = np.zeros(rows, object), -1, first.examples[0]
    for at, (costs, vectors, example) in enumerate(zip(*first, strict=True)):
        limits.check()
        least = (columns + costs[:, None]).min(axis=0)
        bins = weight_of * rows + least
        places, times = _counted(bins) if len(weights) * rows < 4 * len(bins) else np.unique(bins, return_counts=True)
        own = np.zeros(rows, object)
        np.add.at(own, places % rows, weights[places // rows] * times.astype(object))
        totals += own * vectors
        if least.max() > worst:
            worst, hardest = least.max(), add(example, second.examples[least.argmax()], part.states)
        stats.advance((at + 1) / len(first.costs))
    return totals[: int(worst) + 1] // part.size, hardest


def _counted(bins: Array) -> tuple[Array, Array]:
    times = np.bincount(bins)
    return np.flatnonzero(times), times[times > 0]


def _profiles(part: Part, switches: Array) -> int:
    return math.comb(len(switches) + part.states // int(part.prices.strides[switches[0]]) - 1, len(switches))


def _halves(part: Part) -> tuple[list[Array], list[Array]]:
    """The second takes the largest classes that fit, and the first the rest."""
    halves, size = (list[Array](), list[Array]()), 1
    for own in sorted(classes_of(part), key=lambda own: -_profiles(part, own)):
        fits = size * _profiles(part, own) <= SECOND_HALF
        size *= _profiles(part, own) if fits else 1
        halves[fits].append(own)
    return halves


class _Lister:
    def __init__(self, part: Part, limits: Limits) -> None:
        self._part, self._limits, self._patterns = part, limits, every_pattern(part)
        self._integers = np.min_scalar_type(part.prices.most)
        order = np.argsort(names := as_strings(self._patterns))
        sums = (as_strings(add(self._patterns, pattern, part.states)) for pattern in self._patterns)
        self._sum_of = np.array([order[names.searchsorted(own, sorter=order)] for own in sums])

    def halves(self) -> Iterator[Lists]:
        nothing = Lists(np.zeros((1, self._part.size), self._integers), np.ones(1, object), self._patterns[:1])
        for is_second, half in enumerate(_halves(self._part)):
            lists, taken = nothing, np.zeros(self._part.switches, bool)
            for switches in half:
                own = reduce(self._added, map(self._of_switch, switches.tolist()))
                taken[switches] = True
                lists = self._added(lists, own, None if is_second else taken)
            yield lists

    def _of_switch(self, switch: int) -> Lists:
        k, row = self._part.states, np.array(self._part.prices.rows[switch])
        examples = np.zeros((np.count_nonzero(row >= 0), self._part.switches), np.uint8)
        examples[:, switch] = np.flatnonzero(row >= 0)
        costs = row[add(examples[:, [switch]], self._patterns[:, switch], k)]
        return Lists(costs.astype(self._integers), np.ones(len(examples), object), examples)

    def _added(self, a: Lists, b: Lists, reorder: Array | None = None) -> Lists:
        """With `reorder`, the switches of both, each list is turned so that a least entry comes first."""
        self._limits.check()
        k, (left, right) = self._part.states, np.divmod(np.arange(len(a.costs) * len(b.costs)), len(b.costs))
        costs, shifts = a.costs[left] + b.costs[right], np.zeros(len(left), np.intp)
        if reorder is not None:
            for shift in np.unique(shifts := costs.argmin(axis=1)):
                costs[shifts == shift] = costs[shifts == shift][:, self._sum_of[shift]]
        order = np.argsort(names := as_strings(costs.view(np.uint8)), kind="stable")
        starts = np.flatnonzero(np.concatenate([[True], names[order[1:]] != names[order[:-1]]]))
        kept, vectors = order[starts], np.add.reduceat((a.vectors[left] * b.vectors[right])[order], starts)
        examples = add(a.examples[left[kept]], b.examples[right[kept]], k)
        if reorder is not None:
            examples = add(examples, self._patterns[shifts[kept]] * reorder, k)
        return Lists(costs[kept], vectors, examples)
