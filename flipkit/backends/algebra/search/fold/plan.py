"""The order of decisions for fold and bound. It depends on the puzzle alone.

Switches that the undecided patterns move in step, up to a unit, form a class. Deciding the difference of two classes
folds them into one, together with every other pair that has the same difference. Each level decides the difference
that folds most pairs.
"""

from typing import NamedTuple

import numpy as np

from flipkit.backends.algebra.modular import Words, add, as_strings, inverses, normalisers, product, scale
from flipkit.backends.algebra.part import Part, decide
from flipkit.backends.shared.limits import Limits
from flipkit.model.layout import Array, starts_of

LANES = 32  # subtrees that follow the plan side by side, in one vector
SAMPLED_PAIRS = 2**16
CANDIDATES = 24
MOST_UNITS = 12


class Level(NamedTuple):
    """One decision and the fold after it. Class 0 holds the switches that no undecided pattern moves."""

    pattern: Array  # the decision adds this to the presses, up to `radix - 1` times
    radix: int
    lead: Array  # what the pattern adds to each old class
    members: Array  # the old classes, grouped by new class
    starts: Array  # where each group starts, and where the last one ends
    times: Array  # each member moves by this multiple of its new class's move
    strides: Array  # each new class can only move by multiples of this
    switches: Array  # a switch of each new class; -1 stands for class 0's


def plan(part: Part, limits: Limits) -> list[Level]:
    """The levels. The first decides nothing: it folds the switches, after a spare one for class 0."""
    k, rng = part.states, np.random.default_rng(0)
    patterns = np.pad(part.patterns, ((0, 0), (0, 1)))
    switches, units = np.arange(-1, part.switches), np.ones(part.switches + 1, np.uint8)
    pattern, radix = np.zeros(part.switches + 1, np.uint8), 1
    levels = []
    while True:
        limits.check()
        columns = scale(patterns.take(switches, axis=1), units, k)
        members, starts, normal = _classes(columns, k)
        limits.check()
        firsts = members[starts[:-1]]
        columns = scale(columns[:, firsts], normal[firsts], k)
        lead = scale(pattern[switches], units, k)
        switches, units = switches[firsts], scale(units[firsts], normal[firsts], k)
        strides = np.gcd.reduce(columns.astype(np.int16), axis=0, initial=k)
        levels.append(
            Level(pattern[:-1], radix, lead, members, starts, inverses(k)[normal[members]], strides, switches)
        )
        if not len(patterns):
            return levels
        limits.check()
        pattern, radix, patterns = decide(patterns, _best_difference(columns, k, rng), k)


def _classes(columns: Array, k: int) -> tuple[Array, Array, Array]:
    """The columns grouped where a unit makes them equal, and those units. Larger groups come first, after zero."""
    columns = np.pad(columns, ((0, 1), (0, 0)))
    normal = np.ones(columns.shape[1], np.uint8)
    if k > 2:
        divisors = (np.gcd(np.arange(k), k) - 1).astype(np.uint8)
        normal = normalisers(k)[columns[divisors[columns].argmin(axis=0), np.arange(len(normal))]]
    keys = np.packbits(columns, axis=0) if k == 2 else scale(columns, normal, k)
    _, groups, sizes = np.unique(as_strings(keys.T), return_inverse=True, return_counts=True)
    order = np.concatenate([[0], 1 + np.argsort(-sizes[1:], kind="stable")])
    members = np.argsort(np.argsort(order)[groups], kind="stable")
    return members, starts_of(sizes[order]), normal


def _best_difference(columns: Array, k: int, rng: np.random.Generator) -> Array:
    """Find frequent differences in a sample of pairs, then count each in full. Linear hashes stand for the columns."""
    words, classes = Words(k), columns.shape[1]
    hashes = product(columns.T, rng.integers(k, size=(len(columns), words.digits), dtype=np.uint8), k)
    units = np.flatnonzero(inverses(k))[::-1][:MOST_UNITS]
    own = words.pack(hashes)
    multiples = np.concatenate([words.pack(scale(hashes, unit, k)) for unit in units])
    sampled = rng.permutation(classes)[: max(2, SAMPLED_PAIRS // len(multiples))]
    differences = words.add(own[sampled, None], multiples).ravel()
    values, counts = np.unique(differences[differences != 0], return_counts=True)
    if not len(values):
        return columns[:, 1]
    candidates = values[np.argsort(-counts.astype(np.int32), kind="stable")[:CANDIDATES]]
    candidates = candidates[: max(1, 2 * SAMPLED_PAIRS // classes)]
    multiples_in_order = np.sort(multiples)
    moved = np.sort(words.add(candidates[:, None], own))
    folds = (multiples_in_order[np.searchsorted(multiples_in_order, moved) % len(multiples)] == moved).sum(axis=1)
    first, multiple = divmod(int((differences == candidates[folds.argmax()]).argmax()), len(multiples))
    return add(columns[:, sampled[first]], columns[:, multiple % classes], k, units[multiple // classes])
