"""Sparse elimination: chasing the lights, on any graph.

An equation with one unknown left, whose coefficient is a unit, gives that unknown. When there is no such equation, an
unknown of the shortest one is made symbolic: a hub if there is one, which keeps the quiet patterns short. In the end
every unknown follows from the symbolic ones, and the equations that gave nothing are a dense core over those alone:
about n of them on an n x n grid.
"""

import numpy as np

from flipkit.backends.algebra.modular import inverses, scale
from flipkit.backends.algebra.system import System
from flipkit.backends.shared.compiler import kernel, prepare
from flipkit.backends.shared.limits import Limits
from flipkit.model.layout import Array, starts_of

MOST_BYTES = 2**28  # of values chased at once
SLICE = 2**26  # bytes added between checks of the limits


class Chase:
    """Targets, solutions and certificates come a column each."""

    def __init__(self, system: System, limits: Limits) -> None:
        self._k, self._columns = system.states, system.columns
        by_column = np.argsort(system.column, kind="stable")
        limits.check()
        column_starts = starts_of(np.bincount(system.column, minlength=system.columns))
        self._by_row = system.row_starts(), system.column, system.step
        self._by_column = column_starts, system.row[by_column], system.step[by_column]
        plan = np.empty((3, system.rows), np.int32)
        scratch = np.full((2, len(system.step) + system.rows), -1, np.int32), np.full(system.columns + 2, -1, np.int32)
        left, known = np.diff(self._by_row[0]), np.zeros(system.columns, bool)
        arguments = (
            *self._by_row,
            *self._by_column[:2],
            inverses(self._k),
            left,
            known,
            *scratch,
            plan,
            len(system.prices),
        )
        prepare(_plan, arguments, limits)
        self._rows, self._solved, self._inverse = plan[:, : _plan(*arguments)]
        self._leftover = np.delete(np.arange(system.rows, dtype=np.int32), self._rows)
        self._symbolic = np.delete(np.arange(system.columns), self._solved)
        self.shape = len(self._leftover), len(self._symbolic)

    def core(self, limits: Limits) -> Array:
        """What each symbolic unknown adds to each leftover equation."""
        symbolic = np.eye(len(self._symbolic), dtype=np.uint8)
        return scale(self._run(None, symbolic, slice(self._columns, None), limits), self._k - 1, self._k)

    def reduce(self, targets: Array, limits: Limits) -> Array:
        """The core's targets."""
        symbolic = np.zeros((len(self._symbolic), targets.shape[1]), np.uint8)
        return self._run(targets, symbolic, slice(self._columns, None), limits)

    def extend(self, targets: Array | None, symbolic: Array, limits: Limits) -> Array:
        """Whole solutions from the core's; with no targets, whole quiet patterns."""
        return self._run(targets, symbolic, slice(self._columns), limits)

    def certificates(self, core: Array, limits: Limits) -> Array:
        """Whole certificates from the core's, by the same chase backwards."""
        weights = np.zeros((len(self._rows) + len(self._leftover), core.shape[1]), np.uint8)
        weights[self._leftover] = core
        backwards = np.stack([self._solved, self._rows, self._inverse])[:, ::-1]
        self._substitute(self._by_column, backwards, weights, limits)
        return weights

    def _run(self, targets: Array | None, symbolic: Array, wanted: slice, limits: Limits) -> Array:
        """Every unknown, and below them what each leftover equation still lacks."""
        k, size = self._k, self._columns + len(self._leftover)
        lacks = np.arange(self._columns, size, dtype=np.int32)
        plan = np.hstack([[self._rows, self._solved, self._inverse], [self._leftover, lacks, np.ones_like(lacks)]])
        result = np.empty((len(range(size)[wanted]), symbolic.shape[1]), np.uint8)
        width = max(1, MOST_BYTES // (size + 1)) * (8 if k == 2 else 1)
        for at in range(0, symbolic.shape[1], width):
            block = np.s_[:, at : at + width]
            seeds = self._packed(symbolic[block])
            values = np.zeros((size, seeds.shape[1]), np.uint8)
            values[self._symbolic] = seeds
            if targets is not None:
                values[plan[1]] = self._packed(targets[block])[plan[0]]
            self._substitute(self._by_row, plan, values, limits)
            found = values[wanted]
            result[block] = np.unpackbits(found, axis=1, count=symbolic[block].shape[1]) if k == 2 else found
        return result

    def _packed(self, values: Array) -> Array:
        return np.packbits(values, axis=1) if self._k == 2 else values

    def _substitute(self, matrix: tuple[Array, Array, Array], plan: Array, values: Array, limits: Limits) -> None:
        steps = np.ascontiguousarray(plan.T)
        total = np.empty(values.shape[1])
        prepare(_substitute, (*matrix, steps, self._k, values, total), limits)
        for part in np.array_split(steps, 1 + len(matrix[1]) * (values.shape[1] + 16) // SLICE):
            limits.check()
            _substitute(*matrix, part, self._k, values, total)


@kernel
def _plan(
    row_starts: Array,
    columns: Array,
    steps: Array,
    column_starts: Array,
    rows: Array,
    inverse: Array,
    left: Array,
    known: Array,
    stacks: Array,
    tops: Array,
    plan: Array,
    first_hub: int,
) -> int:
    """Fill the plan with equations, the unknowns that they give, and the inverses of their coefficients.

    `tops[n]` heads a stack of the equations that had n unknowns left. Stale entries are skipped when they come up.
    """
    pushed = planned = 0
    for row in range(len(left) - 1, -1, -1):
        stacks[0, pushed], stacks[1, pushed] = row, tops[left[row]]
        tops[left[row]] = pushed
        pushed += 1
    fewest = 1
    while fewest < len(tops):
        if tops[fewest] < 0:
            fewest += 1
            continue
        row = stacks[0, tops[fewest]]
        if left[row] != fewest:
            tops[fewest] = stacks[1, tops[fewest]]
            continue
        chosen = -1
        for at in range(row_starts[row], row_starts[row + 1]):
            if not known[columns[at]] and (chosen < 0 or inverse[steps[at]] == 0 or columns[at] >= first_hub):
                chosen = at
        column = columns[chosen]
        known[column] = True
        if fewest == 1 and inverse[steps[chosen]] != 0:
            plan[0, planned], plan[1, planned], plan[2, planned] = row, column, inverse[steps[chosen]]
            planned += 1
        for at in range(column_starts[column], column_starts[column + 1]):
            row = rows[at]
            left[row] -= 1
            stacks[0, pushed], stacks[1, pushed] = row, tops[left[row]]
            tops[left[row]] = pushed
            pushed += 1
        if fewest > 1:
            fewest -= 1
    return planned


@kernel
def _substitute(starts: Array, columns: Array, steps: Array, plan: Array, k: int, values: Array, total: Array) -> None:
    """Solve each equation for its unknown, whose row of `values` holds the target. Two states may be packed as bits.

    More states are added up in float64, which is quicker to reduce, and exact. A value is a whole number below 2^48:
    at most 2^24 terms, each the product of three bytes. So it is held as it is, and its quotient has the right floor.
    """
    width = values.shape[1]
    for index in range(len(plan)):
        row, unknown, inverse = plan[index, 0], plan[index, 1], plan[index, 2]
        own = values[unknown]
        if k != 2:
            for w in range(width):
                total[w] = own[w]
        for at in range(starts[row], starts[row + 1]):
            if columns[at] == unknown:
                continue
            other = values[columns[at]]
            if k == 2:
                for w in range(width):
                    own[w] ^= other[w]
            else:
                step = float(k - steps[at])
                for w in range(width):
                    total[w] += step * other[w]
        if k != 2:
            for w in range(width):
                value = total[w] * inverse
                own[w] = np.int32(value - k * np.floor(value / k))
