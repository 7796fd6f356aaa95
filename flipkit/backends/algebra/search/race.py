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
from flipkit.backends.algebra.search.best import Best, Estimate, Improved, Method
from flipkit.backends.algebra.search.blas import blas_within
from flipkit.backends.algebra.search.descent import Descent
from flipkit.backends.algebra.search.fold.method import Fold
from flipkit.backends.algebra.search.information_sets import InformationSets
from flipkit.backends.algebra.search.meet import Meet
from flipkit.backends.algebra.search.symmetric import Symmetric
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.progress import Progress, Stats
from flipkit.model.layout import Array

METHODS = InformationSets, Meet, Fold
SHARE = 0.05
# Seconds for each of the others, so that a proof of hours begins at once. An executor stands idle during them.
MOST_ASIDE, MOST_IDLE = 10.0, 1.0


class Heat:
    """The methods at work on one start, a round at a time."""

    def __init__(self, best: Best, methods: list[Method] | None = None, aside: float = MOST_ASIDE) -> None:
        self.best, self._aside = best, aside
        self._methods = methods or [method(best.part) for method in METHODS]
        for method in self._methods:
            method.begin(best)
        if not len(best.part.patterns):
            best.raise_floor()

    def choose(self) -> tuple[Method, Method, Estimate]:
        """Who goes next, and the favourite; with the seconds of that round and of the favourite's proof."""
        estimates, spent = {method: method.estimate() for method in self._methods}, self.best.spent
        favourite = min(estimates, key=lambda method: estimates[method].proof)
        quickest = min(estimates, key=lambda method: spent[method.name] + estimates[method].round)
        allowance = min(SHARE * estimates[favourite].proof, self._aside)
        is_cheap = spent[quickest.name] + estimates[quickest].round < allowance
        chosen = quickest if is_cheap else favourite
        return chosen, favourite, Estimate(estimates[chosen].round, estimates[favourite].proof)

    def estimate(self) -> Estimate:
        return self.choose()[2]

    def advance(self, limits: Limits, stats: Stats) -> None:
        chosen, _, estimate = self.choose()
        self.run(chosen, estimate.round, limits, stats)

    def run(self, method: Method, seconds: float, limits: Limits, stats: Stats) -> None:
        self.best.spent[method.name] += seconds
        with blas_within(limits.threads):
            method.advance(limits, stats)


class Race:
    is_direct = False

    def __init__(self, part: Part) -> None:
        self.part = part
        self._methods: list[Method] = [*(method(part) for method in METHODS), Descent(part), Symmetric(part, Heat)]

    def solutions(self, start: Array, limits: Limits, progress: Progress, improved: Improved) -> Iterator[Array]:
        waiting = [(self, Best(self.part, start, improved))]
        progress.keep(waiting[0][1])
        while waiting:
            race, best = waiting.pop()
            race.prove(best, limits, progress.stats)
            if best.crowded and best.keeps_ties:
                waiting += reversed(race.branches(best, limits))
            else:
                yield from self.part.in_order(best.ties)

    def prove(self, best: Best, limits: Limits, stats: Stats) -> None:
        heat = Heat(best, self._methods, MOST_IDLE if limits.executor else MOST_ASIDE)
        while not best.proved:
            limits.check()
            chosen, favourite, estimate = heat.choose()
            stats.begin(chosen.name)
            stats.favourite = favourite.name
            heat.run(chosen, estimate.round, limits, stats)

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
