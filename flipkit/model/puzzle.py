"""A puzzle: a toggle graph, its states and its goal."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack

import numpy as np

from flipkit.model.board import Board, Notation
from flipkit.model.cube import Cube
from flipkit.model.effects import of_matrix
from flipkit.model.errors import PuzzleError, quote, suggest, written
from flipkit.model.graphs import frozen_graph
from flipkit.model.grid import Grid, Shape
from flipkit.model.hexagon import Hexagon
from flipkit.model.layout import Array, Layout
from flipkit.model.moves import Moves
from flipkit.model.network import Listed, Network, Switches, toggle_graph
from flipkit.model.problem import Problem
from flipkit.model.settings import RULES_OF_PLAY, SETTINGS, Settings, problem_from, rule_of, states_of
from flipkit.model.symbols import ANY, Symbols, listed
from flipkit.model.values import Frozen, Label, text

if TYPE_CHECKING:
    import networkx as nx
    from numpy.typing import ArrayLike

# The layouts that one value declares, by their key in a puzzle file.
SIZED: dict[str, Callable[[Any], Layout]] = {"grid": Grid, "shape": Shape, "hex": Hexagon, "cube": Cube}

Declaration = tuple[Layout, dict[str, Any]]  # a layout, and settings as they were written


class Changes(Settings, total=False):
    """What can be changed in a puzzle: its settings, its size, or its layout for a graph."""

    size: int | str | tuple[int, int]
    graph: "nx.Graph[Any]"


class Puzzle:
    """An immutable toggle puzzle.

    `Puzzle(graph)` copies a toggle graph as it stands: an edge from a switch to each of its lights, with the optional
    edge attribute `step` and node attribute `cost`. Every node is both, unless `switches` or `lights` says otherwise.
    The `from_` constructors build that graph from a layout and a rule.
    """

    def __init__(
        self,
        graph: "nx.Graph[Any]",
        *,
        switches: Iterable[Label] | None = None,
        lights: Iterable[Label] | None = None,
        **settings: Unpack[Settings],
    ) -> None:
        self._build(toggle_graph(graph, switches, lights), settings)

    @classmethod
    def from_grid(cls, size: int | str | tuple[int, int], **settings: Unpack[Settings]) -> Self:
        """A rectangle of cells: `5`, `"4x6"` or `(4, 6)`."""
        return cls._of(Grid(size), settings)

    @classmethod
    def from_shape(cls, picture: str | Sequence[str], **settings: Unpack[Settings]) -> Self:
        """The cells of a picture, in which `.` is a hole."""
        return cls._of(Shape(picture), settings)

    @classmethod
    def from_hex(cls, side: int, **settings: Unpack[Settings]) -> Self:
        """A hexagon of hexagonal cells."""
        return cls._of(Hexagon(side), settings)

    @classmethod
    def from_cube(cls, side: int, **settings: Unpack[Settings]) -> Self:
        """The six faces of a cube."""
        return cls._of(Cube(side), settings)

    @classmethod
    def from_graph(cls, graph: "nx.Graph[Any]", **settings: Unpack[Settings]) -> Self:
        """Each node is a light and a switch, adjacent to its successors."""
        return cls._of(Network(graph), settings)

    @classmethod
    def from_switches(
        cls,
        switches: Mapping[Any, Iterable[Label] | Mapping[Any, int] | str],
        *,
        lights: Iterable[Label] | None = None,
        **settings: Unpack[Settings],
    ) -> Self:
        """Each switch with a list of its lights, a mapping from light to step, or a picture such as `"xx./.x."`."""
        return cls._of(Switches(switches, lights), settings)

    @classmethod
    def from_matrix(cls, matrix: "ArrayLike", **settings: Unpack[Settings]) -> Self:
        """Steps, with a row for each light and a column for each switch. Both are labelled from 0."""
        return cls._of(Switches(*of_matrix(matrix)), settings)

    def replace(self, **changes: Unpack[Changes]) -> Self:
        """A copy with some settings changed."""
        settings = dict(self._settings)
        if "size" in changes:  # as text, a board keeps its rows, so it cannot slip into another shape
            boards = {key: settings[key] for key in ("start", "goal") if isinstance(settings.get(key), tuple)}
            settings |= {key: self._notation.write(states) for key, states in boards.items()}
        return self._of(self._declared, settings, changes)

    @classmethod
    def _of(cls, layout: Layout, settings: Mapping[str, Any], changes: Mapping[str, Any] | None = None) -> Self:
        self = cls.__new__(cls)
        self._build(*_changed(layout, dict(settings), dict(changes or {})))
        return self

    def _build(self, layout: Layout, given: Mapping[str, Any]) -> None:
        known = [setting.name for setting in SETTINGS]
        if key := next((key for key in given if key not in known), None):
            raise PuzzleError(f"unknown setting {quote(key)}; {suggest(key, known)}")
        settings = {key: value for key, value in given.items() if value is not None}
        written([rule_of(settings), settings.get("symbols")])  # read as text below, so refuse a huge number now
        self._declared, self._layout = layout, layout.under(rule_of(settings))
        self.name = str(text(settings.get("name", ""), "name"))
        self.description = str(text(settings.get("description", ""), "description"))
        states = states_of(layout, settings.get("states", 2))
        self._notation = Notation(self._layout, Symbols(int(states.max()), settings.get("symbols")), states)
        self.symbols = self._notation.symbols.names
        self.start: Board | None = self._notation.board(settings["start"], "start") if "start" in settings else None
        problem, plain_rules = problem_from(self._notation, settings)
        self._problem = problem
        self._moves = Moves(self._layout, problem.reversible)
        self.states: int | tuple[int, ...] = problem.modulus if states.min() == states.max() else tuple(states.tolist())
        self.ends, self.tie_break = "stop" if problem.stops else "wrap", problem.tie_break
        self.lit_only, self.closest = bool(plain_rules.get("lit_only")), problem.closest
        self._settings = self._as_built(settings) | plain_rules

    def _as_built(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        """The settings for `replace`, in a form that outlives the caller's own lists, and a change of symbols."""

        def kept(states: Sequence[int | None], given: object) -> object:
            if isinstance(given, Integral) or (isinstance(given, str) and self._notation.symbols.is_one(given)):
                return "?" if states[0] is None else states[0]
            return tuple(states)

        built = {key: tuple(value) if isinstance(value, list) else value for key, value in settings.items()}
        built["states"] = self.states
        if "symbols" in settings:
            built["symbols"] = self.symbols
        if self.start is not None:
            built["start"] = kept(self.start, settings["start"])
        if "goal" in settings and self.goal != "uniform":
            built["goal"] = kept(self.goal, settings["goal"])
        return built

    def _switches_where(self, mask: Array) -> list[Label]:
        return [self.switches[at] for at in np.flatnonzero(mask).tolist()]

    def __setattr__(self, name: str, value: object) -> None:
        if hasattr(self, "_settings"):
            raise AttributeError(f"a puzzle cannot be changed; use puzzle.replace({name}=...)")
        super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)

    @property
    def switches(self) -> Sequence[Label]:
        return self._layout.switches

    @property
    def lights(self) -> Sequence[Label]:
        return self._layout.lights

    @cached_property
    def costs(self) -> Mapping[Label, int]:
        return Frozen(zip(self.switches, self._problem.costs.tolist(), strict=True))

    @cached_property
    def locked(self) -> frozenset[Label]:
        return frozenset(self._switches_where(self._problem.locked))

    @cached_property
    def reversible(self) -> frozenset[Label]:
        return frozenset(self._switches_where(self._problem.reversible))

    @property
    def ordered(self) -> bool:
        """Whether the order of presses matters."""
        return self._problem.ordered

    @cached_property
    def goal(self) -> tuple[int | None, ...] | Literal["uniform"]:
        """A state for each light, or None where any will do."""
        if self._problem.uniform:
            return "uniform"
        return tuple(None if state == ANY else state for state in self._problem.goal.tolist())

    @cached_property
    def graph(self) -> "nx.DiGraph[Any]":
        """The toggle graph, frozen. It is built on first use: networkx is slow to import and large for a big grid."""
        edges = zip(*(column.tolist() for column in self._problem.edges), strict=True)
        labelled = ((self.switches[s], self.lights[i], step) for s, i, step in edges)
        return frozen_graph(self.lights, self.costs.items(), labelled)

    def __repr__(self) -> str:
        return f"<Puzzle {self.name!r}: {self._problem}>" if self.name else f"<Puzzle: {self._problem}>"

    def _repr_svg_(self) -> str | None:
        from flipkit.views.svg import preview

        return preview(self)


