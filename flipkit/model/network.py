"""The layouts that list their edges: `graph`, where a node is light and switch, and `switches`."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import copy
from typing import TYPE_CHECKING, Any

import numpy as np

from flipkit.model.errors import PuzzleError, quote
from flipkit.model.frozen import Frozen
from flipkit.model.graphs import node_costs, require_graph, step_of, steps
from flipkit.model.labels import Label, cell_of, name_of
from flipkit.model.layout import Edges, Layout, Names, Neighbourhood, OnCells, PressRule, require_size
from flipkit.model.switch_effects import of_pictures
from flipkit.model.values import items, mapping

if TYPE_CHECKING:
    import networkx as nx


class Listed(Layout):
    """A layout that lists its edges. If they came from a graph, so may some costs."""

    node_costs: Mapping[Label, Any] = Frozen(())

    def without_costs(self) -> "Listed":
        layout = copy(self)
        layout.node_costs = {}
        return layout


class Network(Listed, Neighbourhood):
    """A graph whose nodes are adjacent to their successors."""

    kind = "graph"

    def __init__(self, graph: "nx.Graph[Any]", about: object = None) -> None:
        require_graph(graph)
        if not graph:
            raise PuzzleError("the graph has no nodes", about)
        require_size(len(graph), sum(map(len, graph.adj.values())), about)
        self._nodes = tuple(graph)
        self.light_names.require_distinct()
        position = {node: index for index, node in enumerate(graph)}
        self._adjacent = _edges((position[node], position[other], step) for node, other, step in steps(graph))
        self.node_costs = node_costs(graph)
        # The generator and its arguments, as a puzzle file would give them, if the graph came from one.
        self.recipe: dict[str, Any] | None = getattr(graph, "recipe", None)

    @property
    def lights(self) -> Sequence[Label]:
        return self._nodes

    def adjacent(self) -> Edges:
        return self._adjacent


class Switches(Listed):
    """Switches that each list or draw their lights. Lights named like the cells of a rectangle form a grid."""

    kind = "switches"

    def __init__(self, switches: object, lights: object = None) -> None:
        declared = mapping(switches, "switches")
        value_types = set(map(type, declared.values()))  # quicker than a test of each of many values
        if any(issubclass(kind, str) for kind in value_types):
            declared, lights = of_pictures(declared, lights)
        effects = [_effect(switch, effect) for switch, effect in declared.items()]
        named = [light for effect, _ in effects for light in effect]
        self._switches = tuple(each_once(declared, "in 'switches'"))
        if lights is None:
            self._lights = tuple(dict.fromkeys(map(label_of, named)))
        else:
            self._lights = tuple(each_once(items(lights, "lights"), "in 'lights'"))
        if not self._lights:
            raise PuzzleError("the puzzle has no lights; list some under a switch, as in 'a: [x, y]'", switches)
        require_size(max(len(self._lights), len(effects)), len(named), switches)
        self._arrange_as_grid()
        self.light_names.require_distinct()
        self._edges = Edges.summed(
            np.repeat(np.arange(len(effects)), [len(effect) for effect, _ in effects]),
            np.array(self._positions(named), np.int32),
            np.array([step for _, steps in effects for step in steps], np.int32),
        )
        # Edges were merged, so some switch names a light twice. Find it, for the message.
        if len(self._edges.light) < len(named):
            for switch, (effect, _) in zip(declared, effects, strict=True):
                spelled = (self._lights[self.light_names.find(light)] for light in effect)
                each_once(spelled, f"under switch {quote(name_of(switch))}", effect)

    def _positions(self, named: list[Any]) -> list[int]:
        """The position of each named light. Most are spelled exactly, and skip the slower `find`."""
        known = {name: position for position, name in enumerate(self.light_names)}
        found = [known.get(light) if isinstance(light, str) else None for light in named]
        return [
            self.light_names.find(light) if position is None else position
            for light, position in zip(named, found, strict=True)
        ]

    def _arrange_as_grid(self) -> None:
        """If the lights are named as all the cells of a rectangle, put them in reading order and give them rows."""
        if not cell_of(name_of(self._lights[0])):
            return
        cells = {cell: light for light in self._lights if (cell := cell_of(name_of(light)))}
        if len(cells) == len(self._lights):
            rows, columns = map(max, zip(*cells, strict=True))
            if rows * columns == len(cells):
                self._lights = tuple(cells[cell] for cell in sorted(cells))
                self.rows = [b"\1" * columns] * rows

    @property
    def lights(self) -> Sequence[Label]:
        return self._lights

    @property
    def switches(self) -> Sequence[Label]:
        return self._switches

    def edges(self, rule: PressRule) -> Edges:
        self.refuse(rule, "toggles", "stencil", "wrap")
        return self._edges


class Rewired(OnCells, Listed):
    """Another layout's cells, with the edges of a toggle graph on them. `adjacent` takes those as they stand."""

    def __init__(self, cells: Layout, graph: "nx.Graph[Any]") -> None:
        super().__init__(cells)
        self._network = Network(graph)
        self.node_costs = self._network.node_costs
        if list(self._network.light_names) != list(cells.light_names):
            raise PuzzleError(f"the nodes are not the cells of the {cells.kind}; export the puzzle again")

    def resized(self, size: object) -> Layout:
        raise PuzzleError("an exported puzzle lists its edges, so its size is fixed; change the original", size)

    def under(self, rule: PressRule) -> Layout:
        if rule.pieces is not None:
            raise PuzzleError("an exported puzzle lists its edges, so it takes no pieces; change the original")
        return self

    def edges(self, rule: PressRule) -> Edges:
        return self._network.edges(rule)


