"""The compiled loops of bucket elimination: fill the tables, trace the cheapest choices, and walk through those."""

from typing import NamedTuple

import numpy as np

from flipkit.backends.algebra.buckets.plan import Plan
from flipkit.backends.shared.compiler import helper, kernel
from flipkit.model.layout import Array

NEVER = 2**30 - 1  # so that the sum of two fits 32 bits
BLOCK = 2**11


class Choices(NamedTuple):
    """A case is an entry that some cheapest solution passes through. A choice is a value that is cheapest in a case.

    Each list is given with where each of its owners' items start.
    """

    ranks: Array  # for each choice, its value's place in the tie-break
    cases: Array  # for each choice
    case_starts: Array  # choices are sorted by case
    need_starts: Array
    needs: Array  # for each choice, the case that it needs of each earlier table
    user_starts: Array
    users: Array  # for each case, the choices that need it
    unknown_starts: Array
    by_unknown: Array  # the choices of each unknown


class Walk(NamedTuple):
    dropped: Array  # for each choice
    trail: Array  # the dropped choices, in order
    left: Array  # for each case, how many of its choices remain
    needed: Array  # and how many of its users
    marks: Array  # for each switch, the length of the trail before its value was fixed; last, the whole length
    fixed: Array  # for each switch, a choice that has its value


@helper
def _weigh(plan: Plan, factor: int, digit_of: Array, weights: Array) -> None:
    """What each digit adds to the index in an earlier table, or to an equation's sum."""
    if factor < 0:
        for at in range(plan.row_starts[~factor], plan.row_starts[~factor + 1]):
            weights[digit_of[plan.columns[at]]] = plan.steps[at]
    else:
        place = 1
        for at in range(plan.separator_starts[factor], plan.separator_starts[factor + 1]):
            weights[digit_of[plan.separators[at]]] = place
            place *= plan.states


@helper
def _spread(weights: Array, low: int, k: int, modulus: int, offsets: Array) -> None:
    """What the low digits add together, at each entry of a block."""
    offsets[0], known = 0, 1
    for digit in range(low):
        for at in range(known * (k - 1)):
            offsets[known + at] = (offsets[at] + weights[digit]) % modulus
        known *= k


@helper
def _add_table(totals: Array, earlier: Array, offsets: Array) -> None:
    for at in range(len(offsets)):
        totals[at] = min(totals[at] + earlier[offsets[at]], NEVER)


@helper
def _require(totals: Array, wanted: int, offsets: Array) -> None:
    for at in range(len(offsets)):
        totals[at] = totals[at] if offsets[at] == wanted else NEVER


@kernel
def fill(plan: Plan, targets: Array, tables: Array, bucket: int, block: int, work: int) -> tuple[int, int]:
    """Go on from this block of this bucket for about so much work, and give where to go on from.

    A block is the entries that differ only in their low digits. The bucket's own unknown counts as the last digit.
    """
    k, totals, digit_of = plan.states, np.empty(BLOCK, np.int32), np.empty(len(plan.kinds), np.int64)
    while bucket < len(plan.unknowns) and work > 0:
        first, prices = plan.separator_starts[bucket], plan.prices[plan.kinds[plan.unknowns[bucket]]]
        width, low, size = plan.separator_starts[bucket + 1] - first, 0, 1
        digit_of[plan.unknowns[bucket]] = width
        for digit in range(width):
            digit_of[plan.separators[first + digit]] = digit
            if size * k <= BLOCK:
                low, size = low + 1, size * k
        factors = plan.factors[plan.factor_starts[bucket] : plan.factor_starts[bucket + 1]]
        weights, offsets = np.zeros((len(factors), width + 1), np.int64), np.empty((len(factors), size), np.uint32)
        for at, factor in enumerate(factors):
            _weigh(plan, factor, digit_of, weights[at])
            _spread(weights[at], low, k, k if factor < 0 else 2**32, offsets[at])
        while plan.offsets[bucket] + block * size < plan.offsets[bucket + 1] and work > 0:
            own = tables[plan.offsets[bucket] + block * size :][:size]
            own[:] = NEVER
            for value in range(k):
                totals[:size] = NEVER if prices[value] < 0 else prices[value]
                for at, factor in enumerate(factors):
                    base, rest = value * weights[at, width], block
                    for digit in range(low, width):
                        base, rest = base + rest % k * weights[at, digit], rest // k
                    if factor < 0:
                        _require(totals, (targets[~factor] - base) % k, offsets[at])
                    else:
                        _add_table(totals, tables[plan.offsets[factor] + base :], offsets[at])
                for at in range(size):
                    own[at] = min(own[at], totals[at])
            block, work = block + 1, work - k * (size + 16) * (1 + len(factors))
        if plan.offsets[bucket] + block * size == plan.offsets[bucket + 1]:
            bucket, block = bucket + 1, 0
    return bucket, block


@helper
def _index(plan: Plan, bucket: int, values: Array) -> int:
    index = 0
    for at in range(plan.separator_starts[bucket + 1] - 1, plan.separator_starts[bucket] - 1, -1):
        index = index * plan.states + values[plan.separators[at]]
    return int(plan.offsets[bucket] + index)


