"""The compiled steps of the search: A* over boards that are packed into 64-bit words.

A node's bound is its cost so far plus a lower bound on the rest, which is the greatest of three:

- The cheapest solution of the relaxation, in which order is ignored. Each node keeps one such solution, and the
  cheapest is that plus one of the quiet patterns.
- The **gap** to the goal, times the least cost of closing it by 1. The gap is the number of wrong lights or, where
  lights stop at their ends, the sum of their distances from the goal.
- The cost of the presses that the quotas' leasts still ask for.

A node's **digits** are the states of its lights, and then the tallies of the quotas. The tally of a quota with no most
stays at its least once it is there.

No move lowers the bound, so when a node leaves the heap no cheaper way to it remains. In this file, a move is its
position among the Problem's moves.
"""

from typing import NamedTuple

import numpy as np

from flipkit.backends.paths.move_tables import DEAD_END, Rules
from flipkit.backends.shared.compiler import borrowed, helper
from flipkit.model.layout import Array

NODES, WAITING, FEWEST, NEAREST, DEPTH, WALKS = range(6)  # the places in `Store.counters`
BOUND, SPENT, NODE = range(3)  # the columns of `Store.heap`
AT, NEXT_MOVE, WALKS_BEFORE = range(3)  # the columns of a trail
SPREAD = np.uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio: the multiplier of Fibonacci hashing


class Store(NamedTuple):
    """The state of a search, with a row for each node in `boards`, `sums` and `spent`.

    Nodes are numbered as they are first reached. The row after the last is spare, and the next board is built there.
    The kernels check no index, so the caller must leave room for a new node and a row of the heap for each move of
    each node that it asks to have expanded.
    """

    boards: Array
    sums: Array  # presses that would still reach the goal if order did not matter
    spent: Array  # the least cost found from the start
    slots: Array  # a hash table of node + 1, or 0 if empty. Its length is a power of two, and it is at most half full
    # A binary heap, least bound first. Among equal bounds the dearer is first, being nearer the goal. A row is stale
    # if a cheaper way to its node was found after it was pushed.
    heap: Array
    # NODES: how many there are. WAITING: the rows in the heap. FEWEST: the fewest lights missed by a node that has
    # left the heap. NEAREST: the first such node. DEPTH: the last row of the trail that is in use. WALKS: how many
    # walks have been found.
    counters: Array


@helper
def _digit(rules: Rules, store: Store, node: int, digit: int) -> int:
    place = rules.places[digit]
    word = store.boards[node, place >> 6]
    return int((word >> (place & 63)) & rules.masks[digit])


@helper
def _gap(rules: Rules, light: int, state: int) -> int:
    goal = rules.goal[light]
    if goal < 0:
        return 0
    return int(abs(goal - state) if rules.stops else goal != state)


@helper
def _missed(rules: Rules, store: Store, node: int) -> int:
    """How many lights are not at the goal; or one more than all, if a quota's least keeps a solution from ending."""
    fewest = len(rules.goal)
    for quota in range(len(rules.leasts)):
        if _digit(rules, store, node, len(rules.goal) + quota) < rules.leasts[quota]:
            return fewest + 1
    # A uniform goal is tried at every state, or at each light's own state if the lights are fewer.
    by_states = rules.states[0] < len(rules.goal)
    tries = min(rules.states[0], len(rules.goal)) if rules.uniform else 1
    for common in range(tries):
        state = common if by_states else _digit(rules, store, node, common)
        missed = 0
        for light in range(len(rules.goal)):
            goal = state if rules.uniform else rules.goal[light]
            missed += goal >= 0 and goal != _digit(rules, store, node, light)
        fewest = min(fewest, missed)
    return fewest


@helper
def _slot(store: Store, node: int) -> int:
    """The slot of the hash table that holds this row's board, or the empty one where it belongs, by linear probing."""
    key = np.uint64(0)
    for word in range(store.boards.shape[1]):
        key = (key ^ np.uint64(store.boards[node, word])) * SPREAD
        key ^= key >> np.uint64(32)
    mask = len(store.slots) - 1
    slot = np.int64(key) & mask
    while store.slots[slot]:
        same = True
        for word in range(store.boards.shape[1]):
            same = same and store.boards[node, word] == store.boards[store.slots[slot] - 1, word]
        if same:
            break
        slot = (slot + 1) & mask
    return int(slot)


@helper
def _precedes(heap: Array, a: int, b: int) -> bool:
    if heap[a, BOUND] != heap[b, BOUND]:
        return bool(heap[a, BOUND] < heap[b, BOUND])
    return bool(heap[a, SPENT] > heap[b, SPENT])


@helper
def _swap(heap: Array, a: int, b: int) -> None:
    for field in range(3):
        heap[a, field], heap[b, field] = heap[b, field], heap[a, field]


