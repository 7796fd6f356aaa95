"""The compiled depth-first search of fold and bound, on 32 subtrees at once, one in each vector lane.

The subtrees share a plan, so they take the same steps, and a branch is pruned only when it is hopeless in all of them.
The kernel maximises a score, which falls as the cost rises (see `Subtrees.score`). With k > 2 states a class has k rows
of the table, one for each move. With two states it needs one signed row: what it saves by staying as it is.

Near the leaves pruning does not pay, so with two states the last levels are not walked. The Walsh-Hadamard transform of
the classes' savings is the score of every choice of the remaining patterns, and it takes only one addition per choice
for each level.
"""

from typing import Any, NamedTuple

from flipkit.backends.algebra.search.fold.lanes import any_at_least, entry, larger, load, store
from flipkit.backends.shared.compiler import borrowed, helper
from flipkit.model.layout import Array

# Indices into the array that the threads share: the score that a leaf needs to be of interest, and a flag to stop.
NEED, STOP = 0, 1


class Program(NamedTuple):
    """The levels of a plan as flat arrays, which refer to rows of one table with a column for each lane.

    Row 0 of the table is always zero. Each level computes its own rows from those of the level before, so the table
    holds every node on the current path. With two states, a level's second choice first negates some of those earlier
    rows in place. They are not put back, since they are computed afresh before they are next read.
    """

    states: int
    radices: Array  # for each level, its number of choices
    bases: Array  # for each level, the first row of its classes' tables
    firsts: Array  # for each level, where its classes start in `starts` and `strides`
    starts: Array  # for each class, where its members start in `members`, `leads` and `steps`
    strides: Array  # for each class, the number whose multiples are its possible moves
    members: Array  # the first row of each old class; with two states every class has two members, padded with row 0
    leads: Array  # for each member, what the level's pattern adds to it
    steps: Array  # for each member, how far it moves with each stride of its class
    flip_starts: Array  # for each level, where its rows start in `flips`
    flips: Array  # with two states, the rows that each level's pattern negates
    leaf: Array  # the input of the transform: for each set of the last patterns, the row of the class they move, or 0


class Cursor(NamedTuple):
    """Where the search is in its stretch. A path has one choice for each level."""

    first: Array  # the path to start from
    choices: Array  # the path being followed; after a stop, the one to go on from
    fixed: int  # how many of the first levels keep their choices
    most_work: int  # after which the search stops


@helper
def _fold_tables(table: Array, program: Program, level: int, choice: int) -> Any:
    """Write a level's tables for one choice, and return the bound: the sum of each class's best score."""
    k, row = program.states, program.bases[level]
    score = zero = load(table, 0)
    for new_class in range(program.firsts[level], program.firsts[level + 1]):
        first, stride = entry(program.starts, new_class), entry(program.strides, new_class)
        for member in range(first, entry(program.starts, new_class + 1)):
            place, step = entry(program.leads, member) * choice % k, entry(program.steps, member)
            move = 0
            while move < k:
                before = zero if member == first else load(table, row + move)
                store(table, row + move, before + load(table, entry(program.members, member) + place))
                place += step - k if place + step >= k else step
                move += stride
        best_move, move = load(table, row), stride
        while move < k:
            best_move = larger(best_move, load(table, row + move))
            move += stride
        score = score + best_move
        row += k
    return score


@helper
def _fold_signed(table: Array, members: Array, first: int, end: int, row: int) -> Any:
    """The same as `_fold_tables` for two states, for the classes from `first` to `end`, which are written from `row`
    on.

    The first class cannot move, so its saving counts with its sign. Every other class takes the better of its two
    moves.
    """
    score = load(table, entry(members, 2 * first)) + load(table, entry(members, 2 * first + 1))
    store(table, row, score)
    for new_class in range(first + 1, end):
        saving = load(table, entry(members, 2 * new_class)) + load(table, entry(members, 2 * new_class + 1))
        store(table, row + new_class - first, saving)
        score = score + abs(saving)
    return score


@helper
def _negate(table: Array, rows: Array, first: int, end: int) -> None:
    for index in range(first, end):
        store(table, entry(rows, index), -load(table, entry(rows, index)))


@helper
def _butterflies(a: Any, b: Any, c: Any, d: Any, e: Any, f: Any, g: Any, h: Any) -> Any:
    """The Walsh-Hadamard transform of eight vectors."""
    a, b, c, d, e, f, g, h = a + b, a - b, c + d, c - d, e + f, e - f, g + h, g - h
    a, b, c, d, e, f, g, h = a + c, b + d, a - c, b - d, e + g, f + h, e - g, f - h
    return a + e, b + f, c + g, d + h, a - e, b - f, c - g, d - h


