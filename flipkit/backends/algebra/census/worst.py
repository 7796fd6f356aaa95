"""The hardest board, part by part.

A hardest board is one whose answer costs most. The mean cost of a board's solutions bounds that from above. With few
lights, a table of every effect settles it, and with few quiet patterns a search over profiles does. Otherwise, boards
drawn at random bound it from below.
"""

from collections import Counter
from fractions import Fraction

import numpy as np

from flipkit.backends.algebra.census import by_effects
from flipkit.backends.algebra.census.hard_profiles import Profiles
from flipkit.backends.algebra.equations import Equations
from flipkit.backends.algebra.minimiser import search_of
from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.prices import Prices
from flipkit.backends.shared import tools
from flipkit.backends.shared.best import Best
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.work import Work, first_of, next_of, until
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

    def settle(self, limits: Limits) -> Work[None]:
        """Prove the worst case, if there is a way to."""
        part, work = self.part, by_effects.work(self.part)
        if work > QUICK_TABLE and Profiles.fits(part):
            yield from self._close_in(Profiles(part), limits)
        elif work < np.inf:
            self.presses, self.cost = yield from by_effects.hardest(part)
            self.bound = self.cost

    def draw(self, limits: Limits) -> Work[None]:
        """Raise `cost` by solving random boards.

        The first board's lower bound counts while it is still being solved, so that even an early stop has a result.
        """
        part, search, rng = self.part, search_of(self.part), np.random.default_rng(0)

        def pass_on(best: Best) -> None:
            if best.solution is not None:
                self._offer(best.solution, best.bound)

        for drawn in range(DRAWS if self.cost < self.bound else 0):
            start = (rng.integers(part.states // part.prices.strides) * part.prices.strides).astype(np.uint8)
            cheapest = yield from first_of(search(start, Best() if drawn else Best(pass_on), limits))
            self._offer(cheapest, int(part.prices.of(cheapest)))

    def climb(self, limits: Limits) -> Work[None]:
        """Raise `cost`, with no attempt to prove that it is the worst."""
        return self._search_locally(Profiles(self.part)) if Profiles.fits(self.part) else self.draw(limits)

    def _search_locally(self, profiles: Profiles) -> Work[None]:
        harder = profiles.harder_and_harder()
        while (profile := (yield from next_of(harder))) is not None:
            self._offer(*profiles.cheapest(profile))
            if self.cost == self.bound:
                return

    def _offer(self, presses: Array, cost: int) -> None:
        if cost > self.cost:
            self.presses, self.cost = presses, cost

    def _close_in(self, profiles: Profiles, limits: Limits) -> Work[None]:
        """Raise the cost by a local search. Then lower the bound in steps: costs far too high are quickly ruled out."""
        yield from self._search_locally(profiles)
        while self.cost < self.bound and tools.HAS_CP_SAT:
            least = self.bound - (self.bound - self.cost) // 4
            if (hardest := (yield from profiles.hardest_from(least, limits))) is None:
                self.bound = least - 1
            else:
                self._offer(*profiles.cheapest(hardest))
                self.bound = self.cost


def worst_of(equations: Equations) -> Work["Worst"]:
    return Worst(equations.system.prices, (yield from equations.parts()))


class Worst:
    """The worst case of a whole System. Whenever the work stops, `cost` <= the worst case <= `bound`.

    It is the sum of the parts' worst cases, with every switch that is in no part at its dearest value.
    """

    def __init__(self, prices: Prices, parts: list[tuple[Array, Part]]) -> None:
        self._prices = prices
        self.parts = [(switches, Hardest(part)) for switches, part in parts]

    def settle(self, limits: Limits) -> Work[None]:
        """Prove the worst case of each part for which there is a way to."""
        for _, hardest in self.parts:
            yield from hardest.settle(limits)

    def narrow(self, limits: Limits) -> Work[None]:
        """Bring `cost` and `bound` ever closer together."""
        yield from self.settle(limits)
        for _, hardest in self.parts:
            yield from hardest.draw(limits)

    def climb(self, enough: float, limits: Limits) -> Work[None]:
        """Raise `cost`, with no attempt at a proof, and stop early if it reaches `enough`."""
        for _, hardest in self.parts:
            yield from until(lambda: self.cost >= enough, hardest.climb(limits))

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
