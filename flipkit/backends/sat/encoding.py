"""One board of a Problem as clauses.

The unknowns are the presses of each move and, last, the common state of a uniform goal. Each is a binary number, and
each light that the goal looks at gives a row. With `closest`, each row has a literal that lets it fail.
"""

from collections.abc import Callable, Iterable
from itertools import accumulate, pairwise, product

import numpy as np

from flipkit.backends.sat.cnf import Clause, Cnf, Term, at_most
from flipkit.backends.sat.rows import MOST_RESIDUES, Row, reduced
from flipkit.backends.shared.limits import Limits
from flipkit.model.layout import MOST_EDGES, Array
from flipkit.model.problem import Problem, switch_of
from flipkit.model.symbols import ANY

MOST_CLAUSES = 50_000_000
MOST_COUNT = 2**48


def size_refusal(problem: Problem) -> str:
    """Why the clauses would be too many; empty if they are not."""
    if problem.wiring.size > MOST_EDGES:
        return "its lines stand for too many edges to list"
    if (most := max(problem.most_presses, default=0)) > MOST_COUNT:
        return f"a switch may need more than 2^{MOST_COUNT.bit_length() - 1} presses"
    k, (switch, light, _) = problem.distinct_states[-1], problem.edges
    seen = ~problem.locked[switch] & (problem.stops | (problem.goal[light] != ANY))
    terms = int(seen @ (1 + problem.reversible[switch])) + problem.lights * problem.uniform
    a_bit = 14 * k.bit_length() if problem.stops or k > MOST_RESIDUES else 4 if k == 2 else 5 * k
    if (clauses := (terms * a_bit + 28 * problem.switches) * most.bit_length()) > MOST_CLAUSES:
        return f"it would need about {clauses:,} clauses, and the limit is {MOST_CLAUSES:,}"
    return ""


class Encoding:
    """Writes the clauses to `add`. Variables 1, 2, ... are the bits of the moves' presses, lowest first."""

    def __init__(self, problem: Problem, board: Array, add: Callable[[Clause], object], limits: Limits) -> None:
        self._problem, switches = problem, list(map(switch_of, problem.moves))
        tops = [problem.most_presses[switch] for switch in switches] + [problem.modulus - 1] * problem.uniform
        firsts = list(accumulate(map(int.bit_length, tops), initial=1))
        self._unknowns = [range(first, end) for first, end in pairwise(firsts)]
        self.bits = self._unknowns[: len(switches)]
        self.cnf = cnf = Cnf(add, firsts[-1] - 1, limits)
        wanted = np.flatnonzero(problem.goal != ANY).tolist()
        excuses = {light: [cnf.variable()] if problem.closest else [] for light in wanted}
        self.variables = cnf.variables  # those that a model must tell
        self.cost = self._terms(enumerate(problem.costs[switches].tolist()))
        self.missed = [(literal, 1) for own in excuses.values() for literal in own]
        for at, (bits, top) in enumerate(zip(self._unknowns, tops, strict=True)):
            limits.check()
            is_backward = at < len(switches) and problem.moves[at] < 0  # nothing is gained by going both ways
            both_ways = ([-a, -b] for a, b in product(bits, self._unknowns[at - 1] if is_backward else ()))
            for clause in (*at_most(bits, top), *both_ways):
                add(clause)
        self._rows = []
        common = {len(switches): -1} if problem.uniform else {}
        lights = zip(self._steps(), board.tolist(), problem.goal.tolist(), problem.states.tolist(), strict=True)
        for light, (steps, start, goal, k) in enumerate(lights):
            if problem.stops and (goal == ANY or problem.closest):
                self._keep_within(steps, start, k)
            if goal != ANY:
                self._rows.append(Row(steps | common, goal - start, 0 if problem.stops else k))
                self._require(self._rows[-1], excuses[light])

    def add_reduced_rows(self) -> None:
        """They follow from the rows only where none of those may fail."""
        rows = [row for row in self._rows if row.modulus and not self.missed]
        for row in reduced(rows, len(self._unknowns), self.cnf.limits):
            self._require(row, [])

    def counts(self, model: set[int]) -> Array:
        counts = np.zeros(self._problem.switches, np.int64)
        for move, bits in zip(self._problem.moves, self.bits, strict=True):
            presses = sum(1 << place for place, bit in enumerate(bits) if bit in model)
            counts[switch_of(move)] += -presses if move < 0 else presses
        return counts

    def _steps(self) -> list[dict[int, int]]:
        """For each light, the step of each move."""
        steps: list[dict[int, int]] = [{} for _ in range(self._problem.lights)]
        for at, move in enumerate(self._problem.moves):
            self.cnf.limits.check()
            for light, step in zip(*map(np.ndarray.tolist, self._problem.effect(move)), strict=True):
                steps[light][at] = step
        return steps

    def _terms(self, amounts: Iterable[tuple[int, int]]) -> list[Term]:
        return [(bit, amount << place) for at, amount in amounts for place, bit in enumerate(self._unknowns[at])]

    def _keep_within(self, steps: dict[int, int], start: int, k: int) -> None:
        """All of a light's steps go one way, or order would matter."""
        room = start if min(steps.values(), default=0) < 0 else k - 1 - start
        for clause in at_most(self.cnf.binary(self._terms((at, abs(step)) for at, step in steps.items())), room):
            self.cnf.add(clause)

    def _require(self, row: Row, unless: list[int]) -> None:
        cnf, terms, k = self.cnf, self._terms(row.steps.items()), row.modulus
        if not k:
            literals = cnf.equal(terms, row.target)
        elif k <= MOST_RESIDUES:
            residue, target = cnf.residue(terms, k), row.target % k
            literals = [residue.get(target, -cnf.true), *(-own for value, own in residue.items() if value != target)]
        else:
            terms = [(bit, amount % k) for bit, amount in terms]
            turns = range((sum(amount for _, amount in terms) // k).bit_length())
            literals = cnf.equal(terms + [(cnf.variable(), -k << place) for place in turns], row.target % k)
        for literal in dict.fromkeys(literals):
            cnf.add([literal, *unless])
