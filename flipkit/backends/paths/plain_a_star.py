"""A* that needs no Numba, and can call a user's function. It gives the answers of `compiled_a_star.py`, more slowly.

A node is one row of digits: the states of its lights, the tallies of its quotas, and a solution of the relaxation. A
move adds a fixed row to that, so NumPy makes all of a node's moves in one addition.
`a_star_loops.py` explains the bound.
"""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from flipkit.backends.paths.move_tables import DEAD_END, NO_CEILING, Rules
from flipkit.backends.shared.best import Best
from flipkit.backends.shared.limits import GaveUp
from flipkit.backends.shared.work import Stream, Work, Worked
from flipkit.model.layout import Array
from flipkit.model.problem import Problem, switches_of

MOST_BYTES = 400 * 2**20
MOST_ENTRIES = 2**22  # moves times digits, which one addition handles
NODE_BYTES = 300  # that Python spends on a node, besides its digits
DIGIT = np.dtype(np.uint16)
UNBOUNDED = 2**30  # above any digit


class _Node(NamedTuple):
    """In the heap, the node with the least bound comes first, and among equals the one that has spent most."""

    bound: int  # on the cost of a whole solution through this node
    minus_spent: int
    row: bytes
    move: int  # the one that led here, by its position among the Problem's moves

    @property
    def spent(self) -> int:
        """The cost of the moves from the start."""
        return -self.minus_spent


