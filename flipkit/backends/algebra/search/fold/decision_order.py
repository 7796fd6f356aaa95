"""The order of decisions for fold and bound. It depends on the puzzle alone, and not on the board.

A switch's column says how each undecided pattern moves it. Switches whose columns are equal up to a unit move in step,
and form a class. Once the difference of two classes is decided, their columns are equal in the patterns that remain. So
they fold into one class, as does every other pair that has the same difference. Each level greedily decides the
difference that folds the most pairs.
"""

from typing import NamedTuple

import numpy as np

from flipkit.backends.algebra.modular import Words, add, as_strings, inverses, normalisers, product, scale
from flipkit.backends.algebra.part import Part, decide
from flipkit.backends.shared.work import Work
from flipkit.model.layout import Array, starts_of

LANES = 32  # subtrees that follow the plan side by side, in one vector
SAMPLED_PAIRS = 2**16  # of classes, in the search for a frequent difference
CANDIDATES = 24  # differences whose pairs are then counted in full
MOST_UNITS = 12  # multiples of each class that are tried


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


def plan(part: Part) -> Work[list[Level]]:
    """The levels of the tree. The first decides nothing, and only folds the switches into classes."""
    k, rng = part.states, np.random.default_rng(0)
    # A spare last switch, -1, is in no pattern, so that class 0 is never empty.
    patterns = np.pad(part.patterns, ((0, 0), (0, 1)))
    # A class's column is that of its representative switch, times a unit.
    switches = np.arange(-1, part.switches)
    units = np.ones(part.switches + 1, np.uint8)
    pattern, radix = np.zeros(part.switches + 1, np.uint8), 1
    levels = []
    while True:
        yield None
        columns = scale(patterns.take(switches, axis=1), units, k)
        members, starts, normalising = _classes(columns, k)
        yield None
        firsts = members[starts[:-1]]
        columns = scale(columns[:, firsts], normalising[firsts], k)
        lead = scale(pattern[switches], units, k)
        switches, units = switches[firsts], scale(units[firsts], normalising[firsts], k)
        strides = np.gcd.reduce(columns.astype(np.int16), axis=0, initial=k)
        times = inverses(k)[normalising[members]]
        levels.append(Level(pattern[:-1], radix, lead, members, starts, times, strides, switches))
        if not len(patterns):
            return levels
        yield None
        pattern, radix, patterns = decide(patterns, _best_difference(columns, k, rng), k)


def _classes(columns: Array, k: int) -> tuple[Array, Array, Array]:
    """Group the columns that are equal up to a unit. The zero column's group is first, and then the larger groups.

    Returns the columns' indices by group, where each group starts, and the unit that normalises each column.
    """
    columns = np.pad(columns, ((0, 1), (0, 0)))  # a row of zeros, in case no pattern is left
    normal = np.ones(columns.shape[1], np.uint8)
    if k > 2:
        # Normalise each column by its first entry of least gcd with k. One is subtracted so that 256 fits a byte.
        divisors = (np.gcd(np.arange(k), k) - 1).astype(np.uint8)
        leading = columns[divisors[columns].argmin(axis=0), np.arange(len(normal))]
        normal = normalisers(k)[leading]
    keys = np.packbits(columns, axis=0) if k == 2 else scale(columns, normal, k)
    _, groups, sizes = np.unique(as_strings(keys.T), return_inverse=True, return_counts=True)
    order = np.concatenate([[0], 1 + np.argsort(-sizes[1:], kind="stable")])
    members = np.argsort(np.argsort(order)[groups], kind="stable")
    return members, starts_of(sizes[order]), normal


def _best_difference(columns: Array, k: int, rng: np.random.Generator) -> Array:
    """The column `a + unit * b`, for classes a and b, whose decision folds about the most pairs.

    It finds the frequent differences in a sample of pairs, and then counts the pairs of each in full. A random linear
    hash, packed into one word, stands for each column.
    """
    words, classes = Words(k), columns.shape[1]
    hashes = product(columns.T, rng.integers(k, size=(len(columns), words.digits), dtype=np.uint8), k)
    units = np.flatnonzero(inverses(k))[::-1][:MOST_UNITS]
    packed = words.pack(hashes)
    multiples = np.concatenate([words.pack(scale(hashes, unit, k)) for unit in units])
    sampled = rng.permutation(classes)[: max(2, SAMPLED_PAIRS // len(multiples))]
    differences = words.add(packed[sampled, None], multiples).ravel()
    values, counts = np.unique(differences[differences != 0], return_counts=True)
    if not len(values):
        return columns[:, 1]  # the first class that can move
    candidates = values[np.argsort(-counts.astype(np.int32), kind="stable")[:CANDIDATES]]
    candidates = candidates[: max(1, 2 * SAMPLED_PAIRS // classes)]
    multiples_in_order = np.sort(multiples)
    moved = np.sort(words.add(candidates[:, None], packed))
    places = np.searchsorted(multiples_in_order, moved) % len(multiples)
    folds = (multiples_in_order[places] == moved).sum(axis=1)
    # Go back from the winning hash to a pair that has it.
    pair = int((differences == candidates[folds.argmax()]).argmax())
    first, multiple = divmod(pair, len(multiples))
    unit, second = divmod(multiple, classes)
    return add(columns[:, sampled[first]], columns[:, second], k, units[unit])
