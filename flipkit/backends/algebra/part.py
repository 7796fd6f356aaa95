"""A group of quiet patterns on some switches, which is what one search runs over.

The modulus k need not be prime, so the patterns form a module over Z/k and not a vector space. Patterns are the rows of
their arrays, and switches are the columns.
"""

from collections.abc import Callable, Iterator
from math import prod
from typing import NamedTuple

import numpy as np

from flipkit.backends.algebra.modular import add, as_strings, normalisers, scale
from flipkit.backends.algebra.prices import Prices
from flipkit.backends.shared.work import Work
from flipkit.model.layout import Array


class Decision(NamedTuple):
    """A split of a group: each element is, in just one way, `t * lead` with 0 <= t < radix plus a sum of `rest`."""

    lead: Array
    radix: int
    rest: Array


def decide(patterns: Array, values: Array, k: int) -> Decision:
    """Split a group into the cosets of a linear function's kernel. `values` has the function's value on each generator.

    Euclid's algorithm leaves one generator, the lead, with a value g that divides k, and all the others with value
    zero. Taken k/g times the lead has value zero too, but need not be zero itself, so that multiple stays in the rest.
    This is one step towards a Howell form.
    """
    patterns, values = patterns.copy(), values.astype(np.int64)
    changed = np.flatnonzero(values)
    while True:
        rows = np.flatnonzero(values)
        pivot = rows[np.gcd(values[rows], k).argmin()]
        unit = int(normalisers(k)[values[pivot]])
        lead = scale(patterns[pivot], unit, k)
        patterns[pivot] = lead
        values[pivot] = values[pivot] * unit % k
        others = rows[rows != pivot]
        quotients, values[others] = np.divmod(values[others], values[pivot])
        patterns[others] = add(patterns[others], lead, k, (-quotients % k)[:, None])
        if not values[others].any():
            break
    radix = k // int(values[pivot])
    patterns[pivot] = scale(lead, radix % k, k)
    vanished = changed[~patterns[changed].any(axis=1)]
    return Decision(lead, radix, np.delete(patterns, vanished, axis=0))


def mixed_radix(patterns: Array, k: int) -> Work[tuple[Array, list[int]]]:
    """Generators and radices: each element of the group is just one sum with coefficients below the radices."""
    leads, radices = [], []
    width = patterns.shape[1]
    while len(patterns):
        yield None
        first_switch = (patterns[0] != 0).argmax()
        lead, radix, patterns = decide(patterns, patterns[:, first_switch], k)
        leads.append(lead)
        radices.append(radix)
    return np.array(leads, np.uint8).reshape(len(leads), width), radices


class Part:
    """A group of quiet patterns, with the prices of the switches that they press.

    Each of the group's `size` elements is just one sum of `patterns` with coefficients below `radices`. `symmetries()`
    gives the permutations of the switches that come from turns and reflections of the puzzle.
    """

    def __init__(
        self, patterns: Array, radices: list[int], prices: Prices, symmetries: Callable[[], list[Array]] = list
    ) -> None:
        self.patterns = patterns
        self.radices = radices
        self.prices = prices
        self.symmetries = symmetries
        self.states = prices.k
        self.switches = len(prices)
        self.size = prod(radices)

    def subgroup(self, patterns: Array) -> Work["Part"]:
        """The part that these patterns generate, on the same switches."""
        return Part(*(yield from mixed_radix(patterns, self.states)), self.prices)

    @property
    def boards(self) -> int:
        """How many different effects the switches can have."""
        return int(self.states**self.switches // self.size)

    def in_order(self, solutions: Array) -> Iterator[Array]:
        """The solutions in tie-break order."""
        return iter(solutions[np.argsort(as_strings(self.prices.keys(solutions)))])


def independent_parts(patterns: Array) -> Work[list[tuple[Array, Array]]]:
    """The connected components of the patterns, joined where they share a switch: each one's rows and switches."""
    owner = np.full(patterns.shape[1], -1)  # for each switch, the latest pattern that presses it
    part = np.arange(len(patterns))  # for each pattern, the label of its component so far
    for row, pattern in enumerate(patterns):
        yield None
        switches = np.flatnonzero(pattern)
        owners = owner[switches]
        is_joined = np.zeros(len(patterns), bool)
        is_joined[part[owners[owners >= 0]]] = True
        part[is_joined[part]] = row
        owner[switches] = row
    used = np.flatnonzero(owner >= 0)
    return list(zip(grouped(np.arange(len(part)), part), grouped(used, part[owner[used]]), strict=True))


def grouped(items: Array, labels: Array) -> list[Array]:
    """An array of the items for each label, in the order of the labels."""
    order = np.argsort(labels, kind="stable")
    return np.split(items[order], np.flatnonzero(np.diff(labels[order], prepend=-1)))[1:]
