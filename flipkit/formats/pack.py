"""A pack: a text of many boards, checked whole before the first is solved, and never held whole in memory."""

import marshal
import os
import shutil
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby, islice, repeat
from operator import itemgetter
from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple

from flipkit.formats.files import is_picture, lines_of, opened
from flipkit.formats.kinds import are_levels
from flipkit.formats.sizing import Sizing
from flipkit.model.board import Board, text_lines
from flipkit.model.errors import Place, PuzzleError, quote
from flipkit.model.frozen import packed
from flipkit.model.puzzle import Puzzle, notation_of
from flipkit.model.text import boards
from flipkit.model.text.lines import Script, Titled
from flipkit.model.text.size_lines import sized_boards, starts_with_numbers
from flipkit.model.text.sizes import each_board
from flipkit.model.text.unwrap import unwrapped
from flipkit.model.values import whole_number

IN_MEMORY = 2**20  # bytes that a spool holds before it moves to a temporary file
LIGHTS_PER_BLOCK = 2**16
# Why an option does not apply.
IS_BOARD_TEXT = "is for JSON levels, which are objects, and this is board text"
IS_PICTURE = "is for JSON levels, and this is a picture"
IS_TEXT = "is for a picture, and this is text"


class Source(NamedTuple):
    """A text that can be read any number of times, and what is said of its levels if it is JSON."""

    lines: Callable[[], Iterable[str]]
    place: Place
    board_key: str | None = None
    lit_from: int | str | None = None


class Block(NamedTuple):
    """Some boards of one puzzle, and the bytes that they take in the spool."""

    puzzle: Puzzle
    boards: int
    start: int
    size: int


