"""`sum <= limit` as one literal to assume, so that the bound can tighten.

A small sum is counted in unary by a totalizer, which propagates best. That takes n² clauses, so a large sum
goes through binary adders, which take a few clauses for each bit of each amount.
"""

from collections.abc import Callable
from functools import cache
from math import gcd

from flipkit.backends.sat.cnf import Cnf, Term, at_most

MOST_UNARY = 500


def cost_bound(cnf: Cnf, terms: list[Term]) -> Callable[[int], int]:
    """A function from a limit to a literal which, when it is assumed, keeps the sum of the terms within that limit."""
    unit = gcd(*(amount for _, amount in terms)) or 1
    units = sum(amount for _, amount in terms) // unit
    if units <= MOST_UNARY:
        one_for_each_unit = [literal for literal, amount in terms for _ in range(amount // unit)]
        more_than = [*cnf.unary(one_for_each_unit), -cnf.true]
        return lambda limit: -more_than[min(limit // unit, units)]
    total = cnf.binary(terms)

    @cache
    def within(limit: int) -> int:
        selector = cnf.variable()
        for clause in at_most(total, limit):
            cnf.add([-selector, *clause])
        return selector

    return within
