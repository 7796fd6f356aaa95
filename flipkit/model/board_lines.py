"""The first step in reading board text: each line is a gap, a title or some rows of cells."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from flipkit.model.errors import Place, PuzzleError, quote
from flipkit.model.symbols import Symbols, words_of


class Row(NamedTuple):
    text: str
    cells: tuple[str, ...]


# No rows at all are a gap, and a string is a title.
Content = tuple[Row, ...] | str
Line = tuple[int, Content]

DEEPEST = 3  # boards, rows, cells
EMPTY_CELL = re.compile(r"[^\s,;](\s*[,;]\s*[,;]|\t\t)[\s,;]*[^\s,;]")


class Fault(Exception):
    """Why a text cannot be read in the way that is being tried."""

    def __init__(self, line: int, cause: str) -> None:
        self.line, self.cause = line, cause

    def error(self, place: Place) -> PuzzleError:
        """The same fault, in a text that starts at this place."""
        return PuzzleError(self.cause, Place(place.source, place.line and place.line + max(self.line, 1) - 1))


def has_empty_cell(text: str) -> bool:
    may_have = "\t\t" in text or re.search(r",\s*,", text.replace(";", ","))  # far quicker on a long line
    return bool(may_have and EMPTY_CELL.search(text))


def classify(text: Callable[[], Iterable[str]], symbols: Symbols, holes: bool) -> Callable[[], Iterator[Line]]:
    """The content of the lines, with their numbers. Where the layout has holes, a cell may be left empty.

    A text may be read several times over, so the readings share what they find.
    """

    @lru_cache(maxsize=256)
    def content(line: str) -> Content | None:
        """None for a line that counts for nothing."""
        bare = line.strip().strip(",; \t")
        if bare.startswith("//"):
            return None
        if symbols.is_title(bare):
            return bare
        if not holes and has_empty_cell(line):
            raise Fault(0, f"a cell of {quote(bare)} is empty; write a symbol in every cell")
        return tuple(split_rows(bare, symbols))

    @lru_cache(maxsize=256)
    def opens_list(line: str) -> bool:
        return line.lstrip().startswith("[") and not symbols.is_title(line.replace("[", " ").replace("]", " "))

    def read() -> Iterator[Line]:
        numbered = enumerate(text(), 1)
        for number, line in numbered:
            if "[" in line and opens_list(line):
                yield from _bracketed(number, line, numbered, symbols)
                continue
            try:
                found = content(line)
            except Fault as fault:
                raise Fault(number, fault.cause) from None
            if found is not None:
                yield number, found

    return read


def _bracketed(first: int, line: str, rest: Iterator[tuple[int, str]], symbols: Symbols) -> Iterator[Line]:
    """The rows in nested brackets, read on to the closing one. A gap follows each list of rows."""
    words: list[str] = []
    holds_lists: list[bool] = []
    number = first
    while True:
        for piece in re.split(r"([\[\]])", line):
            if not (tokens := words_of(piece)):
                continue
            token = tokens[0]
            if token == "[":
                if words or len(holds_lists) == DEEPEST:
                    raise Fault(number, "brackets hold either cells or lists of cells, as in [[0, 1], [1, 0]]")
                holds_lists = [*[True] * len(holds_lists), False]
            elif not holds_lists:
                raise Fault(number, f"{quote(token)} stands outside the brackets")
            elif token != "]":
                words += tokens
            else:
                rows = rows_of(words, symbols)
                yield from ((number, (row,)) for row in rows)
                if holds_lists.pop() or len(rows) > 1:
                    yield number, ()
                words = []
        if not holds_lists:
            return
        number, line = next(rest, (0, ""))
        if not number:
            raise Fault(first, "this bracket is never closed; add ']'")


def split_rows(text: str, symbols: Symbols) -> list[Row]:
    parts = text.split("/")
    rows = {part: Row(part.strip(), cells) for part in set(parts) if (cells := tuple(symbols.cells(part)))}
    return list(filter(None, map(rows.get, parts)))


def filled(row: Row, symbols: Symbols) -> bytes:
    """From a row's first cell to its last, 1 at each cell and 0 at each that is left empty."""
    fields = re.split("[,;]" if re.search("[,;]", row.text) else "\t", row.text)
    return b"".join(b"\1" * len(symbols.cells(field)) or b"\0" for field in fields).strip(b"\0")


def rows_of(words: list[str], symbols: Symbols) -> list[Row]:
    """The rows in a flat list: one row if each item is a cell, and otherwise a row for each item."""
    text = " ".join(words)
    if {len(row.cells) for word in set(words) for row in split_rows(word, symbols)} == {1}:
        return [Row(text, tuple(symbols.cells(text.replace("/", " "))))]
    return split_rows("/".join(words), symbols)
