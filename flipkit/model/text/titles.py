"""Refuse a title that could be a mistyped row, since taking it for a title would drop that row in silence.

In this file `layout` is None where the boards are to give the size.
"""

import re
from itertools import pairwise
from unicodedata import normalize

from flipkit.model.errors import quote
from flipkit.model.layout import Layout
from flipkit.model.symbols import WORD_PAIRS
from flipkit.model.text.boards import boards_in, lookalike_advice, no_row, widths_of
from flipkit.model.text.lines import BLANK, Fault, Line, Passage, Row

SEPARATOR = re.compile(r"[,;\t|]")
NUMBERED = re.compile(r"[A-Z][a-z]{2,} [0-9]+")  # such as `Level 1`, which is no row of two cells


def settle(text: Passage, layout: Layout | None, each: bool) -> None:
    """Leave the text with only such titles as cannot be rows, and that each stand above a board."""
    for pair in WORD_PAIRS:
        _find_worded_titles(text, pair, layout)
    titles = [at for at, line in enumerate(text.lines) if line.title]
    doubts = {at: cells for at in titles if (cells := _cells_if_row(text, at, layout))}
    if doubts and not (layout or each or _are_whole_with(text, list(doubts))):
        doubts = {}
    for at, following in pairwise([*titles, len(text.lines)]):
        title = text.lines[at]
        if _has_rows_of_board(text, title, layout):
            raise _mistyped(text, at, [cell for row in title.if_rows for cell in row.cells])
        if at in doubts and not _are_whole_without(text[at + 1 : following], layout):
            raise _mistyped(text, at, doubts[at])
        if not any(line.rows for line in text.lines[at:following]):
            why = "no board follows" if following == len(text.lines) else "a board has one title at most"
            raise text.fault(at, no_row(title, text.symbols, f"{why}; start a comment with //"))


def _find_worded_titles(text: Passage, pair: tuple[str, str], layout: Layout | None) -> None:
    """A lone line of words such as `On Off` is a title, if whole boards in another spelling follow it."""
    worded = {line for line in set(text.lines) if line.rows and text.symbols.uses_words(line.rows[0].cells, pair)}
    breaks = [at for at, line in enumerate(text.lines) if line in worded or line.title] if worded else []
    for at, following in pairwise([*breaks, len(text.lines)]):
        line, above, below = text.lines[at], text.next_row(at - 1, -1), text[at + 1 : following]
        is_lone = len(line.rows) == 1 and (above is None or text.lines[above] not in worded)
        has_boards = any(row.cells for row in below.rows()) and (not layout or boards_in(below, layout).is_integer())
        if is_lone and has_boards:
            text.lines[at] = Line(line.text, title=line.text.strip().strip(",; \t"), if_rows=line.rows)


def _has_rows_of_board(text: Passage, title: Line, layout: Layout | None) -> bool:
    """Whether a title has as many row breaks as a board, or breaks into equal rows that may be another board's."""
    rows = title.if_rows
    if len(rows) < 2:
        return False
    if layout and len(rows) == len(layout.rows):
        return True
    has_state = any(text.symbols.state(cell) is not None for row in rows for cell in set(row.cells))
    return len({len(row.cells) for row in rows}) == 1 and (has_state or (layout is None and len(rows[0].cells) > 1))


def _cells_if_row(text: Passage, at: int, layout: Layout | None) -> list[str]:
    """A title's cells, if they are as many as those of a row above or below it, and a third or more are states."""
    title, symbols = text.lines[at], text.symbols
    characters = [cell for row in title.if_rows for cell in row.cells]
    for row in (text.lines[near].rows[0] for near in (text.next_row(at), text.next_row(at, -1)) if near is not None):
        widths = widths_of(layout) if layout else {len(row.cells)}
        if widths == {2} and NUMBERED.fullmatch(title.title) and not any(cell[1:].isalpha() for cell in row.cells):
            continue
        if len(characters) in widths and "o" in title.title.lower() and lookalike_advice(title.title, symbols):
            return characters
        fields = _split_like(row, title, text.empty_is_zero)
        for cells, wanted in (characters, widths), (fields, {row.columns} if text.empty_is_zero else widths):
            if len(cells) in wanted and 3 * _states_among(cells, text) >= len(cells):
                return cells
    return []


def _split_like(row: Row, title: Line, keeps_empty: bool) -> list[str]:
    """A title's cells, if they were set apart as this row's are."""
    written = normalize("NFKC", title.text).strip(" " if keeps_empty else ",; \t").removeprefix("|").removesuffix("|")
    if row.in_table or SEPARATOR.search(row.text):
        return [field.strip(" \"'[]") for field in SEPARATOR.split(written)] if written else []
    return re.findall(r"[^\s\"'\[\]]+", written) if " " in normalize("NFKC", row.text) else []


def _states_among(cells: list[str], text: Passage) -> int:
    """Empty cells count where they are state 0, but not beside several words, as in `My sheet,,`."""
    counts_empty = text.empty_is_zero and not any(" " in cell for cell in cells)
    return sum(text.symbols.state(cell) is not None if cell else counts_empty for cell in cells)


def _are_whole_without(below: Passage, layout: Layout | None) -> bool:
    """Whether the boards below a line are whole as they stand, and so would not be with that line as a row."""
    if layout is None or len(layout.rows) <= 1:
        return False
    if below.empty_is_zero:  # an empty row may lie outside the board, so only the filled ones tell
        return [number for number, row in enumerate(below.rows(), 1) if row.cells][-1:] == [len(layout.rows)]
    return bool(below.rows()) and boards_in(below, layout).is_integer()


def _are_whole_with(text: Passage, titles: list[int]) -> bool:
    """Whether boards of the first one's size would fill the text, if these titles were rows."""
    as_rows = text[:]
    as_rows.lines = [BLANK if len(line.rows) > 1 else line for line in text.lines]  # those are whole by themselves
    for at in titles:
        as_rows.lines[at] = Line(rows=(Row("", ""),))
    heights = [len(as_rows[span].rows()) for span in as_rows.blocks()]
    return all(height % heights[0] == 0 for height in heights)


def _mistyped(text: Passage, at: int, cells: list[str]) -> Fault:
    title, symbols = text.lines[at].title, text.symbols
    cause = "may be a row or a title; spell it as the other rows are"
    if stray := next((cell for cell in cells if cell and symbols.state(cell) is None), None):
        advice = lookalike_advice(title, symbols)
        cause = f"looks like a row, but {quote(stray)} is no state; the symbols are {symbols}{advice}. Mend it"
    return text.fault(at, f"{quote(title)} {cause}, or end it with ':' if it is a title")
