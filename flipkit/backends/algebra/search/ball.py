"""All the press vectors up to some cost: listed, or just counted."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

import numpy as np

from flipkit.backends.algebra.prices import Row
from flipkit.backends.shared.limits import Limits
from flipkit.model.layout import Array


class Ball:
    """Each vector is an earlier one, its parent, with one later switch pressed. Vector 0 presses nothing."""

    def __init__(self, prices: Sequence[Row], radius: int, limits: Limits) -> None:
        self._switches = len(prices)
        self._runs: list[tuple[int, int, Array]] = []  # switch, count and parents of each run of new vectors
        totals = [np.zeros(1, np.int64)]
        open_vectors, open_totals, size = totals[0], totals[0], 1  # those with room for another press
        room = radius - min((price for row in set(prices) for price in row[1:] if price >= 0), default=radius + 1)
        for switch, row in enumerate(prices):
            vectors, spent = [open_vectors], [open_totals]
            for count, price in enumerate(row):
                if not count or not 0 <= price <= radius:
                    continue
                limits.check()
                fits = open_totals <= radius - price
                self._runs.append((switch, count, open_vectors[fits].astype(np.int32)))
                totals.append(open_totals[fits] + price)
                still_open = np.flatnonzero(totals[-1] <= room)
                vectors.append(size + still_open)
                spent.append(totals[-1][still_open])
                size += len(totals[-1])
            open_vectors, open_totals = np.concatenate(vectors), np.concatenate(spent)
        self.costs = np.concatenate(totals)
        self._parents = np.concatenate([np.zeros(1, np.int32), *(parents for *_, parents in self._runs)])
        self._starts = np.cumsum(list(map(len, totals)))
        # The switch and count that each run adds, after a first that adds nothing.
        self.moves = np.array([(0, 0), *(run[:2] for run in self._runs)], np.intp)
        self._move = np.repeat(np.arange(len(totals), dtype=np.int32), list(map(len, totals)))

    def effects(self, origin: Array, press: Callable[[Array, int, int], Array], limits: Limits) -> Array:
        """What each vector makes of the origin, if `press(effects, switch, count)` adds one switch to many."""
        effects = np.full(len(self.costs), origin)
        for (switch, count, parents), start in zip(self._runs, self._starts.tolist(), strict=False):
            limits.check()
            effects[start : start + len(parents)] = press(effects[parents], switch, count)
        return effects

    def before(self, switch: int) -> int:
        """How many vectors press only earlier switches. They come first."""
        return int(self._starts[np.searchsorted(self.moves[1:, 0], switch)])

    def steps(self, vectors: Array) -> Iterator[Array]:
        """The moves that make up each vector, last first. Short vectors are made up with move 0."""
        while vectors.any():
            yield self._move.take(vectors)
            vectors = self._parents.take(vectors)

    def counts(self, vectors: Array) -> Array:
        counts = np.zeros((len(vectors), self._switches), np.uint8)
        for moves in self.steps(vectors):
            switch, count = self.moves[moves].T
            counts[np.arange(len(vectors)), switch] += count.astype(np.uint8)
        return counts


def ball_size(prices: Sequence[Row], radius: int) -> float:
    """About how many vectors the ball holds."""
    return _size(tuple(sorted(prices)), radius) if radius >= 0 else 0.0


@lru_cache(maxsize=1024)
def _size(prices: tuple[Row, ...], radius: int) -> float:
    unit = radius // 512 + 1
    ways = np.zeros(radius // unit + 1)
    ways[0] = 1
    for row in prices:
        steps = np.array([price // unit for price in row if price >= 0])
        ways = np.convolve(ways, np.bincount(steps[steps < len(ways)]))[: len(ways)]
        if ways.sum() > 1e100:
            break
    return float(ways.sum())
