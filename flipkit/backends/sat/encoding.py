"""One board of a Problem as clauses.

The unknowns are the presses of each move and, last, the common state of a uniform goal. Each is a binary number, and
each light that the goal looks at gives a row. With `closest`, each row has a literal that lets it fail.

Where a quota allows one press at most, as with a piece that is put down once, the group's presses that give a light the
same step are one term of its row. The solver can then reason that the piece covers a cell before it knows the place.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import accumulate, pairwise, product

import numpy as np

from flipkit.backends.sat.cnf import MOST_COUNTED, Clause, Cnf, Term, at_most
from flipkit.backends.sat.gauss_jordan import MOST_RESIDUES, Equation, reduced
from flipkit.backends.shared.work import Work
from flipkit.model.layout import MOST_EDGES, Array
from flipkit.model.problem import Problem, switch_of
from flipkit.model.requirements.inequalities import inequalities
from flipkit.model.symbols import ANY

MOST_CLAUSES = 50_000_000
MOST_COUNT = 2**48
ADDER_CLAUSES = 14  # in a full adder


def size_refusal(problem: Problem) -> str:
    """Why the clauses would be too many; empty if they are not."""
    if problem.wiring.size > MOST_EDGES:
        return "its lines stand for too many edges to list"
    most_presses = max(problem.most_presses, default=0)
    if most_presses > MOST_COUNT:
        return f"a switch may need more than 2^{MOST_COUNT.bit_length() - 1} presses"
    switch, light, _ = problem.edges
    is_encoded = ~problem.locked[switch] & (problem.stops | (problem.goal[light] != ANY))
    terms = int(is_encoded @ np.where(problem.reversible[switch], 2, 1))
    if problem.uniform:
        terms += problem.lights
    k = problem.distinct_states[-1]
    if problem.stops or k > MOST_RESIDUES:
        clauses_per_bit = ADDER_CLAUSES * k.bit_length()
    elif k == 2:
        clauses_per_bit = 4  # an exclusive or
    else:
        clauses_per_bit = 5 * k  # five for each value of a residue
    cost_clauses_per_bit = 2 * ADDER_CLAUSES * problem.switches
    quota_clauses_per_bit = 4 * int(np.minimum(problem.quotas.tops + 1, MOST_COUNTED)[problem.quotas.quota].sum())
    formula_clauses_per_bit = ADDER_CLAUSES * problem.requirements.terms * problem.requirements.size.bit_length()
    constraint_clauses_per_bit = quota_clauses_per_bit + formula_clauses_per_bit
    clauses = (terms * clauses_per_bit + cost_clauses_per_bit + constraint_clauses_per_bit) * most_presses.bit_length()
    if clauses > MOST_CLAUSES:
        return f"it would need about {clauses:,} clauses, and the limit is {MOST_CLAUSES:,}"
    return ""


class Encoding:
    """The variables, and with `write` the clauses, which go to `add`.

    Variables 1, 2, ... are the bits of the moves' presses, lowest first.

    Attributes:
        bits: For each move, the variables of its presses.
        variables: How many of the first variables it takes to read a solution from a model.
        cost: The terms of a solution's cost.
        missed: The terms of the number of lights that it misses; empty without `closest`.
    """

    def __init__(self, problem: Problem, add: Callable[[Clause], object]) -> None:
        self._problem = problem
        switches = list(map(switch_of, problem.moves))
        self._maxima = maxima = [problem.most_presses[switch] for switch in switches]
        if problem.uniform:
            maxima.append(problem.modulus - 1)
        first_bits = list(accumulate(map(int.bit_length, maxima), initial=1))
        self._unknowns = [range(first, end) for first, end in pairwise(first_bits)]  # the variables of each
        self.bits = self._unknowns[: len(switches)]
        self.cnf = Cnf(add, first_bits[-1] - 1)
        wanted = np.flatnonzero(problem.goal != ANY).tolist()
        self._excuses = {light: self.cnf.variable() for light in wanted} if problem.closest else {}
        self.variables = self.cnf.variables
        self.cost = self._terms(enumerate(problem.costs[switches].tolist()))
        self.missed = [(excuse, 1) for excuse in self._excuses.values()]
        self._rows: list[Equation] = []
        self._unknown_of = {move: unknown for unknown, move in enumerate(problem.moves)}
        quotas = problem.quotas
        once = quotas.disjoint(np.flatnonzero(quotas.most == 1))
        self._once_group = {unknown: quota for quota in once for unknown in self._counted_by(quota)}

    def write(self, board: Array) -> Work[None]:
        yield from self.write_constraints()
        yield from self._require_goal(board)

    def write_constraints(self) -> Work[None]:
        yield from self._require_ranges()
        yield from self._require_quotas()
        yield from self._require_inequalities()

    def _require_ranges(self) -> Work[None]:
        """No unknown passes its maximum, and no switch is pressed both ways, which would gain nothing."""
        moves = self._problem.moves
        for unknown, (bits, maximum) in enumerate(zip(self._unknowns, self._maxima, strict=True)):
            yield None
            for clause in at_most(bits, maximum):
                self.cnf.add(clause)
            if unknown < len(moves) and moves[unknown] < 0:  # a backward move comes right after the forward one
                for backward, forward in product(bits, self._unknowns[unknown - 1]):
                    self.cnf.add([-backward, -forward])

    def _counted_by(self, quota: int) -> list[int]:
        """The unknowns whose presses the quota counts."""
        return [self._unknown_of[move] for move in self._problem.moves_counted_by(quota)]

    def _require_quotas(self) -> Work[None]:
        quotas = self._problem.quotas
        for quota, (least, most) in enumerate(zip(quotas.least.tolist(), quotas.most.tolist(), strict=True)):
            yield None
            presses = self._terms((unknown, 1) for unknown in self._counted_by(quota))
            yield from self.cnf.require_between(presses, least, most)

    def _require_inequalities(self) -> Work[None]:
        indicators: dict[int, int] = {}  # the literal of each
        for factors, least, indicator in inequalities(self._problem):
            yield None
            amounts = (pair for each, factor in factors.items() for pair in ((each, factor), (~each, -factor)))
            terms = self._terms(
                (self._unknown_of[move], amount) for move, amount in amounts if move in self._unknown_of
            )
            terms += [(indicators[each], factor) for each, factor in factors.items() if each in indicators]
            holds = yield from self.cnf.at_least(terms, least)
            if indicator is None:
                self.cnf.add([holds])
            else:
                indicators[indicator] = holds

    def split_cost(self) -> tuple[int, list[Term]]:
        """The cost as a part that every solution pays, and the terms of the rest.

        A quota of exactly n presses costs n times its cheapest press, and then what each press costs above that.
        """
        problem, quotas = self._problem, self._problem.quotas
        costs = problem.costs[list(map(switch_of, problem.moves))]
        fixed = 0
        for quota in quotas.disjoint(np.flatnonzero(quotas.least == quotas.most)):
            if unknowns := self._counted_by(quota):
                fixed += int(quotas.least[quota] * costs[unknowns].min())
                costs[unknowns] -= costs[unknowns].min()
        return fixed, self._terms((unknown, cost) for unknown, cost in enumerate(costs.tolist()) if cost)

    def _require_goal(self, board: Array) -> Work[None]:
        """Each light ends at the goal, unless it has an excuse and that is true."""
        problem = self._problem
        less_common_state = {len(problem.moves): -1} if problem.uniform else {}
        every_step = yield from self._steps()
        lights = zip(every_step, board.tolist(), problem.goal.tolist(), problem.states.tolist(), strict=True)
        for light, (steps, start, goal, k) in enumerate(lights):
            if problem.stops and (goal == ANY or problem.closest):
                yield from self._keep_within(steps, start, k)
            if goal != ANY:
                row = Equation(steps | less_common_state, goal - start, 0 if problem.stops else k)
                self._rows.append(row)
                yield from self._require(row, unless=[self._excuses[light]] if problem.closest else [])

    def add_reduced_rows(self) -> Work[None]:
        """Add the rows in reduced form too. That is sound only for congruences, and only if none of them may fail."""
        rows = [row for row in self._rows if row.modulus and not self.missed]
        for row in (yield from reduced(rows, len(self._unknowns))):
            yield from self._require(row, [])

    def objection(self, model: set[int]) -> Clause | None:
        """No clause can say what a user's function does. So if one fails, this clause rules out the model's counts."""
        requirements = self._problem.requirements
        if not requirements.functions or requirements.meet_functions(self.counts(model)):
            return None
        return [-self.cnf.true, *(-bit if bit in model else bit for bits in self.bits for bit in bits)]

    def counts(self, model: set[int]) -> Array:
        """Each switch's count, from the literals that are true."""
        counts = np.zeros(self._problem.switches, np.int64)
        for move, bits in zip(self._problem.moves, self.bits, strict=True):
            presses = sum(1 << place for place, bit in enumerate(bits) if bit in model)
            counts[switch_of(move)] += -presses if move < 0 else presses
        return counts

    def _steps(self) -> Work[list[dict[int, int]]]:
        """For each light, the step of each move."""
        steps: list[dict[int, int]] = [{} for _ in range(self._problem.lights)]
        for unknown, move in enumerate(self._problem.moves):
            yield None
            for light, step in zip(*map(np.ndarray.tolist, self._problem.effect(move)), strict=True):
                steps[light][unknown] = step
        return steps

    def _terms(self, amounts: Iterable[tuple[int, int]]) -> list[Term]:
        """A sum of unknowns, each times its amount, as a term for each of their bits."""
        return [
            (bit, amount << place) for unknown, amount in amounts for place, bit in enumerate(self._unknowns[unknown])
        ]

    def _row_terms(self, steps: dict[int, int], k: int) -> list[Term]:
        """As `_terms`, but equal steps of which a quota allows only one are one term. k is 0 for an exact sum."""
        terms: list[Term] = []
        exclusive = defaultdict[tuple[int, int], list[int]](list)  # by quota and step
        for unknown, step in steps.items():
            if unknown in self._once_group and self._unknowns[unknown]:
                exclusive[self._once_group[unknown], step % k if k else step] += self._unknowns[unknown]
            else:
                terms += self._terms([(unknown, step)])
        return terms + [(self.cnf.any_of(bits), step) for (_, step), bits in exclusive.items()]

    def _keep_within(self, steps: dict[int, int], start: int, k: int) -> Work[None]:
        """Keep a light from passing its ends. All its steps go one way, since otherwise order would matter."""
        room = start if min(steps.values(), default=0) < 0 else k - 1 - start
        distance = yield from self.cnf.binary(self._terms((unknown, abs(step)) for unknown, step in steps.items()))
        for clause in at_most(distance, room):
            self.cnf.add(clause)

    def _require(self, row: Equation, unless: list[int]) -> Work[None]:
        """The row holds, unless one of those literals does."""
        cnf, k = self.cnf, row.modulus
        terms = self._row_terms(row.steps, k)
        if not k:
            literals = yield from cnf.equal(terms, row.target)
        elif k <= MOST_RESIDUES:
            residue = yield from cnf.residue(terms, k)
            target = row.target % k
            literals = [residue.get(target, -cnf.true)]
            literals += [-literal for value, literal in residue.items() if value != target]
        else:  # the sum is the target plus k times a new binary number
            terms = [(bit, amount % k) for bit, amount in terms]
            most_turns = sum(amount for _, amount in terms) // k
            less_turns = [(cnf.variable(), -k << place) for place in range(most_turns.bit_length())]
            literals = yield from cnf.equal(terms + less_turns, row.target % k)
        for literal in dict.fromkeys(literals):
            cnf.add([literal, *unless])
