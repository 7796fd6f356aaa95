"""The arguments that the commands share: a puzzle with its overrides, and boards."""

import os
import select
import sys
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields
from functools import cached_property
from typing import IO, Annotated, Any, Protocol

import typer

from flipkit.cli.console import Format, Ticker, note
from flipkit.formats.files import opened
from flipkit.formats.pack import file_lines, read_pack, rereadable
from flipkit.formats.puzzle_file import blaming, declaration
from flipkit.model import board_text
from flipkit.model.board import Board, Notation
from flipkit.model.board_size import first_size
from flipkit.model.errors import Place, PuzzleError, Text, place_of
from flipkit.model.puzzle import Declaration, Puzzle, declared, notation_of

STDIN = "standard input"

FormatOption = Annotated[
    Format | None, typer.Option(help="How to write results. By default pretty on a terminal, and otherwise plain.")
]
TimeLimit = Annotated[float | None, typer.Option(metavar="SECONDS", help="Give up on a board after this long.")]
Seed = Annotated[int | None, typer.Option(metavar="S", help="The same seed gives the same boards.")]
Lines = Callable[[Notation], board_text.Lines]


class Boards(Sized, Iterable[Board], Protocol):
    pass


def _override(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel="Change the puzzle")


def _rule(flag: str, help: str) -> Any:
    return typer.Option(flag, help=help, rich_help_panel="Change the puzzle")


@dataclass
class PuzzleArguments:
    puzzle: Annotated[
        str, typer.Argument(metavar="PUZZLE", help="A YAML file, a bundled puzzle (flipkit list), or a Flip game ID.")
    ]
    size: Annotated[str | None, _override("RxC", "A side, rows x columns, or auto for the first board's.")] = None
    graph: Annotated[str | None, _override("NAME[:ARG,...]", "A networkx generator, such as cycle_graph:9.")] = None
    toggles: Annotated[str | None, _override("RULES", "What a press changes, such as row+column.")] = None
    states: Annotated[str | None, _override("K[,K...]", "2 to 65,536 states: for all lights, or each.")] = None
    symbols: Annotated[str | None, _override("TEXT", "A symbol for each state: -+ or off,on.")] = None
    goal: Annotated[str | None, _override("BOARD", "A board, in which ? is any state; or uniform.")] = None
    tie_break: Annotated[str | None, _override("RULE", "presses or counts.")] = None
    ends: Annotated[str | None, _override("RULE", "wrap; or stop, where lights jam at their ends.")] = None
    reversible: Annotated[bool, _rule("--reversible", "Switches can be pressed backward too.")] = False
    lit_only: Annotated[bool, _rule("--lit-only", "Only a switch whose own light is on can be pressed.")] = False
    closest: Annotated[bool, _rule("--closest", "Miss the fewest lights, if the goal is out of reach.")] = False

    @cached_property
    def declaration(self) -> Declaration:
        with blaming(self.puzzle):
            return declaration(self.puzzle)

    def load(self, lines: tuple[Lines, Place] | None = None, *, start: bool = False) -> Puzzle:
        """The puzzle after the overrides. `lines` are the boards, and `start` says whether its own start is needed."""
        changes: dict[str, Any] = {
            field.name: Text.at(str(value), Place(f"--{field.name.replace('_', '-')}"))
            for field in fields(self)[1:]
            if (value := getattr(self, field.name)) not in (None, False)
        }
        if self.symbols and "," in self.symbols:
            changes["symbols"] = [symbol.strip() for symbol in self.symbols.strip("[]").split(",")]
        if self.graph is not None:
            from flipkit.formats.generators import from_flag

            changes["graph"] = from_flag(changes["graph"])
        if changes and not start:
            changes["start"] = None  # it may no longer fit
        with blaming(self.puzzle):
            if (self.size or "").strip().lower() == "auto":
                changes["size"] = self._first_size(changes, lines)
            return declared(self.declaration, changes)

    def load_with_start(self) -> Puzzle:
        """The puzzle with its own start, unless an override changes the layout that the start was written for."""
        return self.load(start=not (self.size or self.graph))

    def _first_size(self, changes: dict[str, Any], lines: tuple[Lines, Place] | None) -> tuple[int, int]:
        layout, settings = self.declaration
        if layout.kind != "grid":
            raise PuzzleError("only a grid can take its size from a board; give a number", changes["size"])
        unsized = dict.fromkeys(["start", "goal", "costs", "locked", "reversible", "lit_only"]) | {"size": 1}
        notation = notation_of(declared(self.declaration, changes | unsized))
        if lines:
            return first_size(lines[0](notation), notation.symbols, lines[1])
        if not isinstance(start := settings.get("start"), str | list):
            raise PuzzleError("there is no board to take the size from; give rows and columns", changes["size"])
        place = place_of(start) or Place("start")
        return first_size(notation.lines(start, place), notation.symbols, place)


@dataclass
class BoardArguments:
    boards: Annotated[
        str | None,
        typer.Argument(metavar="BOARDS", help="A file of boards, or -. By default the start, or standard input."),
    ] = None
    board: Annotated[str | None, typer.Option(metavar="TEXT", help="A board, with / between its rows.")] = None

    @property
    def given(self) -> bool:
        return self.boards is not None or self.board is not None

    def load(self, arguments: PuzzleArguments) -> tuple[Puzzle, Boards]:
        if self.boards is not None and self.board is not None:
            raise PuzzleError("give a file of boards or --board, not both")
        if not self.given and arguments.declaration[1].get("start") is not None:
            puzzle = arguments.load(start=True)
            if _is_piped():
                note("warning: using the puzzle's start, not standard input; to read that, add - after the puzzle")
            return puzzle, [notation_of(puzzle).board(puzzle.start or ())]
        with self._lines() as (lines, place), Ticker(lambda: "reading"):
            puzzle = arguments.load((lines, place))
            notation = notation_of(puzzle)
            if self.board is not None and notation.symbols.is_one(self.board):
                return puzzle, [notation.board(Text.at(self.board, place))]
            boards = read_pack(notation, lines(notation), place)
        if len(boards) > 1:
            note(f"read {len(boards)} boards")
        return puzzle, boards

    @contextmanager
    def _lines(self) -> Iterator[tuple[Lines, Place]]:
        if (text := self.board) is not None:
            place = Place("--board", 1 if "\n" in text else None)
            yield lambda notation: notation.lines(text, place), place
            return
        rows = (self.boards or "").split("/")
        if len(rows) > 1 and len(set(map(len, rows))) == 1 and not os.path.lexists(name := "/".join(rows)):
            raise PuzzleError("there is no such file; if this is a board, give it with --board", Place(name))
        source = STDIN if self.boards in (None, "-") else str(self.boards)
        if source == STDIN and sys.stdin and sys.stdin.isatty():
            note("Type or paste the board, then press Ctrl-D. Or give it with --board.")
        with readable(self.boards or "-") as file:
            yield lambda notation: file_lines(notation, file, source), Place(source, 1)


@contextmanager
def readable(path: str) -> Iterator[IO[bytes]]:
    """A file, or standard input for `-`, that can be read more than once."""
    if path != "-":
        with opened(path) as file, rereadable(file) as copy:
            yield copy
    elif sys.stdin is None:
        raise PuzzleError("standard input is closed; give a file")
    else:
        yield rereadable(sys.stdin.buffer)


def _is_piped() -> bool:
    """Whether standard input has something to say, or is a pipe that still may."""
    with suppress(OSError, ValueError, AttributeError):
        if not sys.stdin.isatty():
            return not select.select([sys.stdin], [], [], 0.05)[0] or bool(sys.stdin.buffer.read(1))
    return False
