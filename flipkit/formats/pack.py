"""A pack: a text of many boards, checked whole before the first is solved, and never held whole in memory."""

import marshal
import os
import shutil
import weakref
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, groupby, islice, repeat
from operator import itemgetter
from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple

from flipkit.formats.files import lines_of, opened
from flipkit.formats.levels import Level, are_levels, read_levels
from flipkit.model.board import Board, text_lines
from flipkit.model.errors import Place, PuzzleError, quote
from flipkit.model.puzzle import Puzzle, notation_of
from flipkit.model.text import boards
from flipkit.model.text.lines import Script, Titled
from flipkit.model.text.sizes import Size, each_board, first_size
from flipkit.model.text.unwrap import unwrapped
from flipkit.model.values import packed

IN_MEMORY = 2**20


class Source(NamedTuple):
    """A text that can be read any number of times, and the key of its boards if it is JSON."""

    lines: Callable[[], Iterable[str]]
    place: Place
    board_key: str | None = None


class Sizing:
    """Which puzzle a board is for: `puzzle` itself, or `resized` to the first board's size or to each board's."""

    def __init__(self, puzzle: Puzzle, resized: Callable[[Size], Puzzle] | None = None, each: bool = False) -> None:
        self.notation, self.each = notation_of(puzzle), each
        self.puzzle, self._resized = puzzle, resized
        self._by_size: dict[Size, Puzzle] = {}

    def settled(self, script: Script) -> Script:
        """Where the text gives the size, no size can tell `1.` from two cells, so its looks must."""
        clear = self.notation.symbols.with_clear_values
        return Script(lambda _: script.lines(clear), script.may_hold_values) if self._resized else script

    def puzzle_for(self, script: Script, place: Place) -> Puzzle:
        if self._resized and (self.each or not self._by_size):
            size = first_size(script, self.notation.symbols, place)
            if size not in self._by_size:
                self._by_size[size] = self._resized(size)
            self.puzzle = self._by_size[size]
        return self.puzzle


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
            most = max(1, 2**16 // len(puzzle.lights))
            while block := [(packed(states), title) for _, (states, title) in islice(run, most)]:
                self._blocks.append(
                    Block(puzzle, len(block), self._spool.tell(), self._spool.write(marshal.dumps(block)))
                )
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


def read_boards(puzzle: Puzzle, path: str | os.PathLike[str], *, board_key: str | None = None) -> Iterator[Board]:
    """The boards in a file of board text or JSON levels, with their titles. Any fault in it is raised at once."""
    sizing = Sizing(puzzle)
    if not isinstance(path, str | os.PathLike):
        raise PuzzleError(f"read_boards takes a path, not {quote(path)}; for text, use parse_boards")
    with opened(path) as file, rereadable(file) as copy:
        return iter(read_pack(Source(partial(lines_of, copy, str(path)), Place(str(path), 1), board_key), sizing))


def parse_boards(puzzle: Puzzle, text: str, *, board_key: str | None = None) -> Iterator[Board]:
    """The boards in a string of board text or JSON levels, with their titles."""
    if not isinstance(text, str):
        raise PuzzleError(f"parse_boards takes a string of board text, not {quote(text)}")
    return iter(read_pack(Source(text_lines(text), Place("the text", 1), board_key), Sizing(puzzle)))


def read_pack(source: Source, sizing: Sizing) -> Pack:
    (lines, place, key), symbols = source, sizing.notation.symbols
    if not isinstance(key, str | None):
        raise PuzzleError(f"a board's key is a string, not {quote(key)}")
    if are_levels(unwrapped(lines(), symbols)):
        return Pack(_level(level, sizing) for level in read_levels(unwrapped(lines(), symbols), key, symbols, place))
    if key is not None:
        raise PuzzleError("--board-key is for JSON levels, which are objects, and this is board text; drop it", place)
    script = sizing.settled(sizing.notation.script_of(lines))
    if sizing.each:
        return Pack(_one(board, place, sizing) for board in each_board(script, symbols, place))
    puzzle = sizing.puzzle_for(script, place)
    return boards.read(script, notation_of(puzzle), place, partial(Pack.of, puzzle))


def _one(script: Script, place: Place, sizing: Sizing) -> tuple[Puzzle, Titled]:
    puzzle = sizing.puzzle_for(script, place)
    return puzzle, notation_of(puzzle).only_board(script, "the text", place)


def _level(level: Level, sizing: Sizing) -> tuple[Puzzle, Titled]:
    errors = []
    for key, given in level.boards.items():
        inside = Place(level.place.source)  # the lines of a string are not the file's
        try:
            puzzle, (states, title) = _one(sizing.settled(sizing.notation.script(given, inside)), inside, sizing)
            return puzzle, (states, level.title or title)
        except PuzzleError as error:
            name = f" of level {quote(level.title)}" if level.title else ""
            errors.append(PuzzleError(f"in {quote(key)}{name}, {error.cause}", level.place))
    raise errors[0]


def rereadable(file: IO[bytes]) -> IO[bytes]:
    """The file, or a copy of what is left in it if it cannot go back to its start."""
    if file.seekable() and file.tell() == 0 and not file.isatty():
        return file
    copy = SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115
    shutil.copyfileobj(file, copy)
    return copy
