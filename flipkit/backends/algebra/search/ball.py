"""All the press vectors up to some cost: listed, or just counted."""

from functools import lru_cache

import numpy as np

from flipkit.backends.watch import Watch
from flipkit.model.layout import Array

MOST_VECTORS = 2**24


class Ball:
    """Each vector is an earlier one, its parent, with one later switch pressed. Vector 0 presses nothing."""

    def __init__(self, costs: Array, radices: Array, radius: int, watch: Watch) -> None:
        self._switches = len(costs)
        self.runs: list[tuple[int, int, Array]] = []  # switch, count and parents of each run of new vectors
        totals = [np.zeros(1, np.int64)]
        open_vectors, open_totals, size = totals[0], totals[0], 1  # those with room for another press
        room = radius - int(costs.min(initial=radius + 1))
        for switch, (cost, radix) in enumerate(zip(costs.tolist(), radices.tolist(), strict=True)):
            vectors, spent = [open_vectors], [open_totals]
            for count in range(1, min(radix, radius // cost + 1) if cost else radix):
                watch.check()
                fits = open_totals <= radius - count * cost
                self.runs.append((switch, count, open_vectors[fits].astype(np.int32)))
                totals.append(open_totals[fits] + count * cost)
                still_open = np.flatnonzero(totals[-1] <= room)
                vectors.append(size + still_open)
                spent.append(totals[-1][still_open])
                size += len(totals[-1])
            open_vectors, open_totals = np.concatenate(vectors), np.concatenate(spent)
        self.costs = np.concatenate(totals)
        self._parents = np.concatenate([np.zeros(1, np.int32), *(parents for *_, parents in self.runs)])
        self._starts = np.cumsum(list(map(len, totals)))
        self._moves = np.array([run[:2] for run in self.runs], np.intp).reshape(-1, 2)

    def counts(self, vectors: Array) -> Array:
        counts = np.zeros((len(vectors), self._switches), np.uint8)
        rows = np.arange(len(vectors))
        while len(rows := rows[vectors > 0]):
            vectors = vectors[vectors > 0]
            switch, count = self._moves[np.searchsorted(self._starts, vectors, "right") - 1].T
            counts[rows, switch] = count
            vectors = self._parents[vectors]
        return counts


def ball_size(costs: Array, radices: Array, radius: int) -> float:
    """About how many vectors the ball holds."""
    return _size(tuple(sorted(zip(costs.tolist(), radices.tolist(), strict=True))), radius) if radius >= 0 else 0.0


@lru_cache(maxsize=1024)
def _size(switches: tuple[tuple[int, int], ...], radius: int) -> float:
    unit = radius // 512 + 1
    ways = np.zeros(radius // unit + 1)
    ways[0] = 1
    for cost, radix in switches:
        steps = np.arange(radix) * cost // unit
        ways = np.convolve(ways, np.bincount(steps[steps < len(ways)]))[: len(ways)]
        if ways.sum() > 1e100:
            break
    return float(ways.sum())
