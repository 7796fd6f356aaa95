"""How states are written."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from itertools import chain

from flipkit.model.errors import PuzzleError, quote
from flipkit.model.values import items

ANY = -1  # the state of a light whose goal is `?`
ALIASES = {".": 0, "-": 0, "#": 1, "*": 1, "x": 1, "+": 1}
MINUS = "\N{MINUS SIGN}"
TRUTH = {"false": 0, "true": 1}
ON_OFF = {"off": 0, "on": 1}
FLOAT = re.compile(r"-?[0-9]{1,20}(\.[0-9]{0,40}|(\.[0-9]{0,40})?[eE][-+]?[0-9]{1,3})")


class Symbols:
    """A puzzle's symbol for each state, and the other spellings that it reads.

    Attributes:
        names: The symbol that is written for each state.
        given: The same if the puzzle chose them, or None if they are the default digits.
        has_aliases: Whether ALIASES are read too.
        run_together: Whether cells can be written with nothing between them.
    """

    def __init__(self, states: int, given: object = None) -> None:
        digits = tuple(map(str, range(states)))
        self.names = digits if given is None else _checked(given, states)
        self.given = None if given is None else self.names
        self._characters = frozenset("".join(self.given or ()))
        self.has_aliases = given is None and states == 2
        by_name = {name.replace(MINUS, "-"): state for state, name in enumerate(self.names)}
        uses_digits = given is not None and any(name.isdigit() for name in by_name)
        # A state may also be written as its number, unless the puzzle has given numbers a meaning of its own.
        self._exact = {} if uses_digits else {digit: state for state, digit in enumerate(digits)}
        self._exact |= by_name | (ALIASES if self.has_aliases else {})
        # Letter case is ignored wherever that leaves no doubt.
        folded = Counter(map(str.casefold, self._exact))
        self._folded = {name.casefold(): state for name, state in self._exact.items() if folded[name.casefold()] == 1}
        self.run_together = all(len(name) == 1 for name in by_name) and not (states > 10 and uses_digits)
        self._digits_run_together = states <= 10 and (self.run_together or not uses_digits)
        self._with_values: dict[tuple[bool, bool], Symbols] = {}

    def with_values(self, *, whole_rows: bool = False, on_off: bool = False) -> "Symbols":
        """These symbols, and whole numbers written as floats, and TRUE and FALSE.

        With `whole_rows`, a row is read so only if it has several cells and all look so: without a size, `1.` alone is
        two cells. `on_off` adds those two words, which could otherwise be a title.
        """
        if (whole_rows, on_off) not in self._with_values:
            self._with_values[whole_rows, on_off] = _WithValues(self, whole_rows, TRUTH | ON_OFF if on_off else TRUTH)
        return self._with_values[whole_rows, on_off]

    def are_values(self, words: Sequence[str]) -> bool:
        """Whether each word is one value, and no run of cells."""
        return False

    def uses(self, char: str) -> bool:
        """Whether the character is part of a symbol that the puzzle chose."""
        return char in self._characters

    def is_row(self, row: str) -> bool:
        """Whether a row has cells, and each is a state."""
        cells = set(self.cells(row))
        return bool(cells) and None not in map(self.state, cells)

    def state(self, cell: str) -> int | None:
        """The state that a cell stands for, or None."""
        cell = cell.replace(MINUS, "-")
        state = self._exact.get(cell)
        return self._folded.get(cell.casefold()) if state is None else state

    def is_one(self, text: str) -> bool:
        """Whether the text is one symbol alone, or `?`."""
        return text.strip() == "?" or self.state(text.strip()) is not None

    def cells(self, row: str) -> list[str]:
        """A row split into cells, known symbols or not."""
        words = words_of(row)
        split = {word: self._split(word) for word in set(words)}  # a long row has few different words
        # `_split` returns the word itself when each of its characters is a cell, which allows a quicker join.
        if all(cells is word for word, cells in split.items()):
            return list("".join(words))
        return list(chain.from_iterable(map(split.__getitem__, words)))

    def _split(self, word: str) -> Sequence[str]:
        word = self._unquoted(word)
        return word if self._is_run(word) else [word]

    def _unquoted(self, word: str) -> str:
        is_quoted = len(word) > 2 and word[0] == word[-1] and word[0] in "\"'" and word[0] not in self._exact
        return word[1:-1] if is_quoted else word

    def _is_run(self, word: str) -> bool:
        """Whether each character of the word is a cell, as opposed to the whole word being one."""
        if re.search("[0-9]", word):
            only_digits_and_marks = not word.strip("0123456789?._")
            return self._digits_run_together and (self.run_together or only_digits_and_marks)
        return self.run_together or (not word.strip("?") and self.state(word) is None)

    def is_title(self, line: str) -> bool:
        """Whether the line holds a word, and mostly characters that are no symbols."""
        if not re.search(r"[^\W\d_][^\W\d_]", line):  # two letters in a row; twice as quick as with {2}
            return False
        widths = {len(self.cells(row)) for row in set(line.split("/"))} if "/" in line else set()
        counts = Counter(self.cells(line.replace("/", " ")))
        lengths = {cell: len(cell) * count for cell, count in counts.items() if cell not in "._?"}
        known = sum(length for cell, length in lengths.items() if self.state(cell) is not None)
        if len(widths) == 1 and known:
            return False  # it has the shape of a board
        return 2 * known < sum(lengths.values())

    def write(self, states: Sequence[int | None]) -> list[str]:
        return ["?" if state is None or state == ANY else self.names[state] for state in states]

    def __str__(self) -> str:
        names = self.names if len(self.names) <= 10 else (*self.names[:3], "...", self.names[-1])
        return " ".join(names) + (" (or . or - for 0, and #, *, x or + for 1)" if self.has_aliases else "")


class _WithValues(Symbols):
    """Symbols that also read what spreadsheets and programs write, such as 1.0 and TRUE. See `with_values`."""

    def __init__(self, symbols: Symbols, whole_rows: bool, words: dict[str, int]) -> None:
        super().__init__(len(symbols.names), symbols.given)
        self._whole_rows, self._words = whole_rows, words

    def are_values(self, words: Sequence[str]) -> bool:
        if self._whole_rows:
            return len(words) > 1 and all(self._is_value(self._unquoted(word)) for word in words)
        cells = set(map(self._unquoted, set(words)))
        return bool(cells) and all(self._is_value(cell) or self.state(cell) is not None for cell in cells)

    def cells(self, row: str) -> list[str]:
        if may_hold_values(row) and self.are_values(words := words_of(row)):
            return list(map(self._unquoted, words))
        return super().cells(row)

    def state(self, cell: str) -> int | None:
        state = super().state(cell)
        if state is not None or not self._is_value(cell):
            return state
        if cell.lower() in self._words:
            return self._words[cell.lower()]
        number = Decimal(cell)  # a float would round 0.99999999999999999 to 1
        return super().state(str(int(number))) if number == int(number) else None

    def _is_value(self, word: str) -> bool:
        return bool(FLOAT.fullmatch(word)) or (len(self.names) == 2 and word.lower() in self._words)


def may_hold_values(line: str) -> bool:
    """A quick test that rules out most lines: a float or a truth word has an e, an o, or a point after a digit."""
    has_letter = "e" in line or "E" in line or "o" in line or "O" in line
    return has_letter or ("." in line and any(f"{digit}." in line for digit in range(10)))


def words_of(text: str) -> list[str]:
    return text.replace(",", " ").replace(";", " ").split()


def symbols_in(given: object) -> list[object]:
    """The symbols one by one: the characters of a string, or the items of a list."""
    return list(given) if isinstance(given, str) else items(given, "symbols")


def _checked(given: object, states: int) -> tuple[str, ...]:
    symbols = symbols_in(given)
    for symbol in symbols:
        if not isinstance(symbol, str | int) or not re.fullmatch(r"[^\s?/,;\[\]]+", str(symbol)):
            raise PuzzleError(
                f"{quote(symbol)} cannot be a symbol: a symbol holds none of ? / , ; [ ] and no space. "
                'Write "-+", or a list such as [off, on]',
                given,
            )
    names = tuple(map(str, symbols))
    if len(names) != states:
        raise PuzzleError(f"{len(names)} symbols for {states} states; give one for each, or change 'states'", given)
    if len({name.replace(MINUS, "-") for name in names}) < states:
        raise PuzzleError("two states have the same symbol; give each its own", given)
    return names
