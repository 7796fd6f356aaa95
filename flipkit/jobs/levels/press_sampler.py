"""Random press vectors of a given cost."""

import math
from collections.abc import Iterator

import numpy as np

from flipkit.backends.algebra.prices import Prices
from flipkit.model.layout import Array


class PressSampler:
    """Draws press vectors uniformly from those whose cost is from `least` to `most`: a Boltzmann sampler.

    Each switch independently takes a value with a probability proportional to exp(-rate * its price). All vectors of
    one cost are then equally likely, and the rate is tuned so that the mean cost is in the range. Rejection then drops
    the vectors outside the range, and cancels the exponential bias between the costs inside it.
    """

    def __init__(self, prices: Prices, least: int, most: int) -> None:
        self._prices, self._least, self._most = prices, least, most
        # These tables have a row for each kind of switch, and a column for each value.
        table, possible = prices.table, prices.possible
        switches_of_kind = np.bincount(prices.kind)
        unbiased_mean = float(table.sum(axis=1) / possible.sum(axis=1) @ switches_of_kind)
        self._aim = min(max(unbiased_mean, least), most)

        # The mean cost falls as the rate rises, so bisection finds the rate at which it meets the aim.
        low, high = -20.0, 20.0
        for _ in range(60):
            self._rate = (low + high) / 2
            exponents = np.where(possible, -self._rate * table, -np.inf)
            log_totals = np.logaddexp.reduce(exponents, axis=1)
            chances = np.exp(exponents - log_totals[:, None])
            means = (chances * table).sum(axis=1)
            if means @ switches_of_kind > self._aim:
                low = self._rate
            else:
                high = self._rate

        # A switch's value is the number of its thresholds that a uniform draw reaches. Beyond the last possible value
        # the threshold is 2, which no draw reaches, so rounding cannot give an impossible value.
        possible_above = np.cumsum(possible[:, :0:-1], axis=1)[:, ::-1]
        self._thresholds = np.where(possible_above, chances.cumsum(axis=1)[:, :-1], 2)

        # The logarithm of the number of vectors in the range is roughly the entropy of a draw, less the logarithm of
        # the draws for each hit. Those are estimated as if the cost were normally distributed.
        entropy = log_totals @ switches_of_kind + self._rate * self._aim
        variance = (chances * (table - means[:, None]) ** 2).sum(axis=1) @ switches_of_kind
        draws_per_hit = max(1, math.sqrt(2 * math.pi * variance) / (most - least + 1))
        self.log_count = float(entropy - math.log(draws_per_hit))

    def batches(self, rng: np.random.Generator, size: int) -> Iterator[Array]:
        """Endless batches, each of the vectors that were accepted out of `size` draws."""
        while True:
            draws = rng.random((size, len(self._prices)))
            counts = np.zeros(draws.shape, np.uint8)
            for thresholds in self._thresholds.T:
                counts += draws >= thresholds[self._prices.kind]
            costs = self._prices.of(counts)
            accepted = np.log1p(-rng.random(size)) <= self._rate * (costs - self._aim)
            yield counts[(self._least <= costs) & (costs <= self._most) & accepted]
