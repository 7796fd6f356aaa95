"""The working of a result: the facts that show why the answer is the answer."""

from typing import NamedTuple

import numpy as np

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
    """What to press in the top row, for what chasing leaves in the bottom row.

    Each entry has a **key**: a column that is lit in its bottom row, and in no other entry's. A bottom row that a
    solvable board leaves is the sum of the entries whose keys are lit in it.
    """

    keys: Array
    bottoms: Array
    tops: Array
    left: Array  # the bottom row that chasing leaves of this board

    def in_full(self) -> tuple[Array, Array]:
        """The bottoms and the tops of every sum of entries but the empty one, in the order of the bottoms."""
        subsets = np.arange(1, 2 ** len(self.keys))[:, None] >> np.arange(len(self.keys)) & 1
        bottoms, tops = subsets @ self.bottoms % 2, subsets @ self.tops % 2
        order = np.lexsort(bottoms.T[::-1])
        return bottoms[order], tops[order]


class Working(NamedTuple):
    """Each part is None where it does not apply, or would take much longer than the solve did."""

    result: Result
    obstacle: str  # why `algebra` does not take the puzzle; empty if it does
    eliminated: Solved | Refuted | None = None
    cheapest: Array | None = None  # the counts of the first few solutions, by cost and then by the tie-break
    chase: ChaseTable | None = None
