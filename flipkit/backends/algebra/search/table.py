"""Few lights, many switches: tabulate the boards instead of the quiet patterns.

For each switch, a table gives the least cost of every effect by that switch and those after it. The tables say at each
switch which counts still lead to a cheapest solution, so a walk never meets a dead end, and ties come out in order
however many there are.
"""

from collections.abc import Iterator

import numpy as np

from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.search.best import Best
from flipkit.backends.algebra.search.effects import Effects
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.method import Estimate
from flipkit.backends.shared.progress import Stats
from flipkit.backends.shared.tuning import Tuning
from flipkit.model.layout import Array


class Table:
    def __init__(self, part: Part, _: Tuning) -> None:
        self._part = part
        self._tabulated: tuple[Effects, list[Array]] | None = None

    def begin(self, best: Best) -> None:
        self._best = best

    def estimate(self, guess: Estimate) -> Estimate:
        return guess

    def advance(self, limits: Limits, stats: Stats) -> None:
        self._tabulated = self._tabulated or self._tabulate(limits, stats)
        self._best.settle(self._cheapest(self._best.start, *self._tabulated, limits))

    def _tabulate(self, limits: Limits, stats: Stats) -> tuple[Effects, list[Array]]:
        """For each switch, the least cost of every effect by it and the later switches; and last, by none."""
        effects = Effects(self._part, limits)
        tables = [effects.empty_table()]
        for switch in reversed(range(self._part.switches)):
            stats.count(self._part.boards)
            tables.append(effects.with_switch(tables[-1], switch, limits))
        return effects, [table // 2 for table in reversed(tables)]

    def _cheapest(self, start: Array, effects: Effects, tables: list[Array], limits: Limits) -> Iterator[Array]:
        part = self._part
        last_to_first = np.argsort(part.prices.every_key(), axis=0)[::-1].T.tolist()
        counts = np.zeros(part.switches + 1, np.uint8)  # with a spare place for switch -1, the walk's root
        waiting = [(-1, 0, effects.of(start))]
        while waiting:
            limits.check()
            switch, counts[switch], effect = waiting.pop()
            switch += 1
            if switch == part.switches:
                yield counts[:-1].copy()
                continue
            least = int(tables[switch][effects.index(effect)])
            for count in last_to_first[switch]:
                price = part.prices.rows[switch][count]
                rest = effect - count * effects.of_switch[switch]
                if price >= 0 and price + int(tables[switch + 1][effects.index(rest)]) == least:
                    waiting.append((switch, count, rest))
