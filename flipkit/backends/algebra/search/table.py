"""Few lights, many switches: tabulate the boards instead of the quiet patterns.

For each switch, a table gives the least cost of every effect by that switch and those after it. The tables say at each
switch which counts still lead to a cheapest solution, so a walk never meets a dead end, and ties come out in order
however many there are.
"""

from collections.abc import Iterator

import numpy as np

from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.search.best import Improved
from flipkit.backends.algebra.search.effects import Effects
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.progress import Progress, Stats
from flipkit.model.layout import Array

MOST_WORK = 2**25
NEVER = 2**30


class Table:
    is_direct = True

    @staticmethod
    def fits(part: Part) -> bool:
        return part.boards * part.switches * (part.states - 1) <= MOST_WORK

    def __init__(self, part: Part) -> None:
        self.part = part
        self._tables: tuple[Effects, Array] | None = None

    def _tabulated(self, limits: Limits, stats: Stats) -> tuple[Effects, Array]:
        part, effects = self.part, Effects(self.part, limits)
        tables = np.full((part.switches + 1, part.boards), NEVER, np.int32)
        tables[-1, 0] = 0
        for switch in reversed(range(part.switches)):
            limits.check()
            stats.count(part.boards)
            least = pressed = tables[switch + 1]
            for price in part.prices.rows[switch][1:]:
                pressed = effects.shifted(pressed, effects.of_switch[switch])
                least = least if price < 0 else np.minimum(least, pressed + price)
            tables[switch] = least
        return effects, tables

    def solutions(self, start: Array, limits: Limits, progress: Progress, improved: Improved) -> Iterator[Array]:
        progress.stats.begin("table")
        self._tables = self._tables or self._tabulated(limits, progress.stats)
        part, (effects, tables) = self.part, self._tables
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
            least = tables[switch, effects.index(effect)]
            for count in last_to_first[switch]:
                price = part.prices.rows[switch][count]
                rest = effect - count * effects.of_switch[switch]
                if price >= 0 and price + tables[switch + 1, effects.index(rest)] == least:
                    waiting.append((switch, count, rest))