def declared(declaration: Declaration, changes: Mapping[str, Any]) -> Puzzle:
    """The puzzle of a file, with the changes applied before its boards are read."""
    return Puzzle._of(*declaration, changes)


# A Puzzle's attributes are promised to users for good, so the package reads the rest through these functions.


def require_puzzle(puzzle: object) -> Puzzle:
    if not isinstance(puzzle, Puzzle):
        raise PuzzleError(f"{quote(puzzle)} is not a Puzzle; get one from flipkit.load or a Puzzle constructor")
    return puzzle


def problem_of(puzzle: Puzzle) -> Problem:
    return require_puzzle(puzzle)._problem


def layout_of(puzzle: Puzzle) -> Layout:
    return require_puzzle(puzzle)._layout


def notation_of(puzzle: Puzzle) -> Notation:
    return require_puzzle(puzzle)._notation


def declaration_of(puzzle: Puzzle) -> Declaration:
    return require_puzzle(puzzle)._declared, dict(puzzle._settings)


def rules_of(puzzle: Puzzle) -> dict[str, Any]:
    """The plain value of each rule of play that is not at its default, by its name in Python."""
    settings = require_puzzle(puzzle)._settings
    return {rule.name: settings[rule.name] for rule in RULES_OF_PLAY if settings.get(rule.name)}


def moves_of(puzzle: Puzzle) -> Moves:
    return require_puzzle(puzzle)._moves


def zero_is_lit(puzzle: Puzzle) -> bool:
    """Whether state 0 is drawn bright: in a game of Flip, and where the symbols stand for white and black."""
    return len(puzzle.symbols) == 2 and (layout_of(puzzle).zero_is_lit or puzzle.symbols == ("w", "b"))


def _changed(layout: Layout, settings: dict[str, Any], changes: dict[str, Any]) -> Declaration:
    """The layout and settings after the changes, less whatever those displace."""
    if "costs" in changes and isinstance(layout, Listed):
        layout = layout.without_costs()
    if "graph" in changes:
        layout = Network(changes.pop("graph"))
        settings |= {"wrap": None, "stencil": None}
    if "size" in changes:
        layout = layout.resized(changes.pop("size"))
    if changes.get("toggles") is not None or changes.get("stencil") is not None:
        settings |= {"toggles": None, "stencil": None}
    if "states" in changes and settings.get("symbols") is not None:
        states = states_of(layout, 2 if changes["states"] is None else changes["states"])
        if len(listed(settings["symbols"])) != states.max():
            settings["symbols"] = None
    return layout, settings | changes
