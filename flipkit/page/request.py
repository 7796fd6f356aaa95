"""What the page posts: a puzzle, and the boards, presses and bytes that go with it."""

import base64
from functools import cached_property
from typing import Any

from flipkit.model.board import Board
from flipkit.model.errors import PuzzleError
from flipkit.model.puzzle import Puzzle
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
        return self.puzzle().notation.board(board)

    def move(self, given: object) -> int:
        return whole_number(given, "a move", -self._switches, self._switches - 1)

    def jams(self) -> list[tuple[int, tuple[int, ...]]]:
        """Each move that has jammed in a lesson, and the board on which it did."""
        notation = self.puzzle().notation
        return [(move, tuple(notation.board(board))) for move, board in self._with_moves("jams", "its board")]

    def runs(self, key: str = "runs") -> list[tuple[int, int]]:
        """Each run is a move, and how many times it is made."""
        problem = self.puzzle().problem
        runs = [(move, whole_number(times, "a count", 1, 2**48)) for move, times in self._with_moves(key, "its count")]
        # Conditions are tested before each press. Without them, a run of any length is replayed in one step.
        replay_steps = sum(times for _, times in runs) if problem.minds_every_board else len(runs)
        if replay_steps > MOST_RUNS:
            raise PuzzleError(f"these are too many presses: the limit is {MOST_RUNS:,}")
        return runs

    def earlier(self) -> list[tuple[int, int]]:
        """The runs that led to the board. They count towards the quotas and the requirements."""
        return self.runs("earlier") if self.puzzle().problem.limits_counts else []

    def data(self) -> bytes:
        """The bytes of a file or of pixels."""
        try:
            return base64.b64decode(self.get("data"), validate=True)  # type: ignore[arg-type]
        except (TypeError, ValueError):
            raise PuzzleError("give 'data' in base 64") from None

    def _with_moves(self, key: str, what: str) -> list[tuple[int, Any]]:
        pairs = items(self.get(key, []), key)
        if not all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
            raise PuzzleError(f"give each of '{key}' as a move and {what}")
        return [(self.move(move), other) for move, other in pairs]

    @cached_property
    def _switches(self) -> int:
        return self.puzzle().problem.switches
