"""The states that a row's cells stand for."""

import re
from collections.abc import Iterable
from itertools import compress, islice

from flipkit.model.errors import plural, quote
from flipkit.model.symbols import ANY, Symbols
from flipkit.model.text.lines import Fault, Row
from flipkit.model.text.rows import has_empty_cell

LOOKALIKES = {"O": "0", "o": "0", "I": "1", "l": "1"}


class Cells:
    """Reads the rows of one text, which must keep to one spelling for each state."""

    def __init__(self, symbols: Symbols, goal: bool, resize: str) -> None:
        self._symbols, self._goal, self._resize = symbols, goal, resize
        self._spellings: dict[int, str] = {}

    def states(self, row: Row, mask: bytes | None) -> list[int]:
        """`mask` has 1 at each cell and 0 at each hole. Without one, the row may have any length."""
        cells: Iterable[str] = row.cells
        if mask is not None and len(row.cells) == len(mask):
            for cell in compress(cells, (not is_cell for is_cell in mask)):
                if cell not in "._" and self._symbols.state(cell) != 0 and not (self._goal and cell == "?"):
                    raise Fault(0, f"{quote(cell)} stands on a hole in {quote(row.text)}; write '.' there")
            cells = list(compress(cells, mask))
        # Of a row that is far too long, the start is enough to find a better cause than its length.
        looked_at = islice(cells, len(mask) + 1000 if mask else None)
        states = {cell: self._state(cell, row) for cell in dict.fromkeys(looked_at)}
        if mask is not None and len(row.cells) not in (len(mask), sum(mask)):
            wanted = f"{sum(mask)}" + (f", or {len(mask)} with its holes" if not all(mask) else "")
            found = plural(len(row.cells), "cell")
            raise Fault(0, f"{quote(row.text)} has {found}, but this row needs {wanted}{self._resize}")
        if mask and has_empty_cell(row.text) and self._filled(row) != mask.strip(b"\0"):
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
            raise Fault(0, cause + self._mend(cell, row))
        may_clash = symbols.has_aliases and len(cell) == 1  # a float is no alias
        if may_clash and (other := self._spellings.setdefault(state, cell.lower())) != cell.lower():
            raise Fault(0, f"both {quote(other)} and {quote(cell)} stand for state {state}; keep to one pair")
        return state

    def _mend(self, cell: str, row: Row) -> str:
        if letter := mistaken_letter(row.text, self._symbols):
            return letter
        if re.search(r"[^\W\d_]{2}", row.text[:1000]) and self._symbols.run_together:
            return "; if this line is a comment, start it with //"
        return "; separate the cells" if len(cell) > 1 and cell.isdigit() else ""

    def _filled(self, row: Row) -> bytes:
        """From a row's first cell to its last, 1 at each cell and 0 at each that is left empty."""
        fields = re.split("[,;]" if re.search("[,;]", row.text) else "\t", row.text)
        return b"".join(b"\1" * len(self._symbols.cells(field)) or b"\0" for field in fields).strip(b"\0")


def mistaken_letter(text: str, symbols: Symbols) -> str:
    """The cause, if a text would be a row but for letters that look like digits."""
    start = text[:1000]
    letters = {char: LOOKALIKES[char] for char in start if char in LOOKALIKES and symbols.state(char) is None}
    if not letters or not symbols.spell(start.translate(str.maketrans(letters))):
        return ""
    letter, digit = next(iter(letters.items()))
    return f"; {quote(letter)} is a letter, not the digit {digit}"
