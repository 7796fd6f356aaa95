"""A Problem as the arrays that the kernel reads. In those, a move is its position among the Problem's moves."""

from fractions import Fraction
from itertools import chain
from typing import NamedTuple

import numpy as np

from flipkit.backends.paths.relaxation import Sums
from flipkit.model.layout import Array, starts_of
from flipkit.model.problem import Problem, switches_of
from flipkit.model.symbols import ANY

DEAD_END = -1  # what a node has as its cost from the start, once it is known that no cheapest walk goes through it
NO_CEILING = 2**61  # above any cost


class Rules(NamedTuple):
    """The Problem and its relaxation, as arrays that the kernels only read."""

    places: Array  # for each digit, its first bit; it lies within one word
    masks: Array  # for each digit, a 1 for each of its bits, shifted down to bit 0
    states: Array
    goal: Array  # -1 for any state
    uniform: bool
    stops: bool
    starts: Array  # where each move's lights and steps start
    lights: Array
    steps: Array  # already within one turn if the lights wrap
    test_ranges: Array  # for each move, where its switch's tests start and end
    tests: Array  # rows of alternative, light and state set, as in Conditions
    state_sets: Array
    # The avoided patterns, packed as boards are. They are in sets that look at the same lights.
    avoided_masks: Array  # for each set, a 1 at each bit of its lights
    avoided_starts: Array  # where each set's patterns start
    avoided: Array  # sorted by their first word within a set
    quota_starts: Array  # where each move's quotas start
    quotas: Array
    leasts: Array  # for each quota
    mosts: Array  # -1 for none
    asked_press_costs: Array  # as `Quotas.asked_press_costs` gives them
    costs: Array  # for each move
    rate: tuple[int, int]  # the least cost of closing the gap to the goal by 1, as a fraction; 0 if that is not the aim
    modulus: int  # of the relaxation, which the remaining fields describe
    patterns: Array  # every quiet pattern, with a value for each unknown
    prices: Array  # for each unknown and value, the cost of its presses
    unknowns: Array  # for each move, its unknown in the sums
    shifts: Array  # and what it adds to that unknown's value


def kernel_rules(problem: Problem, sums: Sums, aimed: bool) -> Rules:
    """The Problem as arrays. Unless the search is `aimed`, the gap to the goal adds nothing to a bound."""
    moves = np.array(problem.moves, np.int64)
    switches = switches_of(moves)
    signs = np.where(moves < 0, -1, 1)
    costs = problem.costs[switches]

    # The edges of each move's switch, laid out one move after another.
    first_edges = problem.edges.switch.searchsorted(switches)
    lengths = problem.edges.switch.searchsorted(switches + 1) - first_edges
    starts = starts_of(lengths)
    edges = np.arange(starts[-1]) + np.repeat(first_edges - starts[:-1], lengths)
    lights = problem.edges.light[edges].astype(np.int64)
    steps = problem.edges.step[edges] * signs.repeat(lengths)

    rate = Fraction(0)
    if aimed and not problem.uniform:
        gap_closed_by_edge = (abs(steps) if problem.stops else steps != 0) * (problem.goal[lights] != ANY)
        rate = _least_rate(costs, np.diff(starts_of(gap_closed_by_edge)[starts]))

    patterns, prices, strides = sums
    unknowns = np.cumsum(~problem.locked)[switches] - 1
    quotas = problem.quotas
    places, masks = _packing(np.concatenate([problem.states, np.maximum(quotas.tops, 1) + 1]))
    avoided_masks, avoided_starts, avoided = _packed_avoided(problem, places, masks)
    quotas_by_move = list(map(quotas.of, switches.tolist())) if quotas else [[]] * len(moves)
    conditions = problem.conditions
    return Rules(
        places=places,
        masks=masks,
        states=problem.states.astype(np.int64),
        goal=problem.goal.astype(np.int64),
        uniform=problem.uniform,
        stops=problem.stops,
        starts=starts,
        lights=lights,
        steps=steps if problem.stops else steps % problem.states[lights],
        test_ranges=conditions.switch.searchsorted(np.column_stack([switches, switches + 1])),
        tests=np.column_stack([conditions.alternative, conditions.light, conditions.state_set]),
        state_sets=conditions.state_sets.copy(),
        avoided_masks=avoided_masks,
        avoided_starts=avoided_starts,
        avoided=avoided,
        quota_starts=starts_of(np.array(list(map(len, quotas_by_move)))),
        quotas=np.fromiter(chain.from_iterable(quotas_by_move), np.int64),
        leasts=quotas.least.copy(),
        mosts=np.where(quotas.has_most, quotas.most, -1),
        asked_press_costs=quotas.asked_press_costs(problem.costs),
        costs=costs,
        rate=rate.as_integer_ratio(),
        modulus=prices.shape[1],
        patterns=np.ascontiguousarray(patterns),
        prices=np.ascontiguousarray(prices),
        unknowns=unknowns,
        shifts=-signs * strides[unknowns] % prices.shape[1] if len(strides) else np.zeros_like(moves),
    )


def _least_rate(costs: Array, gap_closed: Array) -> Fraction:
    """The least cost of closing the gap to the goal by 1, given each move's cost and the most that it can close."""
    is_useful = gap_closed > 0
    distinct = set(zip(costs[is_useful].tolist(), gap_closed[is_useful].tolist(), strict=True))
    return min((Fraction(cost, closed) for cost, closed in distinct), default=Fraction(0))


def _packing(radices: Array) -> tuple[Array, Array]:
    """Each digit's first bit and mask, in a row of 64-bit words. None reaches into a word's sign bit."""
    widths = [(radix - 1).bit_length() for radix in radices.tolist()]
    places = []
    place = 0
    for width in widths:
        if place % 64 + width > 63:
            place += -place % 64  # on to the next word
        places.append(place)
        place += width
    return np.array(places), (1 << np.array(widths)) - 1


def packed(digits: Array, places: Array) -> Array:
    """Each row of digits as a row of words. Any digits that it lacks at the end are 0."""
    words = np.zeros((len(digits), places[-1] // 64 + 1), np.int64)
    places = places[: digits.shape[1]]
    np.add.at(words.T, places // 64, (digits.astype(np.int64) << places % 64).T)
    return words


def _packed_avoided(problem: Problem, places: Array, masks: Array) -> tuple[Array, Array, Array]:
    """The fields `avoided_masks`, `avoided_starts` and `avoided`."""
    patterns = problem.avoided.patterns
    looked_at = packed((patterns != ANY) * masks[: problem.lights], places)
    states = packed(np.maximum(patterns, 0), places)
    distinct, which, sizes = np.unique(looked_at, axis=0, return_inverse=True, return_counts=True)
    return np.ascontiguousarray(distinct), starts_of(sizes), states[np.lexsort([states[:, 0], which.ravel()])]
