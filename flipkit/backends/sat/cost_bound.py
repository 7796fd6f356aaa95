"""`sum <= limit` as one literal to assume, so that the bound can tighten.

A few equal amounts are counted in unary by a totalizer, which propagates best. That takes n² clauses, so many or
unequal amounts go through binary adders, which take a few clauses for each bit of each amount.
"""

from collections.abc import Callable
from functools import cache

from flipkit.backends.sat.cnf import Cnf, Term, at_most

MOST_UNARY = 500


def cost_bound(cnf: Cnf, terms: list[Term]) -> Callable[[int], int]:
    if len({amount for _, amount in terms}) == 1 and len(terms) <= MOST_UNARY:
        more_than = [*cnf.unary([literal for literal, _ in terms]), -cnf.true]
        return lambda limit: -more_than[min(limit // terms[0][1], len(terms))]
    total = cnf.binary(terms)

    @cache
    def within(limit: int) -> int:
        selector = cnf.variable()
        for clause in at_most(total, limit):
            cnf.add([-selector, *clause])
        return selector

    return within
