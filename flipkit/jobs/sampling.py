"""Random boards and press vectors, many at a time."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from flipkit.backends.algebra.prices import Prices
from flipkit.backends.shared.limits import Limits
from flipkit.model import check
from flipkit.model.features import BOARD_BY_BOARD, require_handled
from flipkit.model.layout import Array
from flipkit.model.problem import Problem, switch_of
from flipkit.model.symbols import ANY
from flipkit.model.values import whole_number

LONGEST_WALK = 500


class Sampler:
    """The same seed gives the same draws. It uses only the generator's raw floats, which NumPy keeps stable."""

    def __init__(self, problem: Problem, seed: int | None) -> None:
        require_handled(problem.features, BOARD_BY_BOARD, "draw boards of this puzzle")
        self._problem = problem
        seed = None if seed is None else whole_number(seed, "a seed", 0, 2**64 - 1)
        self.rng = np.random.Generator(np.random.PCG64(seed))
        edges = len(problem.edges.step) if problem.wiring.size < 2**21 else 2**20  # seeds depend on the size of a batch
        self.batch = max(1, min(2048, 2**20 // (edges + problem.lights + problem.switches)))

    def _below(self, ends: Array, count: int) -> Array:
        return np.asarray(self.rng.random((count, len(ends))) * ends).astype(np.int64)

    def boards(self, count: int) -> Array:
        return self._below(self._problem.states, count)

    def goals(self, count: int) -> Array:
        problem, boards = self._problem, self.boards(count)
        return (
            boards[:, [0] * problem.lights] if problem.uniform else np.where(problem.goal == ANY, boards, problem.goal)
        )

    def solvable(self, count: int) -> Array:
        """Where presses are sums, solvable boards have equally many solutions, so uniform presses will do."""
        if not self._problem.linear:
            return np.array([self.walked(1, None, Limits()) for _ in range(count)])
        return self.solved_by(self._below(self._periods, count) * ~self._problem.locked)

    @cached_property
    def _periods(self) -> Array:
        return np.array([min(period, 2**53) for period in self._problem.periods], np.int64)

    def solved_by(self, counts: Array) -> Array:
        """For each row of counts, a board that they take to a random goal board."""
        return before(self._problem, self.goals(len(counts)), counts)

    def walked(self, least: int, most: int | None, limits: Limits) -> Array:
        """A goal board with random presses undone. They cost from `least` to twice `most`, since some will cancel."""
        problem, (board,) = self._problem, self.goals(1)
        most = most or least + min(int(problem.states.sum()), LONGEST_WALK) * int(problem.costs.max(initial=1))
        left = least + int(self.rng.random() ** 2 * (2 * most - least + 1))
        while left > 0:
            limits.check()
            moves = (problem.moves[at] for at in np.argsort(self.rng.random(len(problem.moves)), kind="stable"))
            move = next((move for move in moves if self.undo(board, move)), None)
            left -= left if move is None else int(problem.costs[switch_of(move)])
        return np.asarray(board)

    def undo(self, board: Array, move: int) -> bool:
        """Take the board back to before the move, if the move could have been made."""
        problem, (lights, steps) = self._problem, self._problem.effect(move)
        earlier = board.copy()
        earlier[lights] = (board[lights] - steps) % problem.states[lights]
        if is_possible := check.follow(problem, earlier, [(move, 1)])[1] is None:
            board[:] = earlier
        return is_possible


def before(problem: Problem, boards: Array, counts: Array) -> Array:
    """The boards as they were before the presses, where lights wrap."""
    return check.replay(problem, boards, -counts.astype(np.int64))


class Presses:
    """Press vectors drawn uniformly from those whose cost is in a range.

    Each switch takes a value with a chance that falls as exp(-rate * its price). All vectors of one cost are then
    equally likely, and the rate is set so that the range is hit often. A last coin evens out the costs in it.
    """

    def __init__(self, prices: Prices, least: int, most: int) -> None:
        self._prices, self._least, self._most = prices, least, most
        spent, many = prices.table, np.bincount(prices.kind)
        self._aim = min(max(float(spent.sum(axis=1) / prices.possible.sum(axis=1) @ many), least), most)
        low, high = -20.0, 20.0
        for _ in range(60):
            self._rate = (low + high) / 2
            exponents = np.where(prices.possible, -self._rate * spent, -np.inf)
            log_totals = np.logaddexp.reduce(exponents, axis=1)
            chances = np.exp(exponents - log_totals[:, None])
            means = (chances * spent).sum(axis=1)
            low, high = (self._rate, high) if means @ many > self._aim else (low, self._rate)
        self._thresholds = np.where(
            np.cumsum(prices.possible[:, :0:-1], axis=1)[:, ::-1], chances.cumsum(axis=1)[:, :-1], 2
        )
        spread = math.sqrt(2 * math.pi * ((chances * (spent - means[:, None]) ** 2).sum(axis=1) @ many))
        # Roughly the logarithm of the number of vectors in the range.
        self.log_count = float(
            log_totals @ many + self._rate * self._aim - math.log(max(1, spread / (most - least + 1)))
        )

    def batches(self, rng: np.random.Generator, size: int) -> Iterator[Array]:
        while True:
            draws = rng.random((size, len(self._prices)))
            counts = np.zeros(draws.shape, np.uint8)
            for thresholds in self._thresholds.T:
                counts += draws >= thresholds[self._prices.kind]
            costs = self._prices.of(counts)
            even = np.log1p(-rng.random(size)) <= self._rate * (costs - self._aim)
            yield counts[(self._least <= costs) & (costs <= self._most) & even]
