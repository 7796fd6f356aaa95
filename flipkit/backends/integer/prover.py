"""Minimise the cost of reaching the goal, and then break the tie.

With `closest`, a board that cannot reach the goal gets a second program, in which lights may be missed. Their number
is minimised first, and then the cost.
"""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from flipkit.backends.integer import lattice
from flipkit.backends.integer.rows import congruences, shortened, steps_by_light
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.progress import Progress
from flipkit.backends.shared.prover import Outcome, Prover
from flipkit.model.layout import Array
from flipkit.model.problem import Problem

if TYPE_CHECKING:
    from flipkit.backends.integer.program import Program
    from flipkit.backends.shared.cp_sat import Terms, Values


class Integer(Prover):
    backend = "integer"
    can_pause = False

    def outcomes(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Outcome]:
        search = _Search(self.problem, board, limits, progress)
        cheapest = search.to_the_goal()
        if cheapest is None and self.problem.closest:
            cheapest = search.to_the_closest()
        if cheapest is None:
            yield Outcome(self.backend, reason="integer programming")
            return
        program, values = cheapest
        if self.problem.tie_break == "any":
            yield Outcome(self.backend, program.counts(values))
            return
        from flipkit.backends.integer.ties import Ties

        for solution in Ties(program, self.problem.prefers_more_presses, limits, progress.stats).in_order(values):
            yield Outcome(self.backend, program.counts(solution))


class _Search:
    """The search of one board. It ends with one cheapest solution, and a Program that allows only the cheapest."""

    def __init__(self, problem: Problem, board: Array, limits: Limits, progress: Progress) -> None:
        self._problem, self._board, self._limits, self._progress = problem, board, limits, progress
        self._rows = steps_by_light(problem, limits)

    def to_the_goal(self) -> "tuple[Program, Values] | None":
        """A cheapest solution that reaches the goal, or None if there is none."""
        problem = self._problem
        coset = None
        system = [] if problem.stops else congruences(problem, self._rows, self._board)
        if lattice.suits(problem):
            self._progress.stats.begin("lattice")
            if (coset := lattice.solutions(problem, system, self._limits)) is None:
                return None
            counts = np.zeros(problem.switches, np.int64)
            counts[~problem.locked] = coset.origin
            if problem.quotas.are_kept(counts[None]):
                self._progress.found(Integer.backend, counts, int(abs(counts) @ problem.costs))
        most_presses = self._most_presses()
        coset_and_box = None if coset is None else self._for_search(coset, most_presses)
        program = self._program(most_presses)
        if coset_and_box is not None:
            program.require_coset(*coset_and_box)
        elif problem.stops:
            program.require_goal(self._rows, self._board, may_miss=False)
        else:
            program.require_congruences(shortened(system, problem.switches, self._limits))
        values = self._minimise(program, program.cost, None, self._progress.proved)
        return None if values is None else (program, values)

    def to_the_closest(self) -> "tuple[Program, Values] | None":
        """The cheapest of the solutions that miss the fewest lights, given that none reaches the goal."""
        self._progress.proved_missed(1)
        program = self._program(self._problem.most_presses)
        program.require_goal(self._rows, self._board, may_miss=True)
        program.model.require(program.missed, low=1)
        if (values := self._minimise(program, program.missed, None, self._progress.proved_missed)) is None:
            return None  # no presses keep the quotas
        values = self._minimise(program, program.cost, values, self._progress.proved)
        return None if values is None else (program, values)

    def _most_presses(self) -> list[int]:
        """No switch is pressed so often that it alone would cost more than a known solution."""
        problem, known_cost = self._problem, self._progress.cost
        if known_cost is None or self._progress.missed:
            return problem.most_presses
        costs = problem.costs.tolist()
        return [min(most, known_cost // cost) for most, cost in zip(problem.most_presses, costs, strict=True)]

    def _for_search(self, coset: lattice.Coset, most_presses: list[int]) -> tuple[lattice.Coset, lattice.Box] | None:
        unlocked = np.flatnonzero(~self._problem.locked)
        high = np.array([most_presses[switch] for switch in unlocked])
        counts = lattice.Box(np.where(self._problem.reversible[unlocked], -high, 0), high)
        return lattice.for_search(coset, self._problem.costs[unlocked], counts, self._limits)

    def _program(self, most_presses: list[int]) -> "Program":
        self._progress.stats.begin("cp-sat")
        from flipkit.backends.integer.program import Program

        return Program(self._problem, most_presses, self._limits)

    def _minimise(
        self, program: "Program", objective: "Terms", start: "Values | None", proved: Callable[[int], None]
    ) -> "Values | None":
        """Values of least objective. From then on, the program allows no others."""
        from flipkit.backends.shared.cp_sat import value_of

        def found(values: "Values") -> None:
            cost, missed = value_of(program.cost, values), value_of(program.missed, values)
            self._progress.found(Integer.backend, program.counts(values), cost, missed)

        values = program.model.minimise(objective, self._limits, self._progress.stats, start, found, proved)
        if values is not None:
            program.model.require(objective, high=value_of(objective, values))
        return values
