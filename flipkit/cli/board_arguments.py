"""The arguments that say where a command's boards come from."""

import os
import re
import select
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import astuple, dataclass
from functools import partial
from typing import IO, Annotated

import typer

from flipkit.cli.console import Ticker, note
from flipkit.cli.options import flag_items
from flipkit.cli.puzzle_arguments import PuzzleArguments
from flipkit.formats.files import is_picture, lines_of, opened
from flipkit.formats.pack import IS_PICTURE, IS_TEXT, Pack, Source, read_pack, refuse_unused, rereadable
from flipkit.formats.sizing import Sizing
from flipkit.formats.yaml_values import Items
from flipkit.model.board import Board, text_lines
from flipkit.model.errors import Place, PuzzleError, Text
from flipkit.model.puzzle import Puzzle, notation_of

STDIN = "standard input"


@dataclass
class BoardArguments:
    """Where a command's boards come from: a file, --board, the puzzle's start, or standard input."""

    boards: Annotated[
        str | None,
        typer.Argument(
            metavar="BOARDS", help="A file of boards, a picture of one, or -. By default the start, or standard input."
        ),
    ] = None
    board: Annotated[str | None, typer.Option(metavar="TEXT", help="A board, with / between its rows.")] = None
    board_key: Annotated[str | None, typer.Option(metavar="KEY", help="In JSON levels, the key of the board.")] = None
    lit_from: Annotated[
        str | None, typer.Option(metavar="0|1", help="JSON levels list the positions of lit lights, from this number.")
    ] = None
    colours: Annotated[
        str | None, typer.Option(metavar="C,C...", help="In a picture, each state's colour, such as navy,#ffd800.")
    ] = None
    box: Annotated[
        str | None, typer.Option(metavar="L,T,R,B", help="In a picture, the board's left, top, right and bottom.")
    ] = None

    @property
    def any_given(self) -> bool:
        return any(value is not None for value in astuple(self))

    def load(self, arguments: PuzzleArguments) -> Pack:
        if self.boards is not None and self.board is not None:
            raise PuzzleError("give a file of boards or --board, not both")
        if not self.any_given and arguments.declared_start is not None:
            puzzle = arguments.load(start=True)
            if _is_piped():
                note("warning: using the puzzle's start, not standard input; to read that, add - after the puzzle")
            return _pack_of_one(puzzle, notation_of(puzzle).board(puzzle.start or ()))
        if (text := self.board) is not None:
            return self._read_text(arguments, text_lines(text), Place("--board", 1 if "\n" in text else None))
        source = self._source()
        with readable(self.boards or "-") as file:
            if is_picture(file):
                return self._read_picture(arguments.sizing(), file, Place(source))
            return self._read_text(arguments, partial(lines_of, file, source), Place(source, 1))

    def _source(self) -> str:
        """What messages call the file of boards. A user who is to type them is told so."""
        name = self.boards or ""
        rows = name.split("/")
        looks_like_a_board = len(rows) > 1 and len(set(map(len, rows))) == 1
        if looks_like_a_board and not os.path.lexists(name):
            raise PuzzleError("there is no such file; if this is a board, give it with --board", Place(name))
        source = STDIN if self.boards in (None, "-") else str(self.boards)
        if source == STDIN and sys.stdin and sys.stdin.isatty():
            end = "Ctrl-Z, then Enter" if sys.platform == "win32" else "Ctrl-D"
            note(f"Type or paste the board, then press {end}. Or give it with --board.")
        return source

    def _read_text(self, arguments: PuzzleArguments, lines: Callable[[], Iterable[str]], place: Place) -> Pack:
        refuse_unused(IS_TEXT, Place(place.source), colours=self.colours, box=self.box)
        with Ticker(lambda: "reading"):
            sizing = arguments.sizing()
            is_text = self.board_key is None and self.lit_from is None
            if self.board is not None and is_text and sizing.notation.symbols.is_one(self.board):
                # A single symbol fills the whole board.
                puzzle = sizing.puzzle_for(sizing.notation.script_of(lines), place)
                return _pack_of_one(puzzle, notation_of(puzzle).board(Text.at(self.board, place)))
            lit_from = self.lit_from and Text.at(self.lit_from, Place("--lit-from"))
            pack = read_pack(Source(lines, place, self.board_key, lit_from), sizing)
        if len(pack) > 1:
            note(f"read {len(pack)} boards")
        return pack

    def _read_picture(self, sizing: Sizing, file: IO[bytes], place: Place) -> Pack:
        from flipkit.formats.pictures.reading import read_picture

        refuse_unused(IS_PICTURE, place, board_key=self.board_key, lit_from=self.lit_from)
        if sizing.is_open:
            raise PuzzleError("a board is found in a picture by its size; give rows and columns", Place("--size"))
        board, report = read_picture(
            sizing.puzzle, file, place, _parts(self.colours, "--colours"), _parts(self.box, "--box")
        )
        for line in report:
            note(line)
        return _pack_of_one(sizing.puzzle, board)


def _parts(text: str | None, flag: str) -> Items | None:
    """A flag's value, split at each comma that is not in brackets, as those of rgb(1, 2, 3) are."""
    return None if text is None else flag_items(re.split(r",(?![^()]*\))", text), flag)


def _pack_of_one(puzzle: Puzzle, board: Board) -> Pack:
    return Pack.of(puzzle, [(list(board), board.title)])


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
    """Whether standard input holds data, or is an open pipe that may yet deliver some. This may consume a byte."""
    with suppress(OSError, ValueError, AttributeError):
        if not sys.stdin.isatty():
            ready, _, _ = select.select([sys.stdin], [], [], 0.05)
            return not ready or bool(sys.stdin.buffer.read(1))
    return False
