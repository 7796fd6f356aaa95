"""The hardest board, part by part.

A hardest board is one whose answer costs most, and an answer is a vector that no quiet pattern makes cheaper. With few
patterns, that is an integer program over how many switches of each class have each value. With many, the mean cost of a
board's solutions bounds the worst case from above, and boards drawn at random bound it from below.
"""

from collections import Counter
from contextlib import suppress
from fractions import Fraction

import numpy as np

from flipkit.backends.algebra.census import by_effects
from flipkit.backends.algebra.census.by_profiles import classes_of
from flipkit.backends.algebra.equations import Equations
from flipkit.backends.algebra.minimiser import search_for
from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.search.listing import every_pattern
from flipkit.backends.limits import GaveUp, Limits
from flipkit.backends.program import Program, value_of
from flipkit.backends.progress import Progress, Stats
from flipkit.model.layout import Array

MOST_TERMS = 2**20  # in a program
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
        if work > QUICK_TABLE and part.size * len(classes_of(part)) * part.states <= MOST_TERMS:
            stats.begin("highs")
            self._program(limits, stats)
        elif work < np.inf:
            stats.begin("effects")
            once, _, self.presses = by_effects.tally(part, limits, stats)
            self.cost = self.bound = len(once) - 1

    def draw(self, limits: Limits) -> None:
        """A board that is not solved in time counts with its bound, but only if none was."""
        part, rng, search = self.part, np.random.default_rng(0), search_for(self.part)
        for drawn in range(DRAWS if self.cost < self.bound else 0):
            start = (rng.integers(part.states // part.prices.strides) * part.prices.strides).astype(np.uint8)
            improved = self._offer if drawn == 0 else lambda *_: None
            cheapest = next(search.solutions(start, limits, Progress(), improved))
            self._offer(cheapest, int(part.prices.of(cheapest)))

    def _offer(self, presses: Array, cost: int) -> None:
        if cost > self.cost:
            self.presses, self.cost = presses, cost

    def _program(self, limits: Limits, stats: Stats) -> None:
        from flipkit.backends.highs import Highs

        part, program, classes = self.part, Program(), classes_of(self.part)
        rows = [part.prices.rows[own[0]] for own in classes]
        unknowns = [(at, value) for at, row in enumerate(rows) for value, price in enumerate(row) if price >= 0]
        for at, own in enumerate(classes):
            program.require({program.unknown(0, len(own)): 1 for each, _ in unknowns if each == at}, len(own), len(own))
        for moves in every_pattern(part)[1:, [own[0] for own in classes]].tolist():
            gains = (rows[at][(value + moves[at]) % part.states] - rows[at][value] for at, value in unknowns)
            program.require(dict(enumerate(gains)), low=0)
        saving = {unknown: -rows[at][value] for unknown, (at, value) in enumerate(unknowns)}

        def report(numbers: list[int] | None, bound: int | None) -> None:
            if numbers is not None:
                presses = np.zeros(part.switches, np.uint8)
                presses[np.concatenate(classes)] = np.repeat([value for _, value in unknowns], numbers)
                self._offer(presses, -value_of(saving, numbers))
            self.bound = self.bound if bound is None else min(self.bound, -bound)

        nothing = [len(classes[at]) * (value == 0) for at, value in unknowns]
        report(Highs(program, limits, stats).minimise(saving, nothing, report), None)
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
