"""Large parts: let the exact methods compete by estimated work.

The method with the least work left to a proof is the favourite. The others may first spend a small share of that work
on their early rounds, since a better solution or bound from any of them shortens every proof.

A method keeps the cheapest solutions that it meets, which settles the tie-break unless they are too many. Then the
first undecided switch is fixed, count by count in tie-break order, and each smaller group is searched for that cost.
"""

from collections.abc import Iterator

import numpy as np

from flipkit.backends.algebra.modular import add
from flipkit.backends.algebra.part import Part, decide
from flipkit.backends.algebra.search.best import Best, Method, Report
from flipkit.backends.algebra.search.blas import blas_within
from flipkit.backends.algebra.search.fold import Fold
from flipkit.backends.algebra.search.information_sets import InformationSets
from flipkit.backends.algebra.search.meet import Meet
from flipkit.backends.limits import Limits
from flipkit.backends.progress import Stats
from flipkit.model.layout import Array

METHODS = InformationSets, Meet, Fold
SHARE = 0.1


class Race:
    def __init__(self, part: Part) -> None:
        self.part = part
        self._methods: list[Method] = [method(part) for method in METHODS]

    def solutions(self, start: Array, limits: Limits, stats: Stats, report: Report) -> Iterator[Array]:
        waiting = [(self, Best(self.part, start, report))]
        while waiting:
            race, best = waiting.pop()
            race.prove(best, limits, stats)
            if best.crowded:
                waiting += reversed(race.branches(best, limits))
            else:
                yield from self.part.in_order(best.ties)

    def prove(self, best: Best, limits: Limits, stats: Stats) -> None:
        if not len(self.part.patterns):
            return
        for method in self._methods:
            method.begin(best)
        spent = dict.fromkeys(self._methods, 0.0)
        while not best.proved:
            limits.check()
            estimates = {method: method.estimate() for method in self._methods}
            chosen = min(estimates, key=lambda method: estimates[method].proof)
            quickest = min(estimates, key=lambda method: spent[method] + estimates[method].round)
            if spent[quickest] + estimates[quickest].round < SHARE * estimates[chosen].proof:
                chosen = quickest
            spent[chosen] += estimates[chosen].round
            stats.begin(chosen.name)
            with blas_within(limits.threads):
                chosen.advance(limits, stats)

    def branches(self, best: Best, limits: Limits) -> list[tuple["Race", Best]]:
        """A smaller search for each count of the first undecided switch, in tie-break order."""
        part, ties = self.part, best.ties
        switch = part.patterns.any(axis=0).argmax()
        decision = decide(part.patterns, part.patterns[:, switch], part.states)
        race = Race(part.subgroup(decision.rest, limits))
        branches = []
        for start in part.in_order(add(best.start, decision.lead, part.states, np.arange(decision.radix)[:, None])):
            branch = Best(race.part, start, cost=best.cost)
            branch.offer(ties[ties[:, switch] == start[switch]])
            branches.append((race, branch))
        return branches
