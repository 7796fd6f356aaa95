"""What is true of a puzzle's boards as a whole.

Where lights wrap and every press can be made, presses act on boards as a homomorphism of abelian groups. Its kernel is
the quiet patterns, and the solutions of a solvable board are one coset, so every solvable board has equally many. For
any other puzzle, the boards are searched one by one.
"""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from flipkit.backends.algebra import quiet_group
from flipkit.backends.algebra.census.distances import MOST_ROWS, census
from flipkit.backends.algebra.census.worst import worst_of
from flipkit.backends.algebra.reduction import Reduction
from flipkit.backends.algebra.system import reducible
from flipkit.backends.enumerate.board_table import table_of, table_size
from flipkit.backends.enumerate.distance_table import MOST_BOARDS
from flipkit.backends.shared.limits import GaveUp, Limits, TooLarge
from flipkit.backends.shared.work import Stats, Work
from flipkit.jobs.sampling import boards_before
from flipkit.jobs.user_limits import checked_time_limit
from flipkit.model.board import Board
from flipkit.model.errors import magnitude
from flipkit.model.frozen import Frozen, packed
from flipkit.model.labels import Label
from flipkit.model.layout import Array
from flipkit.model.problem import Problem
from flipkit.model.puzzle import Puzzle, require_puzzle
from flipkit.model.symbols import ANY

Patterns = Callable[[], list[list[int]]]  # gives counts for every switch, a row for each invariant factor


class Costs(NamedTuple):
    """What was learnt about the least costs of all the boards."""

    solvable: int | None  # the number of solvable boards, if they were counted
    table: list[int]  # solvable boards by least cost, if that was asked for
    hardest: Array | None  # the hardest board found; None, as are the next two, if no board is solvable
    worst: int | None  # what that board is proved to cost
    bound: int | None  # no board costs more


@dataclass(frozen=True, repr=False)
class Analysis:
    """What `analyze` found out about a puzzle.

    Where lights stop, or there are constraints, presses form no group. Then `quiet`, `invariant_factors`,
    `patterns`, `solutions` and `one_in` are None.

    Attributes:
        puzzle: The puzzle that was analyzed.
        quiet: The number of quiet patterns, which are presses that change nothing. The empty one is included.
        invariant_factors: The invariant factors of the group of quiet patterns. Each divides the next.
        patterns: For each invariant factor, a quiet pattern of that order, as counts by switch. They generate the rest.
        solutions: How many solutions each solvable board has.
        one_in: One board in this many is solvable.
        solvable: The number of solvable boards.
        distances: At index c, the number of boards whose least cost is c. None unless `distances` was asked for.
        hardest: The hardest board found. None unless `distances` or `worst` was asked for and some board is solvable,
            as are the next two.
        worst: What `hardest` is proved to cost.
        worst_bound: A cost that no board exceeds. It equals `worst` once that is proved to be the worst case.

    Example:
        >>> analysis = flipkit.analyze(flipkit.load("lights-out"))
        >>> analysis.quiet, analysis.invariant_factors, analysis.solvable
        (4, (2, 2), 8388608)
    """

    puzzle: Puzzle
    quiet: int | None = None
    invariant_factors: tuple[int, ...] | None = None
    solutions: int | None = None
    one_in: int | None = None
    distances: tuple[int, ...] | None = None
    hardest: Board | None = None
    worst: int | None = None
    worst_bound: int | None = None
    _solvable: int | None = None
    _patterns: Patterns | None = field(default=None, compare=False)

    def __repr__(self) -> str:
        """The counts are abbreviated, because Python refuses to write an integer of thousands of digits."""
        return f"<Analysis of {self.puzzle!r}: {magnitude(self.solvable)} solvable boards>"

    @cached_property
    def solvable(self) -> int:
        """The number of solvable boards."""
        if self._solvable is not None:
            return self._solvable
        return self.puzzle.problem.boards // (self.one_in or 1)

    @cached_property
    def patterns(self) -> tuple[Mapping[Label, int], ...] | None:
        """A quiet pattern for each invariant factor, without its zeros. Their sums are all the quiet patterns."""
        if self._patterns is None:
            return None
        return tuple(
            Frozen((switch, count) for switch, count in zip(self.puzzle.switches, counts, strict=True) if count)
            for counts in self._patterns()
        )


