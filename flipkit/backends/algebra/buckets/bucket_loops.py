"""The compiled loops of bucket elimination.

`fill` computes the tables, from the first bucket to the last. `trace` goes back from the last tables and collects every
choice that some cheapest solution makes. `advance` then steps through the solutions that those choices form, in
tie-break order.
"""

from typing import NamedTuple

import numpy as np

from flipkit.backends.algebra.buckets.bucket_plan import Plan
from flipkit.backends.shared.compiler import borrowed, helper
from flipkit.model.layout import Array

# The cost of what is impossible, at which every sum stops. Two add up within 32 bits. An entry below it is exact.
NEVER = 2**30 - 1
BLOCK = 2**11  # the most entries that are filled together


class Choices(NamedTuple):
    """The graph of all the cheapest solutions.

    A **case** is a table entry that some cheapest solution passes through. A **choice** is a value of the bucket's
    unknown that attains the least cost in a case. A choice needs one case of each earlier table in its bucket.

    Lists of lists are flat: the needs of choice c are `needs[need_starts[c] : need_starts[c + 1]]`, and so on.
    """

    ranks: Array  # for each choice, its value's place in the tie-break
    cases: Array  # for each choice, the case that it belongs to
    case_starts: Array  # choices are sorted by case
    need_starts: Array
    needs: Array  # for each choice, the case that it needs of each earlier table
    user_starts: Array
    users: Array  # for each case, the choices that need it
    unknown_starts: Array
    by_unknown: Array  # the choices of each unknown


class Walk(NamedTuple):
    """The state of the backtracking over the choices.

    Between steps, a choice remains exactly if it is in some cheapest solution that has the values fixed so far.
    """

    dropped: Array  # for each choice, whether it is ruled out
    trail: Array  # the dropped choices, in the order in which they were dropped
    left: Array  # for each case, how many of its choices remain
    needed: Array  # for each case, how many of the remaining choices need it
    marks: Array  # for each switch, the length of the trail before its value was fixed; last, the whole length
    fixed: Array  # for each switch, a choice that has its value


@helper
def _digit_weights(plan: Plan, factor: int, digit_of: Array, weights: Array) -> None:
    """Set `weights` to what one unit of each digit adds to the index in an earlier table, or to an equation's sum."""
    if factor < 0:
        for index in range(plan.row_starts[~factor], plan.row_starts[~factor + 1]):
            weights[digit_of[plan.columns[index]]] = plan.steps[index]
    else:
        place = 1
        for index in range(plan.separator_starts[factor], plan.separator_starts[factor + 1]):
            weights[digit_of[plan.separators[index]]] = place
            place *= plan.states


@helper
def _block_offsets(weights: Array, low_digits: int, k: int, modulus: int, offsets: Array) -> None:
    """Set `offsets` to the weighted sum of the low digits, for each entry of a block."""
    offsets[0], filled = 0, 1
    for digit in range(low_digits):
        for entry in range(filled * (k - 1)):
            offsets[filled + entry] = (offsets[entry] + weights[digit]) % modulus
        filled *= k


@helper
def _add_table(totals: Array, earlier: Array, offsets: Array) -> None:
    for entry in range(len(offsets)):
        totals[entry] = min(totals[entry] + earlier[offsets[entry]], NEVER)


@helper
def _require_equation(totals: Array, wanted: int, offsets: Array) -> None:
    """Rule out the entries of a block whose low digits do not add the wanted amount to an equation."""
    for entry in range(len(offsets)):
        totals[entry] = totals[entry] if offsets[entry] == wanted else NEVER


