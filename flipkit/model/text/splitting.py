"""Split a text into lines and cells, and tell its rows from its titles and blank lines."""

import re
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain

from flipkit.model.errors import quote
from flipkit.model.symbols import FLOAT, Symbols, words_of
from flipkit.model.text.lines import BLANK, END_OF_LIST, Fault, Line, Passage, Row

Numbered = tuple[int, str]  # a line that is not yet split, with its number

LONGEST_LINE = 32 * 2**20
DEEPEST = 3  # brackets round boards, rows and cells
COMMENT = re.compile(r"[\s,;]*//|sep=.$")  # the second is Excel's note of its separator
FENCE = re.compile(r"\s*(`{3,}|~{3,})\s*([A-Za-z][\w+-]*)?\s*")  # of a Markdown code block, with its language
TABLE_RULE = re.compile(r"\s*\|(?:\s*+:?-{3,}+:?\s*+\|)++\s*")  # the |---|---| under a Markdown table's first row
TWO_LETTERS = re.compile(r"[^\W\d_][^\W\d_]")  # twice as quick as with {2}


def _numbered_lines(text: str) -> Iterator[Numbered]:
    """The lines, split a block at a time, since a list of them all would be many times the size of the text."""
    blocks = re.finditer(r"(?s).{1,65536}[^\n]*\n?", text.replace("\ufeff", ""))
    return enumerate(chain.from_iterable(block[0].splitlines() for block in blocks), 1)


