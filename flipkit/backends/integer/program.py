"""One board as a model for CP-SAT. Its first variables are the presses of each move, in tie-break order."""

import numpy as np

from flipkit.backends.integer.congruences import Congruence
from flipkit.backends.integer.lattice import Box, Coset
from flipkit.backends.shared.cp_sat import Model, Terms, Values
from flipkit.backends.shared.tuning import FEW_STATES
from flipkit.backends.shared.work import Work
from flipkit.model.layout import Array
from flipkit.model.problem import Problem, switch_of
from flipkit.model.requirements.inequalities import inequalities
from flipkit.model.symbols import ANY


class Program:
    """`require_presses` makes the variables of the moves. One of the other `require_` methods then adds the goal."""

    def __init__(self, problem: Problem, most_presses: list[int]) -> None:
        """`most_presses` has the most presses, one way, of each switch."""
        self._problem = problem
        self.model = Model()
        self._ranges: list[tuple[int, int]] = []  # of each variable
        self._variable_of = {move: variable for variable, move in enumerate(problem.moves)}
        switches = list(map(switch_of, problem.moves))
        self.most_presses = [most_presses[switch] for switch in switches]  # for each move
        self.cost: Terms = dict(enumerate(problem.costs[switches].tolist()))
        self.missed: Terms = {}  # the number of lights that are missed

    def require_presses(self) -> Work[None]:
        """Each move is made a number of times that is within its range, the quotas and the requirements."""
        problem, quotas = self._problem, self._problem.quotas
        for most in self.most_presses:
            yield None
            self._variable(0, most)
        for quota, (least, most) in enumerate(zip(quotas.least.tolist(), quotas.most.tolist(), strict=True)):
            yield None
            self.model.require({self._variable_of[move]: 1 for move in problem.moves_counted_by(quota)}, least, most)
        yield from self._require_inequalities()

    def _require_inequalities(self) -> Work[None]:
        indicators: dict[int, int] = {}  # the variable of each
        for factors, least, indicator in inequalities(self._problem):
            yield None
            terms = self._change(factors) | {indicators[each]: factors[each] for each in factors if each in indicators}
            if indicator is None:
                self.model.require(terms, low=least)
            else:
                holds = indicators[indicator] = self._variable(0, 1)
                self.model.require(terms, low=least, only_if=[holds])
                self.model.require(terms, high=least - 1, only_if=[~holds])

    def counts(self, values: Values) -> Array:
        """Each switch's count, from the values of the variables."""
        moves = np.array(self._problem.moves, np.int64)
        return self._problem.counts_of(moves, np.array(values[: len(moves)], np.int64))

    def require_coset(self, coset: Coset, box: Box) -> Work[None]:
        """The counts are in the coset. The search halves the range of each multiplier in turn."""
        multipliers = list(map(self._variable, *box))
        unlocked = np.flatnonzero(~self._problem.locked).tolist()
        for switch, origin, column in zip(unlocked, coset.origin.tolist(), coset.basis.T.tolist(), strict=True):
            yield None
            along_basis = {y: -entry for y, entry in zip(multipliers, column, strict=True) if entry}
            self.model.require(self._change({switch: 1}) | along_basis, origin, origin)
        self.model.bisect_first(multipliers)

    def require_congruences(self, system: list[Congruence]) -> Work[None]:
        """Each sum is its target plus a multiple of its modulus."""
        # With few states, presolving costs more than it saves.
        self.model.presolves = self._problem.distinct_states[-1] > FEW_STATES
        for steps, target, k in system:
            yield None
            change = self._change(steps)
            least, most = self._span(change)
            turns = self._variable((least - target) // k, (most - target) // k)
            self.model.require(change | {turns: -k}, target, target)

    def require_goal(self, rows: list[dict[int, int]], board: Array, may_miss: bool) -> Work[None]:
        """A light ends at its start plus its steps, less a whole number of turns if it wraps.

        With `may_miss`, each light also has a variable that is 1 where it is excused from the goal.
        """
        problem = self._problem
        less_common_state = {self._variable(0, problem.modulus - 1): -1} if problem.uniform else {}
        lights = zip(rows, board.tolist(), problem.goal.tolist(), problem.states.tolist(), strict=True)
        for row, start, goal, k in lights:
            yield None
            change = self._change(row)
            if goal == ANY:
                if problem.stops:
                    self.model.require(change, -start, k - 1 - start)
                continue
            if not problem.stops:
                least, most = self._span(change)
                turns = self._variable((start + least) // k, (start + most) // k)
                change[turns] = -k
            unless_excused = []
            if may_miss:
                excused = self._variable(0, 1)
                self.missed[excused] = 1
                unless_excused = [~excused]
                self.model.require(change, -start, k - 1 - start)
            self.model.require(change | less_common_state, goal - start, goal - start, only_if=unless_excused)

    def _change(self, steps: dict[int, int]) -> Terms:
        """The sum of each switch's count times its step, in terms of the variables of the moves."""
        terms: Terms = {}
        for switch, step in steps.items():
            for move, signed_step in (switch, step), (~switch, -step):
                if move in self._variable_of:
                    terms[self._variable_of[move]] = signed_step
        return terms

    def _variable(self, low: int, high: int) -> int:
        self._ranges.append((low, high))
        return self.model.variable(low, high)

    def _span(self, terms: Terms) -> tuple[int, int]:
        """The least and the greatest value of the sum that the variables' ranges allow."""
        ends = [sorted(end * coefficient for end in self._ranges[variable]) for variable, coefficient in terms.items()]
        return sum(least for least, _ in ends), sum(most for _, most in ends)
