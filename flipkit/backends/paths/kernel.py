"""The compiled steps of the search: A* over boards that are packed into 64-bit words.

A node's bound is its cost so far plus a lower bound on the rest. No move lowers the bound, so when a node leaves the
heap no cheaper way to it remains.
"""

from typing import NamedTuple

import numpy as np

from flipkit.backends.shared.compiler import helper, kernel
from flipkit.model.layout import Array

NODES, WAITING, FEWEST, NEAREST = range(4)  # the places in `Store.tally`
SPREAD = np.uint64(0x9E3779B97F4A7C15)


class Rules(NamedTuple):
    places: Array  # for each light, its first bit; it lies within one word
    masks: Array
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
    costs: Array
    rate: tuple[int, int]  # the least cost of closing the gap to the goal by 1, as a fraction; 0 if that is not the aim
    modulus: int  # of the relaxation, whose sums follow
    patterns: Array
    prices: Array
    unknowns: Array  # for each move, its unknown in the sums
    shifts: Array  # and what it adds to that unknown's value


class Store(NamedTuple):
    """Nodes are numbered as they are first reached. The row after the last is where the next is built."""

    boards: Array
    sums: Array  # presses that would still reach the goal if order did not matter
    spent: Array  # the least cost found from the start
    slots: Array  # a hash table of node + 1, at most half full
    heap: Array  # rows of bound, cost so far and node. Among equal bounds the dearer is first, being nearer the goal
    tally: Array  # nodes; rows in the heap; the fewest lights missed by a node that left it; the first such node


@helper
def _state(rules: Rules, store: Store, node: int, light: int) -> int:
    place = rules.places[light]
    return int(store.boards[node, place >> 6] >> (place & 63) & rules.masks[light])


@helper
def _gap(rules: Rules, light: int, state: int) -> int:
    goal = rules.goal[light]
    return 0 if goal < 0 else int(abs(goal - state) if rules.stops else goal != state)


@helper
def _missed(rules: Rules, store: Store, node: int) -> int:
    fewest = len(rules.goal)
    by_states = rules.states[0] < len(rules.goal)  # a uniform goal is tried at each state, or at each light's
    for common in range(min(rules.states[0], len(rules.goal)) if rules.uniform else 1):
        state = common if by_states else _state(rules, store, node, common)
        missed = 0
        for light in range(len(rules.goal)):
            goal = state if rules.uniform else rules.goal[light]
            missed += goal >= 0 and goal != _state(rules, store, node, light)
        fewest = min(fewest, missed)
    return fewest


@helper
def _slot(store: Store, node: int) -> int:
    """Where the table holds this row's board, or would."""
    key = np.uint64(0)
    for word in range(store.boards.shape[1]):
        key = (key ^ np.uint64(store.boards[node, word])) * SPREAD
        key ^= key >> np.uint64(32)
    slot = np.int64(key) & len(store.slots) - 1
    while store.slots[slot]:
        same = True
        for word in range(store.boards.shape[1]):
            same = same and store.boards[node, word] == store.boards[store.slots[slot] - 1, word]
        if same:
            break
        slot = slot + 1 & len(store.slots) - 1
    return int(slot)


@helper
def _precedes(heap: Array, a: int, b: int) -> bool:
    return bool(heap[a, 0] < heap[b, 0] or (heap[a, 0] == heap[b, 0] and heap[a, 1] > heap[b, 1]))


@helper
def _swap(heap: Array, a: int, b: int) -> None:
    for field in range(3):
        heap[a, field], heap[b, field] = heap[b, field], heap[a, field]


@helper
def _push(store: Store, bound: int, spent: int, node: int) -> None:
    heap, at = store.heap, store.tally[WAITING]
    heap[at, 0], heap[at, 1], heap[at, 2] = bound, spent, node
    store.tally[WAITING] += 1
    while at and _precedes(heap, at, at - 1 >> 1):
        _swap(heap, at, at - 1 >> 1)
        at = at - 1 >> 1


@helper
def _pop(store: Store) -> None:
    store.tally[WAITING] -= 1
    heap, size, at = store.heap, store.tally[WAITING], 0
    _swap(heap, 0, size)
    while 2 * at + 1 < size:
        child = 2 * at + 1 + (2 * at + 2 < size and _precedes(heap, 2 * at + 2, 2 * at + 1))
        if not _precedes(heap, child, at):
            break
        _swap(heap, at, child)
        at = child


