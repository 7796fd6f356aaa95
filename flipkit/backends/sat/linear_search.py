"""Linear search from above, and then the tie-break, on one incremental solver for each board.

Each model is a solution. The solver is asked for a cheaper one until it proves that there is none, so the last was a
cheapest. With `closest`, the number of lights missed is minimised first in the same way.
"""

from collections.abc import Callable
from functools import partial

from flipkit.backends.sat.cnf import Term
from flipkit.backends.sat.encoding import Encoding
from flipkit.backends.sat.oracle import Model, Oracle, preferring
from flipkit.backends.shared.best import Best, Outcome
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.work import Stream, Work, mapped
from flipkit.model.layout import Array
from flipkit.model.problem import Problem
from flipkit.model.result import Round, Trail

Keep = Callable[[Round, Model | None], None]  # is told of each round, and of the model that it found


def total(terms: list[Term], model: Model) -> int:
    return sum(amount for literal, amount in terms if literal in model)


def outcomes(problem: Problem, board: Array, best: Best, limits: Limits) -> Stream[Outcome]:
    oracle = Oracle()
    encoding = Encoding(problem, oracle.add)
    yield from encoding.write(board)
    yield from encoding.add_reduced_rows()
    miss_rounds: list[Round] = []
    cost_rounds: list[Round] = []

    def keep(rounds: list[Round], latest: Round, reply: Model | None) -> None:
        rounds.append(latest)
        best.trail = Trail(tuple(miss_rounds), tuple(cost_rounds))
        if reply is not None:
            best.found("sat", encoding.counts(reply), total(encoding.cost, reply), total(encoding.missed, reply))

    if encoding.missed:
        closest = yield from _minimise(oracle, encoding, 0, encoding.missed, partial(keep, miss_rounds))
        best.proved(missed_bound=total(encoding.missed, closest or set()))
    model = yield from _minimise(oracle, encoding, *encoding.split_cost(), partial(keep, cost_rounds))
    if model is None:
        yield Outcome("sat", reason="a SAT solver")
        return
    best.proved(total(encoding.cost, model))
    if problem.tie_break == "any":
        yield Outcome("sat", encoding.counts(model))
    else:
        in_order = _in_order(oracle, encoding, model, problem.prefers_more_presses)
        yield from mapped(lambda cheapest: Outcome("sat", encoding.counts(cheapest)), in_order)


def _model(oracle: Oracle, encoding: Encoding, assumptions: list[int]) -> Work[Model | None]:
    """A model under the assumptions to which no function objects, if there is any."""
    while (model := (yield from oracle.model(assumptions, encoding.variables))) is not None:
        if (clause := encoding.objection(model)) is None:
            break
        oracle.add(clause)
    return model


def _minimise(oracle: Oracle, encoding: Encoding, fixed: int, terms: list[Term], keep: Keep) -> Work[Model | None]:
    """A model with the least sum of `fixed` and the terms, if there is any. From then on, no greater sum is allowed."""

    def ask(at_most: int | None, assumptions: list[int]) -> Work[Model | None]:
        reply = yield from _model(oracle, encoding, assumptions)
        keep(Round(at_most, None if reply is None else fixed + total(terms, reply)), reply)
        return reply

    if (model := (yield from ask(None, []))) is None:
        return None
    within = yield from encoding.cnf.bound(terms)
    while (least := total(terms, model)) > 0:
        if (better := (yield from ask(fixed + least - 1, [within(least - 1)]))) is None:
            break
        model = better
    oracle.add([within(least)])
    return model


def _in_order(oracle: Oracle, encoding: Encoding, model: Model | None, more_is_better: bool) -> Stream[Model]:
    """Every model in tie-break order, given any one.

    Each bit in turn is fixed as the tie-break prefers if some model allows that, and otherwise the other way. To reach
    the next model, it backtracks to the last bit that has its preferred value and can take the other.
    """
    sign = 1 if more_is_better else -1
    preferred = [sign * bit for bits in encoding.bits for bit in reversed(bits)]
    fixed: list[int] = []
    while model is not None:
        model = yield from preferring(preferred[len(fixed) :], model, fixed, partial(_model, oracle, encoding))
        yield model
        model = None
        while fixed and model is None:
            literal = fixed.pop()
            was_preferred = literal * sign > 0
            if was_preferred:
                model = yield from _model(oracle, encoding, [*fixed, -literal])
                if model is not None:
                    fixed.append(-literal)
