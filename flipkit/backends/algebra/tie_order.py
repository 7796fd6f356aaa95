"""Streams of equally cheap counts, kept in tie-break order."""

import heapq
from collections.abc import Iterator
from itertools import count, product

import numpy as np

from flipkit.backends.algebra.prices import weight_of
from flipkit.backends.shared.work import Stream, next_of
from flipkit.model.layout import Array
from flipkit.model.problem import Problem


def merged(problem: Problem, streams: list[tuple[Array, Stream[Array]]]) -> Stream[Array]:
    """Merge streams that are each in tie-break order, and drop repeats. Each comes with its first counts."""
    waiting = [(_key(problem, counts), number, counts) for number, (counts, _) in enumerate(streams)]
    heapq.heapify(waiting)
    last_key = None
    while waiting:
        key, number, counts = heapq.heappop(waiting)
        if key != last_key:
            last_key = key
            yield counts
        if (following := (yield from next_of(streams[number][1]))) is not None:
            heapq.heappush(waiting, (_key(problem, following), number, following))


def with_half_turns(problem: Problem, solutions: Stream[Array]) -> Stream[Array]:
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

    def earlier_than(key: list[int] | None) -> Stream[Array]:
        while waiting and (key is None or waiting[0][0] < key):
            *_, counts, others = heapq.heappop(waiting)
            yield counts
            yield None
            wait(others)

    while (counts := (yield from next_of(solutions))) is not None:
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
