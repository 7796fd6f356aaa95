"""Every board's least cost, for `analyze` and `generate`, by whichever way of trying everything fits the puzzle."""

import math
from collections.abc import Callable

import numpy as np

from flipkit.backends.enumerate.bellman_ford import Boards
from flipkit.backends.enumerate.distance_table import (
    MOST_BOARDS,
    MOST_NUMBER,
    MOST_STORED,
    BoardNumbers,
    Table,
    entries,
)
from flipkit.backends.enumerate.vectors import steps_of, switches_with_a_choice
from flipkit.backends.shared.work import Stream, Work, next_of
from flipkit.model.features import UNORDERED, require_handled
from flipkit.model.layout import Array
from flipkit.model.problem import Problem
from flipkit.model.requirements.formula import Formula, names_in
from flipkit.model.symbols import ANY

BLOCK = 2**18  # numbers in a block of vectors


def table_size(problem: Problem) -> float:
    """The most steps that it takes to fill the table; infinite if they are too many."""
    if not problem.requirements:
        return entries(problem)
    if not problem.has_at_most(MOST_NUMBER):
        return math.inf
    size = problem.modulus if problem.uniform else math.prod(problem.states[problem.goal == ANY].tolist())
    for switch in range(problem.switches):
        counts = problem.distinct_counts(switch)
        if (size := size * (counts.stop - counts.start)) > MOST_BOARDS:
            return math.inf
    return size if problem.boards <= MOST_BOARDS or size <= MOST_STORED else math.inf


def table_of(problem: Problem) -> "Boards | UndoneVectors":
    return UndoneVectors(problem) if problem.requirements else Boards(problem)


class UndoneVectors:
    """A requirement judges whole vectors of counts, so each one that is allowed is undone from each goal board.

    It offers what `Boards` does.
    """

    def __init__(self, problem: Problem) -> None:
        require_handled(problem.features, UNORDERED, "list this puzzle's boards")
        self._problem, self._costs = problem, Table(problem.boards)
        self._numbers, self._switches = BoardNumbers(problem), switches_with_a_choice(problem)
        self.states = self._numbers.states
        # Each formula is tested as soon as the last switch that it names has its count.
        self._formulas: list[list[Formula]] = [[] for _ in range(len(self._switches) + 1)]
        for formula in problem.requirements.formulas:
            end = max((switches.stop for switches in names_in(formula)), default=0)
            self._formulas[np.searchsorted(self._switches, end)].append(formula)
        self._is_complete = False

    def least_costs(self) -> tuple[Array, Array]:
        return (numbers := self._costs.numbers()), self._costs[numbers]

    def grow(self, enough: Callable[[int], bool]) -> Work[None]:
        """No cost is final until every vector has been tried, so the table is always filled whole."""
        if self._is_complete:
            return
        problem, ends, steps = self._problem, self._numbers.ends(), steps_of(self._problem, self._switches)
        blocks = self._allowed(np.zeros((1, problem.switches), np.int64), 0)
        while (counts := (yield from next_of(blocks))) is not None:
            effects, costs = counts[:, self._switches] @ steps, abs(counts) @ problem.costs
            for some_ends in np.array_split(ends, min(len(ends), len(ends) * effects.size // BLOCK + 1)):
                yield None
                self._lower(self.states(some_ends)[:, None] - effects, costs)
        self._is_complete = True

    def _lower(self, boards: Array, costs: Array) -> None:
        """`boards` has, for each of some goal boards, the board before each vector."""
        problem = self._problem
        fits = ((boards >= 0) & (boards < problem.states)).all(axis=2) | (not problem.stops)
        numbers, costs = boards[fits] % problem.states @ self._numbers.places, costs[np.nonzero(fits)[1]]
        dearest_first = np.argsort(-costs)  # a board may come twice, and the last cost to be written stays
        better = dearest_first[(costs < self._costs[numbers])[dearest_first]]
        self._costs[numbers[better]] = costs[better]

    def _allowed(self, counts: Array, done: int) -> Stream[Array]:
        """In blocks, the allowed vectors that begin as these do. So many of the switches have their counts."""
        problem, requirements = self._problem, self._problem.requirements
        yield None
        counts = counts[requirements.meeting(counts, self._formulas[done])]
        if done < len(self._switches):
            choices = np.array(problem.distinct_counts(self._switches[done]))
            rows_at_once = max(1, BLOCK // problem.switches // len(choices))
            for first in range(0, len(counts), rows_at_once):
                longer = counts[first : first + rows_at_once].repeat(len(choices), axis=0)
                longer[:, self._switches[done]] = np.resize(choices, len(longer))
                yield from self._allowed(longer, done + 1)
            return
        is_allowed = problem.quotas.are_kept(counts)
        for row in np.flatnonzero(is_allowed) if requirements.functions else ():
            yield None
            is_allowed[row] = requirements.meet_functions(counts[row])
        yield counts[is_allowed]
