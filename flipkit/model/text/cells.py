"""The states that a row's cells stand for."""

import re
from collections.abc import Iterable
from itertools import compress, islice

from flipkit.model.errors import plural, quote
from flipkit.model.symbols import ANY, Symbols
from flipkit.model.text.lines import Fault, Row
from flipkit.model.text.rows import has_empty_cell

LOOKALIKES = {"O": "0", "o": "0", "I": "1", "l": "1"}
GLANCE = 1000  # characters or cells of a very long row that are enough to word an error


class Cells:
    """Reads the rows of one text, which must keep to one spelling for each state."""

    def __init__(self, symbols: Symbols, goal: bool, size_hint: str) -> None:
        self._symbols = symbols
        self._goal = goal  # whether `?` is allowed
        self._size_hint = size_hint  # added to an error about a row's length
        self._spellings: dict[int, str] = {}  # the alias that the text first used for each state

    def states(self, row: Row, mask: bytes | None) -> list[int]:
        """The row's states. `mask` has 1 at each cell and 0 at each hole; without one, any length will do."""
        cells: Iterable[str] = row.cells
        if mask is not None and len(row.cells) == len(mask):
            for cell in compress(cells, (not is_cell for is_cell in mask)):
                marks_hole = cell in "._" or self._symbols.state(cell) == 0 or (self._goal and cell == "?")
                if not marks_hole:
                    raise Fault(0, f"{quote(cell)} stands on a hole in {quote(row.text)}; write '.' there")
            cells = list(compress(cells, mask))
        # A bad cell explains more than a wrong length does, so look for one first, but not all along a huge row.
        looked_at = islice(cells, len(mask) + GLANCE if mask else None)
        states = {cell: self._state(cell, row) for cell in dict.fromkeys(looked_at)}
        if mask is not None and len(row.cells) not in (len(mask), sum(mask)):
            wanted = f"{sum(mask)}" if all(mask) else f"{sum(mask)}, or {len(mask)} with its holes"
            found = plural(len(row.cells), "cell")
            raise Fault(0, f"{quote(row.text)} has {found}, but this row needs {wanted}{self._size_hint}")
        if mask and has_empty_cell(row.text) and self._mask_as_written(row) != mask.strip(b"\0"):
            raise Fault(0, f"the empty cells of {quote(row.text)} are not at this row's holes; write '.' at each hole")
        return list(map(states.__getitem__, cells))

    def _state(self, cell: str, row: Row) -> int:
        symbols = self._symbols
        if cell == "?":
            if self._goal:
                return ANY
            raise Fault(0, "'?' may stand only in a goal; give every light its state")
        if (state := symbols.state(cell)) is None:
            cause = f"{quote(cell)} in {quote(row.text)} is no state; the symbols are {symbols}"
            raise Fault(0, cause + self._advice(cell, row))
        if symbols.has_aliases and len(cell) == 1:  # a float is no alias
            other = self._spellings.setdefault(state, cell.lower())
            if other != cell.lower():
                raise Fault(0, f"both {quote(other)} and {quote(cell)} stand for state {state}; keep to one pair")
        return state

    def _advice(self, cell: str, row: Row) -> str:
        """The end of the message for a cell that is no state, or "" if there is no likely mend."""
        if advice := lookalike_advice(row.text, self._symbols):
            return advice
        if re.search(r"[^\W\d_]{2}", row.text[:GLANCE]) and self._symbols.run_together:
            return "; if this line is a comment, start it with //"
        return "; separate the cells" if len(cell) > 1 and cell.isdigit() else ""

    def _mask_as_written(self, row: Row) -> bytes:
        """From a row's first cell to its last, 1 at each cell and 0 at each that is left empty."""
        fields = re.split("[,;]" if re.search("[,;]", row.text) else "\t", row.text)
        return b"".join(b"\1" * len(self._symbols.cells(field)) or b"\0" for field in fields).strip(b"\0")


def lookalike_advice(text: str, symbols: Symbols) -> str:
    """The end of a message, if the text would be a row but for letters that look like digits; otherwise ""."""
    start = text[:GLANCE]
    letters = {char: LOOKALIKES[char] for char in start if char in LOOKALIKES and symbols.state(char) is None}
    if not letters or not symbols.is_row(start.translate(str.maketrans(letters))):
        return ""
    letter, digit = next(iter(letters.items()))
    return f"; {quote(letter)} is a letter, not the digit {digit}"
