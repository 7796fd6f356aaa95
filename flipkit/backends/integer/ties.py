"""The tie-break, on a Program that allows only the cheapest solutions.

Solutions are compared by the presses of their first move, then of their second, and so on. So the first in that order
has the least of a number whose digits are those presses. That number is too long for 64 bits, and is minimised a few
digits at a time. There is often no tie at all, or none once the first moves are fixed, and one question shows that.
"""

from collections.abc import Iterator
from itertools import count

from flipkit.backends.integer.program import Program
from flipkit.backends.shared.cp_sat import Model, Terms, Values, value_of
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.progress import Stats

MOST_OBJECTIVE = 2**48  # for any values of its moves. A larger one takes fewer calls, and this fits CP-SAT's 64 bits


class Ties:
    def __init__(self, program: Program, more_is_better: bool, limits: Limits, stats: Stats) -> None:
        self._program, self._limits, self._stats = program, limits, stats
        self._moves = range(len(program.most))
        self._sign = -1 if more_is_better else 1  # times this, a move's presses are less in an earlier solution

    def in_order(self, cheapest: Values) -> Iterator[Values]:
        """Every cheapest solution, given any one."""
        solution = self._first_of(self._program.model.copy(), cheapest)
        while True:
            yield solution
            later = self._after(solution)
            if (found := self._any_of(later)) is None:
                return
            solution = self._first_of(later, found)

    def _first_of(self, model: Model, solution: Values) -> Values:
        """The first solution that the model allows, given any one. This fixes the model's moves."""
        cost, fixed = self._program.cost, 0
        left = value_of(cost, solution)  # what the moves that are not yet fixed cost
        for lap in count():
            is_time_to_ask = lap & (lap - 1) == 0  # at laps 0, 1, 2, 4, 8, ...
            if not left or (is_time_to_ask and self._any_of(self._other_than(model, solution)) is None):
                break
            digits, best_possible = self._digits(fixed, left)
            if value_of(digits, solution) > best_possible:
                solution = model.minimise(digits, self._limits, self._stats, solution) or solution
            for move in digits:
                model.require({move: 1}, solution[move], solution[move])
                left -= cost[move] * solution[move]
            fixed += len(digits)
        return solution

    def _digits(self, first: int, left: int) -> tuple[Terms, int]:
        """An objective whose digits are some moves from `first` on, and the least value that it could have."""
        digits: Terms = {}
        size, greatest = 1, 0
        for move in self._moves[first:]:
            most = self._program.most[move]
            radix = min(most, left // self._program.cost[move]) + 1
            if digits and greatest * radix + most > MOST_OBJECTIVE:
                break
            digits = {higher: place * radix for higher, place in digits.items()} | {move: self._sign}
            size, greatest = size * radix, greatest * radix + most
        return digits, min(0, self._sign * (size - 1))

    def _any_of(self, model: Model) -> Values | None:
        """Every solution has the same cost, but CP-SAT rules more out when that is its objective."""
        return model.minimise(self._program.cost, self._limits, self._stats)

    def _other_than(self, model: Model, solution: Values) -> Model:
        """The model without this solution. Any other of the same cost makes one of its moves less often."""
        others, reasons = model.copy(), []
        for move in self._moves:
            if solution[move]:
                reasons.append(others.variable(0, 1))
                others.require({move: 1}, high=solution[move] - 1, only_if=reasons[-1:])
        others.require_any(reasons)
        return others

    def _after(self, solution: Values) -> Model:
        """A model of the solutions that agree with this one up to some move, and are later there."""
        later = self._program.model.copy()
        same_so_far = later.variable(1, 1)
        for move in self._moves:
            self._limits.check()
            still_same, lag = later.variable(0, 1), self._sign * solution[move]
            later.require({move: self._sign}, lag, lag, only_if=[still_same])
            later.require({move: self._sign}, low=lag + 1, only_if=[same_so_far, ~still_same])
            later.require_any([~still_same, same_so_far])
            same_so_far = still_same
        later.require_any([~same_so_far])
        return later
