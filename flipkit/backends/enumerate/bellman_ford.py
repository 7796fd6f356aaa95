"""Try every board: a table of each one's distance from the goal.

This is the Bellman-Ford algorithm, run backward. It starts at the boards where a solution may end, and undoes every
move on each board whose distance has just improved, until none does. A distance is a large penalty for each light that
is missed at the end, plus the cost. A cheapest solution is then any walk along which the distance falls by the cost of
each move.

With quotas, the table has an **entry** for each board with each set of tallies, and a solution starts from an entry
whose tallies keep the quotas. An avoided board is never entered.
"""

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from flipkit.backends.enumerate.distance_table import NEVER, BoardNumbers, Table, Tallies, entries
from flipkit.backends.enumerate.goal import missed
from flipkit.backends.shared.best import Best, Outcome
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.work import Stream, Work, Worked, mapped
from flipkit.model.conditions import Alternative
from flipkit.model.errors import plural
from flipkit.model.features import MOVE_BY_MOVE, Feature, require_handled
from flipkit.model.layout import Array
from flipkit.model.problem import Problem, switch_of
from flipkit.model.result import Trail

SLICE = 2**16  # boards between yields
FUNCTION_SLICE = 2**8  # the same, where a user's function is called on each


class _Visit(NamedTuple):
    """A board on the walk that the depth-first search is building."""

    numbers: Array  # its entries from which the walk can go on as a cheapest one
    first_move: int  # the position, among the Problem's moves, of the first that may be made from here
    untried: Iterator[tuple[int, Array]]  # what is left of `Boards._steps`
    walks_before: int  # how many walks had been found when it was reached


