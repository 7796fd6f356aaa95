"""Requirements as linear inequalities, which is all that SAT and CP-SAT need to know.

The unknowns are the switches' counts, and after those some **indicators**, each of which is 1 where an inequality holds
and 0 where it does not. Logic is then arithmetic: `and` says that the sum of its operands is their number, and `or`
that it is at least 1. An inequality whose sum can take only the two values next to its bound needs no indicator. So
with two states, `not (a and b)` comes to just a + b <= 1.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from flipkit.model.problem import Problem
from flipkit.model.requirements.formula import Comparison, Count, Logic, Node, Sum


class Linear(NamedTuple):
    """The constant, plus each unknown times its factor. As an inequality, it says that this is at least 0."""

    factors: dict[int, int]
    constant: int


class Inequality(NamedTuple):
    """The sum of each unknown times its factor is at least `least`."""

    factors: dict[int, int]
    least: int
    indicator: int | None  # the unknown that this defines; None if it must simply hold


def inequalities(problem: Problem) -> Iterator[Inequality]:
    """Each indicator is defined before it is used. The functions among the requirements are left out."""
    requirements, lowering = problem.requirements, _Lowering(problem)
    bounds = Sum(-requirements.most), Sum(requirements.most)
    limits = (
        Comparison((bounds[0], Sum(0, ((1, Count(range(switch, switch + 1))),)), bounds[1]), ("<=", "<="))
        for switch in requirements.named.tolist()
        if requirements.made[switch]  # otherwise the range of the unknown is that limit
    )
    for node in (*requirements.formulas, *limits):
        required = lowering.truth(node)
        yield from lowering.definitions
        yield from (Inequality(factors, -constant, None) for factors, constant in required)
        lowering.definitions.clear()


def _added(parts: Iterable[tuple[int, Linear]], constant: int = 0) -> Linear:
    """The constant, plus each part times its number."""
    total: dict[int, int] = {}
    for times, part in parts:
        constant += times * part.constant
        for unknown, factor in part.factors.items():
            total[unknown] = total.get(unknown, 0) + times * factor
    return Linear({unknown: factor for unknown, factor in total.items() if factor}, constant)


def _denied(inequality: Linear) -> Linear:
    return _added([(-1, inequality)], -1)


class _Lowering:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._indicators: dict[object, int] = {}  # so that an inequality has only one, however often it stands
        self.definitions: list[Inequality] = []

    def truth(self, node: Node) -> list[Linear]:
        """Inequalities that all hold just where the node is true."""
        match node:
            case Logic("and", operands):
                return [inequality for operand in operands for inequality in self.truth(operand)]
            case Logic("or", operands):
                return [self._any_of(self._all_of(self.truth(operand)) for operand in operands)]
            case Logic(_, (operand,)):
                return [_denied(self._all_of(self.truth(operand)))]
            case Comparison(operands, signs):
                pairs = zip(signs, pairwise(map(self._number, operands)), strict=True)
                return [each for sign, (a, b) in pairs for each in self._compared(_added([(1, a), (-1, b)]), sign)]
            case Sum(0, ((1, Comparison() as comparison),)):
                return self.truth(comparison)
        return self._compared(self._number(node), "!=")

    def _number(self, node: Node) -> Linear:
        match node:
            case Count(switches):
                made = self._problem.requirements.made[switches.start : switches.stop]
                return Linear(dict.fromkeys(switches, 1), int(made.sum()))
            case Sum(constant, terms):
                return _added(((factor, self._number(term)) for factor, term in terms), constant)
        return self._one_or_zero(self._all_of(self.truth(node)))

    def _compared(self, difference: Linear, sign: str) -> list[Linear]:
        at_least, at_most = difference, _added([(-1, difference)])
        if sign == "!=":
            return [self._any_of([_denied(at_least), _denied(at_most)])]
        if sign in ("<", ">"):
            return [_denied(at_least if sign == "<" else at_most)]
        return {">=": [at_least], "<=": [at_most], "==": [at_least, at_most]}[sign]

    def _all_of(self, inequalities: list[Linear]) -> Linear:
        return _denied(self._any_of(map(_denied, inequalities)))

    def _any_of(self, inequalities: Iterable[Linear]) -> Linear:
        possible = [inequality for inequality in inequalities if self._span(inequality)[1] >= 0]
        return possible[0] if len(possible) == 1 else _added(((1, self._one_or_zero(each)) for each in possible), -1)

    def _one_or_zero(self, inequality: Linear) -> Linear:
        """A sum that is 1 where the inequality holds, and 0 where it does not."""
        least, most = self._span(inequality)
        if least >= 0 or most < 0:
            return Linear({}, int(least >= 0))
        if (least, most) == (-1, 0):
            return _added([(1, inequality)], 1)
        if inequality.factors[min(inequality.factors)] < 0:  # so that it shares an indicator with its denial
            return _added([(-1, self._one_or_zero(_denied(inequality)))], 1)
        key = frozenset(inequality.factors.items()), inequality.constant
        if key not in self._indicators:
            self._indicators[key] = self._problem.switches + len(self._indicators)
            self.definitions.append(Inequality(inequality.factors, -inequality.constant, self._indicators[key]))
        return Linear({self._indicators[key]: 1}, 0)

    def _span(self, linear: Linear) -> tuple[int, int]:
        """The least and the greatest value that the ranges of the unknowns allow."""
        least = most = linear.constant
        for unknown, factor in linear.factors.items():
            values = self._problem.distinct_counts(unknown) if unknown < self._problem.switches else range(2)
            low, high = sorted([factor * values.start, factor * (values.stop - 1)])
            least, most = least + low, most + high
        return least, most
