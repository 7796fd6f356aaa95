"""Solving boards."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, TypeVar

from flipkit.jobs.solver import Solver
from flipkit.jobs.standing import telling_once
from flipkit.jobs.user_limits import checked_limits
from flipkit.model.board import Board, BoardLike
from flipkit.model.errors import PuzzleError
from flipkit.model.puzzle import Puzzle, require_puzzle
from flipkit.model.result import Result

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from flipkit.jobs.user_backend import Backend

T = TypeVar("T")


def solve(
    puzzle: Puzzle,
    board: BoardLike | None = None,
    *,
    goal: BoardLike | None = None,
    backend: "str | Backend" = "auto",
    time_limit: float | None = None,
    threads: int | None = None,
    executor: "Executor | None" = None,
) -> Result:
    """Find the cheapest presses that take a board to the goal, or prove that there are none.

    Args:
        puzzle: The puzzle to solve.
        board: Board text, a mapping from light to state, a sequence, an array, or one value that fills the board.
            By default, the puzzle's `start`.
        goal: A board to reach instead of the puzzle's goal. In it, `None` or `"?"` is any state.
        backend: The name of a back end, a `Backend` of your own, or `"auto"` to let flipkit choose.
        time_limit: The seconds after which to stop with the best solution so far. By default there is no limit.
        threads: How many threads a search may use. By default, one for each core.
        executor: A `concurrent.futures.Executor` that runs the tasks of a long search, in place of threads.

    Returns:
        A `Result`. Its status is `optimal` or `unsolvable` if that was proved, and `feasible` or `unknown` if a limit
        was hit first.

    Raises:
        PuzzleError: If an argument is invalid, or the back end cannot take the puzzle.

    Example:
        >>> result = flipkit.solve(flipkit.load("pilots"), "-+--/----/----/-+--")
        >>> result.status, result.cost, result.presses[0]
        ('optimal', 6, (1, 1))
    """
    (result,) = solve_many(
        puzzle, [board], goal=goal, backend=backend, time_limit=time_limit, threads=threads, executor=executor
    )
    return result


def solve_many(
    puzzle: Puzzle,
    boards: Iterable[BoardLike | None],
    *,
    goal: BoardLike | None = None,
    backend: "str | Backend" = "auto",
    time_limit: float | None = None,
    threads: int | None = None,
    executor: "Executor | None" = None,
) -> Iterator[Result]:
    """Solve many boards of one puzzle. This is faster than `solve` on each, because the preparation is shared.

    Args:
        puzzle: The puzzle to solve.
        boards: Boards in any form that `solve` takes. A few thousand may be read ahead of the results.
        goal: A board to reach instead of the puzzle's goal.
        backend: The name of a back end, a `Backend` of your own, or `"auto"` to let flipkit choose.
        time_limit: The seconds allowed for each board. By default there is no limit.
        threads: How many threads a search may use. By default, one for each core.
        executor: A `concurrent.futures.Executor` that runs the tasks of a long search, in place of threads.

    Yields:
        A `Result` for each board, in order.

    Raises:
        PuzzleError: If an argument is invalid, or the back end cannot take the puzzle.
        KeyboardInterrupt: On Ctrl-C, after the best result so far has been yielded.

    Example:
        >>> pair = flipkit.Puzzle.from_grid("1x2")
        >>> [result.status for result in flipkit.solve_many(pair, ["11", "10"])]
        ['optimal', 'unsolvable']
    """
    limits, tell = checked_limits(threads, executor), telling_once("the puzzle with tie_break='any'")
    solver = Solver(_with_goal(puzzle, goal), backend, time_limit, limits, on_long_tie=tell)
    return solver.results(board_of(solver.puzzle, board) for board in require_several(boards))


def solve_all(
    puzzle: Puzzle,
    board: BoardLike | None = None,
    *,
    goal: BoardLike | None = None,
    backend: "str | Backend" = "auto",
    time_limit: float | None = None,
    threads: int | None = None,
    executor: "Executor | None" = None,
) -> Iterator[Result]:
    """List every cheapest solution of a board.

    Args:
        puzzle: The puzzle to solve.
        board: A board in any form that `solve` takes. By default, the puzzle's `start`.
        goal: A board to reach instead of the puzzle's goal.
        backend: The name of a back end, a `Backend` of your own, or `"auto"` to let flipkit choose.
        time_limit: The seconds allowed for the whole list. By default there is no limit.
        threads: How many threads a search may use. By default, one for each core.
        executor: A `concurrent.futures.Executor` that runs the tasks of a long search, in place of threads.

    Yields:
        A `Result` for each cheapest solution, in tie-break order, and none for an unsolvable board. If time runs out,
        the last result is `feasible` or `unknown`, to say that there may be more.

    Raises:
        PuzzleError: If an argument is invalid, or the back end cannot take the puzzle.
        KeyboardInterrupt: On Ctrl-C, after the best result so far has been yielded.

    Example:
        >>> pair = flipkit.Puzzle.from_grid("1x2")
        >>> [result.presses for result in flipkit.solve_all(pair, "11")]
        [((1, 1),), ((1, 2),)]
    """
    solver = Solver(_with_goal(puzzle, goal), backend, time_limit, checked_limits(threads, executor))
    results = solver.cheapest(board_of(solver.puzzle, board))
    return (result for result in results if result.status != "unsolvable")


def _with_goal(puzzle: Puzzle, goal: BoardLike | None) -> Puzzle:
    return puzzle if goal is None else require_puzzle(puzzle).replace(goal=goal)


def board_of(puzzle: Puzzle, board: BoardLike | None) -> Board:
    """The board that a user gave, in any form, or the puzzle's start if that is None."""
    if board is not None:
        return puzzle.notation.board(board)
    if (start := puzzle.start) is None:
        raise PuzzleError("the puzzle has no start; give a board")
    return start


def require_several(boards: Iterable[T]) -> Iterable[T]:
    """Refuse a single board where many are expected. It is iterable too, so it would otherwise be misread."""
    if isinstance(boards, str | Mapping | Board) or not isinstance(boards, Iterable):
        raise PuzzleError("expected several boards; put one in a list, or split a text of many with parse_boards")
    return boards
