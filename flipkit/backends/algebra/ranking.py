"""The few cheapest solutions of a board, dearer ones included, where a short search can prove which they are.

Parts are independent. So each of the n best solutions is made of solutions that are among the n best of their parts:
otherwise n better ones could be made by changing that one part.
"""

import numpy as np

from flipkit.backends.algebra.equations import Equations
from flipkit.backends.algebra.modular import add, as_strings
from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.prices import Prices
from flipkit.backends.algebra.search.best_of_part import BestOfPart
from flipkit.backends.algebra.search.information_sets import INFORMATION_SETS
from flipkit.backends.algebra.search.listing import every_pattern
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.work import LiveForecast, Work
from flipkit.model.layout import Array

MOST_SECONDS = 1  # by the search's own estimates, so that what is ranked does not depend on the machine
BLIND_SHARE = 0.05  # the share of that which may be spent while the end is not yet in sight
MOST_LISTED = 2**16  # entries in all the solutions of a part that needs no search
SORTING_SECONDS = 1e-8  # for each entry of the solutions that are sorted


def ranked(equations: Equations, solution: Array, count: int) -> Work[Array]:
    """The first `count` solutions with this one's target, by cost and then by the tie-break.

    Raises GaveUp if that would take more than a moment.
    """
    prices, budget = equations.system.prices, _Budget()
    leaders, parts = solution[None], (yield from equations.parts())
    for _, part in parts[1:]:  # the time to combine their leaders is known in advance
        budget.spend(SORTING_SECONDS * len(solution) * count * min(count, part.size))
    for switches, part in parts:
        own_leaders = yield from _ranked_in_part(part, solution[switches], count, budget)
        combined = leaders.repeat(len(own_leaders), axis=0)
        combined[:, switches] = np.tile(own_leaders, (len(leaders), 1))
        leaders = _first(combined, prices, count)
    return leaders


class _Budget:
    """The estimated seconds that have been spent."""

    def __init__(self) -> None:
        self._spent = 0.0

    def spend(self, seconds: float, to_finish: float = 0) -> None:
        """Raise GaveUp if the seconds are not left, or if it is plain that those `to_finish` will not be."""
        is_hopeless = self._spent > BLIND_SHARE * MOST_SECONDS and self._spent + to_finish > MOST_SECONDS
        self._spent += seconds
        if is_hopeless or self._spent > MOST_SECONDS:
            raise GaveUp("the solutions are too many to rank")


def _ranked_in_part(part: Part, start: Array, count: int, budget: _Budget) -> Work[Array]:
    if part.size * part.switches <= MOST_LISTED:
        budget.spend(SORTING_SECONDS * (MOST_LISTED // 8 + part.size * part.switches))
        return _first(add(every_pattern(part), start, part.states), part.prices, count)
    best, limits = _Leaders(part, start, count, budget), Limits()
    budget.spend(INFORMATION_SETS.guess(part, limits).round)
    for report in INFORMATION_SETS.prepare(part)(start, best, limits):
        if isinstance(report, LiveForecast):
            budget.spend(report.now().round, report.now().proof)
        yield report
    return best.leaders


class _Leaders(BestOfPart):
    """A record that is interested in any solution that could be among the first `count`."""

    def __init__(self, part: Part, start: Array, count: int, budget: _Budget) -> None:
        self.leaders, self._count, self._budget = start[None], count, budget
        super().__init__(part, start)

    @property
    def ceiling(self) -> int:
        is_full = len(self.leaders) == self._count
        return int(self.part.prices.of(self.leaders[-1])) if is_full else self.part.prices.most

    def wanted(self, costs: Array) -> Array:
        """At most `count` can be cheaper than the dearest that is wanted, but any number may tie with it."""
        last = min(self._count, len(costs)) - 1
        wanted = np.flatnonzero(costs <= min(self.ceiling, np.partition(costs, last)[last]))
        self._budget.spend(SORTING_SECONDS * len(wanted) * self.part.switches)
        return wanted

    def offer(self, solutions: Array) -> None:
        self.leaders = _first(np.vstack([self.leaders, solutions]), self.part.prices, self._count)


def _first(solutions: Array, prices: Prices, count: int) -> Array:
    """The first `count` distinct solutions, by cost and then by the tie-break."""
    _, in_order = np.unique(as_strings(prices.keys(solutions)), return_index=True)
    by_cost = np.argsort(prices.of(solutions[in_order]), kind="stable")
    return np.asarray(solutions[in_order[by_cost[:count]]])
