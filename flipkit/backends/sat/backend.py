"""The minimisation loop and the tie-break, on one incremental solver for each board."""

from collections.abc import Iterator

from flipkit.backends.base import Backend, Outcome, Support
from flipkit.backends.limits import Limits
from flipkit.backends.progress import Progress
from flipkit.backends.sat.cost_bound import cost_bound
from flipkit.backends.sat.encoding import Encoding, encodable
from flipkit.backends.sat.oracle import Oracle
from flipkit.model.layout import Array
from flipkit.model.problem import Problem

Model = set[int]


class Sat(Backend):
    name = "sat"
    method = "tightening"

    @classmethod
    def supports(cls, problem: Problem) -> Support:
        return encodable(problem)

    def outcomes(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Outcome]:
        progress.stats.begin(self.method)
        oracle = Oracle(limits, progress.stats)
        encoding = Encoding(self.problem, board, oracle.add, limits)
        model = self.minimise(oracle, encoding, progress)
        if model is None:
            yield Outcome(self.name)
            return
        for cheapest in self._in_order(oracle, encoding, model):
            yield Outcome(self.name, encoding.counts(cheapest))

    def minimise(self, oracle: Oracle, encoding: Encoding, progress: Progress) -> Model | None:
        """Add clauses that leave only the cheapest solutions, and give one. Ask for a cheaper until there is none."""
        encoding.add_reduced_rows()
        if (model := oracle.model([], encoding.variables)) is None:
            return None
        cost = self.found(encoding, model, progress)
        within = cost_bound(encoding.cnf, encoding.cost)
        while cost and (cheaper := oracle.model([within(cost - 1)], encoding.variables)):
            model, cost = cheaper, self.found(encoding, cheaper, progress)
        progress.proved(cost)
        oracle.add([within(cost)])
        return model

    def found(self, encoding: Encoding, model: Model, progress: Progress) -> int:
        cost = sum(amount for bit, amount in encoding.cost if bit in model)
        progress.found(self.name, encoding.counts(model), cost)
        return cost

    def _in_order(self, oracle: Oracle, encoding: Encoding, model: Model | None) -> Iterator[Model]:
        """Every model: fix each bit as the tie-break prefers while a model remains, then backtrack."""
        sign = 1 if self.problem.greatest else -1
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