@helper
def _transform_eight(scores: Array, row: int, gap: int) -> Any:
    """The transform of the eight rows that start at `row` and lie `gap` apart."""
    return _butterflies(
        load(scores, row), load(scores, row + gap),
        load(scores, row + 2 * gap), load(scores, row + 3 * gap),
        load(scores, row + 4 * gap), load(scores, row + 5 * gap),
        load(scores, row + 6 * gap), load(scores, row + 7 * gap),
    )  # fmt: skip


@helper
def _store_eight(scores: Array, row: int, gap: int, eight: Any) -> None:
    for index in range(8):
        store(scores, row + index * gap, eight[index])


@helper
def _transform(table: Array, leaf: Array, scores: Array, need: int) -> bool:
    """Whether any choice of the last patterns may score at least `need`. If so, `scores` holds all their scores."""
    last_gap = len(leaf) // 8
    for row in range(0, len(leaf), 8):
        eight = _butterflies(
            load(table, entry(leaf, row)), load(table, entry(leaf, row + 1)),
            load(table, entry(leaf, row + 2)), load(table, entry(leaf, row + 3)),
            load(table, entry(leaf, row + 4)), load(table, entry(leaf, row + 5)),
            load(table, entry(leaf, row + 6)), load(table, entry(leaf, row + 7)),
        )  # fmt: skip
        _store_eight(scores, row, 1, eight)
        # Finish each block as soon as it is whole, while it is still in the cache.
        gap = 8
        while gap < last_gap and (row + 8) & (8 * gap - 1) == 0:
            for inner in range(row + 8 - 8 * gap, row + 8 - 7 * gap):
                _store_eight(scores, inner, gap, _transform_eight(scores, inner, gap))
            gap *= 8
    # The last pass adds eight rows with some signs. Skip it if even the best signs could not score enough.
    best_bound = load(scores, 0)
    for row in range(last_gap):
        bound = load(scores, row)
        for index in range(1, 8):
            bound = bound + abs(load(scores, row + index * last_gap))
        best_bound = larger(best_bound, bound)
    if not any_at_least(best_bound, need):
        return False
    for row in range(last_gap):
        _store_eight(scores, row, last_gap, _transform_eight(scores, row, last_gap))
    return True


def search(
    program: Program, table: Array, scores: Array, cursor: Cursor, lanes: int, shared: Array, enough: int, hits: Array
) -> tuple[int, int, bool]:
    """Fill `hits` with the best leaves that score at least `shared[NEED]`.

    Returns the number of hits, the work done, and whether the stretch is finished. A hit is a row that holds a lane, a
    choice of the last patterns as bits, and the choices above those. When `hits` is full, only a better score is of
    interest. No leaf scores more than `enough`. Only the first `lanes` lanes hold distinct subtrees.
    """
    program = borrowed(program)
    radices, firsts, leaf, choices = program.radices, program.firsts, program.leaf, cursor.choices
    level = found = work = 0
    best = need = shared[NEED]
    # The first descent follows the given path, and every later one starts each level at choice 0.
    choices[0] = cursor.first[0] - 1
    deepest = -1  # the level that the first descent has reached, and out of range once that descent is over
    while need <= enough:
        is_first_descent = level == deepest + 1
        deepest = level if is_first_descent else len(choices)
        if level < cursor.fixed and not is_first_descent:
            break
        choices[level] += 1
        if choices[level] == radices[level]:
            level -= 1
            continue
        if not is_first_descent and (shared[STOP] or work > cursor.most_work):
            for below in range(level + 1, len(choices)):
                choices[below] = 0
            return found, work, False
        # Work is counted in units of the time that one class takes with two states.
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
            choices[level] = cursor.first[level] - 1 if is_first_descent else -1
            continue
        work += 3 * len(leaf)
        if len(leaf) == 1:
            store(scores, 0, score)
        elif not _transform(table, leaf, scores, need):
            continue
        for last_choice in range(len(leaf)):
            if not any_at_least(load(scores, last_choice), need):
                continue
            for lane in range(lanes):
                if scores[last_choice, lane] < need:
                    continue
                if scores[last_choice, lane] > best:
                    best, found = scores[last_choice, lane], 0
                hits[found, 0], hits[found, 1] = lane, last_choice
                for depth in range(len(choices)):
                    hits[found, 2 + depth] = choices[depth]
                found += 1
                need = best + 1 if found == len(hits) else best
                if best > shared[NEED]:
                    shared[NEED] = best
    return found, work, True
