"""Solving boards."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, TypeVar

from flipkit.jobs.solver import Solver, checked_limits
from flipkit.model.board import Board, BoardLike
from flipkit.model.errors import PuzzleError
from flipkit.model.puzzle import Puzzle, notation_of, require_puzzle
from flipkit.model.result import Result

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")


def solve(
    puzzle: Puzzle,
    board: BoardLike | None = None,
    *,
    goal: BoardLike | None = None,
    backend: str = "auto",
    time_limit: float | None = None,
    threads: int | None = None,
    executor: "Executor | None" = None,
) -> Result:
    """The answer for a board, or for the puzzle's `start`."""
    (result,) = solve_many(
        puzzle, [board], goal=goal, backend=backend, time_limit=time_limit, threads=threads, executor=executor
    )
    return result


def solve_many(
    puzzle: Puzzle,
    boards: Iterable[BoardLike | None],
    *,
    goal: BoardLike | None = None,
    backend: str = "auto",
    time_limit: float | None = None,
    threads: int | None = None,
    executor: "Executor | None" = None,
) -> Iterator[Result]:
    """A result for each board, in order. Preparation is shared, and the time limit is for each board."""
    solver = Solver(_aimed(puzzle, goal), backend, time_limit, checked_limits(threads, executor))
    return solver.results(board_of(solver.puzzle, board) for board in several(boards))


def solve_all(
    puzzle: Puzzle,
    board: BoardLike | None = None,
    *,
    goal: BoardLike | None = None,
    backend: str = "auto",
    time_limit: float | None = None,
    threads: int | None = None,
    executor: "Executor | None" = None,
) -> Iterator[Result]:
    """Every cheapest solution, in tie-break order. If time runs out among them, an `unknown` result comes last."""
    solver = Solver(_aimed(puzzle, goal), backend, time_limit, checked_limits(threads, executor))
    return solver.cheapest(board_of(solver.puzzle, board))


def _aimed(puzzle: Puzzle, goal: BoardLike | None) -> Puzzle:
    return puzzle if goal is None else require_puzzle(puzzle).replace(goal=goal)


def board_of(puzzle: Puzzle, board: BoardLike | None) -> Board:
    if board is not None:
        return notation_of(puzzle).board(board)
    if (start := require_puzzle(puzzle).start) is None:
        raise PuzzleError("the puzzle has no start; give a board")
    return start


def several(boards: Iterable[T]) -> Iterable[T]:
    if isinstance(boards, str | Mapping | Board) or not isinstance(boards, Iterable):
        raise PuzzleError("expected several boards; put one in a list, or split a text of many with parse_boards")
    return boards
