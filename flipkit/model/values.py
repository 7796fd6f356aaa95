"""Settings as people give them: Python values, or the text of a puzzle file or a flag."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np

from flipkit.model.errors import PuzzleError, place_of, quote, suggest, written

FLOAT = re.compile(r"[-+]?[0-9]{1,9}([.][0-9]{0,20})?([eE][-+]?[0-9]{1,2})?")
# For `str.translate`, to drop the zero-width space, and the variation selectors that say how to draw an emoji.
INVISIBLE = dict.fromkeys([0x200B, *range(0xFE00, 0xFE10)])


def whole_number(value: object, what: str, least: int, most: int) -> int:
    """An integer, or the text of one, within the limits. `what` names the value in the error."""
    is_typed = isinstance(value, str) and re.fullmatch(r"[-+]?[0-9]{1,30}", value.strip())
    is_integer = isinstance(value, Integral) and not isinstance(value, bool)
    if is_typed or is_integer:
        number = int(written(value))
        if least <= number <= most:
            return number
    raise PuzzleError(f"{what} must be a whole number from {least} to {most}, not {quote(value)}", value)


def unfloated(value: object) -> object:
    """A whole number that was saved as a float, such as 2.0, as an integer. Any other value stays as it is."""
    is_float = isinstance(value, float | np.floating) or (isinstance(value, str) and FLOAT.fullmatch(value.strip()))
    if not is_float:
        return value
    number = Decimal(str(value))  # a float would round 0.99999999999999999 to 1
    return int(number) if number.is_finite() and number == int(number) else value


def one_of(value: object, what: str, choices: Sequence[str]) -> str:
    word = written(value).strip().lower()
    if word not in choices:
        raise PuzzleError(f"unknown {what} {quote(value)}; {suggest(value, choices)}", value)
    return word


def truth(value: object, what: str, otherwise: str = "") -> bool:
    """True or false, as a value or as text. `otherwise` names any other form that the caller takes, for the error."""
    word = written(value).strip().lower()
    if word not in ("true", "false"):
        allowed = f"true or false, or {otherwise}" if otherwise else "true or false"
        raise PuzzleError(f"{what} must be {allowed}, not {quote(value)}", value)
    return word == "true"


def text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise PuzzleError(f"{what} must be text; put it in quotes", value)
    return value


def items(value: Any, what: str) -> list[Any]:
    if isinstance(value, str | Mapping) or not isinstance(value, Iterable) or getattr(value, "ndim", 1) == 0:
        raise PuzzleError(f"{what} must be a list, as in [a, b], not {quote(value)}", value)
    return list(value)


def mapping(value: object, what: str) -> Mapping[Any, Any]:
    if not isinstance(value, Mapping):
        raise PuzzleError(f"{what} must be a mapping, with entries such as 'a: b', not {quote(value)}", value)
    return value


def size_of(value: object, most: int) -> tuple[int, int]:
    """Rows and columns, from `5`, `4x6` or a pair."""
    sides = re.split(r"\s*[xX\N{MULTIPLICATION SIGN}]\s*", value.strip()) if isinstance(value, str) else value
    sides = sides if isinstance(sides, list | tuple) else [sides]
    if len(sides) in (1, 2) and all(re.fullmatch("0*[1-9][0-9]{0,29}", written(side)) for side in sides):
        rows, columns = int(str(sides[0])), int(str(sides[-1]))
        if rows * columns > most:
            raise PuzzleError(f"a {rows}x{columns} grid is too large: the limit is {most:,} lights", value)
        return rows, columns
    raise PuzzleError(f"a size is a side such as 5, or rows x columns such as 4x6, not {quote(value)}", value)


def _characters(row: object, what: str) -> Iterator[str]:
    for cell in items(row, f"a row of {what}"):
        if len(character := written(cell).translate(INVISIBLE)) != 1:
            raise PuzzleError(f"{quote(cell)} in {what} is not one character; write one for each cell", cell)
        yield character


def picture(value: object, what: str) -> list[str]:
    """The rows of a picture, a character to a cell. Spaces may stand between all the cells."""
    if isinstance(value, str):
        lines = [line.rstrip() for line in value.translate(INVISIBLE).splitlines() if line.strip()]
        # On a single line, `/` parts the rows if that makes them equally long. Otherwise it is a cell.
        if len(lines) == 1 and len({len(part.strip()) for part in lines[0].split("/")}) == 1:
            lines = [part.strip() for part in lines[0].split("/")]
    else:
        rows = items(value, what)
        lines = [row.translate(INVISIBLE) if isinstance(row, str) else "".join(_characters(row, what)) for row in rows]
    if not any(line.strip() for line in lines):
        raise PuzzleError(f"{what} is empty; draw its rows under '{what}: |'", value)
    words = [line.split() for line in lines]
    long_words = [word for row in words for word in row if len(word) > 1]
    is_spaced_table = len(set(map(len, words))) == 1 and 2 * len(long_words) < sum(map(len, words))
    if long_words and is_spaced_table:
        raise PuzzleError(f"{quote(long_words[0])} in {what} is not one character; write one for each cell", value)
    columns = [[column for column, char in enumerate(line) if not char.isspace()] for line in lines]
    for number, line in enumerate(lines):
        if columns[number] != columns[0]:
            place = place_of(value)
            if place and place.line and isinstance(value, str) and "\n" in value:
                place = place._replace(line=place.line + number)
            raise PuzzleError(
                f"{what} has uneven rows: row {number + 1}, {quote(line)}, does not line up with {quote(lines[0])}; "
                "fill every gap with '.'",
                place,
            )
    cells_touch = {right - left == 1 for left, right in pairwise(columns[0])}
    if len(cells_touch) > 1:  # some touch and some do not
        raise PuzzleError(f"{what} has spaces inside a row; write '{what}: |' and then one row a line", value)
    return ["".join(line.split()) for line in lines]
