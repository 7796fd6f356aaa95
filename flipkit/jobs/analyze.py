"""What is true of a puzzle's boards as a whole."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from flipkit.backends.algebra.census import census
from flipkit.backends.algebra.elimination import Elimination
from flipkit.backends.system import Reduction
from flipkit.backends.watch import Watch
from flipkit.jobs.sampling import before
from flipkit.jobs.solve import require_puzzle
from flipkit.model.board import Board
from flipkit.model.puzzle import Puzzle
from flipkit.model.symbols import ANY
from flipkit.model.values import Frozen, Label


@dataclass(frozen=True)
class Analysis:
    puzzle: Puzzle
    quiet: int  # the number of quiet patterns, the empty one included
    invariant_factors: tuple[int, ...]  # of their group; each divides the next
    solutions: int  # of each solvable board
    one_in: int  # all boards for each solvable one
    distances: tuple[int, ...] | None  # solvable boards by least cost
    hardest: Board | None
    _reduction: Reduction = field(repr=False, compare=False)
    _elimination: Elimination = field(repr=False, compare=False)

    @cached_property
    def patterns(self) -> tuple[Mapping[Label, int], ...]:
        """A quiet pattern for each invariant factor, without its zeros. Their sums are all the quiet patterns."""
        patterns = self._reduction.counts(self._elimination.generators(Watch())).tolist()
        return tuple(
            Frozen(pair for pair in zip(self.puzzle.switches, row, strict=True) if pair[1]) for row in patterns
        )


def analyze(puzzle: Puzzle, *, distances: bool = False) -> Analysis:
    """The quiet patterns and the share of solvable boards; with `distances`, the boards by least cost too."""
    k, watch = require_puzzle(puzzle).states, Watch()
    reduction = strict = Reduction(puzzle)
    system = reduction.system
    elimination = quiet = Elimination(system, watch)
    # A quiet pattern changes nothing, even where the goal would not mind.
    if system.rows < len(puzzle.lights):
        strict = Reduction(puzzle.replace(goal=None))
        quiet = Elimination(strict.system, watch)
    table = hardest = None
    if distances:
        counted = census(system, elimination, watch)
        table = tuple(targets * reduction.alike for targets in counted.every)
        goal = np.where(puzzle._goal == ANY, 0, puzzle._goal)
        hardest = Board(before(puzzle, goal[None], reduction.counts(counted.hardest[None])).tobytes(), puzzle._notation)
    factors = tuple(quiet.invariant_factors)
    surplus = system.rows - system.columns
    one_in = elimination.quiet * k ** max(surplus, 0) // k ** max(-surplus, 0)
    return Analysis(puzzle, quiet.quiet, factors, elimination.quiet, one_in, table, hardest, strict, quiet)
