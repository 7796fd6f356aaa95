"""The cheapest solutions of one part, in tie-break order.

The methods of a portfolio share one `Best`, so a better solution or bound from any of them shortens every proof. `Best`
keeps the cheapest solutions that they meet, and sorting those breaks the tie. If they are too many to keep, the search
branches on the first switch that a pattern still moves. It takes that switch's values in tie-break order, and searches
each smaller coset for solutions of the known least cost.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from flipkit.backends.algebra.modular import add
from flipkit.backends.algebra.part import Part, decide
from flipkit.backends.algebra.search.best import Best, Improved
from flipkit.backends.algebra.search.catalogue import PartMethod
from flipkit.backends.algebra.search.listing import Listing
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.portfolio import Portfolio
from flipkit.backends.shared.progress import Progress, Stats
from flipkit.model.layout import Array


class PartSearch:
    """A part with its portfolio of methods, which keep what they have prepared from one board to the next."""

    def __init__(self, part: Part, methods: Sequence[PartMethod], limits: Limits) -> None:
        self.part, self._methods = part, methods
        self._portfolio = Portfolio(methods, part, limits)
        self._resuming_methods = [method for method in self._portfolio.methods if method.resumes]

    @property
    def listing(self) -> Listing | None:
        """The part's Listing, or None if it has not been listed."""
        return next((search for search in self._portfolio.searches.values() if isinstance(search, Listing)), None)

    def solutions(self, start: Array, limits: Limits, progress: Progress, improved: Improved) -> Iterator[Array]:
        """Every cheapest sum of `start` and a quiet pattern, in tie-break order."""
        whole = Best(self.part, start, limits.tuning.most_ties, improved)
        if self._resuming_methods:
            progress.keep(whole)
        waiting = [(self, whole)]
        while waiting:
            search, best = waiting.pop()
            search.prove(best, limits, progress.stats)
            if best.in_order is not None:
                yield from best.in_order
            elif best.crowded and best.keeps_ties:
                waiting += reversed(search.branches(best, limits))
            else:
                yield from self.part.in_order(best.ties)

    def prove(self, best: Best, limits: Limits, stats: Stats) -> None:
        """Give rounds to the methods until `best` is proved."""
        portfolio, tuning = self._portfolio, limits.tuning
        most_aside = tuning.most_aside_with_executor if limits.executor else tuning.most_aside
        portfolio.begin(best, best.spent, most_aside)
        if best.ledger and self._resuming_methods:  # the others had their share before the checkpoint was saved
            portfolio.running = list(self._resuming_methods)
        while not best.proved:
            limits.check()
            choice = portfolio.choose()
            stats.forecast, stats.may_resume = choice.proof, choice.favourite.resumes
            portfolio.run(choice, limits, stats)

    def branches(self, best: Best, limits: Limits) -> list[tuple["PartSearch", Best]]:
        """A smaller search for each count of the first undecided switch, in tie-break order."""
        part, ties = self.part, best.ties
        switch = part.patterns.any(axis=0).argmax()
        decision = decide(part.patterns, part.patterns[:, switch], part.states)
        search = PartSearch(part.subgroup(decision.rest, limits), self._methods, limits)
        branches = []
        starts = add(best.start, decision.lead, part.states, np.arange(decision.radix)[:, None])
        for start in part.in_order(starts):
            branch = Best(search.part, start, limits.tuning.most_ties, cost=best.cost)
            branch.offer(ties[ties[:, switch] == start[switch]])
            branches.append((search, branch))
        return branches
