"""A pack: a text of many boards, checked whole before the first is solved, and never held whole in memory."""

import marshal
import os
import shutil
import weakref
from collections.abc import Iterator
from functools import partial
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import IO

from flipkit.formats.files import lines_of, opened
from flipkit.model import board_text
from flipkit.model.board import Board, Notation
from flipkit.model.errors import Place, PuzzleError, quote
from flipkit.model.puzzle import Puzzle, notation_of
from flipkit.model.values import packed

IN_MEMORY = 2**20


class Pack:
    """The boards of a text, which can be counted, and read any number of times."""

    def __init__(self, notation: Notation, boards: Iterator[board_text.Titled]) -> None:
        self._notation, self._count = notation, 0
        self._spool = SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._spool.close)
        self._blocks: list[tuple[int, int]] = []
        block_size = max(1, 2**16 // len(notation.layout.lights))
        while block := [(packed(states), title) for states, title in islice(boards, block_size)]:
            self._blocks.append((self._spool.tell(), self._spool.write(marshal.dumps(block))))
            self._count += len(block)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Board]:
        for start, size in self._blocks:
            self._spool.seek(start)
            for states, title in marshal.loads(self._spool.read(size)):
                yield Board(states, self._notation, title)


def read_boards(puzzle: Puzzle, path: str | os.PathLike[str]) -> Iterator[Board]:
    """The boards in a file of board text, with their titles. A fault anywhere in it is raised at once."""
    notation = notation_of(puzzle)
    if not isinstance(path, str | os.PathLike):
        raise PuzzleError(f"read_boards takes a path, not {quote(path)}; for text, use parse_boards")
    with opened(path) as file, rereadable(file) as copy:
        return iter(read_pack(notation, file_lines(notation, copy, str(path)), Place(str(path), 1)))


def parse_boards(puzzle: Puzzle, text: str) -> Iterator[Board]:
    """The boards in a string of board text, with their titles."""
    place = Place("the text", 1)
    if not isinstance(text, str):
        raise PuzzleError(f"parse_boards takes a string of board text, not {quote(text)}")
    return iter(read_pack(notation_of(puzzle), notation_of(puzzle).lines(text, place), place))


def read_pack(notation: Notation, lines: board_text.Lines, place: Place) -> Pack:
    return board_text.read(
        lines, notation.layout, notation.symbols, place, partial(Pack, notation), misfit=notation.misfit
    )


def file_lines(notation: Notation, file: IO[bytes], source: str) -> board_text.Lines:
    return notation.classify(lambda: lines_of(file, source))


def rereadable(file: IO[bytes]) -> IO[bytes]:
    """The file, or a copy of what is left in it if it cannot go back to its start."""
    if file.seekable() and file.tell() == 0 and not file.isatty():
        return file
    copy = SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115
    shutil.copyfileobj(file, copy)
    return copy
