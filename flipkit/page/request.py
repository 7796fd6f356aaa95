"""What the page posts: a puzzle, and the boards, presses and bytes that go with it."""

import base64
from typing import Any

from flipkit.model.board import Board
from flipkit.model.errors import PuzzleError
from flipkit.model.puzzle import Puzzle, notation_of, problem_of
from flipkit.model.values import items, whole_number
from flipkit.page.builder import PuzzleBuilder

Json = dict[str, Any]

MOST_RUNS = 50_000


class Request:
    """A posted object. Each method checks one part of it."""

    def __init__(self, builder: PuzzleBuilder, body: Json) -> None:
        self.builder = builder
        self.get = body.get

    def puzzle(self) -> Puzzle:
        return self.builder.puzzle(self.get("puzzle"), self.get("changes", {}))

    def board(self, key: str = "board") -> Board:
        board = self.get(key)
        if not isinstance(board, str | list):
            raise PuzzleError(f"give '{key}' as board text, or as a list of states")
        return notation_of(self.puzzle()).board(board)

    def runs(self, key: str = "runs") -> list[tuple[int, int]]:
        """Each run is a move, and how many times it is made."""
        problem = problem_of(self.puzzle())
        runs = items(self.get(key, []), key)
        if not all(isinstance(run, list) and len(run) == 2 for run in runs):
            raise PuzzleError("give each run as a move, and how often it is made")
        last = problem.switches - 1
        runs = [(whole_number(move, "a move", ~last, last), whole_number(n, "a count", 1, 2**48)) for move, n in runs]
        # Conditions are tested before each press. Without them, a run of any length is replayed in one step.
        replay_steps = sum(times for _, times in runs) if problem.minds_every_board else len(runs)
        if replay_steps > MOST_RUNS:
            raise PuzzleError(f"these are too many presses: the limit is {MOST_RUNS:,}")
        return runs

    def earlier(self) -> list[tuple[int, int]]:
        """The runs that led to the board. They have used up some of the quotas."""
        return self.runs("earlier") if problem_of(self.puzzle()).quotas else []

    def data(self) -> bytes:
        """The bytes of a file or of pixels."""
        try:
            return base64.b64decode(self.get("data"), validate=True)  # type: ignore[arg-type]
        except (TypeError, ValueError):
            raise PuzzleError("give 'data' in base 64") from None
