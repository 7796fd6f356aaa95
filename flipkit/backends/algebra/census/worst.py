"""The hardest board, part by part.

A hardest board is one whose answer costs most. The mean cost of a board's solutions bounds that from above. With few
lights, a table of every effect settles it, and with few quiet patterns a search over profiles does. Otherwise, boards
drawn at random bound it from below.
"""

from collections import Counter
from contextlib import suppress
from fractions import Fraction

import numpy as np

from flipkit.backends.algebra.census import by_effects
from flipkit.backends.algebra.census.hard_profiles import Profiles
from flipkit.backends.algebra.equations import Equations
from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.search.catalogue import METHODS
from flipkit.backends.algebra.search.part_search import PartSearch
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.progress import Progress, Stats
from flipkit.model.layout import Array

QUICK_TABLE = 2**26
DRAWS = 16


class Hardest:
    """Of one part: `presses` make a board that costs at least `cost`, and none costs more than `bound`."""

    def __init__(self, part: Part) -> None:
        self.part, self.presses, self.cost = part, np.zeros(part.switches, np.uint8), 0
        prices, gaps = part.prices, np.gcd.reduce(part.patterns, axis=0, initial=part.states, dtype=np.int16)
        alike = Counter(zip(prices.kind.tolist(), gaps.tolist(), strict=True))  # a gap parts a switch's values
        means = (
            n * gap * int(prices.table[kind].reshape(-1, gap).sum(axis=0).max()) for (kind, gap), n in alike.items()
        )
        self.mean = Fraction(sum(means), part.states)  # no board's solutions cost more on average
        self.bound = int(self.mean)

    def settle(self, limits: Limits, stats: Stats) -> None:
        """Prove the worst case, if there is a way to."""
        part, work = self.part, by_effects.work(self.part)
        if work > QUICK_TABLE and Profiles.fits(part):
            self._close_in(Profiles(part), limits, stats)
        elif work < np.inf:
            stats.begin("effects")
            once, _, self.presses = by_effects.tally(part, limits, stats)
            self.cost = self.bound = len(once) - 1

    def draw(self, limits: Limits) -> None:
        """A board that is not solved in time counts with its bound, but only if none was."""
        part, rng, search = self.part, np.random.default_rng(0), PartSearch(self.part, METHODS, limits)
        for drawn in range(DRAWS if self.cost < self.bound else 0):
            start = (rng.integers(part.states // part.prices.strides) * part.prices.strides).astype(np.uint8)
            improved = self._offer if drawn == 0 else lambda *_: None
            cheapest = next(search.solutions(start, limits, Progress(), improved))
            self._offer(cheapest, int(part.prices.of(cheapest)))

    def _offer(self, presses: Array, cost: int) -> None:
        if cost > self.cost:
            self.presses, self.cost = presses, cost

    def _close_in(self, profiles: Profiles, limits: Limits, stats: Stats) -> None:
        """Raise the cost by a local search. Then lower the bound in steps: costs far too high are quickly ruled out."""
        stats.begin("tabu")
        for profile in profiles.harder_and_harder(limits):
            self._offer(*profiles.cheapest(profile))
            if self.cost == self.bound:
                return
        stats.begin("cp-sat")
        while self.cost < self.bound:
            least = self.bound - (self.bound - self.cost) // 4
            if (hardest := profiles.hardest_from(least, limits, stats)) is None:
                self.bound = least - 1
            else:
                self._offer(*profiles.cheapest(hardest))
                self.bound = self.cost


class Worst:
    """The same for a whole System. Whenever the work stops, `cost` <= the worst case <= `bound`."""

    def __init__(self, equations: Equations, limits: Limits) -> None:
        self._prices = equations.system.prices
        self.parts = [(switches, Hardest(part)) for switches, part in equations.parts(limits)]

    def settle(self, limits: Limits, stats: Stats) -> None:
        for _, hardest in self.parts:
            hardest.settle(limits, stats)

    def narrow(self, limits: Limits, stats: Stats) -> None:
        """Do all that can be done within the limits."""
        with suppress(GaveUp):
            self.settle(limits, stats)
            for _, hardest in self.parts:
                hardest.draw(limits)

    @property
    def presses(self) -> Array:
        presses = self._prices.dearest()
        for switches, hardest in self.parts:
            presses[switches] = hardest.presses
        return presses

    @property
    def cost(self) -> int:
        return self._prices.most - sum(hardest.part.prices.most - hardest.cost for _, hardest in self.parts)

    @property
    def mean(self) -> int:
        """A bound that takes no work, and that work does not change."""
        return int(self._prices.most - sum(hardest.part.prices.most - hardest.mean for _, hardest in self.parts))

    @property
    def bound(self) -> int:
        return self._prices.most - sum(hardest.part.prices.most - hardest.bound for _, hardest in self.parts)
