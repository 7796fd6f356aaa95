"""The arguments that the commands share: a puzzle with its overrides, and boards."""

import os
import re
import select
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import astuple, dataclass, fields, make_dataclass
from functools import cached_property, partial
from typing import IO, Annotated, Any

import typer

from flipkit.cli.console import Format, Ticker, note
from flipkit.formats.files import is_picture, lines_of, opened
from flipkit.formats.pack import IS_PICTURE, IS_TEXT, Pack, Source, read_pack, refuse_unused, rereadable
from flipkit.formats.puzzle_file import blaming, declaration
from flipkit.formats.sizing import Sizing
from flipkit.formats.yaml_values import Items, parse
from flipkit.model.board import Board, text_lines
from flipkit.model.declaration import Declaration
from flipkit.model.errors import Place, PuzzleError, Text, place_of
from flipkit.model.puzzle import Puzzle, declared, notation_of
from flipkit.model.settings import RULES_OF_PLAY, SETTINGS, Setting

STDIN = "standard input"
PANEL = "Change the puzzle"
ONE_ITEM_FLAGS = {setting.name: setting.one_item for setting in SETTINGS if setting.one_item}

FormatOption = Annotated[
    Format | None, typer.Option(help="How to write results. By default pretty on a terminal, and otherwise plain.")
]
TimeLimit = Annotated[float | None, typer.Option(metavar="SECONDS", help="Give up on a board after this long.")]
Seed = Annotated[int | None, typer.Option(metavar="S", help="The same seed gives the same boards.")]


def _override(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel=PANEL)


def _flag(setting: Setting) -> tuple[str, Any, Any]:
    """A setting as a field of a dataclass: its name, its type with its option, and its default."""
    if setting.one_item:
        option = typer.Option(
            f"--{setting.one_item}", metavar=setting.metavar, help=setting.flag, rich_help_panel=PANEL
        )
        return setting.name, Annotated[list[str] | None, option], None
    if setting.metavar:
        return setting.name, Annotated[str | None, _override(setting.metavar, setting.flag)], None
    option = typer.Option(f"--{setting.key}", help=setting.flag, rich_help_panel=PANEL)
    return setting.name, Annotated[bool, option], False


_SettingFlags: Any = make_dataclass(
    "_SettingFlags", [_flag(setting) for setting in SETTINGS if setting.flag], kw_only=True
)


@dataclass
class PuzzleArguments(_SettingFlags):  # type: ignore[misc]
    """The puzzle that a command names, and the flags that override its settings."""

    puzzle: Annotated[
        str,
        typer.Argument(metavar="PUZZLE", help="A YAML file, a bundled puzzle (flipkit list), or Flip's ID or save."),
    ]
    size: Annotated[
        str | None, _override("RxC", "A side, rows x columns, auto for the first board's, or each for each board's.")
    ] = None
    graph: Annotated[str | None, _override("NAME[:ARG,...]", "A networkx generator, such as cycle_graph:9.")] = None

    @cached_property
    def declaration(self) -> Declaration:
        with blaming(self.puzzle):
            return declaration(self.puzzle)

    @property
    def declared_start(self) -> Any:
        """The start as the puzzle's source gives it, or None."""
        _, settings = self.declaration
        return settings.get("start")

    def load(self, *, start: bool = False) -> Puzzle:
        """The puzzle after the overrides, for a command that reads no boards. `start` keeps the puzzle's own start."""
        if self._size_word == "each":
            raise PuzzleError(
                "each is for a pack of boards, and none is read here; give rows and columns", Place("--size")
            )
        sizing = self.sizing(start=start)
        if self._size_word != "auto":
            return sizing.puzzle
        board = self.declared_start
        if not isinstance(board, str | list):
            raise PuzzleError("there is no board to take the size from; give rows and columns", Place("--size"))
        place = place_of(board) or Place("start")
        with blaming(self.puzzle):
            return sizing.puzzle_for(sizing.notation.script(board, place), place)

    def load_with_start(self) -> Puzzle:
        """The puzzle with its own start, unless an override changes the layout that the start was written for."""
        keeps_layout = not self.graph and self._size_word in ("", "auto")
        return self.load(start=keeps_layout)

    def sizing(self, *, start: bool = False) -> Sizing:
        """The puzzle after the overrides, and how it takes its size from boards."""
        changes = self._changes(start)
        if self._size_word not in ("auto", "each"):
            return Sizing(self._declared(changes))
        layout, _ = self.declaration
        if layout.kind != "grid":
            raise PuzzleError("only a grid can take its size from a board; give a number", changes["size"])
        # Boards are first read with a 1x1 puzzle, which must drop every setting that may depend on the size.
        unsized = dict.fromkeys(["start", "goal", "pieces", *(rule.name for rule in RULES_OF_PLAY)]) | {"size": 1}
        smallest = self._declared(changes | unsized)
        sized_by_each_board = self._size_word == "each"
        return Sizing(smallest, lambda size: self._declared(changes | {"size": size}), sized_by_each_board)

    @property
    def _size_word(self) -> str:
        return (self.size or "").strip().lower()

    def _declared(self, changes: dict[str, Any]) -> Puzzle:
        with blaming(self.puzzle):
            return declared(self.declaration, changes)

    def _changes(self, start: bool) -> dict[str, Any]:
        """The settings that flags override. Each value remembers its flag, so that an error can name it."""
        changes: dict[str, Any] = {}
        for field in fields(self):
            value = getattr(self, field.name)
            if isinstance(value, list):
                changes[field.name] = _listed(value, f"--{ONE_ITEM_FLAGS[field.name]}")
            elif field.name != "puzzle" and value not in (None, False):
                flag = "--" + field.name.replace("_", "-")
                changes[field.name] = Text.at(str(value), Place(flag))
        if self.quotas:
            changes["quotas"][:] = map(_quota, changes["quotas"])
        if self.symbols and "," in self.symbols:
            changes["symbols"] = [symbol.strip() for symbol in self.symbols.strip("[]").split(",")]
        if self.graph is not None:
            from flipkit.formats.generators import from_flag

            changes["graph"] = from_flag(changes["graph"])
        if changes and not start:
            changes["start"] = None  # it may no longer fit
        return changes


def _listed(values: list[str], flag: str) -> Items:
    """A list that remembers its flag, as does each item."""
    listed = Items(Text.at(value, Place(flag)) for value in values)
    listed.place = Place(flag)
    return listed


def _quota(text: Text) -> Any:
    """A quota as a file has it, with or without its braces."""
    try:
        return parse(str(text) if text.lstrip().startswith("{") else f"{{{text}}}", text.place.source)
    except PuzzleError as error:
        cause = error.cause.split("; ")[0]
        mend = """write it as 'each: row, at-most: 2' or 'switches: [a, "1,1"], exactly: 1'"""
        raise PuzzleError(f"{cause}; {mend}", text) from None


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
    return None if text is None else _listed(re.split(r",(?![^()]*\))", text), flag)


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
