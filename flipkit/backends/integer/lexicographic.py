"""The tie-break, on a Program that allows only the cheapest solutions.

Solutions are compared by the presses of their first move, then of their second, and so on. So the first in that order
minimises a mixed-radix number whose digits are those presses. That number is too long for 64 bits, and is minimised a
few digits at a time. There is often no tie at all, or none once the first moves are fixed, so CP-SAT is asked now and
then whether any other solution remains.
"""

from itertools import count

from flipkit.backends.integer.program import Program
from flipkit.backends.shared.cp_sat import Model, Terms, Values, value_of
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.work import Stream, Work

MOST_OBJECTIVE = 2**48  # the greatest value of a group of digits. Larger groups take fewer calls, but must fit 64 bits


class Ties:
    """Lists a Program's solutions in tie-break order. A move is known here by the index of its variable."""

    def __init__(self, program: Program, more_is_better: bool, limits: Limits) -> None:
        self._program, self._limits = program, limits
        self._moves = range(len(program.most_presses))
        self._sign = -1 if more_is_better else 1  # the tie-break minimises this times the presses of each move

    def in_order(self, cheapest: Values) -> Stream[Values]:
        """Every cheapest solution, given any one."""
        solution = yield from self._first_of(self._program.model, cheapest)
        while True:
            yield solution
            later = yield from self._after(solution)
            if (found := (yield from self._any_of(later))) is None:
                return
            solution = yield from self._first_of(later, found)

    def _first_of(self, model: Model, solution: Values) -> Work[Values]:
        """The first solution that the model allows, given any one."""
        cost = self._program.cost
        fixed = 0  # how many of the first moves are fixed
        cost_left = value_of(cost, solution)  # what the other moves cost
        for lap in count():
            if not cost_left:
                break
            is_time_to_ask = lap & (lap - 1) == 0  # at laps 0, 1, 2, 4, 8, ...
            if is_time_to_ask and (yield from self._any_of(self._other_than(model, solution))) is None:
                break
            model = model if lap else model.copy()  # in which the moves are fixed. Most boards never need it
            digits, best_possible = self._digits(fixed, cost_left)
            if value_of(digits, solution) > best_possible:
                solution = (yield from model.minimise(digits, self._limits, solution)) or solution
            for move in digits:
                model.require({move: 1}, solution[move], solution[move])
                cost_left -= cost[move] * solution[move]
            fixed += len(digits)
        return solution

    def _digits(self, first: int, cost_left: int) -> tuple[Terms, int]:
        """An objective whose digits are some moves from `first` on, and the least value that it could have.

        Those moves cost no more than `cost_left`, which limits the radix of each.
        """
        digits: Terms = {}
        combinations = 1  # the product of the radices
        greatest = 0  # the objective's size with every variable at the top of its range, which CP-SAT must hold
        for move in self._moves[first:]:
            most = self._program.most_presses[move]
            radix = min(most, cost_left // self._program.cost[move]) + 1
            if digits and greatest * radix + most > MOST_OBJECTIVE:
                break
            digits = {higher: place * radix for higher, place in digits.items()} | {move: self._sign}
            combinations *= radix
            greatest = greatest * radix + most
        return digits, min(0, self._sign * (combinations - 1))

    def _any_of(self, model: Model) -> Work[Values | None]:
        """Any solution of the model. All have the same cost, but CP-SAT prunes more when that is its objective."""
        return model.minimise(self._program.cost, self._limits)

    def _other_than(self, model: Model, solution: Values) -> Model:
        """The model without this solution. Any other of the same cost makes one of its moves less often."""
        others = model.copy()
        literals = []
        for move in self._moves:
            if solution[move]:
                is_fewer = others.variable(0, 1)
                others.require({move: 1}, high=solution[move] - 1, only_if=[is_fewer])
                literals.append(is_fewer)
        others.require_any(literals)
        return others

    def _after(self, solution: Values) -> Work[Model]:
        """A model of the solutions that agree with this one up to some move, and are later there."""
        later = self._program.model.copy()
        same_so_far = later.variable(1, 1)
        for move in self._moves:
            yield None
            still_same = later.variable(0, 1)
            digit = self._sign * solution[move]
            later.require({move: self._sign}, digit, digit, only_if=[still_same])
            later.require({move: self._sign}, low=digit + 1, only_if=[same_so_far, ~still_same])
            later.require_any([~still_same, same_so_far])
            same_so_far = still_same
        later.require_any([~same_so_far])
        return later
