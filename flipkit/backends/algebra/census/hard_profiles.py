"""The hardest board of a part with few quiet patterns, as a choice of profile.

A profile says how many switches of each class have each value. What it costs after a quiet pattern is linear in those
numbers, and its board's least cost is the least of those sums. So the worst case is the greatest such least. A local
search finds hard profiles quickly, and an integer program proves that none is harder.
"""

from collections.abc import Iterator

import numpy as np

from flipkit.backends.algebra.census.by_profiles import classes_of
from flipkit.backends.algebra.modular import add
from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.search.listing import every_pattern
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.progress import Stats
from flipkit.model.layout import Array

MOST_TERMS = 2**20  # in the table of prices
SHARPNESSES = 0.3, 0.6, 1.2  # how strongly each leg of the local search attends to just the cheapest patterns
STEPS = 500  # in a leg
LONGEST_REST = 8  # steps for which a class that has changed is left alone


class Profiles:
    """A profile has an entry for each class and each value that its switches can take, class by class."""

    @staticmethod
    def fits(part: Part) -> bool:
        return part.size * len(classes_of(part)) * part.states <= MOST_TERMS

    def __init__(self, part: Part) -> None:
        self._part, self._classes, self._patterns = part, classes_of(part), every_pattern(part)
        examples = [int(switches[0]) for switches in self._classes]
        rows = np.array([part.prices.rows[switch] for switch in examples])
        self._class, self._value = np.nonzero(rows >= 0)
        moved = (self._value[:, None] + self._patterns[:, examples].T[self._class]) % part.states
        self._prices = rows[self._class[:, None], moved]  # of a switch in each entry, after each pattern

    def cheapest(self, profile: Array) -> tuple[Array, int]:
        """A cheapest solution of a board with this profile, and its cost."""
        presses, costs = np.zeros(self._part.switches, np.uint8), profile @ self._prices
        presses[np.concatenate(self._classes)] = np.repeat(self._value, profile)
        return add(presses, self._patterns[costs.argmin()], self._part.states), int(costs.min())

    def harder_and_harder(self, limits: Limits) -> Iterator[Array]:
        """A tabu search, which proves nothing. Each step moves one switch to a neighbouring value.

        The least cost seldom changes in one step, so the guide is a smooth stand-in: the sum of exp(-cost) over the
        patterns, which is small where all the costs are high.
        """
        rng, entries = np.random.default_rng(0), np.arange(len(self._class))
        is_last = np.diff(self._class, append=-1) != 0
        following = np.where(is_last, self._class.searchsorted(self._class), entries + 1)
        sources, targets = np.concatenate([entries, following]), np.concatenate([following, entries])
        changes = self._prices[targets] - self._prices[sources]
        profile = self._evenly_spread()
        costs, hardest, rests_until = profile @ self._prices, -1, np.zeros(len(self._classes))
        for leg, sharpness in enumerate(SHARPNESSES):
            rate = sharpness / max(abs(changes).mean(), 1)
            factors = np.exp(np.minimum(-rate * changes, 50))
            for step in range(leg * STEPS, (leg + 1) * STEPS):
                if costs.min() > hardest:
                    hardest = costs.min()
                    yield profile
                limits.check()
                guide = factors @ np.exp(rate * (costs.min() - costs))
                guide *= 1 + 1e-6 * rng.random(len(guide))  # so that the seed breaks ties, and not a machine's rounding
                is_allowed = (profile[sources] > 0) & (rests_until[self._class[sources]] <= step)
                if is_allowed[move := np.where(is_allowed, guide, np.inf).argmin()]:
                    profile[sources[move]] -= 1
                    profile[targets[move]] += 1
                    costs += changes[move]
                    rests_until[self._class[sources[move]]] = step + 2 + int(rng.random() * LONGEST_REST)

    def _evenly_spread(self) -> Array:
        sizes, values = np.array(list(map(len, self._classes)))[self._class], np.bincount(self._class)[self._class]
        place_in_class = np.arange(len(self._class)) - self._class.searchsorted(self._class)
        return np.asarray(sizes // values + (place_in_class < sizes % values))

    def hardest_from(self, least: int, limits: Limits, stats: Stats) -> Array | None:
        """The hardest profile, if its board costs at least so much. No pattern may make the profile itself cheaper."""
        from flipkit.backends.shared.cp_sat import Model

        model, own_prices = Model(), self._prices[:, 0]  # the first pattern is the empty one
        for switches, values in zip(self._classes, np.bincount(self._class), strict=True):
            entries = [model.variable(0, len(switches)) for _ in range(values)]
            model.require(dict.fromkeys(entries, 1), len(switches), len(switches))
        for prices in self._prices.T[1:]:
            limits.check()
            model.require(dict(enumerate((prices - own_prices).tolist())), low=0)
        negated_cost = dict(enumerate((-own_prices).tolist()))
        model.require(negated_cost, high=-least)
        profile = model.minimise(negated_cost, limits, stats)
        return None if profile is None else np.array(profile)