def toggle_graph(graph: "nx.Graph[Any]", switches: Iterable[Label] | None, lights: Iterable[Label] | None) -> Switches:
    """The layout of a toggle graph as it stands."""
    require_graph(graph)
    nodes = Names(list(graph), "node")
    nodes.require_distinct()

    def chosen(names: Iterable[Label] | None, what: str) -> list[Label]:
        if names is None:
            return list(graph)
        return [nodes.labels[nodes.find(name)] for name in items(names, what)]

    switches = chosen(switches, "switches")
    lights = chosen(lights, "lights")
    effects: dict[Label, dict[Label, int]] = {switch: {} for switch in switches}
    for node, other, step in steps(graph):
        if node in effects:
            effects[node][other] = step
        elif graph.is_directed() or other not in effects:
            raise PuzzleError(f"an edge leaves {quote(name_of(node))}, which is no switch; add it to switches=")
    layout = Switches(effects, lights)
    layout.node_costs = node_costs(graph)
    if strays := [node for node in layout.node_costs if node not in effects]:
        raise PuzzleError(f"{quote(name_of(strays[0]))} has a cost, but is no switch; remove the cost")
    return layout


def label_of(given: Any) -> Label:
    """A name read from a file becomes a plain string, or a cell's row and column; other labels stay as they are."""
    # Text from a file or a flag is a subclass of str that remembers its place.
    if isinstance(given, str) and type(given) is not str and given:
        return cell_of(given) or str(given)
    if given is None or not _is_hashable(given) or given == "":
        raise PuzzleError(f'{quote(given)} is not a name; write a word, or a cell as "2,3"', given)
    label: Label = given
    return label


def _is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def each_once(given: Iterable[Any], where: str, about: object = None) -> list[Label]:
    """The labels of the given names, none of which may come twice."""
    seen: dict[str, Label] = {}
    for item in given:
        label = label_of(item)
        name = label if type(label) is str else name_of(label)
        if name in seen:
            mend = 'write a cell in quotes, as in "1,1"' if name.isdigit() else "name it once"
            raise PuzzleError(f"{quote(name)} stands twice {where}; {mend}", about or item)
        seen[name] = label
    return list(seen.values())


def _effect(switch: Label, effect: Any) -> tuple[Collection[Any], list[int]]:
    """A switch's lights, and their steps."""
    if not isinstance(effect, list):
        if isinstance(effect, Mapping):
            return effect, list(map(step_of, effect.values()))
        effect = items(effect, f"the lights of switch {quote(name_of(switch))}")
    return effect, [1] * len(effect)


def _edges(triples: Iterable[tuple[int, int, int]]) -> Edges:
    return Edges.summed(*np.fromiter(triples, np.dtype((np.int32, 3))).T)
