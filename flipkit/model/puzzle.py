"""The public Puzzle."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack

import numpy as np

from flipkit.model.board import Board, BoardLike, Notation
from flipkit.model.cube import Cube
from flipkit.model.declaration import Changes, Declaration, with_changes
from flipkit.model.errors import PuzzleError, quote, suggest, written
from flipkit.model.frozen import Frozen, frozen
from flipkit.model.functions import UserFunction
from flipkit.model.graphs import frozen_graph
from flipkit.model.grid import Grid, Shape
from flipkit.model.hexagon import hexagonal
from flipkit.model.labels import Label
from flipkit.model.layout import Array, Layout
from flipkit.model.moves import GivenPresses, Moves
from flipkit.model.network import Network, Switches, toggle_graph
from flipkit.model.pieces import Pieces
from flipkit.model.problem import Problem
from flipkit.model.rulebook import RULE_TESTS, played
from flipkit.model.settings import RULES_OF_PLAY, SETTINGS, Setting, Settings, problem_from, rule_of, states_of
from flipkit.model.switch_effects import of_matrix
from flipkit.model.symbols import ANY, Symbols
from flipkit.model.tiles import Tiled
from flipkit.model.values import picture, text, truth

if TYPE_CHECKING:
    import networkx as nx

MOST_MATRIX_ENTRIES = 100_000_000


class Puzzle:
    """An immutable toggle puzzle: lights, the switches that advance them, and the rules of play.

    `Puzzle(graph)` copies a toggle graph as it stands. The `from_` constructors build that graph from a layout and a
    rule. Every constructor takes the settings below as keywords, and `None` stands for a setting's default.

    Args:
        graph: A networkx graph with an edge from each switch to each of its lights. The edge attribute `step` and the
            node attribute `cost` are both 1 by default.
        switches: The nodes that are switches, in order. By default, all are.
        lights: The nodes that are lights, in order. By default, all are.
        **settings: Any of the following.

    Keyword Args:
        toggles: What a press advances, as rules joined by `+`. The default is "self+adjacent". A grid or shape also
            has "diagonal", "knight", "row", "column" and "lines". Not for a puzzle that lists its switches.
        stencil: Instead of `toggles` on a grid or shape, a picture of the steps, centred on the pressed cell.
        pieces: Instead of either, pictures that may be put down wherever they fit, such as `{"hook": "xx/x."}`. Each
            place is a switch, labelled like `"hook@2,3"`. In other settings, a piece's name stands for all its places.
        tiles: For a picture, each character's own "toggles" or "stencil", "cost", "locked" and "reversible", as in
            `{"o": {}, "x": {"toggles": "self+diagonal", "cost": 2}}`.
        wrap: Whether the edges of a grid or shape meet: True, False, "horizontal" or "vertical".
        states: From 2 (the default) to 65,536: one number, a list in light order, or a mapping by light.
        symbols: A symbol for each state, from 0. The default is digits.
        zero_is_lit: Whether state 0 is the brightest in drawings and pictures. By default, only for the symbols "wb".
        start: The board to solve when no other is given.
        goal: A board in which None or "?" is any state, or "uniform" for all lights equal. The default is all 0.
        costs: The cost of a press, from 1 (the default) to a million: a mapping by switch, or a list in switch order.
        locked: The switches that may not be pressed.
        reversible: The switches that can also be pressed backward, or True for all.
        ends: "wrap" (the default), or "stop" to forbid a press that takes a light past its first or last state.
        lit_only: Whether a switch can be pressed only while the light of the same name is not 0.
        when: A mapping from switch to the condition for pressing it, such as `{"a": 1, "b": [0, 2]}`, in which every
            light must be in one of its states. With a list of conditions, any one will do.
        avoid: A list of boards that must never come up. In them, None or "?" is any state.
        quotas: A list of limits on numbers of presses, such as `{"each": "row", "at_most": 2}`. Each has "at_least",
            "at_most", both, or "exactly". It counts its "switches" together, or all if it names none; or with "each",
            every "switch", "row", "column" or "piece" apart.
        require: A list of requirements on the answer's counts, such as `"a + 2*b <= 3"`. In this list, in `when` and
            in `avoid`, an entry may also be a function, which is given a mapping of the counts or of the board.
        closest: Whether to miss the fewest lights when the goal is out of reach.
        tie_break: How to choose among cheapest solutions: "presses" (the default), "counts" or "any".
        name: The puzzle's name.
        description: Some words about it.

    Attributes:
        switches: The labels of the switches, in order.
        lights: The labels of the lights, in the order of a board's states.
        graph: The toggle graph, as a frozen `networkx.DiGraph`.
        states: The number of states, or a tuple with one for each light if they differ.
        symbols: The symbol of each state.
        start: The starting `Board`, or None.
        goal: "uniform", or a tuple with a state for each light and None where any will do.
        costs: The cost of a press of each switch.
        locked: The set of locked switches.
        reversible: The set of switches that can be pressed backward.
        ordered: Whether the order of presses matters.
        matrix: A read-only array of the steps, with a row for each light and a column for each switch.
        rules: The names of the rules that it uses, such as "costs". A `Backend` must handle each.
        quotas, when, avoid, require, pieces, tiles: Those settings in a form that `replace` takes; empty if unused.
        ends, lit_only, closest, tie_break, name, description: The settings of those names.

    Any other attribute is flipkit's own, and may change in any release.

    Raises:
        PuzzleError: If the graph or a setting is invalid, or the puzzle is too large.

    Example:
        >>> import networkx as nx
        >>> graph = nx.DiGraph([("a", "x"), ("a", "y"), ("b", "y")])
        >>> puzzle = flipkit.Puzzle(graph, switches=["a", "b"], lights=["x", "y"])
        >>> flipkit.solve(puzzle, [1, 0]).presses
        ('a', 'b')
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
        """Make a puzzle on a rectangle of cells, each labelled `(row, column)` from 1.

        Args:
            size: The side of a square, such as `5`, or rows and columns, such as `"4x6"` or `(4, 6)`.
            **settings: The rules of play; see `Puzzle`.

        Returns:
            The puzzle. By default, a press advances its own cell and the four beside it.

        Raises:
            PuzzleError: If the size or a setting is invalid.

        Example:
            >>> flipkit.Puzzle.from_grid("4x6", states=3)
            <Puzzle: 24 lights, 24 switches, 3 states>
        """
        return cls._of(Grid(size), settings)

    @classmethod
    def from_shape(cls, picture: str | Sequence[str], **settings: Unpack[Settings]) -> Self:
        """Make a puzzle on a grid with holes.

        Args:
            picture: The rows, as a list or as one string with `/` or line breaks between them. A `.` is a hole, and
                any other character is a cell.
            **settings: The rules of play; see `Puzzle`.

        Returns:
            The puzzle, with cells labelled `(row, column)` from 1.

        Raises:
            PuzzleError: If the rows are uneven, there is no cell, or a setting is invalid.

        Example:
            >>> flipkit.Puzzle.from_shape("xx/.x").lights
            ((1, 1), (1, 2), (2, 2))
        """
        return cls._of(Shape(picture), settings)

    @classmethod
    def from_hex(cls, side: int | str | Sequence[str], **settings: Unpack[Settings]) -> Self:
        """Make a puzzle on hexagonal cells.

        Args:
            side: The number of cells along each side of a hexagon. Or a picture as for `from_shape`, in which spaces
                are ignored and every second row sits half a cell to the right.
            **settings: The rules of play; see `Puzzle`.

        Returns:
            The puzzle, with cells labelled `(row, position in the row)` from 1. In a picture, holes count.

        Raises:
            PuzzleError: If the side or a setting is invalid.

        Example:
            >>> len(flipkit.Puzzle.from_hex(3).lights)
            19
        """
        return cls._of(hexagonal(side), settings)

    @classmethod
    def from_cube(cls, side: int, **settings: Unpack[Settings]) -> Self:
        """Make a puzzle on the six faces of a cube, with cells adjacent across its edges.

        Args:
            side: The number of cells along each edge.
            **settings: The rules of play; see `Puzzle`.

        Returns:
            The puzzle, with cells labelled `(face, row, column)`. The faces are U, L, F, R, B and D.

        Raises:
            PuzzleError: If the side or a setting is invalid.

        Example:
            >>> flipkit.Puzzle.from_cube(2).lights[:2]
            (('U', 1, 1), ('U', 1, 2))
        """
        return cls._of(Cube(side), settings)

    @classmethod
    def from_graph(cls, graph: "nx.Graph[Any]", **settings: Unpack[Settings]) -> Self:
        """Make a puzzle in which each node of a graph is both a light and a switch.

        Args:
            graph: A networkx graph. The edge attribute `step` and the node attribute `cost` count.
            **settings: The rules of play; see `Puzzle`.

        Returns:
            The puzzle. By default, a press advances its own node and its neighbours, or successors if directed.

        Raises:
            PuzzleError: If the graph is empty, or an attribute or a setting is invalid.

        Example:
            >>> import networkx as nx
            >>> flipkit.solve(flipkit.Puzzle.from_graph(nx.path_graph(3)), [1, 1, 1]).presses
            (1,)
        """
        return cls._of(Network(graph), settings)

    @classmethod
    def from_switches(
        cls,
        switches: Mapping[Any, Iterable[Label] | Mapping[Any, int] | str],
        *,
        lights: Iterable[Label] | None = None,
        **settings: Unpack[Settings],
    ) -> Self:
        """Make a puzzle by saying what each switch does.

        Args:
            switches: For each switch, a list of its lights, a mapping from light to step, or a picture of the whole
                board such as `"xx./.x."`.
            lights: The lights in board order. By default they come as first named. Not for use with pictures.
            **settings: The rules of play; see `Puzzle`.

        Returns:
            The puzzle.

        Raises:
            PuzzleError: If a name is unknown or repeated, or a step, picture or setting is invalid.

        Example:
            >>> flipkit.Puzzle.from_switches({"dial": {"lamp": 2}, "button": ["lamp", "fan"]}, states=6).lights
            ('lamp', 'fan')
        """
        return cls._of(Switches(switches, lights), settings)

    @classmethod
    def from_matrix(cls, matrix: Any, **settings: Unpack[Settings]) -> Self:
        """Make a puzzle from its matrix of steps.

        Args:
            matrix: Whole numbers, with a row for each light and a column for each switch. A SciPy sparse matrix is
                never made dense.
            **settings: The rules of play; see `Puzzle`.

        Returns:
            The puzzle, with lights and switches both labelled from 0.

        Raises:
            PuzzleError: If the matrix is not a rectangle of whole numbers, or a setting is invalid.

        Example:
            >>> flipkit.solve(flipkit.Puzzle.from_matrix([[1, 0], [1, 1]]), [1, 0]).presses
            (0, 1)
        """
        return cls._of(Switches(*of_matrix(matrix)), settings)

    def replace(self, **changes: Unpack[Changes]) -> Self:
        """Make a copy of the puzzle with some settings changed.

        Args:
            **changes: Any of the settings of `Puzzle`, where None restores the default; a new `size` for a grid,
                hexagon or cube; or a networkx `graph` to take the place of the layout.

        Returns:
            The new puzzle.

        Raises:
            PuzzleError: If a change is invalid, or a setting that is kept, such as the start, does not fit it.

        Example:
            >>> flipkit.Puzzle.from_grid(5).replace(size=3, states=4)
            <Puzzle: 9 lights, 9 switches, 4 states>
        """
        settings = dict(self._settings)
        for key in "pieces", "tiles":
            if isinstance(changes.get(key), Mapping) and not changes.get(key):
                changes[key] = None
        if "size" in changes:  # as text, a board keeps its rows, so it cannot slip into another shape
            boards = {key: settings[key] for key in ("start", "goal") if isinstance(settings.get(key), tuple)}
            settings |= {key: self.notation.write(states) for key, states in boards.items()}
        return self._of(self._declared, settings, changes)

    @classmethod
    def _of(cls, layout: Layout, settings: Mapping[str, Any], changes: Mapping[str, Any] | None = None) -> Self:
        self = cls.__new__(cls)
        self._build(*with_changes(layout, dict(settings), dict(changes or {})))
        return self

    def _build(self, layout: Layout, given: Mapping[str, Any]) -> None:
        """Check the settings and set every attribute. `_settings` is set last, which freezes the puzzle."""
        known = [setting.name for setting in SETTINGS]
        if key := next((key for key in given if key not in known), None):
            raise PuzzleError(f"unknown setting {quote(key)}; {suggest(key, known)}")
        settings = {key: value for key, value in given.items() if value is not None}
        rule = rule_of(settings)
        written([rule, settings.get("symbols")])  # this refuses a number that is too long to be read as text below
        self._declared = layout
        self.layout = layout.under(rule) if rule.tiles is None else Tiled(layout, rule)
        self.name = str(text(settings.get("name", ""), "name"))
        self.description = str(text(settings.get("description", ""), "description"))
        states = states_of(layout, settings.get("states", 2))
        self.notation = Notation(self.layout, Symbols(int(states.max()), settings.get("symbols")), states)
        self.symbols = self.notation.symbols.names
        self.zero_is_lit = truth(settings.get("zero_is_lit", self.symbols == ("w", "b")), "zero-is-lit")
        self.start: Board | None = self.notation.board(settings["start"], "start") if "start" in settings else None
        problem, plain_rules = problem_from(self.notation, settings)
        self.problem: Problem = problem
        self.moves = Moves(self.layout, problem.reversible)
        self.states: int | tuple[int, ...] = problem.modulus if states.min() == states.max() else tuple(states.tolist())
        self.ends = "stop" if problem.stops else "wrap"
        self.tie_break = problem.tie_break
        self.lit_only = bool(plain_rules.get("lit_only"))
        self.closest = problem.closest
        self._settings = self._settings_to_keep(settings) | plain_rules

    def _settings_to_keep(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        """Copy the settings for `replace`, so that they survive a change of symbols or edits to the caller's lists."""

        def kept(states: Sequence[int | None], given: object) -> object:
            """A board that was given as one value stays one value, so that it fills a layout of any size."""
            if self.notation.is_one_value(given):
                return "?" if states[0] is None else states[0]
            return tuple(states)

        built = {key: tuple(value) if isinstance(value, list) else value for key, value in settings.items()}
        built["states"] = self.states
        if isinstance(self.layout, Pieces):
            built["pieces"] = {piece.name: piece.drawing for piece in self.layout.listed}
        if isinstance(self.layout, Tiled):
            built["tiles"] = {character: tile.plain for character, tile in self.layout.tiles.items()}
        if isinstance(settings.get("stencil"), list | tuple | np.ndarray):
            built["stencil"] = tuple(picture(settings["stencil"], "stencil"))
        if "zero_is_lit" in settings:
            built["zero_is_lit"] = self.zero_is_lit
        if "symbols" in settings:
            built["symbols"] = self.symbols
        if self.start is not None:
            built["start"] = kept(self.start, settings["start"])
        if "goal" in settings and self.goal != "uniform":
            built["goal"] = kept(self.goal, settings["goal"])
        return built

    def play(self, board: BoardLike, presses: GivenPresses) -> Board:
        """Make some presses.

        Args:
            board: The board to begin from, in any form that `solve` takes.
            presses: The switches to press, a mapping from switch to count (unless the puzzle is ordered), or the text
                of an answer.

        Returns:
            The board that they leave. It need not be the goal, and more presses may follow.

        Raises:
            PuzzleError: If an argument is invalid, or a press cannot be made. The message says which, and why.

        Example:
            >>> print(flipkit.Puzzle.from_grid("1x3").play("000", [(1, 1)]))
            110
        """
        from flipkit.formats.claims import presses_of

        leaves, fault = played(self, self.notation.board(board), presses_of(self, presses).runs)
        if fault:
            raise PuzzleError(fault)
        return leaves

    def _switches_where(self, mask: Array) -> list[Label]:
        return [self.switches[switch] for switch in np.flatnonzero(mask).tolist()]

    def __setattr__(self, name: str, value: object) -> None:
        if hasattr(self, "_settings"):
            raise AttributeError(f"a puzzle cannot be changed; use puzzle.replace({name}=...)")
        super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)

    @property
    def switches(self) -> Sequence[Label]:
        return self.layout.switches

    @property
    def lights(self) -> Sequence[Label]:
        return self.layout.lights

    @cached_property
    def costs(self) -> Mapping[Label, int]:
        return Frozen(zip(self.switches, self.problem.costs.tolist(), strict=True))

    @cached_property
    def locked(self) -> frozenset[Label]:
        return frozenset(self._switches_where(self.problem.locked))

    @cached_property
    def reversible(self) -> frozenset[Label]:
        return frozenset(self._switches_where(self.problem.reversible))

    @property
    def ordered(self) -> bool:
        """Whether the order of presses matters."""
        return self.problem.ordered

    @cached_property
    def goal(self) -> tuple[int | None, ...] | Literal["uniform"]:
        """A state for each light, or None where any will do."""
        if self.problem.uniform:
            return "uniform"
        return tuple(None if state == ANY else state for state in self.problem.goal.tolist())

    @cached_property
    def graph(self) -> "nx.DiGraph[Any]":
        """The toggle graph, frozen. It is built on first use: networkx is slow to import and large for a big grid."""
        edges = zip(*(column.tolist() for column in self.problem.edges), strict=True)
        labelled = ((self.switches[s], self.lights[i], step) for s, i, step in edges)
        return frozen_graph(self.lights, self.costs.items(), labelled)

    @cached_property
    def matrix(self) -> Array:
        """The steps, with a row for each light and a column for each switch."""
        if (entries := self.problem.lights * self.problem.switches) > MOST_MATRIX_ENTRIES:
            found = f"the matrix would have {entries:,} entries, and the limit is {MOST_MATRIX_ENTRIES:,}"
            raise PuzzleError(f"{found}; `graph` has the same steps as edges")
        matrix = self.problem.matrix()
        matrix.setflags(write=False)
        return matrix

    @cached_property
    def quotas(self) -> Sequence[Mapping[str, Any]]:
        return tuple(map(frozen, self._settings.get("quotas", ())))

    @cached_property
    def when(self) -> Mapping[str, Any]:
        return Frozen((name, frozen(conditions)) for name, conditions in self._settings.get("when", {}).items())

    @cached_property
    def avoid(self) -> Sequence[Any]:
        return tuple(map(frozen, self._settings.get("avoid", ())))

    @cached_property
    def require(self) -> Sequence[str | UserFunction]:
        return tuple(self._settings.get("require", ()))

    @cached_property
    def pieces(self) -> Mapping[str, str]:
        return Frozen(self._settings.get("pieces", {}).items())

    @cached_property
    def tiles(self) -> Mapping[str, Mapping[str, Any]]:
        return Frozen((character, frozen(tile)) for character, tile in self._settings.get("tiles", {}).items())

    @cached_property
    def rules(self) -> frozenset[str]:
        """What the puzzle uses beyond plain wrapping lights and a full goal."""
        return frozenset(name for name, is_used in RULE_TESTS.items() if is_used(self))

    @property
    def declaration(self) -> Declaration:
        """The layout as it was declared, and the settings. `layout` also has the switches of pieces or lines."""
        return self._declared, dict(self._settings)

    @property
    def rule_values(self) -> dict[str, Any]:
        """The plain value of each rule of play that is not at its default, by its name in Python."""
        return {rule.name: self._settings[rule.name] for rule in RULES_OF_PLAY if self._settings.get(rule.name)}

    @property
    def constraints(self) -> list[Setting]:
        """The rules that may be why a board is unsolvable."""
        return [rule for rule in RULES_OF_PLAY if rule.constraint and self._settings.get(rule.name)]

    def __repr__(self) -> str:
        return f"<Puzzle {self.name!r}: {self.problem}>" if self.name else f"<Puzzle: {self.problem}>"

    def _repr_svg_(self) -> str | None:
        from flipkit.views.svg import preview

        return preview(self)


def declared(declaration: Declaration, changes: Mapping[str, Any]) -> Puzzle:
    """The puzzle of a file, with the changes applied before its boards are read."""
    return Puzzle._of(*declaration, changes)


def midway(puzzle: Puzzle, runs: list[tuple[int, int]]) -> Puzzle:
    """The puzzle for the rest of a game in which each of these moves has been made so many times."""
    rest = copy(puzzle)
    vars(rest)["problem"] = puzzle.problem.after(runs)
    return rest


def require_puzzle(puzzle: object) -> Puzzle:
    if not isinstance(puzzle, Puzzle):
        raise PuzzleError(f"{quote(puzzle)} is not a Puzzle; get one from flipkit.load or a Puzzle constructor")
    return puzzle


def nodes_of(puzzle: Puzzle) -> int:
    """The number of lights or of switches, whichever is greater. Limits on size go by it."""
    return max(len(puzzle.lights), len(puzzle.switches))
