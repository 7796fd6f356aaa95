"""Sparse elimination, which generalises "chasing the lights" to any graph.

An equation with one unknown left, whose coefficient is a unit, determines that unknown. When there is no such equation,
an unknown of the shortest equation is made symbolic: a hub if there is one, because that keeps the quiet patterns
short. In the end every unknown follows from the symbolic ones. The leftover equations, which determined nothing, form a
dense **core** over the symbolic unknowns alone. On an n x n grid the core has about n unknowns.
"""

import numpy as np

from flipkit.backends.algebra.modular import inverses, scale
from flipkit.backends.algebra.system import System
from flipkit.backends.shared.compiler import compiled
from flipkit.backends.shared.work import Work
from flipkit.model.layout import Array, starts_of

MOST_BYTES = 2**28  # of values chased at once
SLICE = 2**26  # bytes added between yields

Sparse = tuple[Array, Array, Array]  # a matrix: where each row starts, and the column and the step of each entry


def chase(system: System) -> Work["Chase"]:
    """Plan the order of substitutions."""
    order = np.argsort(system.column, kind="stable")
    yield None
    column_starts = starts_of(np.bincount(system.column, minlength=system.columns))
    by_row = system.row_starts(), system.column, system.step
    by_column = column_starts, system.row[order], system.step[order]
    plan = np.empty((3, system.rows), np.int32)
    left = np.diff(by_row[0])
    known = np.zeros(system.columns, bool)
    stacks = np.full((2, len(system.step) + system.rows), -1, np.int32)
    tops = np.full(system.columns + 2, -1, np.int32)
    first_hub = len(system.prices)
    arguments = (*by_row, *by_column[:2], inverses(system.states), left, known, stacks, tops, plan, first_hub)
    planned = (yield from compiled(_plan, *arguments))(*arguments)
    return Chase(system, by_row, by_column, plan[:, :planned])


