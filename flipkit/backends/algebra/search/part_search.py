"""The cheapest solutions of one part, in tie-break order.

The methods of a portfolio share one record, so a better solution or bound from any of them shortens every proof. It
keeps the cheapest solutions that they meet, and sorting those breaks the tie. If they are too many to keep, the search
branches on the first switch that a pattern still moves. It takes that switch's values in tie-break order, and searches
each smaller coset for solutions of the known least cost.
"""

from collections.abc import Generator
from dataclasses import replace
from typing import Never

import numpy as np

from flipkit.backends.algebra.modular import add
from flipkit.backends.algebra.part import Part, decide
from flipkit.backends.algebra.search.best_of_part import BestOfPart
from flipkit.backends.algebra.search.descent import DESCENT
from flipkit.backends.algebra.search.effect_table import EffectTable, is_tabulated
from flipkit.backends.algebra.search.fold.branch_and_bound import FOLD
from flipkit.backends.algebra.search.information_sets import INFORMATION_SETS
from flipkit.backends.algebra.search.listing import Listing, is_listed
from flipkit.backends.algebra.search.meet_in_the_middle import MEET
from flipkit.backends.algebra.search.symmetric import symmetric_method
from flipkit.backends.shared.best import Best
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.portfolio import Portfolio, Search
from flipkit.backends.shared.work import Report, Stream, Work, first_of, until
from flipkit.model.layout import Array


class PartSearch:
    """The search of any part. Its methods keep what they have prepared from one board to the next."""

    def __init__(self, part: Part) -> None:
        self._part = part
        self._portfolio: Portfolio[Part, BestOfPart, Never] | None = None
        self._direct: Search[Best, Array] | None = None  # one that settles a small part at once, and needs no other
        if is_listed(part) or is_tabulated(part):
            self._direct = Listing(part) if is_listed(part) else EffectTable(part)

    def __call__(self, start: Array, best: Best, limits: Limits) -> Stream[Array]:
        """Every cheapest sum of `start` and a quiet pattern, in tie-break order."""

        def pass_on(own: Best) -> None:
            if own.solution is not None:
                best.found(own.backend, own.solution, own.cost)
            best.proved(own.bound)

        waiting = [(self, start, BestOfPart(self._part, start, pass_on))]
        while waiting:
            search, start, own = waiting.pop()
            waiting += reversed((yield from search.settle(start, own, limits)))
            limits = replace(limits, checkpoint=None)  # the branches may be thousands, and each is short

    def settle(self, start: Array, best: BestOfPart, limits: Limits) -> Generator[Array | Report, None, list["Branch"]]:
        """Yield the solutions that `best` asks for; or if they are too many to keep, return the branches to search."""
        part = self._part
        if self._direct:
            solutions = self._direct(start, best, limits)
            first = yield from first_of(solutions)
            if part.prices.of(first) <= best.cost:
                yield first
                yield from solutions
            return []
        self._portfolio = self._portfolio or Portfolio(METHODS, part, limits)
        yield from until(best.is_proved, self._portfolio(start, best, limits))
        if not best.is_proved():
            raise GaveUp("no method was left that could go on")
        if best.crowded and best.keeps_ties:
            return (yield from self._branches(start, best))
        yield from part.in_order(best.ties)
        return []

    def _branches(self, start: Array, best: BestOfPart) -> Work[list["Branch"]]:
        """A smaller search for each count of the first undecided switch, in tie-break order."""
        part, ties = self._part, best.ties
        switch = part.patterns.any(axis=0).argmax()
        decision = decide(part.patterns, part.patterns[:, switch], part.states)
        smaller = yield from part.subgroup(decision.rest)
        search, branches = PartSearch(smaller), []
        for first in part.in_order(add(start, decision.lead, part.states, np.arange(decision.radix)[:, None])):
            branch = BestOfPart(smaller, first, cost=best.cost)
            branch.offer(ties[ties[:, switch] == first[switch]])
            branches.append((search, first, branch))
        return branches


Branch = tuple[PartSearch, Array, BestOfPart]  # a search, its start and its record

SYMMETRIC = symmetric_method(PartSearch)
METHODS = INFORMATION_SETS, MEET, FOLD, DESCENT, SYMMETRIC