class Splitter:
    """Splits by a puzzle's symbols. `masks` are the rows of its boards as in `Layout.rows`, if their size is known."""

    def __init__(self, symbols: Symbols, masks: Sequence[bytes]) -> None:
        self._symbols, self._height = symbols, len(masks)
        self._widths = {width for mask in set(masks) for width in (len(mask), mask.count(1))}
        self._has_holes = any(0 in mask for mask in set(masks))
        breaks = (char for char in "/|\N{FULLWIDTH SOLIDUS}\N{FULLWIDTH VERTICAL LINE}" if not symbols.uses(char))
        self._row_break = re.compile(f"[{''.join(breaks)}]")
        self._line, self._row = lru_cache(4096)(self._line_of), lru_cache(4096)(self._row_of)

    def text(self, text: str) -> Passage:
        lines: list[Line] = []
        numbers = array("I")
        rest = _numbered_lines(text)
        for number, written in rest:
            if len(written) > LONGEST_LINE:
                raise Fault(number, f"this line is too long: the limit is {LONGEST_LINE >> 20} MB")
            if "[" in written and self._opens_list(written):
                for inner_number, inner_line in self._bracketed(number, written, rest):
                    lines.append(inner_line)
                    numbers.append(inner_number)
            elif "|" in written and TABLE_RULE.fullmatch(written) and self._ends_in_table_head(lines):
                lines[-1] = replace(lines[-1], if_rows=()) if lines[-1].title else lines[-1]  # its bars break no rows
            elif line := self._line(written):
                lines.append(line)
                numbers.append(number)
        return Passage(lines, numbers, self._symbols)

    def items(self, items: Sequence[str | list[str]], numbers: Sequence[int]) -> Passage:
        """A list of cells, or of rows that are each a text or a list of cells. `numbers` has each item's line."""
        texts = [item if isinstance(item, str) else ",".join(item) for item in items]
        are_rows = len(items) == self._height and all(len(self._row(text).cells) in self._widths for text in texts)
        if texts == items and not are_rows and self._are_cells(texts):
            return Passage([Line(rows=self._rows(",".join(texts)))], [1], self._symbols)
        return Passage([Line(rows=self._rows(text)) for text in texts], numbers, self._symbols)

    def _line_of(self, text: str) -> Line | None:
        """What one line holds, or None for a comment."""
        if COMMENT.match(text):
            return None
        fence = FENCE.fullmatch(text)
        if fence and not self._symbols.uses(fence[1][0]) and not self._symbols.are_states(fence[2] or "`"):
            return BLANK
        bare = text.strip().strip(",; \t")
        if self._symbols.plain(bare).endswith(":") and not self._symbols.uses(":"):
            return Line(title=bare)  # with no text that a later step could take for a row
        rows = self._rows(text)
        if self._is_mostly_words(text, rows):
            return Line(text, title=bare, if_rows=rows)
        return Line(text, rows) if any(row.cells for row in rows) else Line(text, if_rows=rows)

    def _is_mostly_words(self, text: str, rows: Sequence[Row]) -> bool:
        """Whether the text has two letters in a row, and most of its characters are no states."""
        if not TWO_LETTERS.search(text):
            return False
        counts = Counter(chain.from_iterable(row.cells for row in rows))
        lengths = {cell: len(cell) * count for cell, count in counts.items() if cell not in "._?"}
        known = sum(length for cell, length in lengths.items() if self._symbols.state(cell) is not None)
        return 2 * known < sum(lengths.values())

    def _rows(self, text: str) -> tuple[Row, ...]:
        """The rows between a line's row breaks. One with no filled cell is kept only among the like rows of a table."""
        if row := self._barred_row(text):
            return (row,)
        rows = list(map(self._row, self._row_break.split(text)))
        is_table = rows[0].in_table and len({row.columns for row in rows}) == 1
        return tuple(row for row in rows if row.cells or is_table)

    def _is_barred(self, text: str) -> bool:
        bare = self._symbols.plain(text).strip()
        return len(bare) > 1 and bare[0] == bare[-1] == "|" and not self._symbols.uses("|")

    def _barred_row(self, text: str) -> Row | None:
        """The row, if the line is one of a Markdown table. Its bars break rows instead if they hold runs of cells."""
        if not self._is_barred(text):
            return None
        fields = self._symbols.plain(text).strip()[1:-1].split("|")
        others = (self._row(field).cells for field in set(fields) if not self._is_value(field.strip()))
        runs = [cells for cells in others if len(cells) > 1]
        are_slips = len(runs) < len(set(fields)) and not any(map(self._symbols.are_states, runs))
        return self._row_of_fields(text, fields) if are_slips or not runs else None

    def _ends_in_table_head(self, lines: list[Line]) -> bool:
        above, last = [BLANK, BLANK, *lines[-2:]][-2:]
        is_table_row = self._is_barred(last.text) and len(last.rows) <= 1
        return is_table_row and not (self._is_barred(above.text) and len(above.rows) == 1)

    def _row_of(self, text: str) -> Row:
        plain = self._symbols.plain(text).replace(";", ",")
        return self._row_of_fields(text, plain.split("," if "," in plain else "\t"))

    def _row_of_fields(self, text: str, fields: list[str]) -> Row:
        words = [word for field in fields for word in field.split() or [""]]
        if '"' in text or "'" in text:
            words = list(map(self._symbols.unquoted, words))
        cells = self._cells(words)
        start = next((at for at, cell in enumerate(cells) if cell), len(cells))
        stop = next((at for at in range(len(cells), start, -1) if cells[at - 1]), start)
        if len(cells) == len(fields) > 1:
            return Row(text.strip(" "), cells[start:stop], True, start, len(cells) - stop)
        return Row(text.strip(), cells[start:stop])

    def _cells(self, words: list[str]) -> Sequence[str]:
        """A row's cells. Its words are runs of symbols, unless each is one value, such as `1.0` or `TRUE`."""
        runs = {word: self._symbols.split(word) for word in set(words)}  # a long row has few different words
        are_characters = all(word and run is word for word, run in runs.items())
        cells = "".join(words) if are_characters else list(chain.from_iterable(map(runs.__getitem__, words)))
        if len(cells) == len(words) or not all(map(self._is_value, runs)):
            return cells
        # `1.` is a float, and also a lit cell beside a dot. The width of a row decides.
        if len(words) == 1:
            suits_run = len(cells) in self._widths or 1 not in self._widths
        else:
            suits_run = len(cells) in self._widths and len(words) not in self._widths
        return cells if suits_run and self._may_be_run(set(cells)) else words

    def _is_value(self, word: str) -> bool:
        return word in ("", "?") or self._symbols.state(word) is not None or bool(FLOAT.fullmatch(word))

    def _may_be_run(self, cells: set[str]) -> bool:
        if self._has_holes:
            return self._symbols.are_states(cells - {".", "_"})
        return self._symbols.are_states(cells) and not (self._symbols.has_aliases and cells >= {".", "0"})

    def _are_cells(self, items: list[str]) -> bool:
        """Whether the items of a flat list are the cells of one row. Otherwise each is a row."""
        distinct = (self._symbols.unquoted(self._symbols.plain(item).strip()) for item in set(items))
        return all(self._is_value(item) or len(self._row(item).cells) == 1 for item in distinct)

    def _opens_list(self, text: str) -> bool:
        """Whether the line starts with a bracket, and is no title such as `[easy]`."""
        if not text.lstrip().startswith("["):
            return False
        line = self._line(text.replace("[", " ").replace("]", " "))
        return bool(re.match(r"""\s*\[\s*["'\[]""", text)) or not (line and line.title)

    def _bracketed(self, first: int, text: str, rest: Iterator[Numbered]) -> Iterator[tuple[int, Line]]:
        """A line for each row in nested brackets, read on to the closing one."""
        pieces: list[str] = []  # of the innermost list
        holds_lists: list[bool] = []  # for each open bracket, outermost first: whether a list has opened inside it
        number = first
        while True:
            for piece in re.split(r"([\[\]])", text):
                if piece == "[":
                    if words_of("".join(pieces)) or len(holds_lists) == DEEPEST:
                        raise Fault(number, "brackets hold either cells or lists of cells, as in [[0, 1], [1, 0]]")
                    holds_lists = [True for _ in holds_lists] + [False]
                    pieces = []
                elif not holds_lists:
                    if words := words_of(piece):
                        raise Fault(number, f"{quote(words[0])} stands outside the brackets")
                elif piece == "]":
                    lines = self._listed(" ".join(pieces).replace("\t", " "))
                    pieces = []
                    yield from ((number, line) for line in lines)
                    if holds_lists.pop() or len(lines) > 1:
                        yield number, END_OF_LIST
                else:
                    pieces.append(piece)
            if not holds_lists:
                return
            number, text = next(rest, (0, ""))
            if not number:
                raise Fault(first, "this bracket is never closed; add ']'")

    def _listed(self, inside: str) -> list[Line]:
        """A line for each row between one pair of brackets."""
        items = words_of(self._symbols.plain(inside))
        texts = [inside] if items and self._are_cells(items) else items
        return [Line(rows=(row,)) for text in texts for row in self._rows(text)]
