"""The tie-break, on a Program that allows only the cheapest solutions.

Solutions are compared by the presses of their first move, then of their second, and so on. So the first in that order
has the least of a number whose digits are those presses. That number is too long for 64 bits, and is minimised a few
digits at a time. There is often no tie at all, or none once the first moves are fixed, and one question shows that.
"""

from collections.abc import Iterator
from itertools import count

from ortools.sat.python import cp_model

from flipkit.backends.cp_sat import Terms, Values, minimise, value_of
from flipkit.backends.integer.program import Program
from flipkit.backends.limits import Limits
from flipkit.backends.progress import Stats

MOST_DIGITS = 2**30  # different values of one objective


class Ties:
    def __init__(self, program: Program, more_is_better: bool, limits: Limits, stats: Stats) -> None:
        self._program, self._limits, self._stats = program, limits, stats
        self._moves = range(len(program.most))
        self._sign = -1 if more_is_better else 1  # times this, a move's presses are less in an earlier solution

    def in_order(self, cheapest: Values) -> Iterator[Values]:
        """Every cheapest solution, given any one."""
        solution = self._first_of(self._program.model.clone(), cheapest)
        while True:
            yield solution
            later = self._after(solution)
            if (found := self._any_of(later)) is None:
                return
            solution = self._first_of(later, found)

    def _first_of(self, model: cp_model.CpModel, solution: Values) -> Values:
        """The first solution that the model allows, given any one. This fixes the model's moves."""
        cost, fixed = self._program.cost, 0
        left = value_of(cost, solution)  # what the moves that are not yet fixed cost
        for lap in count():
            is_time_to_ask = lap & (lap - 1) == 0  # at laps 0, 1, 2, 4, 8, ...
            if not left or (is_time_to_ask and self._any_of(self._other_than(model, solution)) is None):
                break
            digits, best_possible = self._digits(fixed, left)
            if value_of(digits, solution) > best_possible:
                solution = minimise(model, digits, self._limits, self._stats, solution) or solution
            for move in digits:
                model.add(model.get_int_var_from_proto_index(move) == solution[move])
                left -= cost[move] * solution[move]
            fixed += len(digits)
        return solution

    def _digits(self, first: int, left: int) -> tuple[Terms, int]:
        """An objective whose digits are some moves from `first` on, and the least value that it could have."""
        digits: Terms = {}
        size = 1
        for move in self._moves[first:]:
            radix = min(self._program.most[move], left // self._program.cost[move]) + 1
            if digits and size * radix > MOST_DIGITS:
                break
            digits = {higher: place * radix for higher, place in digits.items()} | {move: self._sign}
            size *= radix
        return digits, min(0, self._sign * (size - 1))

    def _any_of(self, model: cp_model.CpModel) -> Values | None:
        """Every solution has the same cost, but CP-SAT rules more out when that is its objective."""
        return minimise(model, self._program.cost, self._limits, self._stats)

    def _other_than(self, model: cp_model.CpModel, solution: Values) -> cp_model.CpModel:
        """The model without this solution. Any other of the same cost makes one of its moves less often."""
        others, reasons = model.clone(), []
        for move in self._moves:
            if solution[move]:
                reasons.append(others.new_bool_var(""))
                others.add(others.get_int_var_from_proto_index(move) < solution[move]).only_enforce_if(reasons[-1])
        others.add_bool_or(reasons)
        return others

    def _after(self, solution: Values) -> cp_model.CpModel:
        """A model of the solutions that agree with this one up to some move, and are later there."""
        later = self._program.model.clone()
        same_so_far = later.new_bool_var("")
        later.add(same_so_far == 1)
        for move in self._moves:
            self._limits.check()
            still_same = later.new_bool_var("")
            lag = self._sign * (later.get_int_var_from_proto_index(move) - solution[move])
            later.add(lag == 0).only_enforce_if(still_same)
            later.add(lag > 0).only_enforce_if([same_so_far, ~still_same])
            later.add_implication(still_same, same_so_far)
            same_so_far = still_same
        later.add(same_so_far == 0)
        return later
