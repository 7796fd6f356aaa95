"""Counters whose equations leave only a few counts free, which is quicker than even loading CP-SAT.

Where lights stop and each has a goal, the counts solve linear equations over whole numbers. In reduced echelon form,
each equation gives one count from the **free** ones. So to try every value of those is to meet every solution.
"""

import math

import numpy as np

from flipkit.backends.shared import tuning
from flipkit.model.exact_sums import wide_enough
from flipkit.model.features import Feature
from flipkit.model.layout import Array
from flipkit.model.problem import Problem
from flipkit.model.symbols import ANY

MOST_SIDE = 64  # lights, and switches. FLINT cannot be interrupted


def suits(problem: Problem) -> bool:
    is_plain = problem.features == {Feature.STOPS} and ANY not in problem.goal
    return is_plain and max(problem.lights, problem.switches) <= MOST_SIDE


def cheapest(problem: Problem, board: Array) -> list[list[int]] | None:
    """The cheapest solutions in tie-break order; None if the free counts have too many values."""
    from flint import fmpz_mat

    equations = np.column_stack([problem.matrix(), problem.goal - board])  # the last column holds the targets
    reduced, divisor, rank = fmpz_mat(equations.tolist()).rref()
    rows = np.array([list(map(int, row)) for row in reduced.tolist()], object)[:rank]
    pivots = (rows != 0).argmax(axis=1)
    if problem.switches in pivots:  # an equation says that 0 is not 0
        return []
    free = np.setdiff1d(np.arange(problem.switches), pivots)
    # No switch can take one of its lights further than that light has to go.
    sizes = [min(abs(equations[step != 0, -1] // step[step != 0]), default=0) + 1 for step in equations.T[free]]
    if (tries := math.prod(map(int, sizes))) > tuning.MOST_FREE_COUNTS:
        return None
    values = np.indices(sizes, np.int64).reshape(len(free), tries).T
    rows = wide_enough(rows, int(sum(sizes)) + 1)
    scaled = rows[:, -1] - values @ rows[:, free].T  # each of the other counts, times the divisor
    works = ((scaled % int(divisor) == 0) & (scaled // int(divisor) >= 0)).all(axis=1)
    counts = np.zeros((works.sum(), problem.switches), np.int64)
    counts[:, free], counts[:, pivots] = values[works], scaled[works] // int(divisor)
    costs = counts @ problem.costs
    return sorted(counts[costs == min(costs, default=0)].tolist(), reverse=problem.prefers_more_presses)