@helper
def _push(store: Store, bound: int, spent: int, node: int) -> None:
    heap, row = store.heap, store.counters[WAITING]
    heap[row, BOUND], heap[row, SPENT], heap[row, NODE] = bound, spent, node
    store.counters[WAITING] += 1
    while row:
        parent = (row - 1) >> 1
        if not _precedes(heap, row, parent):
            break
        _swap(heap, row, parent)
        row = parent


@helper
def _pop(store: Store) -> None:
    """Remove the top row of the heap."""
    store.counters[WAITING] -= 1
    heap, size = store.heap, store.counters[WAITING]
    _swap(heap, 0, size)
    row = 0
    while 2 * row + 1 < size:
        left = 2 * row + 1
        is_right_first = left + 1 < size and _precedes(heap, left + 1, left)
        child = left + 1 if is_right_first else left
        if not _precedes(heap, child, row):
            break
        _swap(heap, row, child)
        row = child


@helper
def _meets_condition(rules: Rules, store: Store, node: int, move: int) -> bool:
    """Whether the board passes all the tests of some alternative. A move with no tests can always be made."""
    first = rules.test_ranges[move, 0]
    holds = True  # whether all the tests so far of this alternative have passed
    for test in range(first, rules.test_ranges[move, 1]):
        begins_alternative = test > first and rules.tests[test, 0] != rules.tests[test - 1, 0]
        if begins_alternative:
            if holds:
                break
            holds = True
        light, state_set = rules.tests[test, 1], rules.tests[test, 2]
        holds = holds and rules.state_sets[state_set, _digit(rules, store, node, light)]
    return holds


@helper
def _is_avoided(rules: Rules, store: Store, node: int) -> bool:
    """Whether the board matches a pattern. In each set, bisection finds those that match in the first word."""
    for each in range(len(rules.avoided_masks)):
        first_word = store.boards[node, 0] & rules.avoided_masks[each, 0]
        low, high = rules.avoided_starts[each], rules.avoided_starts[each + 1]
        while low < high:
            middle = (low + high) >> 1
            low, high = (middle + 1, high) if rules.avoided[middle, 0] < first_word else (low, middle)
        while low < rules.avoided_starts[each + 1] and rules.avoided[low, 0] == first_word:
            same = True
            for word in range(store.boards.shape[1]):
                same = same and store.boards[node, word] & rules.avoided_masks[each, word] == rules.avoided[low, word]
            if same:
                return True
            low += 1
    return False


@helper
def _still_asked(rules: Rules, store: Store, node: int) -> int:
    """A lower bound on the cost of meeting the quotas' leasts."""
    cost = 0
    for quota in range(len(rules.leasts)):
        tally = _digit(rules, store, node, len(rules.goal) + quota)
        cost += rules.asked_press_costs[quota] * max(rules.leasts[quota] - tally, 0)
    return cost


@helper
def _pressed(rules: Rules, store: Store, node: int, move: int, gap: int) -> int:
    """Build the board after the move in the spare row.

    Given the node's own gap to the goal, it returns the new board's, or -1 if the move cannot be made.
    """
    spare = store.counters[NODES]
    if not _meets_condition(rules, store, node, move):
        return -1
    for word in range(store.boards.shape[1]):
        store.boards[spare, word] = store.boards[node, word]
    for edge in range(rules.starts[move], rules.starts[move + 1]):
        light = rules.lights[edge]
        old = _digit(rules, store, node, light)
        new = old + rules.steps[edge]
        if new < 0 or new >= rules.states[light]:
            if rules.stops:
                return -1
            new -= rules.states[light]
        place = rules.places[light]
        store.boards[spare, place >> 6] += (new - old) << (place & 63)
        gap += _gap(rules, light, new) - _gap(rules, light, old)
    for entry in range(rules.quota_starts[move], rules.quota_starts[move + 1]):
        quota = rules.quotas[entry]
        tally = _digit(rules, store, node, len(rules.goal) + quota)
        if tally == rules.mosts[quota]:
            return -1
        if tally < rules.leasts[quota] or rules.mosts[quota] >= 0:
            place = rules.places[len(rules.goal) + quota]
            store.boards[spare, place >> 6] += 1 << (place & 63)
    return -1 if _is_avoided(rules, store, spare) else gap


@helper
def _price(rules: Rules, pattern: int, unknown: int, value: int) -> int:
    """The cost of an unknown's value, once the quiet pattern is added to it."""
    total = np.int64(value) + np.int64(rules.patterns[pattern, unknown])
    reduced = total - rules.modulus if total >= rules.modulus else total
    return int(rules.prices[unknown, reduced])


