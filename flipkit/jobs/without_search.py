"""What can be proved of a board with no search."""

from typing import TYPE_CHECKING

import numpy as np

from flipkit.backends.shared.limits import Limits
from flipkit.model import check
from flipkit.model.layout import Array
from flipkit.model.problem import Problem

if TYPE_CHECKING:
    from flipkit.backends.algebra.reduction import Reduction


def quick_lower_bound(problem: Problem, board: Array) -> int:
    """A lower bound on the cost of reaching the goal, which takes no search.

    Every wrong light must change. A switch that touches r of them pays at least cost / r for each that it changes, so
    no solution costs less than the number of wrong lights times the best such rate, nor less than its pieces.
    """
    (wrong,) = check.missed(problem, board[None])
    # A uniform goal may be met at another state than the commonest, so there any light may be one that must change.
    may_change = wrong | problem.uniform
    switch, light, _ = problem.wiring.listed
    touched = np.bincount(switch[may_change[light]], minlength=problem.switches)
    touched = (touched + problem.wiring.along_lines(may_change[None])).ravel()
    useful = (touched > 0) & ~problem.locked
    if not useful.any():
        return problem.cost_of_pieces
    bounds = -(-wrong.sum() * problem.costs[useful] // touched[useful])  # the division rounds up
    return max(int(bounds.min()), problem.cost_of_pieces)


def which_are_unsolvable(reduction: "Reduction", boards: Array, limits: Limits) -> Array:
    """A mask of the boards that have a certificate. This takes only elimination, and no search."""
    _, weights = limits.run(reduction.solve(boards))
    unsolvable = np.asarray(weights.any(axis=1))
    if not check.certificates_hold(reduction.problem, boards[unsolvable], weights[unsolvable]):
        raise check.WrongAnswer("the certificate that elimination found proves nothing")
    return unsolvable
