"""Try every board: a table of each one's distance from the goal.

This is the Bellman-Ford algorithm, run backward. It starts at the boards where a solution may end, and undoes every
move on each board whose distance has just improved, until none does. A distance is a large penalty for each light that
is missed at the end, plus the cost. A cheapest solution is then any walk along which the distance falls by the cost of
each move.
"""

import math
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from flipkit.backends.enumerate.goal import missed
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.progress import Progress
from flipkit.model.conditions import Alternative
from flipkit.model.errors import plural
from flipkit.model.features import BOARD_BY_BOARD, require_handled
from flipkit.model.layout import Array
from flipkit.model.problem import Problem, switch_of
from flipkit.model.symbols import ANY

NEVER = 2**62  # the distance of a board that is not known to have a solution
SLICE = 2**16  # boards between checks of the limits


class _Visit(NamedTuple):
    """A board on the walk that the depth-first search is building."""

    number: int
    first_move: int  # the position, among the Problem's moves, of the first that may be made from here
    untried: Iterator[tuple[int, int]]  # what is left of `Boards._steps`
    walks_before: int  # how many walks had been found when it was reached


class Boards:
    """The table, filled only as far as it is asked for.

    It is indexed by a board's number, whose digits are its states, with the first light's highest.
    """

    def __init__(self, problem: Problem) -> None:
        require_handled(problem.features, BOARD_BY_BOARD, "list this puzzle's boards")
        self._problem = problem
        self._shape = tuple(problem.states.tolist())
        self._places = [math.prod(self._shape[light + 1 :]) for light in range(problem.lights)]
        self._costs = {move: int(problem.costs[switch_of(move)]) for move in problem.moves}
        self._penalty = problem.boards * max(self._costs.values(), default=1) + 1  # more than any cheapest walk
        self._changes = cache(self._changes_of)
        self._conditions = cache(problem.conditions.of)
        self.distances = np.full(problem.boards, NEVER)
        # Every distance is final up to the least among the boards in these two lists.
        self._waiting: list[Array] = []  # slices of boards on which this sweep has yet to undo the moves
        self._improved: list[Array] = []  # the boards for the next sweep
        self._ends = self._goal_boards()  # those that are not yet in the table

    @property
    def proof(self) -> str:
        """Why a board that is not in the full table has no solution."""
        return f"listing the {plural(int(np.count_nonzero(self.distances < NEVER)), 'board')} that can reach it"

    def states(self, numbers: Array) -> Array:
        """The boards that have these numbers, a row for each."""
        return np.array([numbers // place % k for place, k in zip(self._places, self._shape, strict=True)]).T

    def grow(
        self, enough: Callable[[int], bool], limits: Limits, count: Callable[[int], None] = lambda _: None
    ) -> None:
        """Fill the table until it is complete, or until `enough(d)`, where every distance up to d is final.

        `count` is told how many boards each step dealt with. After GaveUp, another call goes on from where it stopped.
        """
        for numbers in self._ends:
            self.distances[numbers] = self._penalty * missed(self._problem, self.states(numbers))
            self._improved.append(numbers)
            limits.check()
        while self._waiting or self._improved:
            if not self._waiting:
                fresh = np.sort(np.concatenate(self._improved))
                if not len(fresh) or enough(int(self.distances[fresh].min())):
                    return
                distinct = fresh[np.diff(fresh, prepend=-1) > 0]
                self._waiting = np.array_split(distinct, len(distinct) // SLICE + 1)
                self._improved = []
            numbers = self._waiting[-1]
            states, distances = self.states(numbers), self.distances[numbers]
            for move, cost in self._costs.items():
                limits.check()
                before = self._moved(numbers, states, move, undo=True)
                possible = np.flatnonzero(before >= 0)
                better = possible[distances[possible] + cost < self.distances[before[possible]]]
                self._improved.append(before[better])
                self.distances[before[better]] = distances[better] + cost
            count(len(self._waiting.pop()))

    def cheapest(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Array]:
        """Every cheapest solution in tie-break order: its moves if order matters, and otherwise its counts."""
        start = int(board.astype(np.int64) @ self._places)
        self.grow(lambda final: self.distances[start] <= final, limits, progress.stats.count)
        if self.distances[start] >= NEVER:
            return
        for walk in self._walks(start, limits):
            moves = np.array(walk, np.int64)
            yield moves if self._problem.ordered else self._problem.counts_of(moves)

    def _walks(self, start: int, limits: Limits) -> Iterator[list[int]]:
        """The cheapest walks in tie-break order. Where order does not matter, only those whose moves are sorted."""
        problem = self._problem
        walks_found = 0
        walk: list[int] = []  # the moves between the boards on the stack
        dead_ends: set[tuple[int, int]] = set()  # the number and first move of each visit that led to no walk
        stack = [_Visit(start, 0, self._steps(start, 0), 0)]
        while stack:
            limits.check()
            visit = stack[-1]
            has_no_cost_left = self.distances[visit.number] % self._penalty == 0
            if has_no_cost_left:
                walks_found += 1
                yield walk.copy()
            elif step := next(visit.untried, None):
                position, after = step
                first_move = 0 if problem.ordered else position
                if (after, first_move) not in dead_ends:
                    walk.append(problem.moves[position])
                    stack.append(_Visit(after, first_move, self._steps(after, first_move), walks_found))
                continue
            if walks_found == visit.walks_before:
                dead_ends.add((visit.number, visit.first_move))
            stack.pop()
            if walk:
                walk.pop()

    def _steps(self, number: int, first_move: int) -> Iterator[tuple[int, int]]:
        """The position of each move, from `first_move` on, that begins a cheapest walk, with the board after it."""
        numbers = np.array([number])
        states = self.states(numbers)
        moves = list(enumerate(self._problem.moves))[first_move:]
        if not self._problem.prefers_more_presses:
            moves.reverse()
        for position, move in moves:
            after = int(self._moved(numbers, states, move, undo=False)[0])
            if after >= 0 and self.distances[after] + self._costs[move] == self.distances[number]:
                yield position, after

    def _moved(self, numbers: Array, states: Array, move: int, undo: bool) -> Array:
        """The boards after the move, or before it; negative where it cannot be made."""
        moved = numbers.copy()
        for light, changes in self._changes(move, undo):
            moved += changes[states[:, light]]
        if alternatives := self._conditions(switch_of(move)):
            pressed_on = moved if undo else numbers
            is_allowed = np.logical_or.reduce([self._pass(pressed_on, tests) for tests in alternatives])
            moved[~is_allowed] = -1
        return moved

    def _pass(self, numbers: Array, tests: Alternative) -> Array:
        """Which of the boards pass all the tests."""
        passed = [allows[numbers // self._places[light] % self._shape[light]] for light, allows in tests]
        return np.asarray(np.logical_and.reduce(passed))

    def _changes_of(self, move: int, undo: bool) -> list[tuple[int, Array]]:
        """For each light that the move acts on, what the board's number gains at each of its states."""
        problem = self._problem
        jammed = -2 * problem.boards  # leaves the number negative, whatever the other lights add
        changes = []
        for light, step in zip(*problem.effect(move), strict=True):
            old = np.arange(self._shape[light])
            unwrapped = old - step if undo else old + step
            new = unwrapped % len(old)
            jams = (unwrapped != new) & problem.stops
            changes.append((light, np.where(jams, jammed, (new - old) * self._places[light])))
        return changes

    def _goal_boards(self) -> Iterator[Array]:
        """The numbers of the boards at which a solution may end, in slices."""
        problem = self._problem
        if problem.uniform and not problem.closest:
            return iter([np.arange(problem.modulus) * sum(self._places)])
        numbers = np.zeros(1, np.int64)
        for goal, k, place in zip(problem.goal.tolist(), self._shape, self._places, strict=True):
            end_states = np.arange(k) if goal == ANY or problem.closest else goal
            numbers = np.add.outer(numbers, place * end_states).ravel()
        return iter(np.array_split(numbers, len(numbers) // SLICE + 1))
