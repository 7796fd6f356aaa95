"""The minimisation loop and the tie-break, on one incremental solver for each board.

Each model is a solution. The solver is asked for a cheaper one until it proves that there is none, so the last was a
cheapest. With `closest`, the number of lights missed is minimised first in the same way.
"""

from collections.abc import Callable, Iterator
from functools import partial

from flipkit.backends.sat.cnf import Term
from flipkit.backends.sat.cost_bound import cost_bound
from flipkit.backends.sat.encoding import Encoding
from flipkit.backends.sat.oracle import Oracle
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.progress import Progress
from flipkit.backends.shared.prover import Outcome, Prover
from flipkit.model.layout import Array

Model = set[int]  # the literals that are true
Found = Callable[[Model], None]
Proved = Callable[[int], None]


def total(terms: list[Term], model: Model) -> int:
    return sum(amount for literal, amount in terms if literal in model)


class Sat(Prover):
    backend = "sat"

    def outcomes(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Outcome]:
        oracle = Oracle(limits, progress.stats)
        encoding = Encoding(self.problem, board, oracle.add, limits)
        encoding.add_reduced_rows()
        found = partial(self._found, encoding, progress)
        if encoding.missed:
            self._minimise(oracle, encoding, encoding.missed, found, progress.proved_missed)
        fixed_cost, other_cost = encoding.split_cost()
        model = self._minimise(oracle, encoding, other_cost, found, lambda bound: progress.proved(fixed_cost + bound))
        if model is None:
            yield Outcome(self.backend, reason="a SAT solver")
            return
        models = [model] if self.problem.tie_break == "any" else self._in_order(oracle, encoding, model)
        for cheapest in models:
            yield Outcome(self.backend, encoding.counts(cheapest))

    def _minimise(
        self, oracle: Oracle, encoding: Encoding, terms: list[Term], found: Found, proved: Proved
    ) -> Model | None:
        """A model of least sum, or None if there is no model. From then on, the solver allows no greater sum."""
        if (model := oracle.model([], encoding.variables)) is None:
            return None
        found(model)
        within = cost_bound(encoding.cnf, terms)
        least = total(terms, model)
        while least > 0:
            better = oracle.model([within(least - 1)], encoding.variables)
            if better is None:
                break
            model = better
            found(model)
            least = total(terms, model)
        proved(least)
        oracle.add([within(least)])
        return model

    def _found(self, encoding: Encoding, progress: Progress, model: Model) -> None:
        progress.found(self.backend, encoding.counts(model), total(encoding.cost, model), total(encoding.missed, model))

    def _in_order(self, oracle: Oracle, encoding: Encoding, model: Model | None) -> Iterator[Model]:
        """Every model in tie-break order, given any one.

        Each bit in turn is fixed as the tie-break prefers if some model allows that, and otherwise the other way. To
        reach the next model, it backtracks to the last bit that has its preferred value and can take the other.
        """
        sign = 1 if self.problem.prefers_more_presses else -1
        preferred = [sign * bit for bits in encoding.bits for bit in reversed(bits)]
        fixed: list[int] = []
        while model is not None:
            for literal in preferred[len(fixed) :]:
                if literal not in model:
                    model = oracle.model([*fixed, literal], encoding.variables) or model
                fixed.append(literal if literal in model else -literal)
            yield model
            model = None
            while fixed and model is None:
                literal = fixed.pop()
                was_preferred = literal * sign > 0
                if was_preferred:
                    model = oracle.model([*fixed, -literal], encoding.variables)
                    if model is not None:
                        fixed.append(-literal)
