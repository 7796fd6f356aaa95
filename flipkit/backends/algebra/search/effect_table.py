"""Dynamic programming over the effects, for a part with few lights and many switches.

For each switch, a table gives the least cost of every effect that uses only that switch and later ones. The tables say
at each switch which counts still lead to a cheapest solution. So a depth-first walk never meets a dead end, and it
gives the ties in order however many there are.
"""

import numpy as np

from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.search.effects import Effects, effects_of
from flipkit.backends.shared import tuning
from flipkit.backends.shared.best import Best
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.work import Forecast, Stage, Stream, Work, Worked
from flipkit.model.layout import Array


def is_tabulated(part: Part) -> bool:
    return part.boards * part.switches * (part.states - 1) <= tuning.MOST_TABULATED


class EffectTable:
    """The search that needs no other. Its tables are kept for later boards."""

    def __init__(self, part: Part) -> None:
        self._part = part
        self._tabulated: tuple[Effects, list[Array]] | None = None

    def _tabulate(self) -> Work[tuple[Effects, list[Array]]]:
        """For each switch, the least cost of every effect from that switch on. A last table is for no switches."""
        effects = yield from effects_of(self._part)
        tables = [effects.empty_table()]
        for switch in reversed(range(self._part.switches)):
            yield Worked(self._part.boards)
            tables.append((yield from effects.with_switch(tables[-1], switch)))
        return effects, [table // 2 for table in reversed(tables)]  # halving drops the bit that marks a tie

    def __call__(self, start: Array, best: Best, limits: Limits) -> Stream[Array]:
        yield Stage("table", "there are very few lights")
        yield Forecast(0.1)
        effects, tables = self._tabulated = self._tabulated or (yield from self._tabulate())
        part = self._part
        # Each switch's values in reverse tie-break order, so that the stack gives them back in order.
        last_to_first = np.argsort(part.prices.every_key(), axis=0)[::-1].T.tolist()
        counts = np.zeros(part.switches + 1, np.uint8)  # with a spare place for switch -1, the walk's root
        waiting = [(-1, 0, effects.of(start))]  # a switch, its count, and the effect that later switches must have
        while waiting:
            yield None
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
