"""How states are written."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from flipkit.model.errors import PuzzleError, quote
from flipkit.model.values import items

ANY = -1  # the state of a light whose goal is `?`
ALIASES = {".": 0, "-": 0, "#": 1, "*": 1, "x": 1, "+": 1}
MINUS = "\N{MINUS SIGN}"


class Symbols:
    """A puzzle's symbol for each state, and the other spellings that it reads."""

    def __init__(self, states: int, given: object = None) -> None:
        digits = tuple(map(str, range(states)))
        self.names = digits if given is None else _checked(given, states)
        self.given = None if given is None else self.names
        self.has_aliases = given is None and states == 2
        own = {name.replace(MINUS, "-"): state for state, name in enumerate(self.names)}
        uses_digits = given is not None and any(name.isdigit() for name in own)
        self._exact = {} if uses_digits else {digit: state for state, digit in enumerate(digits)}
        self._exact |= own | (ALIASES if self.has_aliases else {})
        folded = Counter(map(str.casefold, self._exact))
        self._folded = {name.casefold(): s for name, s in self._exact.items() if folded[name.casefold()] == 1}
        self.run_together = all(len(name) == 1 for name in own) and not (states > 10 and uses_digits)
        self._digits_run = states <= 10 and (self.run_together or not uses_digits)

    def state(self, cell: str) -> int | None:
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
        if all(cells is word for word, cells in split.items()):
            return list("".join(words))
        return list(chain.from_iterable(map(split.__getitem__, words)))

    def _split(self, word: str) -> Sequence[str]:
        if len(word) > 2 and word[0] == word[-1] and word[0] in "\"'" and word[0] not in self._exact:
            word = word[1:-1]
        return word if self._is_run(word) else [word]

    def _is_run(self, word: str) -> bool:
        if re.search("[0-9]", word):
            return self._digits_run and (self.run_together or not word.strip("0123456789?._"))
        return self.run_together or (not word.strip("?") and self.state(word) is None)

    def is_title(self, line: str) -> bool:
        """Whether the line holds a word, and mostly characters that are no symbols."""
        if not re.search(r"[^\W\d_][^\W\d_]", line):  # twice as quick as {2}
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


def words_of(text: str) -> list[str]:
    return text.replace(",", " ").replace(";", " ").split()


def listed(given: object) -> list[object]:
    """The symbols one by one: the characters of a string, or the items of a list."""
    return list(given) if isinstance(given, str) else items(given, "symbols")


def _checked(given: object, states: int) -> tuple[str, ...]:
    symbols = listed(given)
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
