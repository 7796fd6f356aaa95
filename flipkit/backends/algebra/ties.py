"""Streams of equally cheap counts, kept in tie-break order."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import count, groupby, product

import numpy as np

from flipkit.backends.algebra.prices import weight_of
from flipkit.model.layout import Array
from flipkit.model.problem import Problem


def merged(problem: Problem, streams: Iterable[Iterator[Array]]) -> Iterator[Array]:
    """Merge streams that are each in tie-break order, and drop repeats."""
    in_order = heapq.merge(*streams, key=lambda counts: _key(problem, counts))
    return (next(same) for _, same in groupby(in_order, np.ndarray.tobytes))


def with_half_turns(problem: Problem, solutions: Iterator[Array]) -> Iterator[Array]:
    """The solutions with their half turns made in every combination of directions, in tie-break order.

    The searches make each half turn only in the preferred direction. Every other combination comes later in the order
    than the solution that it is made from, so it waits in a heap until its time.
    """
    if not problem.reversible.any():
        yield from solutions
        return
    # An entry is a sort key, a serial number that keeps arrays from being compared, counts, and their later variants.
    waiting: list[tuple[list[int], int, Array, Iterator[Array]]] = []
    numbers = count()

    def wait(others: Iterator[Array]) -> None:
        if (counts := next(others, None)) is not None:
            heapq.heappush(waiting, (_key(problem, counts), next(numbers), counts, others))

    def earlier_than(key: list[int] | None) -> Iterator[Array]:
        while waiting and (key is None or waiting[0][0] < key):
            *_, counts, others = heapq.heappop(waiting)
            yield counts
            wait(others)

    for counts in solutions:
        yield from earlier_than(_key(problem, counts))
        yield counts
        wait(_other_ways(problem, counts))
    yield from earlier_than(None)


def _other_ways(problem: Problem, counts: Array) -> Iterator[Array]:
    """The counts with every other combination of directions for their half turns."""
    halves = np.flatnonzero(problem.reversible & (2 * abs(counts) == problem.periods))
    ways = product((1, -1), repeat=len(halves))
    next(ways)  # the first changes nothing
    for signs in ways:
        other = counts.copy()
        other[halves] *= signs
        yield other


def _key(problem: Problem, counts: Array) -> list[int]:
    return list((weight_of(counts) * (-1 if problem.prefers_more_presses else 1)).tolist())
