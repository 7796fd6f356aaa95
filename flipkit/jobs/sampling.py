"""Random boards, many at a time."""

import math
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from flipkit.backends.shared.limits import Limits
from flipkit.model import check
from flipkit.model.features import PLAYABLE, require_handled
from flipkit.model.layout import Array
from flipkit.model.play import follow
from flipkit.model.problem import Problem, switch_of, switches_of
from flipkit.model.quota_table import Quotas
from flipkit.model.symbols import ANY
from flipkit.model.values import whole_number

if TYPE_CHECKING:
    from flipkit.backends.sat.allowed_counts import AllowedCounts

LONGEST_WALK = 500  # where no par is given, a walk's budget is reckoned from at most so many of the dearest presses
MOST_PRESSES = 10_000  # in such a walk, since cheap presses would take long to spend that budget
MOST_WALKS = 100  # that are tried for one solvable board


class Sampler:
    """Draws boards of one puzzle. Each method that takes a `count` gives an array with that many rows.

    The same seed gives the same draws in every NumPy version, since only the generator's raw floats are used.
    """

    def __init__(self, problem: Problem, seed: int | None) -> None:
        require_handled(problem.features, PLAYABLE, "draw boards of this puzzle")
        self._problem = problem
        seed = None if seed is None else whole_number(seed, "a seed", 0, 2**64 - 1)
        self.rng = np.random.Generator(np.random.PCG64(seed))
        # A batch holds about 2^20 numbers. What a seed draws depends on its size, so this formula must stay as it is.
        edges = len(problem.edges.step) if problem.wiring.size < 2**21 else 2**20
        self.batch = max(1, min(2048, 2**20 // (edges + problem.lights + problem.switches)))

    def _below(self, ends: Array, count: int) -> Array:
        """Rows of uniform integers, each below the end for its column."""
        return np.asarray(self.rng.random((count, len(ends))) * ends).astype(np.int64)

    def boards(self, count: int) -> Array:
        """Boards drawn uniformly from all boards."""
        return self._below(self._problem.states, count)

    def goals(self, count: int) -> Array:
        """Boards drawn uniformly from those that meet the goal."""
        problem = self._problem
        boards = self.boards(count)
        if problem.uniform:
            return boards[:, [0] * problem.lights]
        return np.where(problem.goal == ANY, boards, problem.goal)

    def solvable(self, count: int) -> Array:
        """Solvable boards. In a linear puzzle all have equally many solutions, so uniform counts give uniform ones.

        The rules may leave few boards solvable, or none. Where no walk finds one, any board stands in for it.
        """
        if not self._problem.linear:
            return np.vstack([self._walked_or_any() for _ in range(count)])
        return self.solved_by(self._below(self._periods, count) * ~self._problem.locked)

    @cached_property
    def _periods(self) -> Array:
        return np.array([min(period, 2**53) for period in self._problem.periods], np.int64)

    def solved_by(self, counts: Array) -> Array:
        """For each row of counts, a board that they take to a random goal board."""
        return boards_before(self._problem, self.goals(len(counts)), counts)

    def _walked_or_any(self) -> Array:
        for _ in range(MOST_WALKS):
            if len(boards := self.walked(1, None, Limits())):
                return boards
        return self.boards(1)

    def walked(self, least: int, most: int | None, limits: Limits) -> Array:
        """A goal board with random presses undone, as one row; or no row, if that gave no board within the rules.

        The presses cost from `least` to twice `most`, since some will cancel, unless the quotas ask for fewer or more.
        """
        problem = self._problem
        (board,) = self.goals(1)
        longest = math.inf if most else MOST_PRESSES
        if not most:
            presses = min(int(problem.states.sum()), LONGEST_WALK)
            most = least + presses * int(problem.costs.max(initial=1))
        budget = least + int(self.rng.random() ** 2 * (2 * most - least + 1))  # the square favours short walks
        quotas, end, made = problem.quotas, board.copy(), list[int]()
        longest_for_leasts = int(quotas.least.sum()) + LONGEST_WALK  # the rules may never let a least be met
        while (budget > 0 and len(made) < longest) or (quotas.least.any() and len(made) < longest_for_leasts):
            limits.check()
            move = next((move for move in self._shuffled_moves(quotas) if self.undo(board, move)), None)
            if move is None:
                break  # no move leads to this board
            budget -= int(problem.costs[switch_of(move)])
            quotas = quotas.after([(move, 1)])
            made.append(move)
        if problem.requirements:
            return self._within_requirements(end, problem.counts_of(np.array(made, np.int64)), limits)
        keeps_rules = not quotas.least.any() and board not in problem.avoided
        return np.array([board] if keeps_rules else [], board.dtype).reshape(-1, problem.lights)

    def _within_requirements(self, end: Array, counts: Array, limits: Limits) -> Array:
        """As `walked`. A walk seldom meets the requirements, so a SAT solver keeps as much of it as they allow."""
        problem = self._problem
        no_board = np.zeros((0, problem.lights), np.int64)
        counts = counts if problem.stops else np.fmod(counts, self._periods)
        if self._allowed_counts:
            pressed_first = np.argsort(self.rng.random(problem.switches) - (counts != 0), kind="stable")
            if (allowed := limits.run(self._allowed_counts.near(counts, pressed_first))) is None:
                return no_board
            counts = allowed
        boards = boards_before(problem, end[None], counts[None])
        is_in_range = ((boards >= 0) & (boards < problem.states)).all()
        return boards if is_in_range and check.end_of_counts(problem, boards, counts[None]) is not None else no_board

    @cached_property
    def _allowed_counts(self) -> "AllowedCounts | None":
        from flipkit.backends.sat.allowed_counts import AllowedCounts
        from flipkit.backends.sat.encoding import size_refusal

        return None if size_refusal(self._problem) else AllowedCounts(self._problem)

    def _shuffled_moves(self, quotas: Quotas) -> list[int]:
        """The moves that the quotas still allow, in random order, but with those that meet some least first."""
        problem = self._problem
        moves = np.array(problem.moves, np.int64)
        switches = switches_of(moves)
        is_asked_for = quotas.greatest_leasts(problem.switches)[switches] > 0
        order = np.argsort(self.rng.random(len(moves)) - is_asked_for, kind="stable")
        is_allowed = quotas.smallest_mosts(problem.switches)[switches] > 0
        return list(moves[order[is_allowed[order]]].tolist())

    def undo(self, board: Array, move: int) -> bool:
        """Take the board back to before the move, in place, if the move could have been made. Say whether it could."""
        problem = self._problem
        lights, steps = problem.effect(move)
        earlier = board.copy()
        earlier[lights] = (board[lights] - steps) % problem.states[lights]
        _, jam = follow(problem, earlier, [(move, 1)])
        if jam is None:
            board[:] = earlier
        return jam is None


def boards_before(problem: Problem, boards: Array, counts: Array) -> Array:
    """The boards as they were before the presses. Lights that stop may be out of range."""
    return check.replay(problem, boards, -counts.astype(np.int64))
