"""A layout names the lights and switches, and says which switch advances which light."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipkit.model.errors import PuzzleError, Text, place_of, quote, suggest, written
from flipkit.model.frozen import Frozen
from flipkit.model.labels import Label, name_of
from flipkit.model.values import one_of

Array = NDArray[Any]
Pairs = tuple[Array, Array]

MOST_NODES = 4_000_000
MOST_EDGES = 50_000_000
MOST_STEP = 1_000_000
MOST_COST = 1_000_000

# Kinds of layout.
WITH_HOLES = "shape", "hex picture"
HEXAGONAL = "hex", "hex picture"


class Edges(NamedTuple):
    """The toggle graph as arrays: pressing `switch[e]` adds `step[e]` to `light[e]`. A layout gives them sorted."""

    switch: Array
    light: Array
    step: Array

    @classmethod
    def summed(cls, switch: Array, light: Array, step: Array) -> "Edges":
        """The edges in order, with the steps of repeated ones added up."""
        # One sort key holds both ends of an edge: the switch in its high half, and the light in its low half.
        keys = switch.astype(np.int64) << 32 | light
        order = np.argsort(keys, kind="stable")
        firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        kept = order[firsts]
        steps = np.add.reduceat(step[order].astype(np.int32), firsts, dtype=np.int32)
        return cls(switch[kept].astype(np.int32), light[kept].astype(np.int32), steps)

    @classmethod
    def union(cls, pairs: Iterable[Pairs]) -> "Edges":
        """Each pair once, with step 1."""
        keys = np.sort(np.concatenate([switch.astype(np.int64) << 32 | light for switch, light in pairs]))
        keys = keys[np.diff(keys, prepend=-1) > 0]
        return cls((keys >> 32).astype(np.int32), keys.astype(np.int32), np.ones(len(keys), np.int32))


class PressRule(NamedTuple):
    """What a press does, as declared."""

    toggles: object = None
    stencil: object = None
    wrap: object = None
    pieces: object = None
    tiles: object = None


class Names(Sequence[str]):
    """The names of the lights or of the switches, and the way back from a label or a name to its position."""

    def __init__(self, labels: Sequence[Label], what: str) -> None:
        self.labels, self.what = labels, what

    @cached_property
    def _names(self) -> list[str]:
        return list(map(name_of, self.labels))

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self._names)}

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, position: Any) -> Any:
        return self._names[position]

    def __iter__(self) -> Any:
        return iter(self._names)

    def require_distinct(self) -> None:
        if len(self._positions) < len(self):
            twice = next(name for position, name in enumerate(self) if self._positions[name] != position)
            raise PuzzleError(f"more than one {self.what} is named {quote(twice)}; give each its own name")

    def find(self, label: Label) -> int:
        """The position of a label or a name. It raises PuzzleError, with a suggestion, if there is none."""
        name = name_of(label)
        with_commas = ",".join(name.replace(",", " ").split())  # "2 3" and "2, 3" both name the cell 2,3
        for spelling in (name, with_commas):
            if spelling in self._positions:
                return self._positions[spelling]
        is_part_of_a_name = any(known.startswith(f"{name},") or known.endswith(f",{name}") for known in self)
        if is_part_of_a_name or (isinstance(label, list) and len(self)):
            mend = f'a name with a comma needs quotes, as in "{self[0]}"'
        else:
            mend = suggest(name, self)
        raise PuzzleError(f"unknown {self.what} {quote(name)}; {mend}", label)


class Layout(ABC):
    """The base of every layout. A subclass gives its lights, its rules and, if it has any, its rows."""

    kind: str
    rules: tuple[str, ...] = ("self", "adjacent")
    # How a board is written: for each row, a byte for each position, 1 at a cell and 0 at a hole.
    rows: Sequence[bytes] = ()
    drawing: Sequence[str] = ()  # the rows of the picture that declares it, if one does
    tile_at: Sequence[str] = ()  # for each cell, the character of its tile, if the puzzle has tiles
    legend: Sequence[str] = ()  # a sentence on each of those tiles
    pieces: Mapping[str, range] = Frozen(())  # the switches that are each piece's places
    file: Path | None = None  # the graph file that it was read from, if a puzzle file names one

    @property
    @abstractmethod
    def lights(self) -> Sequence[Label]: ...

    @property
    def switches(self) -> Sequence[Label]:
        return self.lights

    @cached_property
    def light_names(self) -> Names:
        return Names(self.lights, "light")

    @cached_property
    def switch_names(self) -> Names:
        return Names(self.switches, "switch")

    @property
    def cells_are_switches(self) -> bool:
        """Whether each light is a switch too, in the same order."""
        return self.switches is self.lights or self.switches == self.lights

    def switches_named(self, label: Label) -> tuple[str, range]:
        """The usual spelling of a name in a rule, and the switches that it stands for: one, or a piece's places."""
        switch = self.switch_names.find(label)
        return self.switch_names[switch], range(switch, switch + 1)

    def named(self, labels: Iterable[Label]) -> dict[str, range]:
        """The switches that each of these names stands for, by its usual spelling, in switch order."""
        return dict(sorted(map(self.switches_named, labels), key=lambda entry: entry[1].start))

    def by_switch(self, given: Mapping[Label, Any], what: str) -> list[tuple[str, range, Any]]:
        """Each name of a mapping, with its switches and its value. Pieces come first, so a place's own value wins."""
        entries: dict[str, tuple[str, range, Any]] = {}
        for label, value in given.items():
            name, switches = self.switches_named(label)
            if name in entries:
                raise PuzzleError(f"{what} of {quote(name)} is given twice; keep one", label)
            entries[name] = name, switches, value
        return sorted(entries.values(), key=lambda entry: entry[0] not in self.pieces)

    def is_cell(self) -> Array:
        """The rows as one array, with False at each hole. They must be equally long, as a hexagon's are not."""
        return np.frombuffer(b"".join(self.rows), bool).reshape(len(self.rows), -1)

    def centres(self) -> Array | None:
        """Where each light is drawn, as x and y with neighbours 1 apart; None if the layout does not say."""
        if not self.rows:
            return None
        y, x = np.nonzero(self.is_cell())
        return np.column_stack([x, y]).astype(float)

    def points(self) -> Array | None:
        """Whole-number x, y and z for each light, such that turning or reflecting only swaps and negates axes."""
        centres = self.centres()
        return None if centres is None else np.pad(centres.astype(np.int32), ((0, 0), (0, 1)))

    def resized(self, size: object) -> "Layout":
        raise PuzzleError(f"a '{self.kind}' puzzle has no size to change; only a grid, hex or cube has", size)

    def under(self, rule: PressRule) -> "Layout":
        """The layout that a puzzle with this rule has. A rule may bring switches of its own."""
        self.refuse(rule, "pieces")
        return self

    def switch_centres(self) -> Array | None:
        """Where the switches are drawn if they are not the lights themselves; None if the layout does not say."""
        return None

    @abstractmethod
    def edges(self, rule: PressRule) -> Edges:
        """What a press does, apart from its `lines`."""

    def lines(self, rule: PressRule) -> tuple[Array, ...]:
        """If a press advances its whole row, the row of each cell; and likewise for its column."""
        return ()

    def switch_defaults(self) -> tuple[Array, Array, Array]:
        """Before any rule of play: each switch's cost, whether it is locked, and whether it is reversible."""
        switches = len(self.switches)
        return np.ones(switches, np.int64), np.zeros(switches, bool), np.zeros(switches, bool)

    def toggles(self, rule: PressRule) -> set[str]:
        """The rule names in `toggles`, which this layout must know."""
        if rule.toggles is None:
            return {"self", "adjacent"}
        place = place_of(rule.toggles)
        if not isinstance(rule.toggles, str) or "," in rule.toggles:
            raise PuzzleError("join the rules in 'toggles' with +, as in self+adjacent", place)
        words = "".join(rule.toggles.split()).split("+")
        return {one_of(Text.at(word, place) if place else word, f"{self.kind} rule", self.rules) for word in words}

    def check_stencil(self, rule: PressRule) -> None:
        """Raise PuzzleError if the rule has a stencil that this layout cannot take. It builds no edges."""
        self.refuse(rule, "stencil")

    def refuse(self, rule: PressRule, *keys: str) -> None:
        """Raise PuzzleError if the rule sets any of these keys, which this layout has no use for."""
        for key in keys:
            value = getattr(rule, key)
            if value is not None and (key != "wrap" or written(value).lower() != "false"):
                raise PuzzleError(f"'{key}' has no meaning for a '{self.kind}' puzzle; remove it", value)


