"""The minimisation loop and the tie-break, on one incremental solver for each board."""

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

Model = set[int]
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
        if (model := self._minimise(oracle, encoding, encoding.cost, found, progress.proved)) is None:
            yield Outcome(self.backend, reason="a SAT solver")
            return
        for cheapest in [model] if self.problem.tie_break == "any" else self._in_order(oracle, encoding, model):
            yield Outcome(self.backend, encoding.counts(cheapest))

    def _minimise(
        self, oracle: Oracle, encoding: Encoding, terms: list[Term], found: Found, proved: Proved
    ) -> Model | None:
        """Add clauses that leave only the models of least sum, and give one. Ask for a better until there is none."""
        if (model := oracle.model([], encoding.variables)) is None:
            return None
        found(model)
        within = cost_bound(encoding.cnf, terms)
        while (least := total(terms, model)) and (better := oracle.model([within(least - 1)], encoding.variables)):
            found(model := better)
        proved(least)
        oracle.add([within(least)])
        return model

    def _found(self, encoding: Encoding, progress: Progress, model: Model) -> None:
        progress.found(self.backend, encoding.counts(model), total(encoding.cost, model), total(encoding.missed, model))

    def _in_order(self, oracle: Oracle, encoding: Encoding, model: Model | None) -> Iterator[Model]:
        """Every model: fix each bit as the tie-break prefers while a model remains, then backtrack."""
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
                if literal * sign > 0 and (model := oracle.model([*fixed, -literal], encoding.variables)):
                    fixed.append(-literal)
