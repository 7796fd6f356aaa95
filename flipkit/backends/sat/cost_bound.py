"""`cost <= limit` as one literal to assume, so that the bound can tighten, and loosen again for the next board.

A few equal weights are counted in unary by a totalizer, which propagates best. That takes n² clauses, so many or
unequal weights go through binary adders, which take a few clauses for each bit of each weight.
"""

from collections import defaultdict, deque
from collections.abc import Callable
from functools import cache
from itertools import combinations

from pysat.card import ITotalizer

from flipkit.backends.sat.cnf import Cnf, at_most
from flipkit.backends.watch import Watch

MOST_UNARY = 500


def cost_bound(cnf: Cnf, watch: Watch) -> Callable[[int], int]:
    if len(set(cnf.weights)) == 1 and len(cnf.weights) <= MOST_UNARY:
        return _totalizer(cnf)
    return _adders(cnf, watch)


def unary_sum(cnf: Cnf, literals: list[int]) -> list[int]:
    """For each n from 0, a literal that is forced true when more than n of these are."""
    with ITotalizer(literals, ubound=len(literals), top_id=cnf.variables) as totalizer:
        cnf.variables = max(cnf.variables, totalizer.top_id)
        for clause in totalizer.cnf.clauses:
            cnf.add(clause)
        return list(totalizer.rhs)


def _totalizer(cnf: Cnf) -> Callable[[int], int]:
    more_than = [*unary_sum(cnf, list(range(1, len(cnf.weights) + 1))), -cnf.true]
    return lambda limit: -more_than[limit // cnf.weights[0]]


def _adders(cnf: Cnf, watch: Watch) -> Callable[[int], int]:
    places: defaultdict[int, deque[int]] = defaultdict(deque)
    for bit, weight in enumerate(cnf.weights, 1):
        for place in range(weight.bit_length()):
            if weight >> place & 1:
                places[place].append(bit)
    total: list[int] = []
    while places:
        waiting = places.pop(len(total), deque([-cnf.true]))
        while len(waiting) > 1:
            watch.check()
            inputs = [waiting.popleft() if waiting else -cnf.true for _ in range(3)]
            waiting.append(cnf.parity(inputs))
            carry = cnf.variable()
            places[len(total) + 1].append(carry)
            for a, b in combinations(inputs, 2):
                cnf.add([-a, -b, carry])
                cnf.add([a, b, -carry])
        total.append(waiting[0])

    @cache
    def within(limit: int) -> int:
        selector = cnf.variable()
        for clause in at_most(total, limit):
            cnf.add([-selector, *clause])
        return selector

    return within
