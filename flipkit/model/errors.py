"""The error for bad input, the place in a file that it points to, and the wording that messages share."""

import difflib
import math
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple, Self


class Place(NamedTuple):
    """A file or a flag, and a line of it."""

    source: str
    line: int | None = None

    def __str__(self) -> str:
        return self.source if self.line is None else f"{self.source}, line {self.line}"

    def at_line(self, line: int | None) -> "Place":
        """The same source at another line. A source that has no lines, such as a flag, stays without one."""
        return Place(self.source, line) if self.line else self


class Text(str):
    """A string that remembers where it was written, so that an error about it can say so."""

    place: Place

    @classmethod
    def at(cls, text: str, place: Place) -> Self:
        self = cls(text)
        self.place = place
        return self


class PuzzleError(ValueError):
    """Input that flipkit refuses. An unsolvable board is a result, and never this error.

    Args:
        cause: What is wrong, and how to mend it.
        about: The value at fault. If it was read from a file or a flag, the message starts with that place.

    Attributes:
        cause: The message without the place.
        source: The file, flag or argument in which the fault stands, or None if that is not known.
        line: The line of the source, from 1, or None.

    Example:
        >>> try:
        ...     flipkit.parse_boards(flipkit.Puzzle.from_grid(2), "10/0")
        ... except flipkit.PuzzleError as error:
        ...     print(error.source, error.line)
        the text 1
    """

    def __init__(self, cause: str, about: object = None) -> None:
        place = place_of(about)
        super().__init__(printable(f"{place}: {cause}" if place else cause))
        self.cause = cause
        self.source: str | None = place.source if place else None
        self.line: int | None = place.line if place else None


def warn(doubt: str, place: Place) -> None:
    """Point out input that is read as it stands, but may have been meant otherwise."""
    import logging

    logging.getLogger("flipkit").warning(printable(f"{place}: {doubt}"))


def place_of(value: object) -> Place | None:
    """Where a value was written, if it remembers that."""
    return value if isinstance(value, Place) else getattr(value, "place", None)


def printable(text: str) -> str:
    """The text with its control characters spelled out, so that it cannot steer a terminal or break XML."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def written(value: object) -> str:
    """`str` for a value from the user. Python refuses to write an integer of thousands of digits."""
    try:
        return str(value)
    except ValueError:
        raise PuzzleError("a number with thousands of digits is too large here; give a smaller one") from None


def quote(value: object) -> str:
    """A user's value in quotes for a message, cut to 40 characters."""
    text = written(value)
    return f"'{text}'" if len(text) <= 40 else f"'{text[:37]}...'"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "es" if noun.endswith(("s", "ch")) else "s")


def joined(names: Iterable[str], joint: str) -> str:
    """The names with a word between them, cut short after eight."""
    shown = list(islice(names, 9))
    return joint.join(shown if len(shown) <= 8 else [*shown[:8], "..."])


def magnitude(number: int) -> str:
    """A number in full if it is short enough to read, and otherwise roughly."""
    if number < 10**24:
        return f"{number:,}"
    exponent, fraction = divmod(math.log10(number), 1)
    mantissa, carry = f"{10**fraction:.1e}".split("e")  # 9.99 rounds up to the next power
    return f"about {mantissa} x 10^{int(exponent) + int(carry)}"


def duration(seconds: float) -> str:
    """A time in words, in the largest unit that fits into it at least twice."""
    units = ("year", 365.25 * 86400), ("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1)
    name, length = next((unit for unit in units if seconds >= 2 * unit[1]), units[-1])
    return plural(round(seconds / length), name) if seconds < 1e16 else f"{seconds / length:.0e} years"


def suggest(word: object, choices: Iterable[str]) -> str:
    """The way to mend a word that is not among the choices: the nearest one, or what is allowed."""
    allowed = list(islice(choices, 5000))  # comparing with millions of names would be slow
    if nearest := difflib.get_close_matches(written(word)[:100].lower(), allowed, n=1, cutoff=0.7):
        return f"did you mean {quote(nearest[0])}?"
    if not allowed:
        return "there are none"
    separator = " " if "," in allowed[0] else ", "  # the names of cells hold commas themselves
    shown = allowed if len(allowed) <= 16 else [*allowed[:16], "..."]
    return "choose from " + separator.join(shown)
