"""One board of a Problem as clauses.

The unknowns are the counts of the unlocked switches and, last, the common state of a uniform goal. Each is a binary
number, and each light that the goal looks at gives a row.
"""

from collections.abc import Callable, Iterable

import numpy as np

from flipkit.backends.base import Support
from flipkit.backends.limits import Limits
from flipkit.backends.sat.cnf import Clause, Cnf, Term, at_most
from flipkit.backends.sat.rows import Row, reduced
from flipkit.model.layout import Array
from flipkit.model.problem import Problem
from flipkit.model.symbols import ANY

MOST_CLAUSES = 50_000_000


def encodable(problem: Problem) -> Support:
    k, (switch, light, _) = problem.states, problem.edges
    terms = np.count_nonzero(~problem.locked[switch] & (problem.goal[light] != ANY)) + problem.lights * problem.uniform
    clauses = (int(terms) * (4 if k == 2 else 5 * k) + 28 * problem.switches) * (k - 1).bit_length()
    if clauses > MOST_CLAUSES:
        return Support(f"it would need about {clauses:,} clauses, and the limit is {MOST_CLAUSES:,}")
    return Support()


class Encoding:
    """Writes the clauses to `add`. Variables 1, 2, ... are the bits of the counts, lowest first."""

    def __init__(self, problem: Problem, board: Array, add: Callable[[Clause], object], limits: Limits) -> None:
        self._problem, k = problem, problem.states
        self.switches: list[int] = np.flatnonzero(~problem.locked).tolist()
        width, unknowns = (k - 1).bit_length(), len(self.switches) + problem.uniform
        self._unknowns = [range(1 + at * width, 1 + (at + 1) * width) for at in range(unknowns)]
        self.bits = self._unknowns[: len(self.switches)]
        self.cost = self._terms(enumerate(problem.costs[self.switches].tolist()))
        self.cnf = Cnf(add, unknowns * width, limits)
        self.variables = self.cnf.variables  # those that a model must tell
        for bits in self._unknowns:
            limits.check()
            for clause in at_most(bits, k - 1):
                add(clause)
        self._rows = self._rows_of(board, limits)
        for row in self._rows:
            self._require(row)

    def add_reduced_rows(self) -> None:
        for row in reduced(self._rows, len(self._unknowns), self.cnf.limits):
            self._require(row)

    def counts(self, model: set[int]) -> Array:
        counts = np.zeros(self._problem.switches, np.uint8)
        counts[self.switches] = [
            sum(1 << place for place, bit in enumerate(bits) if bit in model) for bits in self.bits
        ]
        return counts

    def _rows_of(self, board: Array, limits: Limits) -> list[Row]:
        problem, unknown_of = self._problem, {switch: at for at, switch in enumerate(self.switches)}
        common = {len(self.switches): -1} if problem.uniform else {}
        steps = [dict(common) for _ in range(problem.lights)]
        for switch, light, step in zip(*(column.tolist() for column in problem.edges), strict=True):
            limits.check()
            if switch in unknown_of:
                steps[light][unknown_of[switch]] = step
        lights = zip(steps, board.tolist(), problem.goal.tolist(), strict=True)
        return [Row(own, goal - start, problem.states) for own, start, goal in lights if goal != ANY]

    def _terms(self, amounts: Iterable[tuple[int, int]]) -> list[Term]:
        return [(bit, amount << place) for at, amount in amounts for place, bit in enumerate(self._unknowns[at])]

    def _require(self, row: Row) -> None:
        cnf, target = self.cnf, row.target % row.modulus
        residue = cnf.residue(self._terms(row.steps.items()), row.modulus)
        others = (-literal for value, literal in residue.items() if value != target)
        for literal in {residue.get(target, -cnf.true), *others}:
            cnf.add([literal])
