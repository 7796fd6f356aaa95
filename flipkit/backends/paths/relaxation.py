"""The same puzzle with order and quotas ignored, which can only be cheaper.

Any sequence that reaches the goal also does so as a sum, mod the states if the lights wrap and mod any number if they
stop. So the cheapest such sum bounds the cost from below, and a board with no such sum has no solution.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from flipkit.backends.algebra.closest import closest
from flipkit.backends.algebra.minimiser import TooManyPatterns
from flipkit.backends.algebra.reduction import Reduction
from flipkit.backends.algebra.search.listing import every_pattern
from flipkit.backends.algebra.system import reducible
from flipkit.backends.shared.best import Best
from flipkit.backends.shared.limits import Limits, TooLarge
from flipkit.backends.shared.work import Work, first_of
from flipkit.model.layout import Array
from flipkit.model.problem import Problem
from flipkit.model.symbols import ANY

PRIME = 251  # the modulus for lights that stop. It is the greatest prime that fits a byte, so few counts wrap round
MOST_PATTERNS = 2**10
MOST_SWITCHES = 2**10


class Sums(NamedTuple):
    """What it takes to price the cheapest sum. The unknowns are the unlocked switches."""

    patterns: Array  # every quiet pattern
    prices: Array  # for each unknown and value
    strides: Array  # what one press adds to each unknown


NO_SUMS = Sums(np.zeros((1, 0), np.uint8), np.zeros((0, 1), np.int64), np.zeros(0, np.int64))


class Relaxation:
    """The linear puzzle of the sums. It only shortens the search, so if it is too large it gives trivial bounds."""

    def __init__(self, problem: Problem) -> None:
        self._stops = problem.stops
        states = np.full(problem.lights, PRIME) if problem.stops else problem.states
        goal = np.where(problem.goal == ANY, ANY, problem.goal % states)
        linear = replace(problem.unconstrained(), states=states, goal=goal, stops=False, closest=False)
        self._reduction = Reduction(linear) if reducible(linear) else None

    def solve(self, board: Array) -> Work[tuple[Array | None, Array | None]]:
        """A sum that reaches the goal, and a certificate. At most one of them is not None.

        The sum is None if there is none, and empty if the puzzle is too large to tell. Lights that stop get no
        certificate, since weights mod PRIME would not be one for the puzzle itself.
        """
        if self._reduction is not None:
            try:
                (solution,), (weights,) = yield from self._reduction.solve(board[None] % self._reduction.problem.states)
                if not weights.any():
                    return solution, None
                return None, (None if self._stops else weights)
            except TooLarge:
                self._reduction = None
        return np.zeros(0, np.uint8), None

    def fewest_missed(self, board: Array, limits: Limits) -> Work[int]:
        """A lower bound on the lights missed, for a board with no sum."""
        if self._reduction is None or self._stops:
            return 1
        try:
            nearest = yield from closest(self._reduction)
            near = yield from first_of(nearest.boards(board, Best(), limits))
        except (TooLarge, TooManyPatterns):
            return 1
        return int(np.count_nonzero(near != board))

    def sums(self) -> Work[Sums]:
        """The tables for A*'s bound; NO_SUMS where the quiet patterns are too many to price at every board."""
        if self._reduction is None or self._reduction.system.columns > MOST_SWITCHES:
            return NO_SUMS
        if (yield from self._reduction.equations.solutions_per_target()) > MOST_PATTERNS:
            return NO_SUMS
        part = yield from self._reduction.equations.whole()
        prices = part.prices
        return Sums(every_pattern(part), prices.table[prices.kind], prices.strides)
