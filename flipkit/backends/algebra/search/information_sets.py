"""Try the cheap presses on disjoint information sets. This suits dense systems and cheap answers.

An information set is a set of switches whose counts can be chosen freely, and then determine all the others. Once every
choice of cost up to r has been tried on a set, any solution not yet seen spends more than r there. The sets are
disjoint, so these amounts add up to a lower bound, which rises until it passes the best cost. This is how Brouwer and
Zimmermann find the minimum distance of a code.

A set that has too few switches leaves some patterns undecided. Every choice on it is then tried with every sum of those
patterns.
"""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np

from flipkit.backends.algebra.modular import add, prime_powers, product, scale
from flipkit.backends.algebra.part import Part, decide, mixed_radix
from flipkit.backends.algebra.search import sum_costs
from flipkit.backends.algebra.search.ball import Ball, ball_of, ball_size
from flipkit.backends.algebra.search.best_of_part import BestOfPart, PartMethod
from flipkit.backends.algebra.search.blas import blas_within
from flipkit.backends.shared import tuning
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.work import Forecast, LiveForecast, Work, Worked
from flipkit.model.layout import Array

MOST_SETS = 64
MOST_CHOICES = 2**24  # that are listed for the two halves of a set
MOST_BYTES = 2**28  # in the patterns of all the sets
TILE_TERMS = 2**21  # in each factor of one matrix product
HALVES = slice(0, None, 2), slice(1, None, 2)  # of a set's patterns


