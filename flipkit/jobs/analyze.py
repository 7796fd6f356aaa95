"""What is true of a puzzle's boards as a whole."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from flipkit.backends.algebra.census import census
from flipkit.backends.algebra.elimination import Elimination
from flipkit.backends.algebra.system import Reduction
from flipkit.backends.limits import Limits
from flipkit.jobs.sampling import before
from flipkit.model.board import Board
from flipkit.model.errors import magnitude
from flipkit.model.puzzle import Puzzle, notation_of, problem_of
from flipkit.model.symbols import ANY
from flipkit.model.values import Frozen, Label


@dataclass(frozen=True, repr=False)
class Analysis:
    puzzle: Puzzle
    quiet: int  # the number of quiet patterns, the empty one included
    invariant_factors: tuple[int, ...]  # of their group; each divides the next
    solutions: int  # of each solvable board
    one_in: int  # all boards for each solvable one
    distances: tuple[int, ...] | None  # solvable boards by least cost
    hardest: Board | None
    _reduction: Reduction = field(compare=False)
    _elimination: Elimination = field(compare=False)

    def __repr__(self) -> str:
        """Python refuses to write an integer of thousands of digits."""
        counts = (f"{name}={magnitude(getattr(self, name))}" for name in ("quiet", "solutions", "one_in"))
        return f"<Analysis of {self.puzzle!r}: {'; '.join(counts)}>"

    @cached_property
    def patterns(self) -> tuple[Mapping[Label, int], ...]:
        """A quiet pattern for each invariant factor, without its zeros. Their sums are all the quiet patterns."""
        patterns = self._reduction.counts(self._elimination.generators(Limits())).tolist()
        return tuple(
            Frozen(pair for pair in zip(self.puzzle.switches, row, strict=True) if pair[1]) for row in patterns
        )


def analyze(puzzle: Puzzle, *, distances: bool = False) -> Analysis:
    """The quiet patterns and the share of solvable boards; with `distances`, the boards by least cost too."""
    problem, limits = problem_of(puzzle), Limits()
    k = problem.states
    reduction = strict = Reduction(problem)
    system = reduction.system
    elimination = quiet = Elimination(system, limits)
    # A quiet pattern changes nothing, even where the goal would not mind.
    if system.rows < len(puzzle.lights):
        strict = Reduction(problem_of(puzzle.replace(goal=None)))
        quiet = Elimination(strict.system, limits)
    table = hardest = None
    if distances:
        counted = census(system, elimination, limits)
        table = tuple(targets * reduction.alike for targets in counted.every)
        goal = np.where(problem.goal == ANY, 0, problem.goal)
        hardest = Board(
            before(problem, goal[None], reduction.counts(counted.hardest[None])).tobytes(), notation_of(puzzle)
        )
    factors = tuple(quiet.invariant_factors)
    surplus = system.rows - system.columns
    one_in = elimination.quiet * k ** max(surplus, 0) // k ** max(-surplus, 0)
    return Analysis(puzzle, quiet.quiet, factors, elimination.quiet, one_in, table, hardest, strict, quiet)
