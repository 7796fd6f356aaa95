"""The hardest board of a part with few quiet patterns, as a choice of profile.

A profile says how many switches of each class have each value. Its cost after any one quiet pattern is linear in those
numbers, and its board's least cost is the minimum over the patterns. So the worst case is the maximum, over the
profiles, of that minimum. A local search finds hard profiles quickly, and an integer program proves that none is
harder.
"""

import numpy as np

from flipkit.backends.algebra.census.by_profiles import classes_of
from flipkit.backends.algebra.modular import add
from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.search.listing import every_pattern
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.work import Stream, Work
from flipkit.model.layout import Array

MOST_TERMS = 2**20  # in the table of prices
SHARPNESSES = 0.3, 0.6, 1.2  # how strongly each leg of the local search attends to just the cheapest patterns
STEPS = 500  # in a leg
LONGEST_REST = 8  # steps for which a class that has changed is left alone


class Profiles:
    """The profiles of one part.

    A profile is an array with an entry for each class and each value that its switches can take, class by class. Entry
    i counts the switches of class `_class[i]` that have the value `_value[i]`.
    """

    @staticmethod
    def fits(part: Part) -> bool:
        """Whether the part's table of prices is small enough to make."""
        return part.size * len(classes_of(part)) * part.states <= MOST_TERMS

    def __init__(self, part: Part) -> None:
        self._part = part
        self._classes = classes_of(part)
        self._patterns = every_pattern(part)
        examples = [int(switches[0]) for switches in self._classes]
        rows = np.array([part.prices.rows[switch] for switch in examples], np.int64)
        self._class, self._value = np.nonzero(rows >= 0)
        moved = (self._value[:, None] + self._patterns[:, examples].T[self._class]) % part.states
        self._prices = rows[self._class[:, None], moved]  # of a switch in each entry, after each pattern

    def cheapest(self, profile: Array) -> tuple[Array, int]:
        """A cheapest solution of a board with this profile, and its cost."""
        presses, costs = np.zeros(self._part.switches, np.uint8), profile @ self._prices
        presses[np.concatenate(self._classes)] = np.repeat(self._value, profile)
        return add(presses, self._patterns[costs.argmin()], self._part.states), int(costs.min())

    def harder_and_harder(self) -> Stream[Array]:
        """Ever harder profiles, by a tabu search, which proves nothing. The array that it yields is reused.

        Each step moves one switch to a neighbouring value. The least cost seldom changes in one step, so the search is
        guided by a smooth stand-in: the sum of exp(-cost) over the patterns, which is small where all the costs are
        high.
        """
        rng, entries = np.random.default_rng(0), np.arange(len(self._class))
        # A move takes one switch from its source entry to its target: the next value of its class, or the one before.
        is_last = np.diff(self._class, append=-1) != 0
        following = np.where(is_last, self._class.searchsorted(self._class), entries + 1)
        sources, targets = np.concatenate([entries, following]), np.concatenate([following, entries])
        changes = self._prices[targets] - self._prices[sources]
        profile = self._evenly_spread()
        costs = profile @ self._prices
        hardest = -1
        rests_until = np.zeros(len(self._classes))  # the step at which each class may change again
        for leg, sharpness in enumerate(SHARPNESSES):
            rate = sharpness / max(abs(changes).mean(), 1)
            factors = np.exp(np.minimum(-rate * changes, 50))  # capped, so as not to overflow
            for step in range(leg * STEPS, (leg + 1) * STEPS):
                if costs.min() > hardest:
                    hardest = costs.min()
                    yield profile
                yield None
                guide = factors @ np.exp(rate * (costs.min() - costs))
                guide *= 1 + 1e-6 * rng.random(len(guide))  # so that the seed breaks ties, and not a machine's rounding
                is_allowed = (profile[sources] > 0) & (rests_until[self._class[sources]] <= step)
                move = np.where(is_allowed, guide, np.inf).argmin()
                if is_allowed[move]:
                    profile[sources[move]] -= 1
                    profile[targets[move]] += 1
                    costs += changes[move]
                    rests_until[self._class[sources[move]]] = step + 2 + int(rng.random() * LONGEST_REST)

    def _evenly_spread(self) -> Array:
        """The profile that spreads each class's switches as evenly as it can over their values."""
        sizes = np.array(list(map(len, self._classes)))[self._class]
        values = np.bincount(self._class)[self._class]
        place_in_class = np.arange(len(self._class)) - self._class.searchsorted(self._class)
        return np.asarray(sizes // values + (place_in_class < sizes % values))

    def hardest_from(self, least: int, limits: Limits) -> Work[Array | None]:
        """The hardest profile, or None if no board costs at least `least`.

        Every board has a profile that no pattern makes cheaper, so the integer program looks only at those, and
        maximises the profile's own cost.
        """
        from flipkit.backends.shared.cp_sat import Model

        model = Model()
        base_prices = self._prices[:, 0]  # the first pattern is the empty one
        for switches, values in zip(self._classes, np.bincount(self._class), strict=True):
            entries = [model.variable(0, len(switches)) for _ in range(values)]
            model.require(dict.fromkeys(entries, 1), len(switches), len(switches))
        for prices in self._prices.T[1:]:
            yield None
            model.require(dict(enumerate((prices - base_prices).tolist())), low=0)
        negated_cost = dict(enumerate((-base_prices).tolist()))
        model.require(negated_cost, high=-least)
        profile = yield from model.minimise(negated_cost, limits)
        return None if profile is None else np.array(profile)
