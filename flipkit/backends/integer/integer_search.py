"""Minimise the cost of reaching the goal, and then break the tie.

With `closest`, a board that cannot reach the goal gets a second program, in which lights may be missed. Their number
is minimised first, and then the cost.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from flipkit.backends.integer import free_counts, lattice
from flipkit.backends.integer.congruences import Congruence, Steps, congruences, shortened, steps_by_light
from flipkit.backends.shared import tuning
from flipkit.backends.shared.best import Best, Outcome
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.work import Forecast, Stage, Stream, Work, mapped
from flipkit.model.layout import Array
from flipkit.model.problem import Problem

if TYPE_CHECKING:
    from flipkit.backends.integer.program import Program
    from flipkit.backends.shared.cp_sat import Terms, Values


def outcomes(problem: Problem, board: Array, best: Best, limits: Limits) -> Stream[Outcome]:
    if free_counts.suits(problem) and (listed := free_counts.cheapest(problem, board)) is not None:
        yield Stage("free counts", "the equations leave few counts free")
        yield from (Outcome("integer", np.array(counts, np.int64)) for counts in listed)
        if not listed:
            yield Outcome("integer", reason="integer programming")
        return
    search = _Search(problem, (yield from steps_by_light(problem)), board, best, limits)
    cheapest = yield from search.to_the_goal()
    if cheapest is None and problem.closest:
        cheapest = yield from search.to_the_closest()
    if cheapest is None:
        yield Outcome("integer", reason="integer programming")
        return
    program, values = cheapest
    if problem.tie_break == "any":
        yield Outcome("integer", program.counts(values))
        return
    from flipkit.backends.integer.lexicographic import Ties

    in_order = Ties(program, problem.prefers_more_presses, limits).in_order(values)
    yield from mapped(lambda solution: Outcome("integer", program.counts(solution)), in_order)


class _Search:
    """The search of one board. It ends with one cheapest solution, and a Program that allows only the cheapest."""

    def __init__(self, problem: Problem, rows: list[Steps], board: Array, best: Best, limits: Limits) -> None:
        self._problem, self._rows, self._board, self._best, self._limits = problem, rows, board, best, limits

    def to_the_goal(self) -> Work["tuple[Program, Values] | None"]:
        """A cheapest solution that reaches the goal, or None if there is none."""
        problem = self._problem
        coset = None
        system = [] if problem.stops else congruences(problem, self._rows, self._board)
        if lattice.suits(problem):
            yield Stage("lattice")
            if (coset := (yield from lattice.solutions(problem, system))) is None:
                return None
            counts = np.zeros(problem.switches, np.int64)
            counts[~problem.locked] = coset.origin
            if problem.allows(counts[None]):
                self._best.found("integer", counts, int(problem.cost_of(counts)))
        elif not problem.stops:
            system = yield from self._shortened(system)
        most_presses = self._most_presses()
        coset_and_box = None if coset is None else (yield from self._for_search(coset, most_presses))
        program = yield from self._program(most_presses)
        if coset_and_box is not None:
            yield from program.require_coset(*coset_and_box)
        elif problem.stops:
            yield from program.require_goal(self._rows, self._board, may_miss=False)
        else:
            yield from program.require_congruences(system)
        values = yield from self._minimise(program, program.cost, None, self._best.proved)
        return None if values is None else (program, values)

    def to_the_closest(self) -> Work["tuple[Program, Values] | None"]:
        """The cheapest of the solutions that miss the fewest lights, given that none reaches the goal."""
        best = self._best
        best.proved(missed_bound=1)
        program = yield from self._program(self._problem.most_presses)
        yield from program.require_goal(self._rows, self._board, may_miss=True)
        program.model.require(program.missed, low=1)
        values = yield from self._minimise(program, program.missed, None, lambda bound: best.proved(missed_bound=bound))
        if values is None:
            return None  # no presses keep the constraints
        values = yield from self._minimise(program, program.cost, values, best.proved)
        return None if values is None else (program, values)

    def _shortened(self, system: list[Congruence]) -> Work[list[Congruence]]:
        """Only this can tell whether a dense puzzle suits CP-SAT, so it comes before the time to load that is spent."""
        switches = self._problem.switches
        short = yield from shortened(system, switches)
        if self._problem.linear:
            before, after = (sum(len(row.steps) for row in rows) for rows in (system, short))
            has_become_sparse = after <= tuning.SPARSE * switches < before
            is_ideal = has_become_sparse and switches > tuning.FAR_UNDERDETERMINED * len(short)
            yield Forecast(round=tuning.CP_SAT_LOADING, weight=tuning.IDEAL if is_ideal else None)
        return short

    def _most_presses(self) -> list[int]:
        """No switch is pressed so often that it alone would cost more than a known solution."""
        problem, known_cost = self._problem, self._best.cost
        if self._best.solution is None or self._best.missed:
            return problem.most_presses
        costs = problem.costs.tolist()
        return [min(most, known_cost // cost) for most, cost in zip(problem.most_presses, costs, strict=True)]

    def _for_search(
        self, coset: lattice.Coset, most_presses: list[int]
    ) -> Work[tuple[lattice.Coset, lattice.Box] | None]:
        unlocked = np.flatnonzero(~self._problem.locked)
        high = np.array([most_presses[switch] for switch in unlocked])
        counts = lattice.Box(np.where(self._problem.reversible[unlocked], -high, 0), high)
        return lattice.for_search(coset, self._problem.costs[unlocked], counts)

    def _program(self, most_presses: list[int]) -> Work["Program"]:
        yield Stage("cp-sat")
        from flipkit.backends.integer.program import Program

        program = Program(self._problem, most_presses)
        yield from program.require_presses()
        return program

    def _minimise(
        self, program: "Program", objective: "Terms", start: "Values | None", proved: Callable[[int], None]
    ) -> Work["Values | None"]:
        """Values of least objective. From then on, the program allows no others."""
        from flipkit.backends.shared.cp_sat import value_of

        def found(values: "Values") -> None:
            cost, missed = value_of(program.cost, values), value_of(program.missed, values)
            self._best.found("integer", program.counts(values), cost, missed)

        values = yield from program.model.minimise(objective, self._limits, start, found, proved)
        if values is not None:
            program.model.require(objective, high=value_of(objective, values))
        return values
