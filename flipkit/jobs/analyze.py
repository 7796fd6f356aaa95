"""What is true of a puzzle's boards as a whole."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from math import prod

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
        patterns = self._reduction.counts(self._elimination.patterns(Watch()))
        sums = (patterns[rows].sum(axis=0) % self.puzzle.states for rows in _coprime_sets(self._elimination.orders))
        return tuple(
            Frozen(pair for pair in zip(self.puzzle.switches, row.tolist(), strict=True) if pair[1]) for row in sums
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
        alike = k ** (len(puzzle.lights) - system.rows)
        table = tuple(targets * alike for targets in counted.every)
        goal = np.where(puzzle._goal == ANY, 0, puzzle._goal)
        hardest = Board(before(puzzle, goal[None], reduction.counts(counted.hardest[None])).tobytes(), puzzle._notation)
    factors = tuple(prod(quiet.orders[row] for row in rows) for rows in _coprime_sets(quiet.orders))
    surplus = system.rows - system.columns
    one_in = elimination.quiet * k ** max(surplus, 0) // k ** max(-surplus, 0)
    return Analysis(puzzle, quiet.quiet, factors, elimination.quiet, one_in, table, hardest, strict, quiet)


def _coprime_sets(orders: list[int]) -> list[list[int]]:
    """Cyclic groups of coprime orders make one cyclic group: take the greatest power of each prime, and so on down."""
    by_prime: dict[int, list[int]] = {}
    for row in sorted(range(len(orders)), key=orders.__getitem__, reverse=True):
        by_prime.setdefault(next(p for p in range(2, orders[row] + 1) if orders[row] % p == 0), []).append(row)
    return [[row for row in rows if row is not None] for rows in zip_longest(*by_prime.values())][::-1]
