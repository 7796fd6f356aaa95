"""Count a part's effects one by one, where its lights are few.

A table over the effects starts with only the empty one at cost 0, and takes in one switch at a time.
"""

import math

import numpy as np

from flipkit.backends.algebra.elimination import Elimination
from flipkit.backends.algebra.modular import scale
from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.search.effects import Effects
from flipkit.backends.algebra.system import System
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.progress import Stats
from flipkit.model.layout import Array

MOST_ENTRIES = 2**28
MOST_UPDATES = 2**35


def work(part: Part) -> float:
    """How many entries it would add up; infinite if the table would not fit."""
    updates = part.boards * part.switches * (part.states - 1)
    return updates if part.boards <= MOST_ENTRIES and updates <= MOST_UPDATES else math.inf


def tally(part: Part, limits: Limits, stats: Stats) -> tuple[Array, Array, Array]:
    """By least cost, the effects with one cheapest solution and those with several; and presses for a hardest one."""
    k, effects = part.states, Effects(part, limits)
    table = effects.empty_table()
    for switch in range(part.switches):
        stats.advance(switch / part.switches)
        table = effects.with_switch(table, switch, limits)
    table[table >= effects.never] = 0  # effects that would take values which the switches cannot have
    size = int(table.max()) // 2 * 2 + 2
    tally = np.sum([np.bincount(slab, minlength=size) for slab in np.array_split(table, len(table) // 2**22 + 1)], 0)
    tally[0] = 1
    digits = np.array(np.unravel_index(table.argmax(), tuple(effects.orders)), np.uint8)
    target = scale(digits, k // effects.orders, k)
    (presses,), _ = Elimination(System.of_matrix(effects.functions, k), limits).solve(target[None], limits)
    return tally[::2], tally[1::2], presses