class Boards:
    """The method, with its table, which is filled only as far as it is asked for.

    It is indexed by an entry's number, whose digits are its tallies and then its states, with the last light's lowest.
    """

    def __init__(self, problem: Problem) -> None:
        require_handled(problem.features, MOVE_BY_MOVE, "list this puzzle's boards")
        self._problem = problem
        numbers = BoardNumbers(problem)
        self._shape, self._places, self.states = numbers.radices, numbers.places, numbers.states
        self._tallies = Tallies(problem)
        self._costs = {move: int(problem.costs[switch_of(move)]) for move in problem.moves}
        self._penalty = int(entries(problem)) * max(self._costs.values(), default=1) + 1  # more than any cheapest walk
        self._slice = FUNCTION_SLICE if Feature.BOARD_FUNCTIONS in problem.features else SLICE
        self._changes = cache(self._changes_of)
        self._conditions = cache(problem.conditions.of)
        self._distances = Table(self._tallies.size)
        # Every distance is final up to the least among the entries in these two lists.
        self._waiting: list[Array] = []  # slices of entries on which this sweep has yet to undo the moves
        self._improved: list[Array] = []  # the entries for the next sweep
        ends = numbers.ends()
        self._ends = iter(np.array_split(ends, len(ends) // self._slice + 1))  # slices that are not yet in the table
        self._sweeps: list[int] = []  # the number of entries in each, so far

    def least_costs(self) -> tuple[Array, Array]:
        """The numbers of the boards that are known to have a solution, in rising order, and their distances."""
        numbers = self._distances.numbers()
        if not self._problem.quotas:
            return numbers, self._distances[numbers]
        boards = numbers % self._problem.boards
        numbers = numbers[np.isin(numbers - boards, self._tallies.kept)]
        nearest_first = numbers[np.argsort(self._distances[numbers], kind="stable")]
        boards, firsts = np.unique(nearest_first % self._problem.boards, return_index=True)
        return boards, self._distances[nearest_first[firsts]]

    def grow(self, enough: Callable[[int], bool]) -> Work[None]:
        """Fill the table until it is complete, or until `enough(d)`, where every distance up to d is final.

        If this work is closed, another call goes on from where it stopped.
        """
        for numbers in self._ends:
            self._improve(numbers, self._penalty * missed(self._problem, self.states(numbers)).astype(np.int64))
            yield None
        while self._waiting or self._improved:
            if not self._waiting:
                fresh = np.sort(np.concatenate(self._improved))
                if not len(fresh) or enough(int(self._distances[fresh].min())):
                    return
                distinct = fresh[np.diff(fresh, prepend=-1) > 0]
                self._waiting = np.array_split(distinct, len(distinct) // self._slice + 1)
                self._improved = []
                self._sweeps.append(len(distinct))
            numbers = self._waiting[-1]
            states, distances = self.states(numbers), self._distances[numbers]
            for move, cost in self._costs.items():
                yield None
                before, sources = self._moved(numbers, states, move, undo=True)
                self._improve(before, distances[sources] + cost)
            yield Worked(len(self._waiting.pop()))

    def _improve(self, numbers: Array, distances: Array) -> None:
        """Lower each entry to its distance, unless it is that low already or its board is avoided."""
        better = np.flatnonzero(distances < self._distances[numbers])
        for lights, patterns in self._problem.avoided.by_lights:
            if not len(better):
                break
            places = np.array(self._places, np.int64)[lights]
            better = better[~np.isin(self.states(numbers[better])[:, lights] @ places, patterns @ places)]
        if self._problem.avoided.functions:
            better = better[~self._each(self._problem.avoided.is_picked, numbers[better])]
        if self._problem.quotas:  # an entry may come twice, as a tally stays at its top, so the nearer is written last
            better = better[np.argsort(-distances[better])]
        self._distances[numbers[better]] = distances[better]
        self._improved.append(numbers[better])

    def __call__(self, board: Array, best: Best, limits: Limits) -> Stream[Outcome]:
        starts = self._tallies.kept + int(board.astype(np.int64) @ self._places)
        yield from self.grow(lambda final: self._distances[starts].min() <= final)
        best.trail = Trail(sweeps=tuple(self._sweeps))
        distances = self._distances[starts]
        if distances.min() < NEVER:
            yield from mapped(self._outcome, self._walks(starts[distances == distances.min()]))
        else:
            solvable = plural(len(self.least_costs()[0]), "board")
            yield Outcome("enumerate", reason=f"listing the {solvable} that can reach it")

    def _outcome(self, walk: list[int]) -> Outcome:
        moves = np.array(walk, np.int64)
        return Outcome("enumerate", moves if self._problem.ordered else self._problem.counts_of(moves))

    def _walks(self, starts: Array) -> Stream[list[int]]:
        """The cheapest walks in tie-break order. Where order does not matter, only those whose moves are sorted."""
        problem = self._problem
        walks_found = 0
        walk: list[int] = []  # the moves between the boards on the stack
        dead_ends: set[tuple[bytes, int]] = set()  # the numbers and first move of each visit that led to no walk
        stack = [_Visit(starts, 0, self._steps(starts, 0), 0)]
        while stack:
            yield None
            visit = stack[-1]
            has_no_cost_left = self._distances[visit.numbers][0] % self._penalty == 0
            if has_no_cost_left:
                walks_found += 1
                yield walk.copy()
            elif step := next(visit.untried, None):
                position, after = step
                first_move = 0 if problem.ordered else position
                if (after.tobytes(), first_move) not in dead_ends:
                    walk.append(problem.moves[position])
                    stack.append(_Visit(after, first_move, self._steps(after, first_move), walks_found))
                continue
            if walks_found == visit.walks_before:
                dead_ends.add((visit.numbers.tobytes(), visit.first_move))
            stack.pop()
            if walk:
                walk.pop()

    def _steps(self, numbers: Array, first_move: int) -> Iterator[tuple[int, Array]]:
        """The position of each move, from `first_move` on, that begins a cheapest walk, with the entries after it."""
        states, distance = self.states(numbers), self._distances[numbers][0]
        moves = list(enumerate(self._costs.items()))[first_move:]
        if not self._problem.prefers_more_presses:
            moves.reverse()
        for position, (move, cost) in moves:
            after, _ = self._moved(numbers, states, move, undo=False)
            if len(after := after[self._distances[after] + cost == distance]):
                yield position, np.unique(after)

    def _moved(self, numbers: Array, states: Array, move: int, undo: bool) -> tuple[Array, Array]:
        """The entries after the move, or before it; and for each, the index in `numbers` of the one it comes from."""
        moved = numbers.copy()
        for light, changes in self._changes(move, undo):
            moved += changes[states[:, light]]
        if alternatives := self._conditions(switch_of(move)):
            pressed_on = moved if undo else numbers
            is_allowed = np.logical_or.reduce([self._pass(pressed_on, tests) for tests in alternatives])
            moved[~is_allowed] = -1
        sources = np.flatnonzero(moved >= 0)
        if function := self._problem.conditions.function_of.get(switch_of(move)):
            sources = sources[self._each(function, (moved if undo else numbers)[sources])]
        return self._tallies.moved(moved[sources], sources, switch_of(move), undo)

    def _each(self, function: Callable[[Array], bool], numbers: Array) -> Array:
        """Of which of the boards the function is true."""
        return np.fromiter(map(function, self.states(numbers)), bool)

    def _pass(self, numbers: Array, tests: Alternative) -> Array:
        """Which of the boards pass all the tests."""
        passed = [allows[numbers // self._places[light] % self._shape[light]] for light, allows in tests]
        return np.asarray(np.logical_and.reduce(passed))

    def _changes_of(self, move: int, undo: bool) -> list[tuple[int, Array]]:
        """For each light that the move acts on, what the board's number gains at each of its states."""
        problem = self._problem
        jammed = -2 * self._tallies.size  # leaves the number negative, whatever the other lights add
        changes = []
        for light, step in zip(*problem.effect(move), strict=True):
            old = np.arange(self._shape[light], dtype=np.int64)
            unwrapped = old - step if undo else old + step
            new = unwrapped % len(old)
            jams = (unwrapped != new) & problem.stops
            changes.append((light, np.where(jams, jammed, (new - old) * self._places[light])))
        return changes