@helper
def _meets_condition(rules: Rules, store: Store, node: int, move: int) -> bool:
    first, holds = rules.test_ranges[move, 0], True  # whether all the tests so far of this alternative have passed
    for test in range(first, rules.test_ranges[move, 1]):
        if test > first and rules.tests[test, 0] != rules.tests[test - 1, 0]:
            if holds:
                break
            holds = True
        holds = holds and rules.state_sets[rules.tests[test, 2], _state(rules, store, node, rules.tests[test, 1])]
    return holds


@helper
def _pressed(rules: Rules, store: Store, node: int, move: int, gap: int) -> int:
    """Build the board after the move in the spare row. Gives its gap to the goal, or -1 if the move cannot be made."""
    spare = store.tally[NODES]
    if not _meets_condition(rules, store, node, move):
        return -1
    for word in range(store.boards.shape[1]):
        store.boards[spare, word] = store.boards[node, word]
    for at in range(rules.starts[move], rules.starts[move + 1]):
        light = rules.lights[at]
        old = _state(rules, store, node, light)
        new = old + rules.steps[at]
        if new < 0 or new >= rules.states[light]:
            if rules.stops:
                return -1
            new -= rules.states[light]
        store.boards[spare, rules.places[light] >> 6] += new - old << (rules.places[light] & 63)
        gap += _gap(rules, light, new) - _gap(rules, light, old)
    return gap


@helper
def _price(rules: Rules, pattern: int, unknown: int, value: int) -> int:
    value += rules.patterns[pattern, unknown]
    return int(rules.prices[unknown, value - rules.modulus * (value >= rules.modulus)])


@helper
def _expand(rules: Rules, store: Store, node: int, ceiling: int, totals: Array, children: Array) -> None:
    """Note for each move the node that it leads to, if no cheaper way there is known and its bound is in reach."""
    width, gap = store.sums.shape[1], 0
    for light in range(len(rules.goal)):
        gap += _gap(rules, light, _state(rules, store, node, light))
    for pattern in range(len(totals)):
        totals[pattern] = 0
        for unknown in range(width):
            totals[pattern] += _price(rules, pattern, unknown, store.sums[node, unknown])
    for move in range(len(children)):
        children[move] = -1
        left = _pressed(rules, store, node, move, gap)
        if left < 0:
            continue
        spent, spare, rest = store.spent[node] + rules.costs[move], store.tally[NODES], 0
        unknown, old, new = rules.unknowns[move], 0, 0
        if width:
            old, rest = store.sums[node, unknown], 2**62
            new = (old + rules.shifts[move]) % rules.modulus
            for pattern in range(len(totals)):
                change = _price(rules, pattern, unknown, new) - _price(rules, pattern, unknown, old)
                rest = min(rest, totals[pattern] + change)
        bound = spent + max(rest, -(-left * rules.rate[0] // rules.rate[1]))
        if bound > ceiling:
            continue
        slot = _slot(store, spare)
        if not store.slots[slot]:
            store.slots[slot], store.spent[spare] = spare + 1, spent + 1
            store.tally[NODES] += 1
            for other in range(width):
                store.sums[spare, other] = new if other == unknown else store.sums[node, other]
        child = store.slots[slot] - 1
        if spent < store.spent[child]:
            store.spent[child] = spent
            _push(store, bound, spent, child)
        if spent == store.spent[child]:
            children[move] = child


@kernel
def advance(rules: Rules, store: Store, node: int, ceiling: int, enough: int, steps: int, children: Array) -> int:
    """Expand a node, and give the lights that it misses. If it is -1, expand those at the top of the heap instead.

    That goes on for so many steps, or until a node misses no more than `enough` lights, and gives the steps taken.
    """
    totals = np.empty(len(rules.patterns), np.int64)
    for step in range(steps):
        at = node
        if node < 0:
            if not store.tally[WAITING] or store.tally[FEWEST] <= enough:
                return step
            spent, at = store.heap[0, 1], store.heap[0, 2]
            _pop(store)
            if spent > store.spent[at]:
                continue
        missed = _missed(rules, store, at)
        _expand(rules, store, at, ceiling, totals, children)
        if node >= 0:
            return missed
        if missed < store.tally[FEWEST]:
            store.tally[FEWEST], store.tally[NEAREST] = missed, at
    return steps


@kernel
def rehash(store: Store, first: int, end: int) -> None:
    for node in range(first, end):
        store.slots[_slot(store, node)] = node + 1
