"""How many boards have each least cost.

A table over a part's effects starts with only the empty effect at cost 0, and takes in one switch at a time. Costs
add across independent parts, so their counts multiply as polynomials, and a switch in no quiet pattern is a part whose
table is just its own counts. So the tables need only be as large as the largest part.
"""

from typing import NamedTuple

import numpy as np

from flipkit.backends.algebra.elimination import Elimination
from flipkit.backends.algebra.equations import Equations
from flipkit.backends.algebra.modular import scale
from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.search.effects import Effects
from flipkit.backends.algebra.system import System
from flipkit.backends.base import TooLarge
from flipkit.backends.limits import Limits
from flipkit.model.errors import magnitude
from flipkit.model.layout import Array

MOST_ENTRIES = 2**28
MOST_UPDATES = 2**35
MOST_PRODUCTS = 2**25


class Census(NamedTuple):
    """Lists indexed by least cost, which count the System's solvable targets."""

    every: list[int]
    unique: list[int]  # those with one cheapest solution
    hardest: Array  # presses that make a target of the greatest least cost


def census(equations: Equations, limits: Limits) -> Census:
    system, parts = equations.system, equations.parts(limits)
    k, prices = system.states, system.prices
    alone = np.ones(len(prices), bool)
    for switches, part in parts:
        alone[switches] = False
        if part.boards > (limit := min(MOST_ENTRIES, MOST_UPDATES // (part.switches * (k - 1)))):
            raise TooLarge(f"the table of distances needs {magnitude(part.boards)} entries, and the limit is {limit:,}")
    rows = prices.most + 1
    if (rows * (len(prices) * (k - 1)) if len(parts) + alone.sum() > 1 else rows) > MOST_PRODUCTS:
        boards = magnitude(k ** len(prices) // equations.elimination(limits).quiet)
        raise TooLarge(f"the table of distances is too large: {boards} boards, in up to {rows:,} rows")
    every, unique = np.ones(1, object), np.ones(1, object)
    hardest = prices.table.argmax(axis=1)[prices.kind].astype(np.uint8)
    for switch in np.flatnonzero(alone).tolist():
        limits.check()
        row, size = np.array(prices.rows[switch]), max(prices.rows[switch]) + 1
        every = _times(every, np.bincount(row[row >= 0]))
        unique = _times(unique, np.bincount(row[(row >= 0) & ~prices.is_half(switch)], minlength=size))
    for switches, part in parts:
        once, tied, hardest[switches] = _tabulate(part, limits)
        every, unique = _times(every, once + tied), _times(unique, once)
    return Census(every.tolist(), unique.tolist(), hardest)


def _tabulate(part: Part, limits: Limits) -> tuple[Array, Array, Array]:
    """By least cost, the effects with one cheapest solution and those with several; and presses for a hardest one."""
    k, effects, prices = part.states, Effects(part, limits), part.prices
    # An entry is twice the least cost, plus 1 if that cost is reached in more than one way.
    never = 2 * prices.most + 2
    table = np.full(part.boards, never, np.min_scalar_type(never + 2 * int(prices.table.max()) + 1))
    table[0] = 0
    for switch, effect in enumerate(effects.of_switch):
        shifted = table
        for price, is_half in zip(prices.rows[switch][1:], prices.is_half(switch).tolist()[1:], strict=True):
            limits.check()
            shifted = effects.shifted(shifted, effect)
            if price >= 0:
                pressed = shifted + 2 * price | is_half
                table = np.minimum(table, pressed) | ((table ^ pressed) < 2)
    table[table >= never] = 0  # effects that would take values which the switches cannot have
    size = int(table.max()) // 2 * 2 + 2
    tally = np.sum([np.bincount(slab, minlength=size) for slab in np.array_split(table, len(table) // 2**22 + 1)], 0)
    tally[0] = 1
    digits = np.array(np.unravel_index(table.argmax(), tuple(effects.orders)), np.uint8)
    target = scale(digits, k // effects.orders, k)
    (presses,), _ = Elimination(System.of_matrix(effects.functions, k), limits).solve(target[None], limits)
    return tally[::2], tally[1::2], presses


def _times(counts: Array, factor: Array) -> Array:
    result = np.zeros(len(counts) + len(factor) - 1, object)
    for cost in np.flatnonzero(factor):
        result[cost : cost + len(counts)] += counts if factor[cost] == 1 else counts * int(factor[cost])
    return result