class Chase:
    """The order of substitutions for one System, and the maps between the System and its core.

    Targets, solutions and certificates are the columns of their arrays.
    """

    def __init__(self, system: System, by_row: Sparse, by_column: Sparse, plan: Array) -> None:
        self._k, self._columns = system.states, system.columns
        self._by_row, self._by_column = by_row, by_column
        # In order: each row that determines an unknown, that unknown, and the inverse of its coefficient.
        self._rows, self._solved, self._inverse = plan
        self._leftover = np.delete(np.arange(system.rows, dtype=np.int32), self._rows)
        self._symbolic = np.delete(np.arange(system.columns), self._solved)
        self.shape = len(self._leftover), len(self._symbolic)

    def core(self) -> Work[Array]:
        """The core's matrix: what each symbolic unknown adds to each leftover equation."""
        symbolic = np.eye(len(self._symbolic), dtype=np.uint8)
        return scale((yield from self._run(None, symbolic, slice(self._columns, None))), self._k - 1, self._k)

    def reduce(self, targets: Array) -> Work[Array]:
        """The core's targets, for these targets of the whole System."""
        symbolic = np.zeros((len(self._symbolic), targets.shape[1]), np.uint8)
        return (yield from self._run(targets, symbolic, slice(self._columns, None)))

    def extend(self, targets: Array | None, symbolic: Array) -> Work[Array]:
        """Extend solutions of the core to the whole System. With no targets, extend its quiet patterns."""
        return (yield from self._run(targets, symbolic, slice(self._columns)))

    def certificates(self, core: Array) -> Work[Array]:
        """Extend certificates of the core to the whole System, by the same chase backwards on the transpose."""
        weights = np.zeros((len(self._rows) + len(self._leftover), core.shape[1]), np.uint8)
        weights[self._leftover] = core
        backwards = np.stack([self._solved, self._rows, self._inverse])[:, ::-1]
        yield from self._substitute(self._by_column, backwards, weights)
        return weights

    def _run(self, targets: Array | None, symbolic: Array, wanted: slice) -> Work[Array]:
        """Substitute from these values of the symbolic unknowns, a block of columns at a time.

        Returns the `wanted` rows of an array that has a row for each unknown, and then one for each leftover equation's
        residual.
        """
        k, size = self._k, self._columns + len(self._leftover)
        # Each leftover equation is solved for an extra unknown with coefficient 1, which is its residual.
        residuals = np.arange(self._columns, size, dtype=np.int32)
        plan = np.hstack(
            [[self._rows, self._solved, self._inverse], [self._leftover, residuals, np.ones_like(residuals)]]
        )
        result = np.empty((len(range(size)[wanted]), symbolic.shape[1]), np.uint8)
        width = max(1, MOST_BYTES // (size + 1)) * (8 if k == 2 else 1)
        for start in range(0, symbolic.shape[1], width):
            block = np.s_[:, start : start + width]
            seeds = self._packed(symbolic[block])
            values = np.zeros((size, seeds.shape[1]), np.uint8)
            values[self._symbolic] = seeds
            if targets is not None:
                values[plan[1]] = self._packed(targets[block])[plan[0]]
            yield from self._substitute(self._by_row, plan, values)
            found = values[wanted]
            result[block] = np.unpackbits(found, axis=1, count=symbolic[block].shape[1]) if k == 2 else found
        return result

    def _packed(self, values: Array) -> Array:
        return np.packbits(values, axis=1) if self._k == 2 else values

    def _substitute(self, matrix: Sparse, plan: Array, values: Array) -> Work[None]:
        steps = np.ascontiguousarray(plan.T)
        total = np.empty(values.shape[1])
        substitute = yield from compiled(_substitute, *matrix, steps, self._k, values, total)
        for part in np.array_split(steps, 1 + len(matrix[1]) * (values.shape[1] + 16) // SLICE):
            yield None
            substitute(*matrix, part, self._k, values, total)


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
    """Fill `plan` with equations, the unknowns that they determine, and the inverses of those unknowns' coefficients.

    Returns the length of the plan. `left[row]` counts the equation's unknowns that are not yet `known`.

    The equations wait in a bucket queue. `tops[n]` is the head of a linked stack of those that had n unknowns left, or
    -1. Node i of a stack holds the equation `stacks[0, i]` and links to the node `stacks[1, i]`. An equation is pushed
    again whenever its count falls, and its stale nodes are skipped when they come up.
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
        # Take the first unknown that is left, but prefer a hub, or one whose coefficient has no inverse.
        chosen = -1
        for entry in range(row_starts[row], row_starts[row + 1]):
            if not known[columns[entry]] and (chosen < 0 or inverse[steps[entry]] == 0 or columns[entry] >= first_hub):
                chosen = entry
        column = columns[chosen]
        known[column] = True
        if fewest == 1 and inverse[steps[chosen]] != 0:
            plan[0, planned], plan[1, planned], plan[2, planned] = row, column, inverse[steps[chosen]]
            planned += 1
        for entry in range(column_starts[column], column_starts[column + 1]):
            row = rows[entry]
            left[row] -= 1
            stacks[0, pushed], stacks[1, pushed] = row, tops[left[row]]
            tops[left[row]] = pushed
            pushed += 1
        if fewest > 1:
            fewest -= 1
    return planned


def _substitute(starts: Array, columns: Array, steps: Array, plan: Array, k: int, values: Array, total: Array) -> None:
    """Solve each equation of the plan for its unknown, whose row of `values` holds the target beforehand.

    With two states the values may be packed as bits. With more, they are added up in `total` as float64, which is
    quicker to reduce mod k than an integer. This is exact: a sum has at most 2^24 terms, each the product of three
    bytes, so it is a whole number below 2^48. A float64 holds that exactly, and its quotient by k has the right floor.
    """
    width = values.shape[1]
    for index in range(len(plan)):
        row, unknown, inverse = plan[index, 0], plan[index, 1], plan[index, 2]
        solved = values[unknown]
        if k != 2:
            for w in range(width):
                total[w] = solved[w]
        for entry in range(starts[row], starts[row + 1]):
            if columns[entry] == unknown:
                continue
            other = values[columns[entry]]
            if k == 2:
                for w in range(width):
                    solved[w] ^= other[w]
            else:
                step = float(k - steps[entry])
                for w in range(width):
                    total[w] += step * other[w]
        if k != 2:
            for w in range(width):
                value = total[w] * inverse
                solved[w] = np.int32(value - k * np.floor(value / k))