def analyze(
    puzzle: Puzzle, *, distances: bool = False, worst: bool = False, time_limit: float | None = None
) -> Analysis:
    """Find a puzzle's quiet patterns and its share of solvable boards, and if asked, how hard its boards are.

    Args:
        puzzle: The puzzle to analyze. Its `closest` is ignored.
        distances: Whether to count the solvable boards by least cost. This finds the hardest board too.
        worst: Whether to find the hardest board. This reaches larger puzzles than `distances` does.
        time_limit: The seconds after which to stop. By default there is no limit.

    Returns:
        An `Analysis`. If time runs out in the search for the worst case, that lies from `worst` to `worst_bound`.

    Raises:
        PuzzleError: If an argument is invalid, or the puzzle is too large for what was asked.
        TimeoutError: If time runs out in any other part of the analysis.

    Example:
        >>> analysis = flipkit.analyze(flipkit.Puzzle.from_grid(2), distances=True)
        >>> analysis.one_in, analysis.distances, analysis.worst
        (1, (1, 4, 6, 4, 1), 4)
    """
    return analyze_within(puzzle, distances, worst, Limits().from_now(checked_time_limit(time_limit)), Stats())


def analyze_within(puzzle: Puzzle, distances: bool, worst: bool, limits: Limits, stats: Stats) -> Analysis:
    """As `analyze`, within any limits, and with `stats` to show its progress by."""
    problem = replace(require_puzzle(puzzle).problem, closest=False)
    reduction = Reduction(problem) if reducible(problem) else None
    analysis = Analysis(puzzle)
    try:
        if reduction and len(problem.distinct_states) == 1:
            analysis = limits.run(_with_group_by_elimination(analysis, reduction))
        elif problem.linear:
            analysis = limits.run(_with_group_by_periods(analysis, problem))
        if problem.linear and not (distances or worst):
            return analysis
        if reduction is None:
            costs = limits.run(_costs_by_search(problem, distances))
        elif distances:
            costs = limits.run(_costs_by_census(reduction), stats)
        else:
            costs = _worst_cost_only(reduction, limits, stats)
    except GaveUp as stop:
        raise TimeoutError(f"{stop} before the analysis was done") from None
    analysis = replace(analysis, _solvable=costs.solvable)
    if not (distances or worst):
        return analysis
    hardest = None if costs.hardest is None else Board(packed(costs.hardest), puzzle.notation)
    table = tuple(costs.table) if distances else None
    return replace(analysis, distances=table, hardest=hardest, worst=costs.worst, worst_bound=costs.bound)


def _with_group_by_elimination(analysis: Analysis, reduction: Reduction) -> Work[Analysis]:
    """Fill in the group of quiet patterns by elimination mod k, where every light has k states."""
    problem, system = reduction.problem, reduction.system
    every_light = reduction
    if len(reduction.lights) < problem.lights:  # a quiet pattern changes nothing, even where the goal would not mind
        every_light = Reduction(replace(problem, goal=np.zeros_like(problem.goal), uniform=False))
    elimination = yield from every_light.equations.elimination()
    solutions = yield from reduction.equations.solutions_per_target()
    # Of the k^rows targets, k^columns / solutions can be reached. The powers are cancelled first, as both may be huge.
    surplus = system.rows - system.columns
    return replace(
        analysis,
        quiet=elimination.quiet,
        invariant_factors=tuple(elimination.invariant_factors),
        solutions=solutions,
        one_in=solutions * system.states ** max(surplus, 0) // system.states ** max(-surplus, 0),
        _patterns=partial(_generators, every_light),
    )


def _generators(reduction: Reduction) -> list[list[int]]:
    """The generators of the kernel, as counts for every switch of the puzzle."""
    elimination = Limits().run(reduction.equations.elimination())
    generators = Limits().run(elimination.generators())
    return list(reduction.on_every_switch(generators).tolist())


