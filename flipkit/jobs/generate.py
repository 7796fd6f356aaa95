"""New levels. How they are drawn depends on what can be known of the puzzle's boards as a whole."""

from collections.abc import Iterator

from flipkit.backends.algebra.reduction import reducible
from flipkit.backends.catalogue import MOST_BOARDS
from flipkit.jobs.levels.base import MOST, Levels, Request
from flipkit.jobs.levels.by_search import FromTable, FromWalks
from flipkit.jobs.levels.by_sums import FromSums
from flipkit.jobs.sampling import Sampler
from flipkit.jobs.solver import Solver
from flipkit.model.board import Board
from flipkit.model.errors import PuzzleError
from flipkit.model.puzzle import Puzzle, problem_of
from flipkit.model.values import whole_number


def generate(
    puzzle: Puzzle,
    count: int = 1,
    *,
    seed: int | None = None,
    par: int | tuple[int, int] | None = None,
    unique: bool = False,
    unsolvable: bool = False,
    up_to_symmetry: bool = False,
    time_limit: float | None = None,
) -> Iterator[Board]:
    """Distinct boards that are not yet solved. `par` is the least cost, or a range with both its ends.

    Raises Unattainable when no such board is left, and TimeoutError when one takes longer than the time limit.
    """
    if unsolvable and (unique or par is not None):
        raise PuzzleError("an unsolvable board has no par and no cheapest solution; ask for one or the other")
    if up_to_symmetry and problem_of(puzzle).points is None:
        raise PuzzleError("these lights have no places, so there is no turn or reflection; remove 'up to symmetry'")
    ends = None
    if par is not None:
        first, last = par if isinstance(par, tuple | list) and len(par) == 2 else (par, par)
        least = whole_number(first, "par", 1, MOST)
        ends = least, whole_number(last, "the end of the par range", least, MOST)
    if problem_of(puzzle).closest:
        puzzle = puzzle.replace(closest=None)
    if puzzle.tie_break == "any":  # the draws rely on each board having one answer
        puzzle = puzzle.replace(tie_break=None)
    solver = Solver(puzzle, time_limit=time_limit)
    problem = solver.problem
    kind: type[Levels] = (
        FromSums if reducible(problem) else FromTable if problem.has_at_most(MOST_BOARDS) else FromWalks
    )
    levels = kind(solver, Sampler(problem, seed), Request(ends, unique, unsolvable, up_to_symmetry))
    return levels.first(whole_number(count, "count", 1, MOST))