@helper
def _expand(rules: Rules, store: Store, node: int, ceiling: int, totals: Array, children: Array) -> None:
    """Make every move from the node, and push each node to which that is the cheapest way so far.

    `children` gets the node that each move leads to. It gets -1 if the move cannot be made, if its bound is above
    `ceiling`, or if a cheaper way there is known. `totals` is scratch space, for the cost of the node's relaxed
    solution plus each quiet pattern. A move changes one unknown, so each child's totals follow from those.
    """
    width = store.sums.shape[1]
    gap = 0
    for light in range(len(rules.goal)):
        gap += _gap(rules, light, _digit(rules, store, node, light))
    for pattern in range(len(totals)):
        totals[pattern] = 0
        for unknown in range(width):
            totals[pattern] += _price(rules, pattern, unknown, store.sums[node, unknown])
    for move in range(len(children)):
        children[move] = -1
        new_gap = _pressed(rules, store, node, move, gap)
        if new_gap < 0:
            continue
        spent = store.spent[node] + rules.costs[move]
        spare = store.counters[NODES]
        unknown = rules.unknowns[move]
        new = 0  # the unknown's value after the move
        relaxed_cost = 0
        if width:
            old = store.sums[node, unknown]
            new = (old + rules.shifts[move]) % rules.modulus
            relaxed_cost = 2**62
            for pattern in range(len(totals)):
                change = _price(rules, pattern, unknown, new) - _price(rules, pattern, unknown, old)
                relaxed_cost = min(relaxed_cost, totals[pattern] + change)
        gap_cost = -(-new_gap * rules.rate[0] // rules.rate[1])  # rounded up
        bound = spent + max(relaxed_cost, gap_cost, _still_asked(rules, store, spare))
        if bound > ceiling:
            continue
        slot = _slot(store, spare)
        if not store.slots[slot]:
            store.slots[slot] = spare + 1
            store.spent[spare] = spent + 1  # so that this way counts as cheaper below
            store.counters[NODES] += 1
            for other in range(width):
                store.sums[spare, other] = new if other == unknown else store.sums[node, other]
        child = store.slots[slot] - 1
        if spent < store.spent[child]:
            store.spent[child] = spent
            _push(store, bound, spent, child)
        if spent == store.spent[child]:
            children[move] = child


@helper
def _go_on(store: Store, trail: Array, children: Array) -> None:
    """Extend the trail by the next move from its last node, or if there is none, take that node off it."""
    depth = store.counters[DEPTH]
    for move in range(trail[depth, NEXT_MOVE], len(children)):
        if children[move] >= 0:
            trail[depth, NEXT_MOVE] = move + 1
            trail[depth + 1, AT] = children[move]
            trail[depth + 1, NEXT_MOVE] = 0
            trail[depth + 1, WALKS_BEFORE] = store.counters[WALKS]
            store.counters[DEPTH] += 1
            return
    if trail[depth, WALKS_BEFORE] == store.counters[WALKS]:
        store.spent[trail[depth, AT]] = DEAD_END
    store.counters[DEPTH] -= 1


def advance(rules: Rules, store: Store, trail: Array, ceiling: int, enough: int, steps: int) -> int:
    """Take up to `steps` steps of A* or of the depth-first search, and return how many it took.

    The two share a kernel so that `_expand` is compiled only once. Both stop early at a node that misses no more than
    `enough` lights, or when no node is left.

    Given an empty trail, a step pops a node from the heap and expands it. Otherwise the trail has a row for each node
    of the walk so far, and a step makes it longer or shorter by one. When that stops at a solution, WALKS has risen.
    """
    rules, store = borrowed(rules), borrowed(store)
    totals = np.empty(len(rules.patterns), np.int64)
    children = np.empty(len(rules.costs), np.int64)
    for step in range(steps):
        if len(trail):
            if store.counters[DEPTH] < 0:
                return step
            node = trail[store.counters[DEPTH], AT]
            store.counters[WAITING] = 0  # the heap has done its work
        else:
            if not store.counters[WAITING] or store.counters[FEWEST] <= enough:
                return step
            spent, node = store.heap[0, SPENT], store.heap[0, NODE]
            _pop(store)
            if spent > store.spent[node]:  # a stale row
                continue
        missed = _missed(rules, store, node)
        if len(trail) and missed <= enough:
            store.counters[WALKS] += 1
            return step
        _expand(rules, store, node, ceiling, totals, children)
        if len(trail):
            _go_on(store, trail, children)
        elif missed < store.counters[FEWEST]:
            store.counters[FEWEST] = missed
            store.counters[NEAREST] = node
    return steps


def rehash(store: Store, first: int, end: int) -> None:
    """Enter the nodes from `first` up to `end` in the hash table."""
    store = borrowed(store)
    for node in range(first, end):
        store.slots[_slot(store, node)] = node + 1
