"""Lines split into rows: each line is a gap, a title, or some rows of cells."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from flipkit.model.errors import quote
from flipkit.model.symbols import Symbols, may_hold_values, words_of
from flipkit.model.text.lines import Content, Fault, Line, Numbered, Row, Script
from flipkit.model.text.unwrap import plain, unwrapped

DEEPEST = 3  # boards, rows, cells
EMPTY_CELL = re.compile(r"[^\s,;](\s*[,;]\s*[,;]|\t\t)[\s,;]*[^\s,;]")


def script_of(text: Callable[[], Iterable[str]], holes: bool) -> Script:
    """The script of a text's lines. Where the layout has holes, a cell may be left empty."""
    splitters: dict[Symbols, _Splitter] = {}

    def lines(symbols: Symbols) -> Iterator[Line]:
        if symbols not in splitters:
            splitters[symbols] = _Splitter(symbols, holes)
        return splitters[symbols].lines(unwrapped(text(), symbols))

    return Script(lines, lambda: any(map(may_hold_values, text())))


class _Splitter:
    """Splits lines by one set of symbols. It caches recent lines, since a text may be read several times over."""

    def __init__(self, symbols: Symbols, holes: bool) -> None:
        self._symbols, self._holes = symbols, holes
        self._content = lru_cache(maxsize=256)(self._split)
        self._opens_list = lru_cache(maxsize=256)(self._is_list)

    def lines(self, numbered: Iterator[Numbered]) -> Iterator[Line]:
        content = self._content
        for number, line in numbered:
            try:
                if "[" in line and self._opens_list(line):
                    yield from self._bracketed(number, line, numbered)
                elif (found := content(line)) is not None:
                    yield number, found
            except Fault as fault:
                raise Fault(fault.line or number, fault.cause) from None

    def _split(self, line: str) -> Content | None:
        """What one line holds, or None for a comment."""
        bare = line.strip().strip(",; \t")
        if bare.startswith("//"):
            return None
        rows = plain(bare, self._symbols)
        if self._symbols.is_title(bare):
            # Full-width characters or a table's bars can make a row look like a title.
            is_disguised_row = rows != bare and self._symbols.is_row(rows.replace("/", " "))
            if not is_disguised_row:
                return bare
        self._check_empty_cell(rows, 0)
        return tuple(split_rows(rows, self._symbols))

    def _check_empty_cell(self, text: str, number: int) -> bool:
        """Whether the text has an empty cell, as in `1,,0`. That is a Fault unless the layout has holes."""
        is_empty = has_empty_cell(text)
        if is_empty and not self._holes:
            raise Fault(number, f"a cell of {quote(text.strip())} is empty; write a symbol in every cell")
        return is_empty

    def _is_list(self, line: str) -> bool:
        return line.lstrip().startswith("[") and not self._symbols.is_title(line.replace("[", " ").replace("]", " "))

    def _bracketed(self, first: int, line: str, rest: Iterator[Numbered]) -> Iterator[Line]:
        """The rows in nested brackets, read on to the closing one. A gap follows each list of rows."""
        pieces: list[str] = []  # of the innermost list
        holds_lists: list[bool] = []  # for each open bracket, outermost first: whether a list has opened inside it
        number = first
        while True:
            for piece in re.split(r"([\[\]])", plain(line, self._symbols)):
                if piece == "[":
                    if words_of("".join(pieces)) or len(holds_lists) == DEEPEST:
                        raise Fault(number, "brackets hold either cells or lists of cells, as in [[0, 1], [1, 0]]")
                    holds_lists = [True for _ in holds_lists] + [False]
                    pieces = []
                elif not holds_lists:
                    if words := words_of(piece):
                        raise Fault(number, f"{quote(words[0])} stands outside the brackets")
                elif piece == "]":
                    rows = self._items(" ".join(pieces).replace("\t", " "), number)
                    pieces = []
                    yield from ((number, (row,)) for row in rows)
                    if holds_lists.pop() or len(rows) > 1:
                        yield number, ()
                else:
                    pieces.append(piece)
            if not holds_lists:
                return
            number, line = next(rest, (0, ""))
            if not number:
                raise Fault(first, "this bracket is never closed; add ']'")

    def _items(self, text: str, number: int) -> list[Row]:
        """The rows in the text between one pair of brackets."""
        rows = rows_of(words_of(text), self._symbols)
        if len(rows) == 1 and self._check_empty_cell(text, number):
            return [Row(text.strip(), rows[0].cells)]  # with its commas, which say where the holes are
        return rows


def has_empty_cell(text: str) -> bool:
    may_have = "\t\t" in text or re.search(r",\s*,", text.replace(";", ","))  # far quicker on a long line
    return bool(may_have and EMPTY_CELL.search(text))


def split_rows(text: str, symbols: Symbols) -> list[Row]:
    """The rows between the slashes of a text, without empty ones. A row that repeats is split only once."""
    parts = text.split("/")
    rows = {part: Row(part.strip(), cells) for part in set(parts) if (cells := tuple(symbols.cells(part)))}
    return list(filter(None, map(rows.get, parts)))


def rows_of(words: list[str], symbols: Symbols) -> list[Row]:
    """The rows in a flat list: one row if each item is a cell, and otherwise a row for each item."""
    text = " ".join(words)
    if symbols.are_values(words) or _are_single_cells(words, symbols):
        return [Row(text, tuple(symbols.cells(text.replace("/", " "))))]
    return split_rows("/".join(words), symbols)


def _are_single_cells(words: list[str], symbols: Symbols) -> bool:
    return {len(row.cells) for word in set(words) for row in split_rows(word, symbols)} == {1}
