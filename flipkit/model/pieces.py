"""Pieces: small pictures that may be put down wherever they fit on a grid. Each such place is a switch."""

from collections.abc import Mapping, Sequence, Set
from functools import cached_property
from typing import NamedTuple

import numpy as np

from flipkit.model.errors import PuzzleError, quote, suggest
from flipkit.model.frozen import Frozen
from flipkit.model.labels import Label, name_of
from flipkit.model.layout import MOST_NODES, Array, Edges, Layout, OnCells, PressRule, require_size, starts_of
from flipkit.model.switch_effects import STEPS, rows_of_steps
from flipkit.model.values import items

MOST_PIECES = 10_000


class Piece(NamedTuple):
    name: str
    picture: str  # as the user gave it
    steps: Array  # for each row and column of the picture

    @property
    def drawing(self) -> str:
        """The picture in its plainest spelling."""
        return "/".join("".join(".x23456789"[step] for step in row) for row in self.steps.tolist())


class Pieces(OnCells):
    """A shape's cells, with a switch for each place of each piece: piece by piece, and then row by row."""

    def __init__(self, cells: Layout, numbers: Array, wrap: tuple[bool, bool], rule: PressRule) -> None:
        """`numbers` has each cell's position among the lights, and -1 at holes. `wrap` has a truth for each axis."""
        for key in "toggles", "stencil":
            if getattr(rule, key) is not None:
                raise PuzzleError(f"give 'pieces' or '{key}', not both", getattr(rule, key))
        super().__init__(cells)
        self._numbers = numbers
        self.listed = _pieces(rule.pieces)
        corners = [self._corners(piece, wrap) for piece in self.listed]
        places = [rows * columns for rows, columns in corners]
        if sum(places) > MOST_NODES:
            raise PuzzleError(f"the pieces have too many places: the limit is {MOST_NODES:,}", rule.pieces)
        edges = sum(
            count * int(np.count_nonzero(piece.steps)) for piece, count in zip(self.listed, places, strict=True)
        )
        require_size(0, edges, rule.pieces)
        self._places = list(map(self._places_clear_of_holes, self.listed, corners))
        starts = starts_of(np.array(list(map(len, self._places)))).tolist()
        self.pieces = Frozen(zip((piece.name for piece in self.listed), map(range, starts, starts[1:]), strict=True))

    def _corners(self, piece: Piece, wrap: tuple[bool, bool]) -> tuple[int, int]:
        """In how many of the first rows, and of the first columns, the piece's top left corner may lie."""
        (height, width), (rows, columns) = piece.steps.shape, self._numbers.shape
        if height > rows or width > columns:
            sizes = f"the piece {quote(piece.name)} is {height}x{width}, but the {self.kind} is {rows}x{columns}"
            raise PuzzleError(f"{sizes}; draw a piece that fits", piece.picture)
        return rows if wrap[0] else rows - height + 1, columns if wrap[1] else columns - width + 1

    def _places_clear_of_holes(self, piece: Piece, corners: tuple[int, int]) -> Array:
        """The row and column, from 0, of the top left corner at each place."""
        places = np.indices(corners, np.int32).reshape(2, -1).T
        places = places[(self._lights_under(piece, places) >= 0).all(axis=1)]
        if not len(places):
            cause = f"the piece {quote(piece.name)} fits nowhere, as every place has a step on a hole"
            raise PuzzleError(f"{cause}; draw a piece that fits", piece.picture)
        return places

    def _lights_under(self, piece: Piece, places: Array) -> Array:
        """For each place, the light under each of the piece's steps."""
        down, right = np.nonzero(piece.steps)
        rows, columns = self._numbers.shape
        return np.asarray(self._numbers[(places[:, :1] + down) % rows, (places[:, 1:] + right) % columns])

    def first_lights(self, piece: int) -> Array:
        """For each place of the piece with this number, the light under its first step in reading order."""
        return self._lights_under(self.listed[piece], self._places[piece])[:, 0]

    @cached_property
    def switches(self) -> Sequence[Label]:
        return tuple(
            f"{piece.name}@{row},{column}"
            for piece, places in zip(self.listed, self._places, strict=True)
            for row, column in (places + 1).tolist()
        )

    def switches_named(self, label: Label) -> tuple[str, range]:
        name = name_of(label)
        if "@" in name:
            return super().switches_named(label)
        if name not in self.pieces:
            raise PuzzleError(f"unknown piece {quote(name)}; {suggest(name, self.pieces)}", label)
        return name, self.pieces[name]

    def edges(self, rule: PressRule) -> Edges:
        parts = []
        for piece, places in zip(self.listed, self._places, strict=True):
            steps = piece.steps[piece.steps != 0]
            switches = np.repeat(self.pieces[piece.name], len(steps))
            parts.append(Edges(switches, self._lights_under(piece, places).ravel(), np.tile(steps, len(places))))
        return Edges.summed(*map(np.concatenate, zip(*parts, strict=True)))


def _pieces(given: object) -> list[Piece]:
    """The pieces of a mapping from name to picture, or of a list, in which they are named p1, p2 and so on."""
    if isinstance(given, Mapping):
        pictures = given
    elif isinstance(given, str | Set):  # a set has no order to name them by
        raise PuzzleError("give the pieces by name, as in {hook: xx/x.}, or as a list, as in [xx/x.]", given)
    else:
        pictures = {f"p{number}": picture for number, picture in enumerate(items(given, "pieces"), 1)}
    if not pictures:
        raise PuzzleError("there are no pieces; draw one, as in {hook: xx/x.}, or remove 'pieces'", given)
    if len(pictures) > MOST_PIECES:
        raise PuzzleError(f"there are too many pieces: the limit is {MOST_PIECES:,}", given)
    pieces: dict[str, Piece] = {}
    for label, picture in pictures.items():
        name = name_of(label)
        if "@" in name or not name.strip() or name != name.strip():
            raise PuzzleError(f"{quote(name)} cannot name a piece; write a word with no '@' in it", label)
        if name in pieces:
            raise PuzzleError(f"more than one piece is named {quote(name)}; give each its own name", label)
        pieces[name] = Piece(name, picture, _steps(f"the piece {quote(name)}", picture))
    return list(pieces.values())


def _steps(name: str, picture: object) -> Array:
    if not isinstance(picture, str):
        raise PuzzleError(f"{name} must be a picture, as in xx/x., not {quote(picture)}", picture)
    if len({len(row) - len(row.lstrip()) for row in picture.splitlines() if row.strip()}) > 1:
        raise PuzzleError(f"the rows of {name} are indented unequally; fill every gap with '.'", picture)
    steps = np.array([[STEPS[cell] for cell in row] for row in rows_of_steps(name, picture)], np.int32)
    if not steps.any():
        raise PuzzleError(f"{name} changes nothing; write x, or a digit from 1 to 9, where it acts", picture)
    return steps