def fill(plan: Plan, targets: Array, tables: Array, bucket: int, block: int, work: int) -> tuple[int, int]:
    """Fill the tables from this block of this bucket on, for about `work` steps. Returns the next bucket and block.

    A block is a run of entries that differ only in their low digits. The bucket's own unknown counts as the last digit.
    """
    plan = borrowed(plan)
    k = plan.states
    totals = np.empty(BLOCK, np.int32)  # a block's costs for one value of the bucket's unknown
    digit_of = np.empty(len(plan.kinds), np.int64)  # for each unknown, its digit in the current bucket
    while bucket < len(plan.unknowns) and work > 0:
        prices = plan.prices[plan.kinds[plan.unknowns[bucket]]]
        first = plan.separator_starts[bucket]
        width = plan.separator_starts[bucket + 1] - first
        low_digits, size = 0, 1  # a block has size = k**low_digits entries
        digit_of[plan.unknowns[bucket]] = width
        for digit in range(width):
            digit_of[plan.separators[first + digit]] = digit
            if size * k <= BLOCK:
                low_digits, size = low_digits + 1, size * k
        factors = plan.factors[plan.factor_starts[bucket] : plan.factor_starts[bucket + 1]]
        weights = np.zeros((len(factors), width + 1), np.int64)
        offsets = np.empty((len(factors), size), np.uint32)
        for index, factor in enumerate(factors):
            _digit_weights(plan, factor, digit_of, weights[index])
            _block_offsets(weights[index], low_digits, k, k if factor < 0 else 2**32, offsets[index])
        while plan.offsets[bucket] + block * size < plan.offsets[bucket + 1] and work > 0:
            least = tables[plan.offsets[bucket] + block * size :][:size]
            least[:] = NEVER
            for value in range(k):
                totals[:size] = NEVER if prices[value] < 0 else prices[value]
                for index, factor in enumerate(factors):
                    base, rest = value * weights[index, width], block
                    for digit in range(low_digits, width):
                        base, rest = base + rest % k * weights[index, digit], rest // k
                    if factor < 0:
                        _require_equation(totals, (targets[~factor] - base) % k, offsets[index])
                    else:
                        _add_table(totals, tables[plan.offsets[factor] + base :], offsets[index])
                for entry in range(size):
                    least[entry] = min(least[entry], totals[entry])
            block += 1
            work -= k * (size + 16) * (1 + len(factors))  # the overhead of a block is worth 16 entries
        if plan.offsets[bucket] + block * size == plan.offsets[bucket + 1]:
            bucket, block = bucket + 1, 0
    return bucket, block


@helper
def _entry_index(plan: Plan, bucket: int, values: Array) -> int:
    """Where the bucket's entry for these values of its separator is, among all the tables."""
    index = 0
    for place in range(plan.separator_starts[bucket + 1] - 1, plan.separator_starts[bucket] - 1, -1):
        index = index * plan.states + values[plan.separators[place]]
    return int(plan.offsets[bucket] + index)


@helper
def _factors_cost(plan: Plan, bucket: int, targets: Array, tables: Array, values: Array) -> int:
    """The sum of the bucket's earlier tables at these values. It is at least NEVER if one of its equations fails."""
    total = 0
    for place in range(plan.factor_starts[bucket], plan.factor_starts[bucket + 1]):
        factor = plan.factors[place]
        if factor >= 0:
            total += tables[_entry_index(plan, factor, values)]
            continue
        residue = -targets[~factor]
        for term in range(plan.row_starts[~factor], plan.row_starts[~factor + 1]):
            residue += plan.steps[term] * values[plan.columns[term]]
        if residue % plan.states != 0:
            total += NEVER
    return total