class OnCells(Layout):
    """Another layout's cells, with other switches or other edges."""

    def __init__(self, cells: Layout) -> None:
        self.kind, self.rows, self._cells = cells.kind, cells.rows, cells

    @property
    def lights(self) -> Sequence[Label]:
        return self._cells.lights

    def centres(self) -> Array | None:
        return self._cells.centres()

    def points(self) -> Array | None:
        return self._cells.points()


class Neighbourhood(Layout):
    """A layout whose only rules are `self` and `adjacent`."""

    @abstractmethod
    def adjacent(self) -> Edges:
        """An edge from each cell to each of its neighbours."""

    def edges(self, rule: PressRule) -> Edges:
        self.refuse(rule, "stencil", "wrap")
        names = self.toggles(rule)
        adjacent = self.adjacent()
        parts = [adjacent] if "adjacent" in names else []
        if "self" in names:
            # A node with a loop advances itself already, and must not do so twice.
            loops = adjacent.switch[adjacent.switch == adjacent.light] if parts else []
            cells = np.delete(np.arange(len(self.lights)), loops)
            parts.append(Edges(cells, cells, np.ones_like(cells)))
        return Edges.summed(*map(np.concatenate, zip(*parts, strict=True)))


def starts_of(lengths: Array) -> Array:
    """For runs of these lengths laid end to end, where each starts, and then where the last ends."""
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)


def require_size(nodes: float, edges: float, about: object = None) -> None:
    """Refuse a puzzle beyond the limits. Call it before building the puzzle."""
    if nodes > MOST_NODES:
        raise PuzzleError(f"the puzzle is too large: the limit is {MOST_NODES:,} lights or switches", about)
    if edges > MOST_EDGES:
        raise PuzzleError(f"the puzzle is too large: the limit is {MOST_EDGES:,} edges from switch to light", about)