class Pack:
    """The boards of a text, which can be counted, and read any number of times."""

    def __init__(self, found: Iterable[tuple[Puzzle, Titled]]) -> None:
        self.counts: dict[Puzzle, int] = {}  # how many boards each puzzle has
        self._spool = SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._spool.close)
        self._blocks: list[Block] = []
        for puzzle, run in groupby(found, itemgetter(0)):
            block_length = max(1, LIGHTS_PER_BLOCK // len(puzzle.lights))
            while block := [(packed(states), title) for _, (states, title) in islice(run, block_length)]:
                start = self._spool.tell()
                size = self._spool.write(marshal.dumps(block))
                self._blocks.append(Block(puzzle, len(block), start, size))
                self.counts[puzzle] = self.counts.get(puzzle, 0) + len(block)

    @classmethod
    def of(cls, puzzle: Puzzle, found: Iterable[Titled]) -> "Pack":
        return cls(zip(repeat(puzzle), found))

    def __len__(self) -> int:
        return sum(self.counts.values())

    def __iter__(self) -> Iterator[Board]:
        return self._boards(self._blocks)

    def puzzles(self) -> Iterator[Puzzle]:
        """Each board's puzzle."""
        return chain.from_iterable(repeat(block.puzzle, block.boards) for block in self._blocks)

    def boards_of(self, puzzle: Puzzle) -> Iterator[Board]:
        return self._boards(block for block in self._blocks if block.puzzle is puzzle)

    def runs(self) -> Iterator[tuple[Puzzle, Iterator[Board]]]:
        """The boards in order, with those of one puzzle together while they follow each other."""
        return ((puzzle, self._boards(list(blocks))) for puzzle, blocks in groupby(self._blocks, itemgetter(0)))

    def _boards(self, blocks: Iterable[Block]) -> Iterator[Board]:
        for puzzle, _, start, size in blocks:
            notation = notation_of(puzzle)
            self._spool.seek(start)
            for states, title in marshal.loads(self._spool.read(size)):
                yield Board(states, notation, title)


def read_boards(
    puzzle: Puzzle,
    path: str | os.PathLike[str],
    colours: Sequence[str] | None = None,
    box: Sequence[int] | None = None,
    *,
    board_key: str | None = None,
    lit_from: int | None = None,
) -> Iterator[Board]:
    """Read the boards in a file of board text or JSON levels, or the one board in a picture.

    The whole file is checked before this returns, but a large one is never held in memory.

    Args:
        puzzle: The puzzle that the boards are for.
        path: The file.
        colours: For a picture, a CSS colour for each state in order. By default the darker of two is state 0.
        box: For a picture, the board's left, top, right and bottom, in pixels. By default it is looked for.
        board_key: For JSON levels, the key that holds each level's board. By default it is worked out.
        lit_from: For JSON levels that list the positions of the lit lights, the number of the first light: 0 or 1.

    Returns:
        An iterator over the boards in order, each with its title if it has one.

    Raises:
        PuzzleError: If the file cannot be read, or any board in it does not fit the puzzle.

    Example:
        >>> from pathlib import Path
        >>> _ = Path("levels.json").write_text('[{"title": "Corners", "lit": [1, 4]}]')
        >>> boards = flipkit.read_boards(flipkit.Puzzle.from_grid(2), "levels.json", lit_from=1)
        >>> [(board.title, board) for board in boards]
        [('Corners', <Board 10/01>)]
    """
    sizing = Sizing(puzzle)
    if not isinstance(path, str | os.PathLike):
        raise PuzzleError(f"read_boards takes a path, not {quote(path)}; for text, use parse_boards")
    with opened(path) as file, rereadable(file) as copy:
        if is_picture(copy):
            from flipkit.formats.pictures.reading import read_picture

            refuse_unused(IS_PICTURE, Place(str(path)), board_key=board_key, lit_from=lit_from)
            return iter([read_picture(puzzle, copy, Place(str(path)), colours, box).board])
        refuse_unused(IS_TEXT, Place(str(path)), colours=colours, box=box)
        source = Source(partial(lines_of, copy, str(path)), Place(str(path), 1), board_key, lit_from)
        return iter(read_pack(source, sizing))


def parse_boards(
    puzzle: Puzzle, text: str, *, board_key: str | None = None, lit_from: int | None = None
) -> Iterator[Board]:
    """Read the boards in a string of board text or JSON levels.

    Args:
        puzzle: The puzzle that the boards are for.
        text: The boards. All of them are checked before this returns.
        board_key: For JSON levels, the key that holds each level's board. By default it is worked out.
        lit_from: For JSON levels that list the positions of the lit lights, the number of the first light: 0 or 1.

    Returns:
        An iterator over the boards in order, each with its title if it has one.

    Raises:
        PuzzleError: If the text holds no board, or any board in it does not fit the puzzle.

    Example:
        >>> list(flipkit.parse_boards(flipkit.Puzzle.from_grid(2), "10/01\\n11/00"))
        [<Board 10/01>, <Board 11/00>]
    """
    if not isinstance(text, str):
        raise PuzzleError(f"parse_boards takes a string of board text, not {quote(text)}")
    return iter(read_pack(Source(text_lines(text), Place("the text", 1), board_key, lit_from), Sizing(puzzle)))


def read_pack(source: Source, sizing: Sizing) -> Pack:
    """Read JSON levels or board text, whichever the source holds."""
    lines, place, key, lit_from = source
    symbols = sizing.notation.symbols
    if not isinstance(key, str | None):
        raise PuzzleError(f"a board's key is a string, not {quote(key)}")
    first = None if lit_from is None else whole_number(lit_from, "the number of the first light", 0, 1)
    if are_levels(unwrapped(lines(), symbols)):
        from flipkit.formats.level_boards import LevelBoards
        from flipkit.formats.levels import read_levels

        levels = read_levels(unwrapped(lines(), symbols), key, symbols, place)
        return Pack(map(LevelBoards(sizing, first).read, levels))
    refuse_unused(IS_BOARD_TEXT, place, board_key=key, lit_from=first)
    script = sizing.notation.script_of(lines)
    if sizing.is_grid and starts_with_numbers(script, symbols):
        return _with_or_without_size_lines(script, place, sizing)
    return _by_rows(script, place, sizing)


def refuse_unused(why: str, place: Place, **options: object) -> None:
    """Refuse any of these options that was given, by the name of its flag."""
    for name, value in options.items():
        if value is not None:
            raise PuzzleError(f"--{name.replace('_', '-')} {why}; drop it", place)


def _with_or_without_size_lines(script: Script, place: Place, sizing: Sizing) -> Pack:
    """Read a text whose lines of two numbers may be sizes, `R C`, or rows of cells.

    They are sizes only if the text cannot be read otherwise. That reading is still tried first, since it fails soonest.
    If both readings fail, the error comes from the one that got further.
    """
    last_size_line = 0  # of the boards that were read

    def after_size_lines() -> Iterator[tuple[Puzzle, Titled]]:
        nonlocal last_size_line
        for size, line, board_script in sized_boards(script, sizing.notation.symbols, place):
            puzzle = sizing.puzzle_of(size, place.at_line(line))
            yield puzzle, notation_of(puzzle).only_board(board_script, "the text", place)
            last_size_line = line

    try:
        sized = Pack(after_size_lines())
    except PuzzleError as with_them:
        try:
            return _by_rows(script, place, sizing)
        except PuzzleError as without_them:
            got_further = last_size_line and max(last_size_line, with_them.line or 0) >= (without_them.line or 0)
            raise (with_them if got_further else without_them) from None
    try:
        return _by_rows(script._replace(may_state_size=False), place, sizing)
    except PuzzleError:
        return sized


def _by_rows(script: Script, place: Place, sizing: Sizing) -> Pack:
    """Read board text that has no size line before each board."""
    sizing.begin_again()
    script = sizing.settled(script)
    if sizing.each:
        return Pack(sizing.one_board(board, place) for board in each_board(script, sizing.notation.symbols, place))
    puzzle = sizing.puzzle_for(script, place)
    return boards.read(script, notation_of(puzzle), place, partial(Pack.of, puzzle))


def rereadable(file: IO[bytes]) -> IO[bytes]:
    """The file, or a copy of what is left in it if it cannot go back to its start."""
    if file.seekable() and file.tell() == 0 and not file.isatty():
        return file
    copy = SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115
    shutil.copyfileobj(file, copy)
    return copy
