"""Tiles: each character of a layout's picture has a rule, a cost and a lock of its own."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from flipkit.model.errors import PuzzleError, place_of, quote, suggest, written
from flipkit.model.layout import MOST_COST, Array, Edges, Layout, OnCells, PressRule, require_size, starts_of
from flipkit.model.values import INVISIBLE, mapping, picture, truth, whole_number

KEYS = "toggles", "stencil", "cost", "locked", "reversible"
IN_WORDS = {
    "self": "itself",
    "adjacent": "its neighbours",
    "diagonal": "its diagonal neighbours",
    "knight": "those a knight's move away",
    "row": "its whole row",
    "column": "its whole column",
}


class Tile(NamedTuple):
    """With neither `toggles` nor `stencil`, a press does what the puzzle's own rule says."""

    toggles: str | None = None
    stencil: str | None = None
    cost: int = 1
    locked: bool = False
    reversible: bool = False

    @property
    def plain(self) -> dict[str, Any]:
        """What differs from the defaults."""
        return {key: value for key, value, default in zip(KEYS, self, Tile(), strict=True) if value != default}


class Tiled(OnCells):
    """The cells of a picture, with the tile of each."""

    def __init__(self, cells: Layout, rule: PressRule) -> None:
        if not cells.drawing:
            cause = "'tiles' gives a meaning to the characters of a picture, and this puzzle has none"
            raise PuzzleError(f"{cause}; draw the board under 'shape' or 'hex'", rule.tiles)
        if rule.pieces is not None or "lines" in cells.toggles(rule):
            other = "'toggles: lines'" if rule.pieces is None else "'pieces'"
            raise PuzzleError(f"with {other} the cells are not pressed, so they have no 'tiles'; keep one", rule.tiles)
        super().__init__(cells)
        self.tile_at = "".join(cells.drawing).replace(".", "")
        self.tiles: dict[str, Tile] = {}
        for key, value in mapping(rule.tiles, "tiles").items():
            if (character := _character(key)) in self.tiles:
                raise PuzzleError(f"the tile {quote(character)} is given twice; keep one", key)
            self.tiles[character] = _tile(character, value, cells)
        used = dict.fromkeys(self.tile_at)
        for stray in (character for character in used if character not in self.tiles):
            mend = f'add "{stray}": {{}} there for the puzzle\'s own rule, or mend the picture'
            raise PuzzleError(f"{quote(stray)} stands in the picture, but not under 'tiles'; {mend}", rule.tiles)
        own = _in_words(Tile(*_plain_rule(rule, cells)))
        self.legend = [_sentence(character, tile, own) for character, tile in self.tiles.items() if character in used]

    @cached_property
    def _numbers(self) -> Array:
        """For each cell, the position of its tile."""
        position = {character: at for at, character in enumerate(self.tiles)}
        return np.fromiter(map(position.__getitem__, self.tile_at), np.int64)

    def switch_defaults(self) -> tuple[Array, Array, Array]:
        by_tile = np.array([(tile.cost, tile.locked, tile.reversible) for tile in self.tiles.values()], np.int64)
        costs, locked, reversible = by_tile[self._numbers].T
        return costs.copy(), locked.astype(bool), reversible.astype(bool)

    def edges(self, rule: PressRule) -> Edges:
        """Each rule is applied to all the cells, and kept for those that have it."""
        self._cells.check_stencil(rule)
        own = PressRule(*_plain_rule(rule, self._cells), rule.wrap)
        rules = [
            PressRule(tile.toggles, tile.stencil, rule.wrap) if tile.toggles or tile.stencil else own
            for tile in self.tiles.values()
        ]
        firsts = np.array(list(map(rules.index, rules)))[self._numbers]  # for each cell, the first tile with its rule
        parts = []
        for first in np.unique(firsts).tolist():
            edges = self._cells.edges(rules[first])
            parts.append(Edges(*(column[firsts[edges.switch] == first] for column in edges)))
            parts += [_along(line, np.flatnonzero(firsts == first)) for line in self._cells.lines(rules[first])]
            require_size(0, sum(len(part.step) for part in parts), rule.tiles)
        return Edges.summed(*map(np.concatenate, zip(*parts, strict=True)))


def _along(line: Array, switches: Array) -> Edges:
    """An edge from each of these cells to every cell of its line."""
    sizes = np.bincount(line)
    lengths = sizes[line[switches]]
    require_size(0, lengths.sum())
    shifts = np.repeat(starts_of(sizes)[line[switches]] - starts_of(lengths)[:-1], lengths)
    lights = np.argsort(line, kind="stable")[shifts + np.arange(len(shifts))]
    return Edges(switches.repeat(lengths), lights, np.ones(len(lights), np.int32))


def _character(key: object) -> str:
    character = written(key).translate(INVISIBLE)
    if len(character) != 1 or character == "." or character.isspace():
        raise PuzzleError(f"{quote(key)} cannot name a tile; write one character of the picture, other than '.'", key)
    return str(character)


def _tile(character: str, given: object, cells: Layout) -> Tile:
    name = f"the tile {quote(character)}"
    if not isinstance(given, Mapping | str) or given == "":
        mend = "write {} for the puzzle's own rule, a rule such as self+diagonal, or keys such as {cost: 2}"
        raise PuzzleError(f"{name} is {quote(given) if given else 'empty'}; {mend}", given)
    fields = {"toggles": given} if isinstance(given, str) else given
    for key in fields:
        if key not in KEYS:
            raise PuzzleError(f"unknown key {quote(key)} in {name}; {suggest(key, KEYS)}", key)
    rule = PressRule(fields.get("toggles"), fields.get("stencil"))
    if "lines" in cells.toggles(rule):
        raise PuzzleError(f"{name} cannot have the rule 'lines'; write row, column or row+column", rule.toggles)
    try:
        cells.check_stencil(rule)
    except PuzzleError as error:
        raise PuzzleError(f"in {name}, {error.cause}", place_of(rule.stencil)) from None
    return Tile(
        *_plain_rule(rule, cells),
        cost=whole_number(fields.get("cost", 1), f"the cost of {name}", 1, MOST_COST),
        locked=truth(fields.get("locked", False), f"'locked' in {name}"),
        reversible=truth(fields.get("reversible", False), f"'reversible' in {name}"),
    )


def _plain_rule(rule: PressRule, cells: Layout) -> tuple[str | None, str | None]:
    toggles = None if rule.toggles is None else "+".join(each for each in IN_WORDS if each in cells.toggles(rule))
    return toggles, None if rule.stencil is None else "/".join(picture(rule.stencil, "stencil"))


def _in_words(tile: Tile) -> str:
    if tile.stencil:
        return f"the pattern {tile.stencil} around it"
    return " and ".join(IN_WORDS[name] for name in (tile.toggles or "self+adjacent").split("+"))


def _sentence(character: str, tile: Tile, own: str) -> str:
    """`own` is the puzzle's own rule in words."""
    facts = [f"changes {_in_words(tile) if tile.toggles or tile.stencil else own}"]
    facts += [f"costs {tile.cost:,}"] * (tile.cost > 1) + ["can be pressed backward"] * tile.reversible
    return f"Tile {character} {'is locked' if tile.locked else '; it '.join(facts)}."