class _Moves:
    """Makes every move from a node at once."""

    def __init__(self, problem: Problem, rules: Rules) -> None:
        self._problem, self._rules = problem, rules
        moves, lights, quotas, unknowns = len(rules.costs), problem.lights, len(rules.leasts), len(rules.prices)
        self._tallies, self._sums = slice(lights, lights + quotas), slice(lights + quotas, None)
        if moves * (lights + quotas + unknowns) > MOST_ENTRIES:
            raise GaveUp("the puzzle proved too large for a search that is not compiled")
        each_move = np.arange(moves)
        self._effects = np.zeros((moves, lights + quotas + unknowns), np.int64)
        self._effects[each_move.repeat(np.diff(rules.starts)), rules.lights] = rules.steps
        self._effects[each_move.repeat(np.diff(rules.quota_starts)), lights + rules.quotas] = 1
        if unknowns:
            self._effects[each_move, lights + quotas + rules.unknowns] = rules.shifts

        # For each digit: the value above which a move jams, the value at which it stays, and the value that wraps to 0.
        self._highest, self._caps, self._radices = np.full((3, self._effects.shape[1]), UNBOUNDED, np.int64)
        if rules.stops:
            self._highest[:lights] = rules.states - 1
        self._highest[self._tallies] = np.where(rules.mosts < 0, UNBOUNDED, rules.mosts)
        self._caps[self._tallies] = problem.quotas.tops
        self._radices[:lights], self._radices[self._sums] = rules.states, rules.modulus

        tests = problem.conditions
        self._first_tests = np.flatnonzero(np.diff(tests.switch, prepend=-1) | np.diff(tests.alternative, prepend=-1))
        self._is_free = ~np.isin(np.arange(problem.switches), tests.switch)
        self._switches = switches_of(np.array(problem.moves, np.intp))
        self._is_judged = rules.goal >= 0

    def children(self, row: Array, spent: int, ceiling: int) -> Iterator[_Node]:
        """The nodes that a move leads to, in the order of the moves, unless their bound is above `ceiling`."""
        rows = row + self._effects
        can_move = self._meet_conditions(row) & ((rows >= 0) & (rows <= self._highest)).all(axis=1)
        (moves,) = can_move.nonzero()
        rows = np.minimum(rows[moves], self._caps) % self._radices
        spents = spent + self._rules.costs[moves]
        bounds = spents + self._least_left(row, moves, rows)
        avoided, lights = self._problem.avoided, self._problem.lights
        children = zip(bounds.tolist(), (-spents).tolist(), rows.astype(DIGIT), moves.tolist(), strict=True)
        for bound, minus_spent, digits, move in children:
            if bound <= ceiling and not (avoided and digits[:lights] in avoided):
                yield _Node(bound, minus_spent, digits.tobytes(), move)

    def missed(self, row: Array) -> int:
        """How many lights are not at the goal; or one more than all, if a quota's least is not yet met."""
        board = row[: self._problem.lights]
        if len(self._rules.leasts) and (row[self._tallies] < self._rules.leasts).any():
            return len(board) + 1
        if self._rules.uniform:
            return len(board) - int(np.bincount(board).max())
        return int(np.count_nonzero((board != self._rules.goal) & self._is_judged))

    def _meet_conditions(self, row: Array) -> Array:
        """For each move, whether its switch's conditions allow it."""
        tests, can_press = self._problem.conditions, self._is_free.copy()
        if len(tests.switch):
            holds = np.logical_and.reduceat(tests.state_sets[tests.state_set, row[tests.light]], self._first_tests)
            can_press[tests.switch[self._first_tests[holds]]] = True
        for switch, function in tests.functions:
            can_press[switch] = can_press[switch] and function(row[: self._problem.lights])
        return np.asarray(can_press[self._switches])

    def _least_left(self, row: Array, moves: Array, rows: Array) -> Array:
        """A lower bound on the cost that is left at each of the rows, to which these moves lead from `row`."""
        rules = self._rules
        differences = rows[:, : self._problem.lights] - rules.goal
        gaps = (abs(differences) if rules.stops else differences != 0) @ self._is_judged.astype(np.int64)
        least: Array = -(-gaps * rules.rate[0] // rules.rate[1])  # rounded up
        if len(rules.leasts):
            least = np.maximum(least, np.maximum(rules.leasts - rows[:, self._tallies], 0) @ rules.asked_press_costs)
        if len(rules.prices):
            values = (row[self._sums] + rules.patterns) % rules.modulus  # every relaxed solution of this node
            prices = rules.prices[np.arange(len(rules.prices)), values]
            changed = rules.unknowns[moves]
            new_prices = rules.prices[changed, (values[:, changed] + rules.shifts[moves]) % rules.modulus]
            least = np.maximum(least, (prices.sum(axis=1)[:, None] - prices[:, changed] + new_prices).min(axis=0))
        return least


class PlainAStar:
    """It offers what `CompiledAStar` does."""

    def __init__(self, problem: Problem, rules: Rules, board: Array, sums: Array) -> None:
        self._moves = _Moves(problem, rules)
        tallies = np.zeros(len(rules.leasts), DIGIT)
        self._start = _Node(0, 0, np.concatenate([board, tallies, sums]).astype(DIGIT).tobytes(), move=-1)
        self._key = slice((len(board) + len(tallies)) * DIGIT.itemsize)  # the part of a row that tells nodes apart
        self._spent = {self._start.row[self._key]: 0}  # the least cost found from the start

    @property
    def reached(self) -> int:
        return len(self._spent)

    def nearest(self, best: Best, enough: int, ceiling: int | None = None) -> Work[tuple[int, int]]:
        heap = [self._start]
        fewest, cost = UNBOUNDED, 0
        while heap:
            node = heapq.heappop(heap)
            if node.spent > self._spent[node.row[self._key]]:  # a cheaper way to it has been found since
                continue
            best.proved(node.bound)
            if (missed := self._missed(node)) < fewest:
                fewest, cost = missed, node.spent
            if fewest <= enough:
                break
            yield Worked(1)
            for child in self._children(node, NO_CEILING if ceiling is None else ceiling):
                if child.spent < self._spent.get(key := child.row[self._key], NO_CEILING):
                    self._spent[key] = child.spent
                    heapq.heappush(heap, child)
        return fewest, cost

    def walks(self, missed: int, cost: int) -> Stream[Array]:
        walks = 0
        # For each node of the walk so far: the node, its children that are still to try, and the walks found before it.
        trail = [(self._start, self._children(self._start, cost), walks)]
        if self._missed(self._start) <= missed:
            yield np.zeros(0, np.intp)
        while trail:
            node, untried, walks_before = trail[-1]
            if (child := next(untried, None)) is None:
                trail.pop()
                if walks == walks_before:
                    self._spent[node.row[self._key]] = DEAD_END
            elif child.spent <= self._spent.get(key := child.row[self._key], NO_CEILING):
                self._spent[key] = child.spent
                if self._missed(child) <= missed:
                    walks += 1
                    yield np.array([*(step.move for step, _, _ in trail[1:]), child.move])
                else:
                    yield Worked(1)
                    trail.append((child, self._children(child, cost), walks))

    def _missed(self, node: _Node) -> int:
        return self._moves.missed(np.frombuffer(node.row, DIGIT))

    def _children(self, node: _Node, ceiling: int) -> Iterator[_Node]:
        if self.reached * (NODE_BYTES + 2 * len(node.row)) > MOST_BYTES:
            raise GaveUp(f"the search filled its {MOST_BYTES >> 20:,} MB of memory")
        return self._moves.children(np.frombuffer(node.row, DIGIT), node.spent, ceiling)
