"""Coordinates for the effects of presses, and tables of the least cost of each effect.

Two press vectors have the same effect exactly when they differ by a quiet pattern, so an effect is a coset, and its
coordinates are a syndrome. They are the values of the linear functions that vanish on every quiet pattern, and there
are only as many of those as the part has independent lights.
"""

import math

import numpy as np

from flipkit.backends.algebra.elimination import eliminate
from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.system import System
from flipkit.backends.shared.work import Work
from flipkit.model.layout import Array


def effects_of(part: Part) -> Work["Effects"]:
    dual = yield from eliminate(System.of_matrix(part.patterns, part.states))
    return Effects(part, (yield from dual.generators()), dual.invariant_factors)


class Effects:
    """The effects of a part. An effect is a vector of digits, each below its entry of `orders`.

    Every such vector is the effect of some presses. `functions` has the linear function behind each digit, as a row,
    and `of_switch` has the effect of each switch.
    """

    def __init__(self, part: Part, functions: Array, orders: list[int]) -> None:
        self.functions = functions
        self.orders = np.array(orders, np.int64)
        self.of_switch = self.functions.T // (part.states // self.orders)
        self._prices = part.prices
        self.never = 2 * part.prices.most + 2  # above every true entry of a table

    def of(self, counts: Array) -> Array:
        return np.asarray(counts @ self.of_switch % self.orders)

    def index(self, effect: Array) -> int:
        """The effect's place in a table of them all."""
        return int(np.ravel_multi_index(tuple(effect % self.orders), tuple(self.orders))) if len(effect) else 0

    def empty_table(self) -> Array:
        """The table for no switches, in which only the zero effect can be reached.

        A table has an entry for every effect: twice its least cost, plus 1 if that cost is reached in more than one
        way. An entry of `never` or more stands for an effect that cannot be reached.
        """
        greatest = self.never + 2 * int(self._prices.table.max()) + 1
        table = np.full(math.prod(self.orders.tolist()), self.never, np.min_scalar_type(greatest))
        table[0] = 0
        return table

    def with_switch(self, table: Array, switch: int) -> Work[Array]:
        """The table of the same switches and one more."""
        prices = self._prices.rows[switch]
        half_turns = self._prices.is_half_turn(switch).tolist()
        shifted = table
        for price, is_half_turn in zip(prices[1:], half_turns[1:], strict=True):
            yield None
            shifted = self._shifted(shifted, self.of_switch[switch])
            if price >= 0:
                # The lowest bit marks a tie. A half turn is a tie in itself, since it can be made either way.
                pressed = (shifted + 2 * price) | is_half_turn
                costs_the_same = (table ^ pressed) < 2
                table = np.minimum(table, pressed) | costs_the_same
        return table

    def _shifted(self, table: Array, effect: Array) -> Array:
        """The table that holds, for each e, this table's entry for `e - effect`."""
        # Shift the high and the low digits apart, so that each array of indices is far shorter than the table.
        half = len(effect) // 2
        high, low = (self._sources(effect[side], self.orders[side]) for side in (slice(half), slice(half, None)))
        return table.reshape(len(high), len(low)).take(high, axis=0).take(low, axis=1).ravel()

    @staticmethod
    def _sources(effect: Array, orders: Array) -> Array:
        """For each vector e of digits with these orders, the index of `e - effect`."""
        sources = np.zeros(1, np.intp)
        for digit, order in zip(effect, orders, strict=True):
            sources = (sources[:, None] * order + (np.arange(order) - digit) % order).ravel()
        return sources
