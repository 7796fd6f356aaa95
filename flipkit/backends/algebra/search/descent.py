"""Local search for a fair solution: add any pattern, or difference of two, that lowers the cost, until none does.

It proves nothing. It is for a part so large that a short time limit would end before any other method had begun.
"""

import math
from itertools import pairwise

import numpy as np

from flipkit.backends.algebra.modular import add
from flipkit.backends.algebra.prices import Prices
from flipkit.backends.algebra.search.best_of_part import BestOfPart, PartMethod
from flipkit.backends.shared import tuning
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.work import Forecast, Work, Worked
from flipkit.model.layout import Array


def descend(start: Array, best: BestOfPart, limits: Limits) -> Work[None]:
    part, solution = best.part, start.copy()
    while True:
        before = int(part.prices.of(solution))
        gains = [_add_best_multiple(part.prices, pattern, solution) for pattern in part.patterns]
        # Switches that the patterns share can make each one too dear, but they cancel in the difference of two.
        # So sort the patterns by how near they came to saving more, and try the differences of neighbours.
        for first, second in pairwise(part.patterns[np.argsort(gains, kind="stable")[::-1]]):
            yield None
            _add_best_multiple(part.prices, add(first, second, part.states, part.states - 1), solution)
        yield Worked(2 * len(gains) * part.states)
        best.offer(solution[None])
        if part.prices.of(solution) == before:
            return


def _add_best_multiple(prices: Prices, pattern: Array, solution: Array) -> int:
    """Add to the solution, in place, the multiple of the pattern that leaves it cheapest, which may be zero.

    Returns what the second best multiple would save over the best, which is at most 0.
    """
    switches = np.flatnonzero(pattern)
    tried = add(solution[switches], pattern[switches], prices.k, np.arange(prices.k)[:, None])
    costs = prices.table[prices.kind[switches], tried].sum(axis=1)
    solution[switches] = tried[costs.argmin()]
    return -int(np.diff(np.sort(costs)[:2])[0])


DESCENT = PartMethod(
    "descent",
    prepare=lambda _: descend,
    guess=lambda *_: Forecast(weight=math.inf, reason="an early stop needs a fair solution"),
    refusal=lambda part: "" if part.patterns.size >= tuning.DESCENT_FROM else "the others start soon",
)
