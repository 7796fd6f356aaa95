"""How states are written."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal

from flipkit.model.errors import PuzzleError, quote
from flipkit.model.values import INVISIBLE, items

ANY = -1  # the state of a light whose goal is `?`
ALIASES = {".": 0, "-": 0, "#": 1, "*": 1, "x": 1, "+": 1}
WORD_PAIRS = ("off", "on"), ("false", "true")  # for two states
FLOAT = re.compile(r"-?[0-9]{1,20}(\.[0-9]{0,40}|(\.[0-9]{0,40})?[eE][-+]?[0-9]{1,3})")
# Two tables for `str.translate`.
TO_BARE = INVISIBLE | {ord("\N{MINUS SIGN}"): ord("-")}
NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # from full-width characters to ordinary ones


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
        self._to_plain = {code: narrow for code, narrow in NARROW.items() if not self.uses(chr(code))} | TO_BARE
        by_name = {self.plain(name): state for state, name in enumerate(self.names)}
        uses_digits = given is not None and any(name.isdigit() for name in by_name)
        # A state may also be written as its number, unless the puzzle has given numbers a meaning of its own.
        self._exact = {} if uses_digits else {digit: state for state, digit in enumerate(digits)}
        self._exact |= by_name | (ALIASES if self.has_aliases else {})
        # Letter case is ignored wherever that leaves no doubt.
        folded = Counter(map(str.casefold, self._exact))
        self._folded = {name.casefold(): state for name, state in self._exact.items() if folded[name.casefold()] == 1}
        self._words = {
            word: state for pair in WORD_PAIRS for state, word in enumerate(pair) if states == 2 and word not in folded
        }
        self.run_together = all(len(name) == 1 for name in by_name) and not (states > 10 and uses_digits)
        self._digits_run_together = states <= 10 and (self.run_together or not uses_digits)

    def uses(self, char: str) -> bool:
        """Whether the character is part of a symbol that the puzzle chose."""
        return char in self._characters

    def plain(self, text: str) -> str:
        """The text in ordinary characters. One that is part of a symbol is kept."""
        return text if text.isascii() else text.translate(self._to_plain)

    def state(self, cell: str) -> int | None:
        """The state that a plain cell stands for, as a symbol, a word such as TRUE, or a float; or None."""
        if (state := self._symbol(cell)) is not None or len(cell) == 1:
            return state
        if FLOAT.fullmatch(cell):
            number = Decimal(cell)  # a float would round 0.99999999999999999 to 1
            return self._symbol(str(int(number))) if number == int(number) else None
        return self._words.get(cell.lower())

    def _symbol(self, cell: str) -> int | None:
        state = self._exact.get(cell)
        return self._folded.get(cell.casefold()) if state is None else state

    def are_states(self, cells: Iterable[str]) -> bool:
        """Whether every cell that is not empty is a state."""
        return all(self.state(cell) is not None for cell in set(cells) if cell)

    def uses_words(self, cells: Iterable[str], pair: tuple[str, str]) -> bool:
        """Whether any cell is a word of this pair, without being one of the symbols."""
        return any(word in pair and word in self._words for word in map(str.lower, set(cells)))

    def is_one(self, text: str) -> bool:
        """Whether the text is one symbol alone, or `?`."""
        return text.strip() == "?" or self._symbol(self.plain(text).strip()) is not None

    def split(self, word: str) -> Sequence[str]:
        """The cells in a word: the word itself if each of its characters is one, and otherwise a list of it alone."""
        if re.search("[0-9]", word):
            only_digits_and_marks = not word.strip("0123456789?._")
            is_run = self._digits_run_together and (self.run_together or only_digits_and_marks)
        else:
            is_run = self.run_together or not word.strip("?")
        return word if word and is_run else [word]

    def unquoted(self, word: str) -> str:
        is_quoted = len(word) > 1 and word[0] == word[-1] and word[0] in "\"'" and word[0] not in self._exact
        return word[1:-1] if is_quoted else word

    def write(self, states: Sequence[int | None]) -> list[str]:
        return ["?" if state is None or state == ANY else self.names[state] for state in states]

    def __str__(self) -> str:
        names = self.names if len(self.names) <= 10 else (*self.names[:3], "...", self.names[-1])
        return " ".join(names) + (" (or . or - for 0, and #, *, x or + for 1)" if self.has_aliases else "")


def words_of(text: str) -> list[str]:
    return text.replace(",", " ").replace(";", " ").split()


def symbols_in(given: object) -> list[object]:
    """The symbols one by one: the characters of a string, or the items of a list."""
    return re.findall(r"(?s).[\ufe00-\ufe0f]?", given) if isinstance(given, str) else items(given, "symbols")


def _checked(given: object, states: int) -> tuple[str, ...]:
    if isinstance(given, set | frozenset):
        raise PuzzleError("a set has no order; give the symbols as a list", given)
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
    if len({name.translate(TO_BARE) for name in names}) < states:
        raise PuzzleError("two states have the same symbol; give each its own", given)
    return names
