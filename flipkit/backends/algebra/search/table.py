"""Dynamic programming over the effects, for a part with few lights and many switches.

For each switch, a table gives the least cost of every effect that uses only that switch and later ones. The tables say
at each switch which counts still lead to a cheapest solution. So a depth-first walk never meets a dead end, and it
gives the ties in order however many there are.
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
    """A search that settles a part in one round. Its tables are kept for later boards."""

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
        """For each switch, the least cost of every effect from that switch on. A last table is for no switches."""
        effects = Effects(self._part, limits)
        tables = [effects.empty_table()]
        for switch in reversed(range(self._part.switches)):
            stats.count(self._part.boards)
            tables.append(effects.with_switch(tables[-1], switch, limits))
        return effects, [table // 2 for table in reversed(tables)]  # halving drops the bit that marks a tie

    def _cheapest(self, start: Array, effects: Effects, tables: list[Array], limits: Limits) -> Iterator[Array]:
        """Every cheapest solution with the same effect as the start, in tie-break order."""
        part = self._part
        # Each switch's values in reverse tie-break order, so that the stack gives them back in order.
        last_to_first = np.argsort(part.prices.every_key(), axis=0)[::-1].T.tolist()
        counts = np.zeros(part.switches + 1, np.uint8)  # with a spare place for switch -1, the walk's root
        waiting = [(-1, 0, effects.of(start))]  # a switch, its count, and the effect that later switches must have
        while waiting:
            limits.check()
            switch, count, effect = waiting.pop()
            counts[switch] = count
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
