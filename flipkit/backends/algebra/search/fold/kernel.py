"""The compiled depth-first search of fold and bound, on 32 subtrees at once, one in each vector lane.

The subtrees share a plan, so they take the same steps, and a branch is pruned when it is hopeless in all of them.
Tables hold scores, which are greater where costs are less. With two states, a class needs one signed number: what it
saves by staying as it is.

Where pruning no longer pays, the last levels are not walked. The Walsh-Hadamard transform of the classes' numbers is
the score of every choice of the remaining patterns, and takes one addition a choice for each level.
"""

from typing import Any, NamedTuple

from flipkit.backends.algebra.search.fold.lanes import any_at_least, entry, larger, load, store
from flipkit.backends.shared.compiler import helper, kernel
from flipkit.model.layout import Array

NEED, STOP = 0, 1  # the places of what the threads share


class Program(NamedTuple):
    """The levels as flat arrays of rows in the table. Row 0 is always zero."""

    states: int
    radices: Array
    bases: Array  # the first row of each level's tables
    firsts: Array  # where each level's classes start in `starts` and `strides`
    starts: Array  # where each class's members start
    strides: Array
    members: Array  # the rows of the old classes; with two states always two a class, made up with row 0
    leads: Array  # what the level's pattern adds to each member
    steps: Array  # and how far it moves with each stride of its class
    flip_starts: Array
    flips: Array  # with two states, the rows that each level's pattern negates
    leaf: Array  # for each combination of the last patterns, the row of its class, or 0


class Cursor(NamedTuple):
    first: Array  # the path to start from
    choices: Array  # the path being followed; after a stop, the one to go on from
    fixed: int  # the levels at which the path stays as it is
    most_work: int


@helper
def _fold_tables(table: Array, program: Program, level: int, choice: int) -> Any:
    k, row = program.states, program.bases[level]
    score = zero = load(table, 0)
    for new in range(program.firsts[level], program.firsts[level + 1]):
        first, stride = entry(program.starts, new), entry(program.strides, new)
        for member in range(first, entry(program.starts, new + 1)):
            place, step = entry(program.leads, member) * choice % k, entry(program.steps, member)
            move = 0
            while move < k:
                before = zero if member == first else load(table, row + move)
                store(table, row + move, before + load(table, entry(program.members, member) + place))
                place += step - k if place + step >= k else step
                move += stride
        most, move = load(table, row), stride
        while move < k:
            most = larger(most, load(table, row + move))
            move += stride
        score = score + most
        row += k
    return score


@helper
def _fold_signed(table: Array, members: Array, first: int, end: int, row: int) -> Any:
    score = load(table, entry(members, 2 * first)) + load(table, entry(members, 2 * first + 1))
    store(table, row, score)
    for new in range(first + 1, end):
        saving = load(table, entry(members, 2 * new)) + load(table, entry(members, 2 * new + 1))
        store(table, row + new - first, saving)
        score = score + abs(saving)
    return score


@helper
def _negate(table: Array, rows: Array, first: int, end: int) -> None:
    for at in range(first, end):
        store(table, entry(rows, at), -load(table, entry(rows, at)))


@helper
def _butterflies(a: Any, b: Any, c: Any, d: Any, e: Any, f: Any, g: Any, h: Any) -> Any:
    a, b, c, d, e, f, g, h = a + b, a - b, c + d, c - d, e + f, e - f, g + h, g - h
    a, b, c, d, e, f, g, h = a + c, b + d, a - c, b - d, e + g, f + h, e - g, f - h
    return a + e, b + f, c + g, d + h, a - e, b - f, c - g, d - h


@helper
def _transformed(scores: Array, at: int, gap: int) -> Any:
    return _butterflies(
        load(scores, at), load(scores, at + gap), load(scores, at + 2 * gap), load(scores, at + 3 * gap),
        load(scores, at + 4 * gap), load(scores, at + 5 * gap), load(scores, at + 6 * gap), load(scores, at + 7 * gap),
    )  # fmt: skip


