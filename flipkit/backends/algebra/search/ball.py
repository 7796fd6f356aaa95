"""The ball of a given radius: all the press vectors that cost at most so much. It can be listed, or just counted."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

import numpy as np

from flipkit.backends.algebra.prices import PriceRow
from flipkit.backends.shared.work import Work
from flipkit.model.layout import Array

Run = tuple[int, int, Array]  # the switch, the count and the parents of a run of vectors


def ball_of(prices: Sequence[PriceRow], radius: int) -> Work["Ball"]:
    runs: list[Run] = []
    totals = [np.zeros(1, np.int64)]  # the costs of the vectors, run by run
    size = 1
    # A vector is open if it can afford another press. At first only vector 0 is, and its cost is 0.
    open_vectors = np.zeros(1, np.int64)
    open_totals = np.zeros(1, np.int64)
    least_price = min((price for row in set(prices) for price in row[1:] if price >= 0), default=radius + 1)
    room = radius - least_price
    for switch, row in enumerate(prices):
        vectors, spent = [open_vectors], [open_totals]
        for count, price in enumerate(row):
            if not count or not 0 <= price <= radius:
                continue
            yield None
            fits = open_totals <= radius - price
            runs.append((switch, count, open_vectors[fits].astype(np.int32)))
            totals.append(open_totals[fits] + price)
            still_open = np.flatnonzero(totals[-1] <= room)
            vectors.append(size + still_open)
            spent.append(totals[-1][still_open])
            size += len(totals[-1])
        open_vectors, open_totals = np.concatenate(vectors), np.concatenate(spent)
    return Ball(len(prices), runs, totals)


class Ball:
    """A list of the vectors that cost at most some radius, stored as a tree. A vector is known by its number.

    Vector 0 presses nothing. Every other is an earlier vector, its parent, plus one move: a count of a switch that
    comes after all the parent's switches. The vectors that end with the same move are numbered together, as a **run**,
    and the runs are in switch order. `costs` has the cost of each vector.
    """

    def __init__(self, switches: int, runs: list[Run], totals: list[Array]) -> None:
        self._switches, self._runs = switches, runs
        self.costs = np.concatenate(totals)
        self._parents = np.concatenate([np.zeros(1, np.int32), *(parents for *_, parents in self._runs)])
        self._starts = np.cumsum(list(map(len, totals)))
        # The switch and count that each run adds. Move 0 belongs to vector 0, and adds nothing.
        self.moves = np.array([(0, 0), *(run[:2] for run in self._runs)], np.intp)
        self._move = np.repeat(np.arange(len(totals), dtype=np.int32), list(map(len, totals)))

    def effects(self, origin: Array, press: Callable[[Array, int, int], Array]) -> Work[Array]:
        """The origin plus the effect of each vector. `press(effects, switch, count)` adds one move to many effects."""
        effects = np.full(len(self.costs), origin)
        for (switch, count, parents), start in zip(self._runs, self._starts.tolist(), strict=False):
            yield None
            effects[start : start + len(parents)] = press(effects[parents], switch, count)
        return effects

    def before(self, switch: int) -> int:
        """How many vectors press only earlier switches. They come first."""
        return int(self._starts[np.searchsorted(self.moves[1:, 0], switch)])

    def steps(self, vectors: Array) -> Iterator[Array]:
        """The moves that make up each vector, last first, as rows of `moves`. Short vectors are padded with move 0."""
        while vectors.any():
            yield self._move.take(vectors)
            vectors = self._parents.take(vectors)

    def counts(self, vectors: Array) -> Array:
        """The vectors written out, with a column for each switch."""
        counts = np.zeros((len(vectors), self._switches), np.uint8)
        for moves in self.steps(vectors):
            switch, count = self.moves[moves].T
            counts[np.arange(len(vectors)), switch] += count.astype(np.uint8)
        return counts


def ball_size(prices: Sequence[PriceRow], radius: int) -> float:
    """About how many vectors the ball holds."""
    return _size(tuple(sorted(prices)), radius) if radius >= 0 else 0.0


@lru_cache(maxsize=1024)
def _size(prices: tuple[PriceRow, ...], radius: int) -> float:
    """Multiply the switches' generating polynomials, up to the radius. Large costs are rounded to at most 512 units."""
    unit = radius // 512 + 1
    ways = np.zeros(radius // unit + 1)
    ways[0] = 1
    for row in prices:
        steps = np.array([price // unit for price in row if price >= 0])
        ways = np.convolve(ways, np.bincount(steps[steps < len(ways)]))[: len(ways)]
        if ways.sum() > 1e100:  # hopelessly many already, and more could overflow
            break
    return float(ways.sum())