class InformationSets:
    """The search whose first round finds the sets, and whose later rounds each try a larger radius on one set."""

    def __init__(self, part: Part) -> None:
        self._part = part
        self._sets: list[_InformationSet] = []

    def __call__(self, start: Array, best: BestOfPart, limits: Limits) -> Work[None]:
        sets = self._sets = self._sets or (yield from _disjoint_sets(self._part))
        tried = [-1] * len(sets)  # for each set, the cost up to which every choice has been tried

        def next_round() -> tuple[int, int, Forecast]:
            """The set and the radius to try next, for a proof on the best number of sets."""
            # A proof on the first n sets must try each of them up to ceiling // n.
            proof, used = min((n * last.seconds(best.ceiling // n), n) for n, last in enumerate(sets, 1))
            index = min(range(used), key=tried.__getitem__)
            step = max(1, sets[index].typical_cost // 2, tried[index] // 8) if tried[index] >= 0 else 1
            radius = max(tried[index] + 1, min(tried[index] + step, best.ceiling // used))
            return index, radius, Forecast(proof, sets[index].seconds(radius), weight=1)

        while not best.is_proved():
            yield LiveForecast(lambda: next_round()[2])
            index, radius, _ = next_round()
            yield from sets[index].search(start, tried[index], radius, best, limits.threads)
            tried[index] = radius
            # A solution that has not been seen costs at least one more on each set than has been tried there.
            best.raise_floor(math.inf if radius >= sets[index].greatest_cost else sum(tried) + len(tried))


def _guess(part: Part, _: Limits) -> Forecast:
    """The time to find the sets: a pivot for each switch."""
    pivots = min(part.switches, MOST_SETS * len(part.patterns))
    return Forecast(round=pivots * (1e-4 + 1e-9 * part.patterns.size), weight=tuning.UNTRIED)


INFORMATION_SETS = PartMethod("information_sets", InformationSets, _guess)


def _disjoint_sets(part: Part) -> Work[list["_InformationSet"]]:
    # Neighbouring switches often depend on each other, so take them in a shuffled order.
    unused = np.random.default_rng(0).permutation(part.switches)
    sets = []
    for _ in range(max(1, min(MOST_SETS, MOST_BYTES // max(part.patterns.size, 1)))):
        sets.append(found := (yield from _greedy_set(part, unused)))
        unused = unused[~np.isin(unused, found.switches)]
        if not len(unused) or not found.switches:
            break
    return sets


def _greedy_set(part: Part, candidates: Array) -> Work["_InformationSet"]:
    """The set that takes each candidate whose count is still free."""
    k = part.states
    switches: list[int] = []
    leads, rest = np.empty_like(part.patterns), part.patterns
    while len(rest):
        yield None
        # A switch can take any count if, for each prime p in k, some pattern moves it by a non-multiple of p.
        spans = [(rest if p == k else rest % p).any(axis=0) for p in prime_powers(k)]
        free = np.logical_and.reduce(spans)[candidates]
        if not free.any():
            break
        switch, count = int(candidates[free.argmax()]), len(switches)
        leads[count], _, rest = decide(rest, rest[:, switch], k)
        # Clear the new switch from the earlier patterns.
        rows = np.flatnonzero(leads[:count, switch])
        leads[rows] = add(leads[rows], leads[count], k, (k - leads[rows, switch].astype(np.int64))[:, None])
        switches.append(switch)
    undecided, radices = yield from mixed_radix(rest, k)
    return _InformationSet(part, switches, np.vstack([leads[: len(switches)], undecided]), radices)


class _InformationSet:
    """An information set, with the part's patterns in systematic form on it.

    The first patterns belong to `switches`: each presses its own switch once, and no other switch of the set. The
    remaining patterns are the undecided ones, with these `radices`. They press no switch of the set, so any multiple of
    them is priced 0.
    """

    def __init__(self, part: Part, switches: list[int], patterns: Array, radices: list[int]) -> None:
        self._part, self.switches, self._patterns = part, switches, patterns
        self._prices = [part.prices.rows[switch] for switch in switches] + [(0,) * radix for radix in radices]
        self.greatest_cost = sum(map(max, self._prices))
        self.typical_cost = int(part.prices.costs[self.switches].sum()) // max(len(self.switches), 1)
        self.seconds = cache(self._seconds)

    def _seconds(self, radius: int) -> float:
        """About how long it takes to try every choice up to the radius."""
        radius = min(radius, self.greatest_cost)
        halves = sum(ball_size(self._prices[half], radius) for half in HALVES)
        if halves > MOST_CHOICES:
            return math.inf
        terms = sum_costs.terms(self._part)
        pairs = ball_size(self._prices, radius)
        multiplying = pairs * (1e-9 + 4e-11 * terms)
        listing = halves * (1e-7 + 3e-9 * terms)
        overhead = 1e-3 * min(radius + 1, 10)
        return multiplying + listing + overhead

    def search(self, start: Array, tried: int, radius: int, best: BestOfPart, threads: int) -> Work[None]:
        """Try every choice that costs more than `tried` and at most `radius`, as a sum of choices on two halves."""
        part, k = self._part, self._part.states
        # The left half starts from the solution that presses no switch of the set, and the right half from zero.
        on_the_set = product(start[None, self.switches], self._patterns[: len(self.switches)], k)
        origins = add(start, on_the_set[0], k, k - 1), np.zeros_like(start)
        halves = []
        for half, origin in zip(HALVES, origins, strict=True):
            halves.append(_Half((yield from ball_of(self._prices[half], radius)), self._patterns[half], origin, k))
        left, right = halves
        tile = max(1, min(1024, TILE_TERMS // sum_costs.terms(part)))
        for lefts, rights in _bands(left.ball.costs, right.ball.costs, tried, radius):
            # The gains take longer to prepare than the indicators, so they are for the shorter side.
            sides = sorted([(lefts, left), (rights, right)], key=lambda side: len(side[0]))
            (x_choices, x_half), (y_choices, y_half) = sides
            for xs in x_half.tiles(x_choices, tile):
                gains = sum_costs.gains(part, xs)
                for ys in y_half.tiles(y_choices, tile):
                    yield Worked(len(xs) * len(ys))
                    with blas_within(threads):
                        costs = gains @ sum_costs.indicators(part, ys)
                    if costs.min() <= best.ceiling:
                        i, j = np.divmod(best.wanted(costs.ravel()), len(ys))
                        best.offer(add(xs[i], ys[j], k))


class _Half:
    """The choices on half of a set, and the presses of all the switches that follow from each."""

    def __init__(self, ball: Ball, patterns: Array, origin: Array, k: int) -> None:
        self.ball, self._origin, self._k = ball, origin, k
        self._moves = scale(patterns[ball.moves[:, 0]], ball.moves[:, [1]], k) if len(patterns) else patterns

    def tiles(self, choices: Array, size: int) -> Iterator[Array]:
        """The presses that follow from these vectors of the ball, `size` of them at a time."""
        for start in range(0, len(choices), size):
            tile = choices[start : start + size]
            presses = np.tile(self._origin, (len(tile), 1))
            for moves in self.ball.steps(tile):
                presses = add(presses, self._moves.take(moves, axis=0), self._k)
            yield presses


def _bands(left: Array, right: Array, tried: int, radius: int) -> Iterator[tuple[Array, Array]]:
    """Rectangles that cover every pair whose costs sum to more than `tried` and at most `radius`, and few others.

    `left` and `right` are costs, and a rectangle is an array of indices into each.
    """
    lefts, rights = (np.argsort(side.astype(np.min_scalar_type(radius)), kind="stable") for side in (left, right))
    left, right = left[lefts], right[rights]
    start = 0
    while start < len(left):
        # A band is about a quarter as long as all those before it, and ends where the cost changes.
        end = int(np.searchsorted(left, left[min(start + start // 4, len(left) - 1)], "right"))
        low, high = np.searchsorted(right, [tried - left[end - 1], radius - left[start]], "right")
        if low < high:
            yield lefts[start:end], rights[low:high]
        start = end
