"""The working of a result: the facts that show why the answer is the answer."""

from typing import NamedTuple

from flipkit.model.layout import Array
from flipkit.model.result import Result


class Solved(NamedTuple):
    """Equations that have a solution. Every other is `solution` plus some of the `patterns`."""

    solution: Array  # a count for each switch
    patterns: Array  # the first few independent quiet patterns, a row of counts for each
    orders: list[int]  # for every such pattern, how many different multiples of it there are
    free: list[int]  # if the modulus is prime: for each such pattern, the switch that it alone presses
    # If there is no other solution: for each unlocked switch, weights on the lights whose equations add up to it alone.
    deciders: Array | None


class Refuted(NamedTuple):
    """Equations that have no solution."""

    certificate: Array  # a weight for each light


class ChaseTable(NamedTuple):
    """What to press in the top row, for what chasing leaves in the bottom row. Both arrays have a row for each entry.

    If `keys` is None, every bottom row that a solvable board can leave is here, except the dark one. Otherwise the
    entries are independent. Each has a key, a column that is lit in its bottom row alone, and any such bottom row is
    the sum of the entries whose keys are lit in it.
    """

    bottoms: Array
    tops: Array
    keys: Array | None
    left: Array  # the bottom row that chasing leaves of this board


class Working(NamedTuple):
    """Each part is None where it does not apply, or would take much longer than the solve did."""

    result: Result
    obstacle: str  # why `algebra` does not take the puzzle; empty if it does
    eliminated: Solved | Refuted | None = None
    cheapest: Array | None = None  # the counts of the first few solutions, by cost and then by the tie-break
    chase: ChaseTable | None = None
