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
from flipkit.backends.shared.tools import Tool
from flipkit.model.layout import Array

QUICK_TABLE = 2**26  # the work up to which a table of every effect is preferred to a search over profiles
DRAWS = 16  # random boards for each part


def _greatest_mean(part: Part) -> Fraction:
    """A bound on the mean cost of the solutions of any one board.

    Over a board's solutions, a switch takes equally often each value of one residue class mod its gap, which is the gcd
    of k and its entries in the patterns. The bound takes the dearest residue class for every switch.
    """
    gaps = np.gcd.reduce(part.patterns, axis=0, initial=part.states, dtype=np.int16)
    alike = Counter(zip(part.prices.kind.tolist(), gaps.tolist(), strict=True))
    total = 0
    for (kind, gap), switches in alike.items():
        dearest_residue = int(part.prices.table[kind].reshape(-1, gap).sum(axis=0).max())
        total += switches * gap * dearest_residue  # a residue class has k / gap values
    return Fraction(total, part.states)


class Hardest:
    """The worst case of one part.

    `presses` make a board that costs at least `cost`, and no board costs more than `bound`.
    """

    def __init__(self, part: Part) -> None:
        self.part = part
        self.presses = np.zeros(part.switches, np.uint8)
        self.cost = 0
        self.mean = _greatest_mean(part)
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
        """Raise `cost` by solving random boards.

        The first board's lower bound counts while it is still being solved, so that even an early stop has a result.
        """
        part = self.part
        rng = np.random.default_rng(0)
        search = PartSearch(part, METHODS, limits)
        for drawn in range(DRAWS if self.cost < self.bound else 0):
            start = (rng.integers(part.states // part.prices.strides) * part.prices.strides).astype(np.uint8)
            improved = self._offer if drawn == 0 else lambda *_: None
            cheapest = next(search.solutions(start, limits, Progress(), improved))
            self._offer(cheapest, int(part.prices.of(cheapest)))

    def climb(self, limits: Limits) -> None:
        """Raise `cost`, with no attempt to prove that it is the worst."""
        if Profiles.fits(self.part):
            self._search_locally(Profiles(self.part), limits)
        else:
            self.draw(limits)

    def _search_locally(self, profiles: Profiles, limits: Limits) -> None:
        for profile in profiles.harder_and_harder(limits):
            self._offer(*profiles.cheapest(profile))
            if self.cost == self.bound:
                return

    def _offer(self, presses: Array, cost: int) -> None:
        if cost > self.cost:
            self.presses, self.cost = presses, cost

    def _close_in(self, profiles: Profiles, limits: Limits, stats: Stats) -> None:
        """Raise the cost by a local search. Then lower the bound in steps: costs far too high are quickly ruled out."""
        stats.begin("tabu")
        self._search_locally(profiles, limits)
        while self.cost < self.bound and Tool.CP_SAT in limits.tools:
            stats.begin("cp-sat")
            least = self.bound - (self.bound - self.cost) // 4
            if (hardest := profiles.hardest_from(least, limits, stats)) is None:
                self.bound = least - 1
            else:
                self._offer(*profiles.cheapest(hardest))
                self.bound = self.cost


class _Enough(Exception):
    """A board was found that is as hard as was asked for."""


class Worst:
    """The worst case of a whole System. Whenever the work stops, `cost` <= the worst case <= `bound`.

    It is the sum of the parts' worst cases, with every switch that is in no part at its dearest value.
    """

    def __init__(self, equations: Equations, limits: Limits) -> None:
        self._prices = equations.system.prices
        self.parts = [(switches, Hardest(part)) for switches, part in equations.parts(limits)]

    def settle(self, limits: Limits, stats: Stats) -> None:
        """Prove the worst case of each part for which there is a way to."""
        for _, hardest in self.parts:
            hardest.settle(limits, stats)

    def narrow(self, limits: Limits, stats: Stats) -> None:
        """Bring `cost` and `bound` as close together as the limits allow."""
        with suppress(GaveUp):
            self.settle(limits, stats)
            for _, hardest in self.parts:
                hardest.draw(limits)

    def climb(self, enough: float, limits: Limits) -> None:
        """Raise `cost`, with no attempt at a proof, and stop early if it reaches `enough`."""

        def stop_at_enough() -> None:
            if self.cost >= enough:
                raise _Enough

        with suppress(_Enough):
            for _, hardest in self.parts:
                hardest.climb(limits.pausing(stop_at_enough))

    @property
    def presses(self) -> Array:
        """Presses that make the hardest board found."""
        presses = self._prices.dearest()
        for switches, hardest in self.parts:
            presses[switches] = hardest.presses
        return presses

    @property
    def cost(self) -> int:
        return self._prices.most - sum(hardest.part.prices.most - hardest.cost for _, hardest in self.parts)

    @property
    def mean(self) -> int:
        """An upper bound from the mean cost of a board's solutions. Unlike `bound`, it never changes."""
        return int(self._prices.most - sum(hardest.part.prices.most - hardest.mean for _, hardest in self.parts))

    @property
    def bound(self) -> int:
        return self._prices.most - sum(hardest.part.prices.most - hardest.bound for _, hardest in self.parts)