@helper
def _total(plan: Plan, bucket: int, targets: Array, tables: Array, values: Array) -> int:
    total = 0
    for place in range(plan.factor_starts[bucket], plan.factor_starts[bucket + 1]):
        factor = plan.factors[place]
        if factor >= 0:
            total += tables[_index(plan, factor, values)]
            continue
        residue = -targets[~factor]
        for at in range(plan.row_starts[~factor], plan.row_starts[~factor + 1]):
            residue += plan.steps[at] * values[plan.columns[at]]
        total += NEVER * (residue % plan.states != 0)
    return total


@kernel
def trace(plan: Plan, targets: Array, tables: Array, roots: Array, most: int) -> tuple[Array, ...]:
    """From the buckets with no separator down: each choice's unknown, value and case, and the cases that it needs.

    It stops early once there are more than `most` choices.
    """
    buckets, entries = [root for root in roots], [plan.offsets[root] for root in roots]  # noqa: C416 (for Numba)
    case_of, values = {-1: -1}, np.zeros(len(plan.kinds), np.int64)
    unknowns, chosen, cases, need_starts, needs = [0], [0], [0], [0], [0]  # Numba needs to see an item's type
    for items in unknowns, chosen, cases, needs:
        items.clear()
    case = 0
    while case < len(buckets) and len(cases) <= most:
        bucket, rest = buckets[case], entries[case] - plan.offsets[buckets[case]]
        for at in range(plan.separator_starts[bucket], plan.separator_starts[bucket + 1]):
            rest, values[plan.separators[at]] = divmod(rest, plan.states)
        unknown = plan.unknowns[bucket]
        for value in range(plan.states):
            values[unknown], price = value, plan.prices[plan.kinds[unknown], value]
            if price < 0 or price + _total(plan, bucket, targets, tables, values) != tables[entries[case]]:
                continue
            for factor in plan.factors[plan.factor_starts[bucket] : plan.factor_starts[bucket + 1]]:
                if factor >= 0:
                    entry = _index(plan, factor, values)
                    if entry not in case_of:
                        case_of[entry] = len(buckets)
                        buckets.append(factor)
                        entries.append(entry)
                    needs.append(case_of[entry])
            unknowns.append(unknown)
            chosen.append(value)
            cases.append(case)
            need_starts.append(len(needs))
        case += 1
    return np.array(unknowns), np.array(chosen), np.array(cases), np.array(need_starts), np.array(needs)


@helper
def _mark(walk: Walk, choice: int) -> None:
    if not walk.dropped[choice]:
        walk.dropped[choice], walk.trail[walk.marks[-1]] = True, choice
        walk.marks[-1] += 1


@helper
def _drop(choices: Choices, walk: Walk, switch: int, rank: int) -> None:
    """Drop the switch's choices of any other rank, and then all that has lost its use or its support."""
    done = walk.marks[-1]
    for at in range(choices.unknown_starts[switch], choices.unknown_starts[switch + 1]):
        if choices.ranks[choices.by_unknown[at]] != rank:
            _mark(walk, choices.by_unknown[at])
    while done < walk.marks[-1]:
        choice, done = walk.trail[done], done + 1
        case = choices.cases[choice]
        walk.left[case] -= 1
        if not walk.left[case]:
            for at in range(choices.user_starts[case], choices.user_starts[case + 1]):
                _mark(walk, choices.users[at])
        for at in range(choices.need_starts[choice], choices.need_starts[choice + 1]):
            case = choices.needs[at]
            walk.needed[case] -= 1
            if not walk.needed[case]:
                for other in range(choices.case_starts[case], choices.case_starts[case + 1]):
                    _mark(walk, other)


@helper
def _restore(choices: Choices, walk: Walk, length: int) -> None:
    while walk.marks[-1] > length:
        walk.marks[-1] -= 1
        choice = walk.trail[walk.marks[-1]]
        walk.dropped[choice] = False
        walk.left[choices.cases[choice]] += 1
        for at in range(choices.need_starts[choice], choices.need_starts[choice + 1]):
            walk.needed[choices.needs[at]] += 1


@helper
def _first_after(choices: Choices, walk: Walk, switch: int, rank: int) -> int:
    """The switch's remaining choice of least rank above this one, or -1."""
    first = -1
    for at in range(choices.unknown_starts[switch], choices.unknown_starts[switch + 1]):
        choice = choices.by_unknown[at]
        is_open = not walk.dropped[choice] and choices.ranks[choice] > rank
        if is_open and (first < 0 or choices.ranks[choice] < choices.ranks[first]):
            first = choice
    return first


@kernel
def advance(choices: Choices, walk: Walk, is_first: bool) -> bool:
    """Fix every switch as in the next solution, if there is one.

    The buckets form a tree, so a choice that is both used and supported is in some solution: there are no dead ends.
    """
    switches = len(walk.fixed)
    switch = 0 if is_first else switches - 1
    rank = -1 if is_first else choices.ranks[walk.fixed[switch]]
    while 0 <= switch < switches:
        if rank >= 0:
            _restore(choices, walk, walk.marks[switch])
        choice = _first_after(choices, walk, switch, rank)
        if choice < 0:
            switch -= 1
            rank = choices.ranks[walk.fixed[switch]]
            continue
        walk.marks[switch], walk.fixed[switch] = walk.marks[-1], choice
        _drop(choices, walk, switch, choices.ranks[choice])
        switch, rank = switch + 1, -1
    return switch == switches
