"""Find the least cost of every effect of a part, where its lights are few.

This is dynamic programming. A table over the effects starts with only the zero effect, at cost 0, and takes in one
switch at a time.
"""

import math
import time

import numpy as np

from flipkit.backends.algebra.elimination import eliminate
from flipkit.backends.algebra.modular import scale
from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.search.effects import effects_of
from flipkit.backends.algebra.system import System
from flipkit.backends.shared.work import Forecast, Work
from flipkit.model.layout import Array

MOST_ENTRIES = 2**28
MOST_UPDATES = 2**35


def work(part: Part) -> float:
    """How many table entries `tally` would update, or infinity if they are too many."""
    updates = part.boards * part.switches * (part.states - 1)
    return updates if part.boards <= MOST_ENTRIES and updates <= MOST_UPDATES else math.inf


def tally(part: Part) -> Work[tuple[Array, Array, Array]]:
    """Count the effects by their least cost.

    Returns the counts of those with one cheapest solution, the counts of those with several, and presses that make a
    hardest effect.
    """
    table, presses = yield from _table(part)
    # An entry is twice a cost, plus 1 for a tie. So the even bins count unique solutions, and the odd bins ties.
    counts = np.zeros(int(table.max()) // 2 * 2 + 2, np.int64)
    for slab in np.array_split(table, len(table) // 2**22 + 1):  # bincount makes a 64-bit copy of its input
        counts += np.bincount(slab.astype(np.intp), minlength=len(counts))
    counts[0] = 1  # only the zero effect is truly free
    return counts[::2], counts[1::2], presses


def hardest(part: Part) -> Work[tuple[Array, int]]:
    """Presses that make a hardest effect, and its least cost."""
    table, presses = yield from _table(part)
    return presses, int(table.max()) // 2


def _table(part: Part) -> Work[tuple[Array, Array]]:
    """The table for all the switches, and presses that make the effect with its greatest entry."""
    k, effects, began = part.states, (yield from effects_of(part)), time.monotonic()
    table = effects.empty_table()
    for switch in range(part.switches):
        yield Forecast.at_pace(switch / part.switches, time.monotonic() - began)
        table = yield from effects.with_switch(table, switch)
    table[table >= effects.never] = 0  # effects that would take values which the switches cannot have
    digits = np.array(np.unravel_index(table.argmax(), tuple(effects.orders)), np.uint8)
    target = scale(digits, k // effects.orders, k)
    elimination = yield from eliminate(System.of_matrix(effects.functions, k))
    (presses,), _ = yield from elimination.solve(target[None])
    return table, presses
