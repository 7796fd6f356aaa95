"""The cost of every sum `x + y`, for many x and many y, as one matrix product.

At each switch, y holds one of k values. Describe y by a 0-or-1 indicator for each switch and nonzero value, and
describe x by how much that value would add to its cost there. The dot product picks out the right term at every switch.
So `gains(xs) @ indicators(ys)` holds all the costs, and BLAS computes it at full speed.
"""

import numpy as np

from flipkit.backends.algebra.modular import add
from flipkit.backends.algebra.part import Part
from flipkit.model.layout import Array


def terms(part: Part) -> int:
    """The length of one dot product."""
    return part.switches * (part.states - 1) + 1


def gains(part: Part, xs: Array) -> Array:
    """A row for each x: what each value would add to its cost at each switch, and last the cost of x itself."""
    table = np.empty((len(xs), terms(part)), _exact_float(part))
    prices_of_x = part.prices.per_unknown(xs)
    for value in range(1, part.states):
        moved = part.prices.per_unknown(add(xs, np.ones(1, np.uint8), part.states, value))
        table[:, (value - 1) * part.switches : value * part.switches] = moved - prices_of_x
    table[:, -1] = prices_of_x.sum(axis=1)
    return table


def indicators(part: Part, ys: Array) -> Array:
    """A column for each y: whether it has each value at each switch, and last a 1."""
    table = np.empty((len(ys), terms(part)), _exact_float(part))
    table[:, -1] = 1
    table[:, :-1] = (ys[:, None] == np.arange(1, part.states, dtype=np.uint8)[:, None]).reshape(len(ys), -1)
    return table.T


def _exact_float(part: Part) -> type[np.floating]:
    """A float in which the sums are exact.

    Every partial sum is a whole number within twice the greatest cost. A float32 holds all of those below 2^24, and a
    float64 all below 2^53. The greatest cost is below 2^50: 4 million switches, pressed 255 times at 10^6 each.
    """
    return np.float32 if 4 * part.prices.most < 2**24 else np.float64
