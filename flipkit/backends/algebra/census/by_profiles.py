"""Count press vectors by their profiles, where the quiet patterns are few.

Switches with the same prices and the same entry in every quiet pattern form a class. A vector's **profile** says how
many switches of each class have each value. That fixes its **cost list**: what it costs after each quiet pattern is
added. The least entry of the list is the least cost of the vector's board.

Cost lists add over classes. So split the classes into two halves, find each half's distinct lists with the number of
vectors behind each, and take the least entry of every sum of two. Adding a pattern to a vector only permutes its list,
and it maps the vectors of a half onto themselves. So the first half needs to keep only one permutation of each list.
"""

import math
import time
from typing import NamedTuple

import numpy as np

from flipkit.backends.algebra.modular import add, as_strings
from flipkit.backends.algebra.part import Part, grouped
from flipkit.backends.algebra.search.listing import every_pattern
from flipkit.backends.shared.work import Forecast, Work
from flipkit.model.layout import Array

MOST_PATTERNS = 2**10
MOST_IN_A_CLASS = 2**18  # profiles
MOST_ENTRIES = 2**28  # in the lists of a half
SECOND_HALF = 2**16  # the most profiles in the second half


class CostLists(NamedTuple):
    """The distinct cost lists of the press vectors on some switches."""

    costs: Array  # a row for each distinct list, with a column for each pattern
    vectors: Array  # how many press vectors have each, as Python's integers
    examples: Array  # one press vector that has each


def classes_of(part: Part) -> list[Array]:
    """The switches of each class."""
    keys = np.vstack([part.patterns, part.prices.kind]).T
    _, which = np.unique(keys, axis=0, return_inverse=True)
    return grouped(np.arange(part.switches), which.ravel())


def work(part: Part) -> float:
    """About how many entries `tally` would add up, or infinity if the lists would not fit."""
    if part.size > MOST_PATTERNS:
        return math.inf
    first_counts, second_counts = ([_profile_count(part, switches) for switches in half] for half in _halves(part))
    first, second = math.prod(first_counts), math.prod(second_counts)
    entries = max(first // part.size, second) * (part.size + part.switches)
    if entries > MOST_ENTRIES or max(first_counts + second_counts, default=0) > MOST_IN_A_CLASS:
        return math.inf
    return first * second


def tally(part: Part) -> Work[tuple[Array, Array]]:
    """How many effects have each least cost, and presses that make a hardest one."""
    first, second = yield from _HalfLister(part).halves()
    began = time.monotonic()
    second_costs = np.ascontiguousarray(second.costs.T)
    # A list's weight is its number of vectors. Long integers are slow, so lists of equal weight are counted together.
    weights, weight_index = np.unique(second.vectors, return_inverse=True)
    rows = part.prices.most + 1
    totals = np.zeros(0, object)  # the press vectors, by the least cost of their boards
    hardest = first.examples[0]
    for done, (costs, vectors, example) in enumerate(zip(*first, strict=True), 1):
        least = (second_costs + costs[:, None]).min(axis=0)
        if least.max() >= len(totals):
            totals = np.append(totals, np.zeros(int(least.max()) + 1 - len(totals), object))
            hardest = add(example, second.examples[least.argmax()], part.states)
        bins, times = _counted(weight_index.astype(np.int64) * rows + least, len(weights) * rows)
        np.add.at(totals, bins % rows, (weights * vectors)[bins // rows] * times.astype(object))
        yield Forecast.at_pace(done / len(first.costs), time.monotonic() - began)
    return totals // part.size, hardest  # each effect has one vector for each quiet pattern


def _counted(values: Array, limit: int) -> tuple[Array, Array]:
    """The distinct values, which are all below the limit, and how often each occurs."""
    if limit >= 4 * len(values):  # too sparse for a bin each
        return np.unique(values, return_counts=True)
    times = np.bincount(values)
    return np.flatnonzero(times), times[times > 0]


def _profile_count(part: Part, switches: Array) -> int:
    """How many profiles a class has: the multisets of its switches' values."""
    values = part.states // int(part.prices.strides[switches[0]])
    return math.comb(len(switches) + values - 1, len(switches))


def _halves(part: Part) -> tuple[list[Array], list[Array]]:
    """The classes of each half. The second takes the largest classes that fit, and the first takes the rest."""
    first, second = [], []
    second_profiles = 1
    for switches in sorted(classes_of(part), key=lambda switches: -_profile_count(part, switches)):
        profiles = _profile_count(part, switches)
        if second_profiles * profiles <= SECOND_HALF:
            second.append(switches)
            second_profiles *= profiles
        else:
            first.append(switches)
    return first, second


class _HalfLister:
    """Builds the cost lists of each half, a switch and then a class at a time."""

    def __init__(self, part: Part) -> None:
        self._part = part
        self._patterns = every_pattern(part)
        self._integers = np.min_scalar_type(part.prices.most)
        keys = as_strings(self._patterns)
        order = np.argsort(keys)
        sums = (as_strings(add(self._patterns, pattern, part.states)) for pattern in self._patterns)
        # The group's addition table: the index of the sum of patterns i and j.
        self._sum_of = np.array([order[keys.searchsorted(row, sorter=order)] for row in sums])

    def halves(self) -> Work[tuple[CostLists, CostLists]]:
        first, second = _halves(self._part)
        return (yield from self._of_half(first, permutes=True)), (yield from self._of_half(second, permutes=False))

    def _of_half(self, classes: list[Array], permutes: bool) -> Work[CostLists]:
        lists = CostLists(np.zeros((1, self._part.size), self._integers), np.ones(1, object), self._patterns[:1])
        taken = np.zeros(self._part.switches, bool)
        for switches in classes:
            of_class, *others = map(self._of_switch, switches.tolist())
            for of_switch in others:
                of_class = self._added(of_class, of_switch)
                yield None
            taken[switches] = True
            lists = self._added(lists, of_class, taken if permutes else None)
            yield None
        return lists

    def _of_switch(self, switch: int) -> CostLists:
        k, row = self._part.states, np.array(self._part.prices.rows[switch])
        examples = np.zeros((np.count_nonzero(row >= 0), self._part.switches), np.uint8)
        examples[:, switch] = np.flatnonzero(row >= 0)
        costs = row[add(examples[:, [switch]], self._patterns[:, switch], k)]
        return CostLists(costs.astype(self._integers), np.ones(len(examples), object), examples)

    def _added(self, a: CostLists, b: CostLists, permute_on: Array | None = None) -> CostLists:
        """The distinct sums of a list of `a` and a list of `b`.

        `permute_on` is a mask of the switches of both. If it is given, each sum is shifted by the pattern that puts a
        least entry first, so that more of the sums are equal.
        """
        k = self._part.states
        left, right = np.divmod(np.arange(len(a.costs) * len(b.costs)), len(b.costs))
        costs = a.costs[left] + b.costs[right]
        if permute_on is not None:
            shifts = costs.argmin(axis=1)
            for shift in np.unique(shifts):
                costs[shifts == shift] = costs[shifts == shift][:, self._sum_of[shift]]
        keys = as_strings(costs.view(np.uint8))
        order = np.argsort(keys, kind="stable")
        starts = np.flatnonzero(np.concatenate([[True], keys[order[1:]] != keys[order[:-1]]]))
        kept = order[starts]
        vectors = np.add.reduceat((a.vectors[left] * b.vectors[right])[order], starts)
        examples = add(a.examples[left[kept]], b.examples[right[kept]], k)
        if permute_on is not None:
            examples = add(examples, self._patterns[shifts[kept]] * permute_on, k)
        return CostLists(costs[kept], vectors, examples)