@helper
def _put(scores: Array, at: int, gap: int, eight: Any) -> None:
    for index in range(8):
        store(scores, at + index * gap, eight[index])


@helper
def _transform(table: Array, leaf: Array, scores: Array, need: int) -> bool:
    """Whether any choice of the last patterns scores enough. If so, `scores` holds them all."""
    last = len(leaf) // 8
    for at in range(0, len(leaf), 8):
        eight = _butterflies(
            load(table, entry(leaf, at)), load(table, entry(leaf, at + 1)),
            load(table, entry(leaf, at + 2)), load(table, entry(leaf, at + 3)),
            load(table, entry(leaf, at + 4)), load(table, entry(leaf, at + 5)),
            load(table, entry(leaf, at + 6)), load(table, entry(leaf, at + 7)),
        )  # fmt: skip
        _put(scores, at, 1, eight)
        # Finish each block as soon as it is whole, while it is still in the cache.
        gap = 8
        while gap < last and (at + 8) & (8 * gap - 1) == 0:
            for inner in range(at + 8 - 8 * gap, at + 8 - 7 * gap):
                _put(scores, inner, gap, _transformed(scores, inner, gap))
            gap *= 8
    most = load(scores, 0)
    for at in range(last):
        bound = load(scores, at)
        for index in range(1, 8):
            bound = bound + abs(load(scores, at + index * last))
        most = larger(most, bound)
    if not any_at_least(most, need):
        return False
    for at in range(last):
        _put(scores, at, last, _transformed(scores, at, last))
    return True


@kernel
def search(
    program: Program, table: Array, scores: Array, cursor: Cursor, lanes: int, shared: Array, enough: int, hits: Array
) -> tuple[int, int, bool]:
    """Fill `hits` with the best leaves that score at least `shared[NEED]`.

    It gives their number, the work done, and whether the stretch is finished.
    A hit is a lane, a choice of the last patterns, and the choices above. When `hits` is full only a better score
    counts, and none is better than `enough`.
    """
    radices, firsts, leaf, choices = program.radices, program.firsts, program.leaf, cursor.choices
    level = found = work = 0
    best = need = shared[NEED]
    # The first descent follows the given path, and every later one starts each level at choice 0.
    choices[0], deepest = cursor.first[0] - 1, -1
    while need <= enough:
        is_first = level == deepest + 1
        deepest = level if is_first else len(choices)
        if level < cursor.fixed and not is_first:
            break
        choices[level] += 1
        if choices[level] == radices[level]:
            level -= 1
            continue
        if not is_first and (shared[STOP] or work > cursor.most_work):
            for below in range(level + 1, len(choices)):
                choices[below] = 0
            return found, work, False
        work += (firsts[level + 1] - firsts[level]) * (1 if program.states == 2 else 4 * program.states)
        if program.states == 2:
            if choices[level]:
                _negate(table, program.flips, program.flip_starts[level], program.flip_starts[level + 1])
            score = _fold_signed(table, program.members, firsts[level], firsts[level + 1], program.bases[level])
        else:
            score = _fold_tables(table, program, level, choices[level])
        if shared[NEED] > need:
            need = shared[NEED]
        if not any_at_least(score, need):
            continue
        if level + 1 < len(radices):
            level += 1
            choices[level] = cursor.first[level] - 1 if is_first else -1
            continue
        work += 3 * len(leaf)
        if len(leaf) == 1:
            store(scores, 0, score)
        elif not _transform(table, leaf, scores, need):
            continue
        for last in range(len(leaf)):
            if not any_at_least(load(scores, last), need):
                continue
            for lane in range(lanes):
                if scores[last, lane] < need:
                    continue
                if scores[last, lane] > best:
                    best, found = scores[last, lane], 0
                hits[found, 0], hits[found, 1] = lane, last
                for at in range(len(choices)):
                    hits[found, 2 + at] = choices[at]
                found += 1
                need = best + (found == len(hits))
                if best > shared[NEED]:
                    shared[NEED] = best
    return found, work, True
