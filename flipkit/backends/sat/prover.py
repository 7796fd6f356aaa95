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
from flipkit.model.result import Round, Trail

Model = set[int]  # the literals that are true
Keep = Callable[[Round, Model | None], None]  # is told of each round, and of the model that it found


def total(terms: list[Term], model: Model) -> int:
    return sum(amount for literal, amount in terms if literal in model)


def _minimise(oracle: Oracle, encoding: Encoding, fixed: int, terms: list[Term], keep: Keep) -> Model | None:
    """A model with the least sum of `fixed` and the terms, if there is any. From then on, no greater sum is allowed."""

    def ask(at_most: int | None, assumptions: list[int]) -> Model | None:
        reply = oracle.model(assumptions, encoding.variables)
        keep(Round(at_most, None if reply is None else fixed + total(terms, reply)), reply)
        return reply

    if (model := ask(None, [])) is None:
        return None
    within = cost_bound(encoding.cnf, terms)
    while (least := total(terms, model)) > 0:
        if (better := ask(fixed + least - 1, [within(least - 1)])) is None:
            break
        model = better
    oracle.add([within(least)])
    return model


class Sat(Prover):
    backend = "sat"

    def outcomes(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Outcome]:
        oracle = Oracle(limits, progress.stats)
        encoding = Encoding(self.problem, board, oracle.add, limits)
        encoding.add_reduced_rows()
        miss_rounds: list[Round] = []
        cost_rounds: list[Round] = []

        def keep(rounds: list[Round], latest: Round, reply: Model | None) -> None:
            rounds.append(latest)
            progress.trail = Trail(tuple(miss_rounds), tuple(cost_rounds))
            if reply is not None:
                cost, missed = total(encoding.cost, reply), total(encoding.missed, reply)
                progress.found(self.backend, encoding.counts(reply), cost, missed)

        if encoding.missed and (model := _minimise(oracle, encoding, 0, encoding.missed, partial(keep, miss_rounds))):
            progress.proved_missed(total(encoding.missed, model))
        model = _minimise(oracle, encoding, *encoding.split_cost(), partial(keep, cost_rounds))
        if model is None:
            yield Outcome(self.backend, reason="a SAT solver")
            return
        progress.proved(total(encoding.cost, model))
        models = [model] if self.problem.tie_break == "any" else self._in_order(oracle, encoding, model)
        for cheapest in models:
            yield Outcome(self.backend, encoding.counts(cheapest))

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
