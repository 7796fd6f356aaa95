"""Try every board: a table of each one's distance from the goal.

It starts at the goal boards and undoes every move on each board whose distance has just improved, until none does. A
distance is `penalty` times the lights missed, plus the cost. A cheapest solution is then any walk along which the
distance falls by the cost of each move.
"""

import math
from collections.abc import Callable, Iterator
from functools import cache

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

NEVER = 2**62
SLICE = 2**16


class Boards:
    """A board's number has its states as digits, the first light's highest."""

    def __init__(self, problem: Problem) -> None:
        require_handled(problem.features, BOARD_BY_BOARD, "list this puzzle's boards")
        self._problem, self._shape = problem, tuple(problem.states.tolist())
        self._places = [math.prod(self._shape[light + 1 :]) for light in range(problem.lights)]
        self._costs = {move: int(problem.costs[switch_of(move)]) for move in problem.moves}
        self._penalty = problem.boards * max(self._costs.values(), default=1) + 1  # more than any cheapest walk
        self._changes, self._conditions = cache(self._changes_of), cache(problem.conditions.of)
        self.distances = np.full(problem.boards, NEVER)
        # Every distance is final up to the least among the boards that have improved and are not yet undone.
        self._waiting: list[Array] = []
        self._improved: list[Array] = []
        self._ends = self._goal_boards()

    @property
    def proof(self) -> str:
        """Why a board that is not in the full table has no solution."""
        return f"listing the {plural(int(np.count_nonzero(self.distances < NEVER)), 'board')} that can reach it"

    def states(self, numbers: Array) -> Array:
        return np.array([numbers // place % k for place, k in zip(self._places, self._shape, strict=True)]).T

    def grow(
        self, enough: Callable[[int], bool], limits: Limits, count: Callable[[int], None] = lambda _: None
    ) -> None:
        """Work until `enough(d)`, where every distance up to d is final. After GaveUp it goes on from there."""
        for numbers in self._ends:
            self.distances[numbers] = self._penalty * missed(self._problem, self.states(numbers))
            self._improved.append(numbers)
            limits.check()
        while self._waiting or self._improved:
            if not self._waiting:
                fresh = np.sort(np.concatenate(self._improved))
                if not len(fresh) or enough(int(self.distances[fresh].min())):
                    return
                fresh = fresh[np.diff(fresh, prepend=-1) > 0]
                self._waiting, self._improved = np.array_split(fresh, len(fresh) // SLICE + 1), []
            numbers = self._waiting[-1]
            states, distances = self.states(numbers), self.distances[numbers]
            for move, cost in self._costs.items():
                limits.check()
                before = self._moved(numbers, states, move, undo=True)
                better = np.flatnonzero(before >= 0)
                better = better[distances[better] + cost < self.distances[before[better]]]
                self._improved.append(before[better])
                self.distances[before[better]] = distances[better] + cost
            count(len(self._waiting.pop()))

    def cheapest(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Array]:
        start = int(board.astype(np.int64) @ self._places)
        self.grow(lambda final: self.distances[start] <= final, limits, progress.stats.count)
        for walk in self._walks(start, limits) if self.distances[start] < NEVER else ():
            moves = np.array(walk, np.int64)
            yield moves if self._problem.ordered else self._problem.counts_of(moves)

    def _walks(self, start: int, limits: Limits) -> Iterator[list[int]]:
        """The cheapest walks in tie-break order. Where order does not matter, only those whose moves are sorted."""
        problem, moves, found = self._problem, self._problem.moves, 0
        walk: list[int] = []
        barren: set[tuple[int, int]] = set()
        # A board, the first move allowed from it, its steps not yet tried, and the walks found before it was reached.
        stack = [(start, 0, self._steps(start, 0), 0)]
        while stack:
            limits.check()
            number, first, steps, before = stack[-1]
            if self.distances[number] % self._penalty == 0:
                found += 1
                yield walk.copy()
            elif step := next(steps, None):
                at, after = step
                if (after, allowed := 0 if problem.ordered else at) not in barren:
                    walk.append(moves[at])
                    stack.append((after, allowed, self._steps(after, allowed), found))
                continue
            if found == before:
                barren.add((number, first))
            del stack[-1], walk[-1:]

    def _steps(self, number: int, first: int) -> Iterator[tuple[int, int]]:
        """The moves from `first` on that begin a cheapest walk, with the board after each."""
        numbers, moves = np.array([number]), list(enumerate(self._problem.moves))[first:]
        states = self.states(numbers)
        for at, move in moves if self._problem.prefers_more_presses else moves[::-1]:
            after = int(self._moved(numbers, states, move, undo=False)[0])
            if after >= 0 and self.distances[after] + self._costs[move] == self.distances[number]:
                yield at, after

    def _moved(self, numbers: Array, states: Array, move: int, undo: bool) -> Array:
        """The boards after the move, or before it; negative where it cannot be made."""
        moved = numbers.copy()
        for light, changes in self._changes(move, undo):
            moved += changes[states[:, light]]
        if alternatives := self._conditions(switch_of(move)):
            pressed_on = moved if undo else numbers
            moved[~np.logical_or.reduce([self._pass(pressed_on, tests) for tests in alternatives])] = -1
        return moved

    def _pass(self, numbers: Array, tests: Alternative) -> Array:
        """Which of the boards pass all the tests."""
        passed = [allows[numbers // self._places[light] % self._shape[light]] for light, allows in tests]
        return np.asarray(np.logical_and.reduce(passed))

    def _changes_of(self, move: int, undo: bool) -> list[tuple[int, Array]]:
        """For each light that the move acts on, what the board's number gains at each of its states."""
        problem, changes = self._problem, []
        for light, step in zip(*problem.effect(move), strict=True):
            now = np.arange(self._shape[light])
            unwrapped = now - step if undo else now + step
            then = unwrapped % len(now)
            jams = (unwrapped != then) & problem.stops
            changes.append((light, np.where(jams, -2 * problem.boards, (then - now) * self._places[light])))
        return changes

    def _goal_boards(self) -> Iterator[Array]:
        """The boards at which a solution may end."""
        problem, numbers = self._problem, np.zeros(1, np.int64)
        if problem.uniform and not problem.closest:
            return iter([np.arange(problem.modulus) * sum(self._places)])
        for goal, k, place in zip(problem.goal.tolist(), self._shape, self._places, strict=True):
            numbers = np.add.outer(numbers, place * (np.arange(k) if goal == ANY or problem.closest else goal)).ravel()
        return iter(np.array_split(numbers, len(numbers) // SLICE + 1))
