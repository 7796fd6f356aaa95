"""What is true of a puzzle's boards as a whole."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from flipkit.backends.algebra import quiet_group
from flipkit.backends.algebra.census.distances import MOST_ROWS, census
from flipkit.backends.algebra.census.worst import Worst
from flipkit.backends.algebra.reduction import Reduction, reducible
from flipkit.backends.catalogue import MOST_BOARDS
from flipkit.backends.enumerate.boards import NEVER, Boards
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.progress import Stats
from flipkit.backends.shared.prover import TooLarge
from flipkit.jobs.sampling import before
from flipkit.jobs.solver import checked_time_limit
from flipkit.model.board import Board
from flipkit.model.errors import magnitude
from flipkit.model.layout import Array
from flipkit.model.problem import Problem
from flipkit.model.puzzle import Puzzle, notation_of, problem_of
from flipkit.model.symbols import ANY
from flipkit.model.values import Frozen, Label, packed

Patterns = Callable[[], list[list[int]]]  # gives counts for every switch, a row for each invariant factor


class Costs(NamedTuple):
    solvable: int | None  # boards, if they were counted
    table: list[int]  # solvable boards by least cost, if that was asked for
    hardest: Array
    worst: int
    bound: int


@dataclass(frozen=True, repr=False)
class Analysis:
    """Where lights stop or presses need a lit light, presses form no group, and what describes that group is None."""

    puzzle: Puzzle
    quiet: int | None  # the number of quiet patterns, the empty one included
    invariant_factors: tuple[int, ...] | None  # of their group; each divides the next
    solutions: int | None  # of each solvable board
    one_in: int | None  # all boards for each solvable one
    distances: tuple[int, ...] | None  # solvable boards by least cost
    hardest: Board | None
    worst: int | None = None  # what `hardest` is proved to cost
    worst_bound: int | None = None  # no board costs more. It equals `worst` once that is proved the worst case
    _solvable: int | None = None
    _patterns: Patterns | None = field(default=None, compare=False)

    def __repr__(self) -> str:
        """Python refuses to write an integer of thousands of digits."""
        return f"<Analysis of {self.puzzle!r}: {magnitude(self.solvable)} solvable boards>"

    @cached_property
    def solvable(self) -> int:
        """The number of solvable boards."""
        return self._solvable or problem_of(self.puzzle).boards // (self.one_in or 1)

    @cached_property
    def patterns(self) -> tuple[Mapping[Label, int], ...] | None:
        """A quiet pattern for each invariant factor, without its zeros. Their sums are all the quiet patterns."""
        if self._patterns is None:
            return None
        pairs = (zip(self.puzzle.switches, counts, strict=True) for counts in self._patterns())
        return tuple(Frozen(pair for pair in own if pair[1]) for own in pairs)


def analyze(
    puzzle: Puzzle, *, distances: bool = False, worst: bool = False, time_limit: float | None = None
) -> Analysis:
    """The quiet patterns and the share of solvable boards; also the boards by least cost, or just the hardest.

    At the time limit the worst case is left as a range, and anything else raises TimeoutError.
    """
    return analyze_within(puzzle, distances, worst, Limits().from_now(checked_time_limit(time_limit)), Stats())


def analyze_within(puzzle: Puzzle, distances: bool, worst: bool, limits: Limits, stats: Stats) -> Analysis:
    """As `analyze`, within any limits, and with `stats` to show its progress by."""
    problem = replace(problem_of(puzzle), closest=False)
    reduction = Reduction(problem) if reducible(problem) else None
    analysis = Analysis(puzzle, None, None, None, None, None, None)
    try:
        if reduction and len(problem.distinct_states) == 1:
            analysis = _eliminated(analysis, reduction, limits)
        elif problem.linear:
            analysis = _factored(analysis, problem, limits)
        if problem.linear and not (distances or worst):
            return analysis
        if reduction is None:
            costs = _searched(problem, limits, distances)
        else:
            costs = (_counted if distances else _narrowed)(reduction, limits, stats)
    except GaveUp as stop:
        raise TimeoutError(f"{stop} before the analysis was done") from None
    analysis = replace(analysis, _solvable=costs.solvable)
    if not (distances or worst):
        return analysis
    hardest, table = Board(packed(costs.hardest), notation_of(puzzle)), tuple(costs.table) if distances else None
    return replace(analysis, distances=table, hardest=hardest, worst=costs.worst, worst_bound=costs.bound)


def _eliminated(analysis: Analysis, reduction: Reduction, limits: Limits) -> Analysis:
    problem, system, strict = reduction.problem, reduction.system, reduction
    if len(reduction.lights) < problem.lights:  # a quiet pattern changes nothing, even where the goal would not mind
        strict = Reduction(replace(problem, goal=np.zeros_like(problem.goal), uniform=False))
    quiet, solutions = strict.equations.elimination(limits), reduction.equations.solutions_each(limits)
    surplus = system.rows - system.columns
    return replace(
        analysis,
        quiet=quiet.quiet,
        invariant_factors=tuple(quiet.invariant_factors),
        solutions=solutions,
        one_in=solutions * system.states ** max(surplus, 0) // system.states ** max(-surplus, 0),
        _patterns=partial(_generators, strict),
    )


def _generators(reduction: Reduction) -> list[list[int]]:
    generators = reduction.equations.elimination(Limits()).generators(Limits())
    counts = np.zeros((len(generators), reduction.problem.switches), np.uint8)
    counts[:, reduction.switches] = generators[:, : len(reduction.switches)]
    return list(counts.tolist())


def _factored(analysis: Analysis, problem: Problem, limits: Limits) -> Analysis:
    quiet_group.require_small(problem.lights, problem.switches)
    matrix = np.zeros((problem.lights, problem.switches), np.int64)
    matrix[problem.edges.light, problem.edges.switch] = problem.edges.step
    periods = [1 if is_locked else period for period, is_locked in zip(problem.periods, problem.locked, strict=True)]
    matrix *= ~problem.locked
    quiet = quiet_group.quiet_patterns(matrix, problem.states.tolist(), periods, limits)
    seen = np.arange(problem.lights) > 0 if problem.uniform else problem.goal != ANY
    states = problem.states[seen].tolist()
    unseen = quiet_group.quiet_patterns((matrix - matrix[0] * problem.uniform)[seen], states, periods, limits)
    solutions = math.prod(order for order, _ in unseen)
    return replace(
        analysis,
        quiet=math.prod(order for order, _ in quiet),
        invariant_factors=tuple(order for order, _ in quiet),
        solutions=solutions,
        one_in=math.prod(states) * solutions // math.prod(periods),
        _patterns=partial(list, [counts for _, counts in quiet]),
    )


def _counted(reduction: Reduction, limits: Limits, stats: Stats) -> Costs:
    try:
        counted = census(reduction.equations, limits, stats)
    except TooLarge as error:
        raise TooLarge(f"{error.cause}; --worst finds the hardest board without it") from None
    table = [targets * reduction.alike for targets in counted.every]
    return Costs(sum(table), table, _solved_by(reduction, counted.hardest), len(table) - 1, len(table) - 1)


def _narrowed(reduction: Reduction, limits: Limits, stats: Stats) -> Costs:
    worst = Worst(reduction.equations, limits)
    worst.narrow(limits, stats)
    return Costs(None, [], _solved_by(reduction, worst.presses), worst.cost, worst.bound)


def _solved_by(reduction: Reduction, presses: Array) -> Array:
    goal = np.where(reduction.problem.goal == ANY, 0, reduction.problem.goal)
    return np.asarray(before(reduction.problem, goal[None], reduction.counts(presses[None]))[0])


def _searched(problem: Problem, limits: Limits, with_table: bool) -> Costs:
    if not problem.has_at_most(MOST_BOARDS):
        found = f"this puzzle's boards can only be counted one by one, and there are {magnitude(problem.boards)}"
        raise TooLarge(f"{found}; the limit is {MOST_BOARDS:,}")
    boards = Boards(problem)
    boards.grow(lambda _: False, limits)
    solvable = np.flatnonzero(boards.distances < NEVER)
    costs = boards.distances[solvable]
    worst = int(costs.max())
    if with_table and worst >= MOST_ROWS:
        found = f"the table of distances would have {worst + 1:,} rows, and the limit is {MOST_ROWS:,}"
        raise TooLarge(f"{found}; --worst finds the hardest board without it")
    table = np.bincount(costs).tolist() if with_table else []
    return Costs(len(solvable), table, boards.states(solvable[[costs.argmax()]])[0], worst, worst)
