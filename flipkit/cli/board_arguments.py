"""The arguments that say where a command's boards come from."""

import io
import os
import re
import select
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import astuple, dataclass
from functools import partial
from itertools import chain
from typing import Annotated

import typer

from flipkit.cli.console import Ticker, note
from flipkit.cli.options import flag_items
from flipkit.cli.puzzle_arguments import PuzzleArguments
from flipkit.formats.files import contents, decoded, is_picture, opened
from flipkit.formats.pack import IS_PICTURE, IS_TEXT, Pack, boards_in_text, refuse_unused
from flipkit.formats.sizing import Sizing
from flipkit.formats.yaml_values import Items
from flipkit.model.board import Board
from flipkit.model.errors import Place, PuzzleError, Text
from flipkit.model.puzzle import Puzzle
from flipkit.model.text.lines import Titled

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
    board: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="A board, with / between its rows; repeat for more.")
    ] = None
    board_key: Annotated[str | None, typer.Option(metavar="KEY", help="In JSON levels, the key of the board.")] = None
    lit_from: Annotated[
        str | None, typer.Option(metavar="0|1", help="JSON levels list the positions of lit lights, from this number.")
    ] = None
    colours: Annotated[
        str | None, typer.Option(metavar="C,C...", help="In a picture, each state's colour, such as navy,#ffd800.")
    ] = None
    box: Annotated[
        str | None,
        typer.Option(
            metavar="L,T,R,B",
            help="In a picture, the board's left, top, right and bottom; or X,Y of its corners, clockwise.",
        ),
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
            return Pack([_entry(puzzle, puzzle.notation.board(puzzle.start or ()))])
        sizing = arguments.sizing()
        if self.board is not None:
            return self._read_texts(sizing, self.board, _flag_places(self.board))
        source = self._source()
        data = bytes_of(self.boards or "-")
        if is_picture(data):
            return self._read_picture(sizing, data, Place(source))
        return self._read_texts(sizing, [decoded(data, source)], [Place(source, 1)])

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

    def _read_texts(self, sizing: Sizing, texts: list[str], places: list[Place]) -> Pack:
        refuse_unused(IS_TEXT, Place(places[0].source), colours=self.colours, box=self.box)
        with Ticker(lambda: "reading"):
            pack = Pack(chain.from_iterable(map(partial(self._boards_in, sizing), texts, places)))
        if len(pack) > 1:
            note(f"read {len(pack)} boards")
        return pack

    def _boards_in(self, sizing: Sizing, text: str, place: Place) -> Iterable[tuple[Puzzle, Titled]]:
        is_flag = self.board is not None and self.board_key is None and self.lit_from is None
        if is_flag and sizing.puzzle().notation.symbols.is_one(text):  # one symbol fills the board
            puzzle = sizing.puzzle((1, 1))
            return [_entry(puzzle, puzzle.notation.board(Text.at(text, place)))]
        lit_from = self.lit_from and Text.at(self.lit_from, Place("--lit-from"))
        return boards_in_text(text, place, sizing, self.board_key, lit_from)

    def _read_picture(self, sizing: Sizing, data: bytes, place: Place) -> Pack:
        from flipkit.formats.pictures.reading import read_picture

        refuse_unused(IS_PICTURE, place, board_key=self.board_key, lit_from=self.lit_from)
        if sizing.is_open:
            raise PuzzleError("a board is found in a picture by its size; give rows and columns", Place("--size"))
        board, report = read_picture(
            sizing.puzzle(), io.BytesIO(data), place, _parts(self.colours, "--colours"), _parts(self.box, "--box")
        )
        for line in report:
            note(line)
        return Pack([_entry(sizing.puzzle(), board)])


def _parts(text: str | None, flag: str) -> Items | None:
    """A flag's value, split at each comma that is not in brackets, as those of rgb(1, 2, 3) are."""
    return None if text is None else flag_items(re.split(r",(?![^()]*\))", text), flag)


def _flag_places(texts: list[str]) -> list[Place]:
    """What messages call each --board. Only one of several lines has line numbers."""
    names = [f"--board number {number}" for number in range(1, len(texts) + 1)] if len(texts) > 1 else ["--board"]
    return [Place(name, 1 if "\n" in text else None) for name, text in zip(names, texts, strict=True)]


def _entry(puzzle: Puzzle, board: Board) -> tuple[Puzzle, Titled]:
    return puzzle, (list(board), board.title)


def bytes_of(path: str) -> bytes:
    """The contents of a file, or of standard input for `-`."""
    if path != "-":
        with opened(path) as file:
            return contents(file, path)
    if sys.stdin is None:
        raise PuzzleError("standard input is closed; give a file")
    return contents(sys.stdin.buffer, STDIN)


def _is_piped() -> bool:
    """Whether standard input holds data, or is an open pipe that may yet deliver some. This may consume a byte."""
    with suppress(OSError, ValueError, AttributeError):
        if not sys.stdin.isatty():
            ready, _, _ = select.select([sys.stdin], [], [], 0.05)
            return not ready or bool(sys.stdin.buffer.read(1))
    return False
