"""Rules drawn as pictures or given as a matrix. Both become each switch's steps, and the lights in order."""

import re
import unicodedata
from collections.abc import Mapping
from itertools import pairwise, product
from typing import Any

import numpy as np

from flipkit.model.errors import PuzzleError, quote
from flipkit.model.labels import Label, name_of
from flipkit.model.layout import require_size
from flipkit.model.symbols import ALIASES, words_of
from flipkit.model.values import INVISIBLE

Effects = tuple[dict[Label, Any], list[Label]]

STEPS = ALIASES | {"X": 1} | {str(step): step for step in range(10)}
PICTURES_HOLD = "a picture holds only digits and . - # * x +"
ROW_END = re.compile(r"/|(?<=.)\|")  # a bar that opens a line is a table's, and ends no row


def of_pictures(switches: Mapping[Label, Any], lights: object) -> Effects:
    """Turn each switch's picture into its steps. The lights are the cells of the grid that the pictures share."""
    pictures = {switch: _board_picture(switch, given) for switch, given in switches.items() if isinstance(given, str)}
    if lights is not None:
        raise PuzzleError("the lights of switch pictures are their cells; remove 'lights', or use lists", lights)
    sizes = {switch: (len(rows), len(rows[0])) for switch, rows in pictures.items()}
    first, (height, width) = next(iter(sizes.items()))
    require_size(height * width, 0, switches[first])
    cells: list[Label] = list(product(range(1, height + 1), range(1, width + 1)))
    effects = dict(switches)
    for switch, rows in pictures.items():
        if sizes[switch] != sizes[first]:
            found = f"the picture of {quote(name_of(switch))} is {len(rows)}x{len(rows[0])}"
            cause = f"{found}, but that of {quote(name_of(first))} is {height}x{width}"
            raise PuzzleError(f"{cause}; draw the whole board in each", switches[switch])
        effects[switch] = {cell: STEPS[char] for cell, char in zip(cells, "".join(rows), strict=True) if STEPS[char]}
    return effects, cells


def _board_picture(switch: Label, picture: str) -> list[str]:
    name = quote(name_of(switch))
    words_by_row = _words_by_row(picture)
    cells = "".join(word for words in words_by_row for word in words)
    if len(cells) < 2 or not set(cells) <= STEPS.keys():  # `a: x` is a light without its brackets
        raise PuzzleError(
            f"the lights of switch {name} must be a list, as in [a, b], or a picture, as in xx./.x., "
            f"not {quote(picture)}; {PICTURES_HOLD}",
            picture,
        )
    return _even_rows(name, picture, words_by_row)


def rows_of_steps(name: str, picture: str) -> list[str]:
    """A picture's rows, with a key of STEPS for each cell."""
    words_by_row = _words_by_row(picture)
    if strays := {cell for words in words_by_row for word in words for cell in word} - STEPS.keys():
        raise PuzzleError(f"{quote(min(strays))} stands in the picture of {name}; {PICTURES_HOLD}", picture)
    return _even_rows(name, picture, words_by_row)


def _even_rows(name: str, picture: str, words_by_row: list[list[str]]) -> list[str]:
    """The rows, a character to a cell. They must be equally long."""
    rows = ["".join(words) for words in words_by_row]
    if any(1 < len(words) < len(row) for words, row in zip(words_by_row, rows, strict=True)):
        mend = "put / between rows. A step outside 0 to 9 needs a mapping from light to step, under 'switches'"
        raise PuzzleError(f"a cell in the picture of {name} is more than one character; {mend}", picture)
    if len(set(map(len, rows))) > 1:
        raise PuzzleError(f"the picture of {name} has uneven rows; fill every gap with '.'", picture)
    return rows


def _words_by_row(picture: str) -> list[list[str]]:
    lines = unicodedata.normalize("NFKC", picture.translate(INVISIBLE)).splitlines()
    row_texts = [row for line in lines for row in ROW_END.split(line.strip())]
    return [words for words in map(words_of, row_texts) if words]


def of_matrix(matrix: object) -> Effects:
    """A row is a light and a column a switch, both numbered from 0."""
    if hasattr(matrix, "tocsc") and getattr(matrix, "ndim", 0) == 2:
        return _of_sparse(matrix)
    try:
        table = np.asarray(matrix)
    except ValueError:
        raise PuzzleError("the rows of the matrix differ in length; give each a number for every switch") from None
    if table.ndim != 2 or not table.size or table.dtype.kind not in "biufO":
        raise PuzzleError("a matrix is a list of rows of numbers, or an array, as in [[1, 0, 2], [1, 1, 0]]")
    acts = table != 0
    require_size(max(table.shape), int(acts.sum()))
    steps = table.view(np.uint8) if table.dtype == bool else table
    effects: dict[Label, Any] = {
        switch: dict(zip(lights.tolist(), steps[lights, switch].tolist(), strict=True))
        for switch, lights in enumerate(map(np.flatnonzero, acts.T))
    }
    return effects, list(range(len(table)))


def _of_sparse(matrix: Any) -> Effects:
    """The same for any of SciPy's sparse formats. Entries that stand twice add up, as they do there."""
    require_size(max(matrix.shape), matrix.nnz)
    if not min(matrix.shape):
        raise PuzzleError("the matrix is empty; give it a row for each light and a column for each switch")
    columns = matrix.tocsc(copy=True)
    columns.sum_duplicates()
    columns.eliminate_zeros()
    steps = columns.data.view(np.uint8) if columns.dtype == bool else columns.data
    entries = list(zip(columns.indices.tolist(), steps.tolist(), strict=True))
    ends = pairwise(columns.indptr.tolist())
    return {switch: dict(entries[first:end]) for switch, (first, end) in enumerate(ends)}, list(range(matrix.shape[0]))
