"""A group of quiet patterns on some switches: what a search runs over."""

from collections.abc import Callable, Iterator
from math import prod
from typing import NamedTuple

import numpy as np

from flipkit.backends.algebra.modular import add, as_strings, normalisers, scale
from flipkit.backends.algebra.prices import Prices
from flipkit.backends.shared.limits import Limits
from flipkit.model.features import Features
from flipkit.model.layout import Array


class Decision(NamedTuple):
    """The group is `rest` plus 0, 1, ..., `radix - 1` times `lead`, each pattern once."""

    lead: Array
    radix: int
    rest: Array


def decide(patterns: Array, values: Array, k: int) -> Decision:
    """Split a group by a linear function, given by its values on the generators, so that it is zero on the rest.

    Euclid's algorithm leaves one generator with a value g that divides k. Taken k/g times it has value zero again,
    but need not be zero itself, so that multiple stays in the rest. This is one step towards a Howell form.
    """
    patterns, values = patterns.copy(), values.astype(np.int64)
    changed = np.flatnonzero(values)
    while True:
        rows = np.flatnonzero(values)
        row = rows[np.gcd(values[rows], k).argmin()]
        unit = int(normalisers(k)[values[row]])
        lead, values[row] = scale(patterns[row], unit, k), values[row] * unit % k
        patterns[row], others = lead, rows[rows != row]
        times, values[others] = np.divmod(values[others], values[row])
        patterns[others] = add(patterns[others], lead, k, (-times % k)[:, None])
        if not values[others].any():
            break
    radix = k // int(values[row])
    patterns[row] = scale(lead, radix % k, k)
    return Decision(lead, radix, np.delete(patterns, changed[~patterns[changed].any(axis=1)], axis=0))


def mixed_radix(patterns: Array, k: int, limits: Limits) -> tuple[Array, list[int]]:
    """Generators and radices that count through the group without repeats."""
    leads, radices = [], []
    width = patterns.shape[1]
    while len(patterns):
        limits.check()
        lead, radix, patterns = decide(patterns, patterns[:, (patterns[0] != 0).argmax()], k)
        leads.append(lead)
        radices.append(radix)
    return np.array(leads, np.uint8).reshape(len(leads), width), radices


class Part:
    """Quiet patterns that count through their group in mixed radix, with their switches' prices."""

    features: Features = frozenset()  # the Reduction has lowered them all away

    def __init__(
        self, patterns: Array, radices: list[int], prices: Prices, symmetries: Callable[[], list[Array]] = list
    ) -> None:
        self.patterns, self.radices, self.prices, self.symmetries = patterns, radices, prices, symmetries
        self.states, self.switches, self.size = prices.k, len(prices), prod(radices)

    def subgroup(self, patterns: Array, limits: Limits) -> "Part":
        return Part(*mixed_radix(patterns, self.states, limits), self.prices)

    @property
    def boards(self) -> int:
        """How many different effects the switches can have."""
        return int(self.states**self.switches // self.size)

    def in_order(self, solutions: Array) -> Iterator[Array]:
        return iter(solutions[np.argsort(as_strings(self.prices.keys(solutions)))])


def independent_parts(patterns: Array, limits: Limits) -> list[tuple[Array, Array]]:
    """The patterns and the switches of each set of patterns that shares no switch with the others."""
    owner = np.full(patterns.shape[1], -1)
    part = np.arange(len(patterns))
    for row, pattern in enumerate(patterns):
        limits.check()
        switches = np.flatnonzero(pattern)
        owners = owner[switches]
        met = np.zeros(len(patterns), bool)
        met[part[owners[owners >= 0]]] = True
        part[met[part]] = row
        owner[switches] = row
    used = np.flatnonzero(owner >= 0)
    return list(zip(_grouped(np.arange(len(part)), part), _grouped(used, part[owner[used]]), strict=True))


def _grouped(items: Array, labels: Array) -> list[Array]:
    order = np.argsort(labels, kind="stable")
    return np.split(items[order], np.flatnonzero(np.diff(labels[order], prepend=-1)))[1:]
