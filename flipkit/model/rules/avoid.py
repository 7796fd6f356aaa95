"""The rule `avoid`, a list of boards that must never come up."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import filterfalse
from typing import TYPE_CHECKING, Any

import numpy as np

from flipkit.model.avoided import Avoided
from flipkit.model.board import Notation
from flipkit.model.errors import Place, PuzzleError, quote
from flipkit.model.functions import Function, function_name
from flipkit.model.play import Jam
from flipkit.model.problem import Problem
from flipkit.model.rules import Lowered
from flipkit.model.symbols import ANY
from flipkit.model.text.lines import SIZE_HINT
from flipkit.model.values import items

if TYPE_CHECKING:
    from flipkit.model.puzzle import Puzzle

MOST_BOARDS = 100_000
MOST_CELLS = 10_000_000  # in all of them together

Plain = int | str | list[list[int | None]]  # one value that fills a board of any size, or the board's rows


def avoid(problem: Problem, given: Any, notation: Notation) -> Lowered:
    """In the plain value, the functions come after the boards."""
    if isinstance(given, str | Mapping):
        raise PuzzleError(f'avoid must be a list of boards, as in ["1 0 1", "0 ? 0"], not {quote(given)}', given)
    entries = items(given, "avoid")
    boards, functions = list(filterfalse(callable, entries)), list(filter(callable, entries))
    if len(boards) > min(MOST_BOARDS, MOST_CELLS // problem.lights):
        limit = f"the limit is {MOST_BOARDS:,} boards, and {MOST_CELLS:,} lights in all"
        raise PuzzleError(f"there are too many avoided boards: {limit}", given)
    if boards and problem.lights > 1 and len(boards) % problem.lights == 0 and all(map(notation.is_one_value, boards)):
        cause = "avoid lists the states of single lights, but each entry is a whole board"
        raise PuzzleError(f'{cause}; write each board in full, in quotes, as in "1 0 1"', given)
    patterns = [_pattern(board, notation) for board in boards]
    table = np.array(patterns, np.int32).reshape(-1, problem.lights)
    plain = [_plain(pattern, board, notation) for pattern, board in zip(patterns, boards, strict=True)]
    avoided = Avoided(table, tuple(Function(function, notation.layout.lights) for function in functions))
    return Lowered(replace(problem, avoided=avoided), plain + functions)


def as_text(plain: list[Plain], notation: Notation) -> list[str]:
    """The value as a file has it, with a line for each board."""

    def written(board: Plain) -> str:
        if not isinstance(board, list):
            return "?" if isinstance(board, str) else notation.symbols.names[board]
        return "/".join(" ".join(notation.symbols.write(row)) for row in board)

    return list(map(written, plain))


def _pattern(given: Any, notation: Notation) -> list[int]:
    try:
        return notation.read(given, "avoid", goal=True)[0]
    except PuzzleError as error:
        cause = error.cause.replace(SIZE_HINT, "")
        mend = "each entry of avoid is a whole board, with / between its rows"
        raise PuzzleError(f"{cause}; {mend}", Place(error.source or "avoid", error.line)) from None


def _plain(pattern: list[int], given: object, notation: Notation) -> Plain:
    """A grid's board keeps its rows, so that it cannot slip into another shape when the grid is resized."""
    if notation.is_one_value(given):
        return "?" if pattern[0] == ANY else pattern[0]
    states = [None if state == ANY else state for state in pattern]
    width = len(notation.layout.rows[0]) if notation.layout.kind == "grid" else len(states)
    return [states[first : first + width] for first in range(0, len(states), width)]


def sentences(puzzle: "Puzzle", _: list[Plain]) -> Iterator[str]:
    avoided = puzzle.problem.avoided
    yield from (f"This board must never come up: {_one_line(puzzle, each)}" for each in avoided.patterns)
    yield from (f"No board may come up of which {function_name(each.given)} is true." for each in avoided.functions)


def why_not(puzzle: "Puzzle", jam: Jam) -> str:
    avoided = f"the avoided board {quote(_one_line(puzzle, jam.states))}"
    return f"it would bring up {avoided}" if jam.number else f"the start is {avoided}"


def _one_line(puzzle: "Puzzle", pattern: Iterable[int]) -> str:
    return puzzle.notation.write(list(pattern)).replace("\n", "/")