def _with_group_by_periods(analysis: Analysis, problem: Problem) -> Work[Analysis]:
    """Fill in the group of quiet patterns where the lights' states are unequal, or too many for a System."""
    quiet_group.require_small(problem.lights, problem.switches)
    matrix = problem.matrix()
    matrix[:, problem.locked] = 0
    periods = [1 if is_locked else period for period, is_locked in zip(problem.periods, problem.locked, strict=True)]
    quiet = yield from quiet_group.quiet_patterns(matrix, problem.states.tolist(), periods)

    # Two solutions of a board differ by presses that change nothing that the goal looks at.
    if problem.uniform:  # it looks at each other light's difference from the first
        goal_rows, states = matrix[1:] - matrix[0], problem.states[1:].tolist()
    else:
        in_goal = problem.goal != ANY
        goal_rows, states = matrix[in_goal], problem.states[in_goal].tolist()
    differences = yield from quiet_group.quiet_patterns(goal_rows, states, periods)
    solutions = math.prod(order for order, _ in differences)
    return replace(
        analysis,
        quiet=math.prod(order for order, _ in quiet),
        invariant_factors=tuple(order for order, _ in quiet),
        solutions=solutions,
        one_in=math.prod(states) * solutions // math.prod(periods),
        _patterns=partial(list, [counts for _, counts in quiet]),
    )


def _costs_by_census(reduction: Reduction) -> Work[Costs]:
    """Count the boards by least cost, with algebra."""
    try:
        counted = yield from census(reduction.equations)
    except TooLarge as error:
        raise TooLarge(f"{error.cause}; --worst finds the hardest board without it") from None
    table = [targets * reduction.boards_per_target for targets in counted.targets]
    worst = len(table) - 1
    return Costs(sum(table), table, _board_solved_by(reduction, counted.hardest), worst, bound=worst)


def _worst_cost_only(reduction: Reduction, limits: Limits, stats: Stats) -> Costs:
    """Narrow the range of the worst case until it is proved or time runs out, without counting boards."""
    worst = limits.run(worst_of(reduction.equations))
    with suppress(GaveUp):
        limits.run(worst.narrow(limits), stats)
    return Costs(None, [], _board_solved_by(reduction, worst.presses), worst.cost, worst.bound)


def _board_solved_by(reduction: Reduction, presses: Array) -> Array:
    """A board that these values of the unknowns take to the goal."""
    goal = np.where(reduction.problem.goal == ANY, 0, reduction.problem.goal)
    return np.asarray(boards_before(reduction.problem, goal[None], reduction.counts(presses[None]))[0])


def _costs_by_search(problem: Problem, with_table: bool) -> Work[Costs]:
    """Find every board's least cost by a search from the goal, for a puzzle that algebra does not take."""
    if table_size(problem) == math.inf:
        found = "this puzzle's boards can only be counted one by one"
        if problem.requirements:
            found += ", by undoing every choice of presses from every goal board"
            raise TooLarge(f"{found}. The limit is {MOST_BOARDS:,} of those; try a smaller puzzle")
        found += f", and there are {magnitude(problem.boards)}"
        if problem.quotas:
            found += f", times the tallies of the quotas. That is above the limit, {MOST_BOARDS:,}"
            raise TooLarge(f"{found}; try a smaller puzzle, or smaller quotas")
        raise TooLarge(f"{found}; the limit is {MOST_BOARDS:,}")
    boards = table_of(problem)
    yield from boards.grow(lambda _: False)
    solvable, costs = boards.least_costs()
    if not len(solvable):
        return Costs(0, [], None, None, None)
    worst = int(costs.max())
    if with_table and worst >= MOST_ROWS:
        found = f"the table of distances would have {worst + 1:,} rows, and the limit is {MOST_ROWS:,}"
        raise TooLarge(f"{found}; --worst finds the hardest board without it")
    table = np.bincount(costs).tolist() if with_table else []
    return Costs(len(solvable), table, boards.states(solvable[[costs.argmax()]])[0], worst, worst)
