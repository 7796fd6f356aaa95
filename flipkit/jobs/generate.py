"""New levels. How they are drawn depends on what can be known of the puzzle's boards as a whole."""

import math
from collections.abc import Iterator

from flipkit.backends.algebra.system import reducible
from flipkit.backends.enumerate.board_table import table_size
from flipkit.backends.enumerate.distance_table import MOST_BOARDS
from flipkit.jobs.levels.base import UNLIMITED, Levels, Request
from flipkit.jobs.levels.by_search import FromTable, FromWalks
from flipkit.jobs.levels.by_sums import FromSums
from flipkit.jobs.sampling import Sampler
from flipkit.jobs.solver import Solver
from flipkit.model.board import Board
from flipkit.model.errors import PuzzleError
from flipkit.model.features import FUNCTIONS
from flipkit.model.puzzle import Puzzle, require_puzzle
from flipkit.model.values import whole_number

MOST_AT_ONCE = 2**20  # entries of a table that is filled in about a second
MOST_FOR_ANY_PAR = 2**16  # the same where any level will do, so that a random walk serves as well
MOST_FOR_FUNCTIONS = 2**17  # the same where a user's function is called for each entry


def generate(
    puzzle: Puzzle,
    count: int = 1,
    *,
    seed: int | None = None,
    par: int | tuple[int, int] | None = None,
    unique: bool = False,
    unsolvable: bool = False,
    up_to_symmetry: bool = False,
    spread: bool = False,
    time_limit: float | None = None,
) -> Iterator[Board]:
    """Make new levels: distinct boards that are not yet solved, and by default are solvable.

    Args:
        puzzle: The puzzle to make levels for. Its `closest` is ignored.
        count: How many boards to make.
        seed: The same seed gives the same boards. By default they differ on each call.
        par: The proved least cost of each board, or a pair `(low, high)` for a range that includes both ends.
        unique: Whether each board must have exactly one cheapest solution.
        unsolvable: Whether to make boards that have no solution. This excludes `par`, `unique` and `spread`.
        up_to_symmetry: Whether to leave out the turns and reflections of earlier boards.
        spread: Whether to deal the boards evenly over the pars that exist, within `par` if given, easiest first.
        time_limit: The seconds allowed for each board. By default there is no limit.

    Yields:
        `count` distinct boards.

    Raises:
        Unattainable: Once it is proved that no further such board exists.
        TimeoutError: If one board takes longer than the time limit.
        PuzzleError: If an argument is invalid.

    Example:
        >>> puzzle = flipkit.load("lights-out")
        >>> levels = flipkit.generate(puzzle, 2, par=4, seed=1)
        >>> [flipkit.solve(puzzle, level).cost for level in levels]
        [4, 4]
    """
    puzzle = require_puzzle(puzzle)
    if unsolvable and (unique or spread or par is not None):
        raise PuzzleError("an unsolvable board has no par and no cheapest solution; ask for one or the other")
    if up_to_symmetry and puzzle.problem.points is None:
        raise PuzzleError("these lights have no places, so there is no turn or reflection; remove 'up to symmetry'")
    request = Request(_par_range(par), unique, unsolvable, up_to_symmetry, spread)
    return _levels(puzzle, request, seed, time_limit).first(whole_number(count, "count", 1, UNLIMITED))


def practice_level(puzzle: Puzzle, par: int | None, time_limit: float) -> Board:
    """One level for a player who is waiting. It need not be drawn uniformly, so no large table is filled for it."""
    request = Request(_par_range(par), unique=False, unsolvable=False, up_to_symmetry=False, spread=False)
    return next(_levels(puzzle, request, None, time_limit, MOST_AT_ONCE if par else MOST_FOR_ANY_PAR).first(1))


def _par_range(par: int | tuple[int, int] | None) -> tuple[int, int] | None:
    if par is None:
        return None
    first, last = par if isinstance(par, tuple | list) and len(par) == 2 else (par, par)
    least = whole_number(first, "par", 1, UNLIMITED)
    return least, whole_number(last, "the end of the par range", least, UNLIMITED)


def _levels(
    puzzle: Puzzle, request: Request, seed: int | None, time_limit: float | None, most_entries: float = math.inf
) -> Levels:
    """The best source of levels. A table is not used if it would hold `most_entries` or more."""
    if puzzle.problem.closest:
        puzzle = puzzle.replace(closest=None)
    if puzzle.tie_break == "any":  # the draws rely on each board having one answer
        puzzle = puzzle.replace(tie_break=None)
    solver = Solver(puzzle, time_limit=time_limit)
    problem = solver.problem
    if problem.features & FUNCTIONS:
        most_entries = min(most_entries, MOST_FOR_FUNCTIONS)
    method: type[Levels]
    if reducible(problem):
        method = FromSums
    elif table_size(problem) < most_entries and (problem.has_at_most(MOST_BOARDS) or not request.unsolvable):
        method = FromTable
    else:
        method = FromWalks
    return method(solver, Sampler(problem, seed), request)