def trace(plan: Plan, targets: Array, tables: Array, roots: Array, most_choices: int) -> tuple[Array, ...]:
    """Find every case and choice, breadth first from the roots, which are the buckets with no separator.

    Returns each choice's unknown, value and case, and then `need_starts` and `needs` as in `Choices`. It stops early
    once there are more than `most_choices` choices.
    """
    plan = borrowed(plan)
    # The bucket and the entry of each case.
    buckets, entries = [root for root in roots], [plan.offsets[root] for root in roots]  # noqa: C416 (for Numba)
    case_of = {-1: -1}  # by entry; Numba needs to see an item's type
    values = np.zeros(len(plan.kinds), np.int64)
    unknowns, chosen, cases, need_starts, needs = [0], [0], [0], [0], [0]  # Numba needs to see an item's type
    for items in unknowns, chosen, cases, needs:
        items.clear()
    case = 0
    while case < len(buckets) and len(cases) <= most_choices:
        bucket, rest = buckets[case], entries[case] - plan.offsets[buckets[case]]
        for place in range(plan.separator_starts[bucket], plan.separator_starts[bucket + 1]):
            rest, values[plan.separators[place]] = divmod(rest, plan.states)
        unknown = plan.unknowns[bucket]
        for value in range(plan.states):
            values[unknown] = value
            price = plan.prices[plan.kinds[unknown], value]
            if price < 0 or price + _factors_cost(plan, bucket, targets, tables, values) != tables[entries[case]]:
                continue
            for factor in plan.factors[plan.factor_starts[bucket] : plan.factor_starts[bucket + 1]]:
                if factor >= 0:
                    entry = _entry_index(plan, factor, values)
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
def _drop(walk: Walk, choice: int) -> None:
    """Rule out a choice and put it on the trail. The caller updates the counts of the cases."""
    if not walk.dropped[choice]:
        walk.dropped[choice] = True
        walk.trail[walk.marks[-1]] = choice
        walk.marks[-1] += 1


@helper
def _fix_switch(choices: Choices, walk: Walk, switch: int, rank: int) -> None:
    """Drop the switch's choices of every other rank, and propagate.

    A choice is dropped in turn if a case that it needs has no choice left, or if no remaining choice needs its own
    case.
    """
    propagated = walk.marks[-1]
    for index in range(choices.unknown_starts[switch], choices.unknown_starts[switch + 1]):
        if choices.ranks[choices.by_unknown[index]] != rank:
            _drop(walk, choices.by_unknown[index])
    while propagated < walk.marks[-1]:
        choice = walk.trail[propagated]
        propagated += 1
        case = choices.cases[choice]
        walk.left[case] -= 1
        if not walk.left[case]:
            for index in range(choices.user_starts[case], choices.user_starts[case + 1]):
                _drop(walk, choices.users[index])
        for index in range(choices.need_starts[choice], choices.need_starts[choice + 1]):
            case = choices.needs[index]
            walk.needed[case] -= 1
            if not walk.needed[case]:
                for other in range(choices.case_starts[case], choices.case_starts[case + 1]):
                    _drop(walk, other)


@helper
def _restore(choices: Choices, walk: Walk, length: int) -> None:
    """Undo the latest drops, until the trail has this length."""
    while walk.marks[-1] > length:
        walk.marks[-1] -= 1
        choice = walk.trail[walk.marks[-1]]
        walk.dropped[choice] = False
        walk.left[choices.cases[choice]] += 1
        for index in range(choices.need_starts[choice], choices.need_starts[choice + 1]):
            walk.needed[choices.needs[index]] += 1


@helper
def _first_after(choices: Choices, walk: Walk, switch: int, rank: int) -> int:
    """The switch's remaining choice of least rank above this one, or -1."""
    first = -1
    for index in range(choices.unknown_starts[switch], choices.unknown_starts[switch + 1]):
        choice = choices.by_unknown[index]
        is_open = not walk.dropped[choice] and choices.ranks[choice] > rank
        if is_open and (first < 0 or choices.ranks[choice] < choices.ranks[first]):
            first = choice
    return first


def advance(choices: Choices, walk: Walk, is_first: bool) -> bool:
    """Set `walk.fixed` to the next solution in tie-break order, and return whether there is one.

    The buckets form a tree, so every choice that survives propagation is in some solution: there are no dead ends.
    """
    choices, walk = borrowed(choices), borrowed(walk)
    switches = len(walk.fixed)
    switch = 0 if is_first else switches - 1
    # The switch's next value must rank above this. It is -1 on the way forward, when the switch has no value yet.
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
        _fix_switch(choices, walk, switch, choices.ranks[choice])
        switch, rank = switch + 1, -1
    return switch == switches
