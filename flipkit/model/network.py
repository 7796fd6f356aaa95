"""The layouts that list their edges: `graph`, where a node is light and switch, and `switches`."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from flipkit.model.errors import PuzzleError, quote
from flipkit.model.layout import MOST_STEP, Array, Edges, Layout, Names, Neighbourhood, Rule, require_size
from flipkit.model.values import Label, cell_of, items, mapping, name_of, whole_number

if TYPE_CHECKING:
    import networkx as nx


class Network(Neighbourhood):
    """A graph whose nodes are adjacent to their successors."""

    kind = "graph"

    def __init__(self, graph: "nx.Graph[Any]", about: object = None) -> None:
        require_graph(graph)
        if not graph:
            raise PuzzleError("the graph has no nodes", about)
        require_size(len(graph), sum(map(len, graph.adj.values())), about)
        self._nodes = tuple(graph)
        self.light_names.require_distinct()
        position = {node: at for at, node in enumerate(graph)}
        self._adjacent = _edges(
            (position[node], position[other], _step(data.get("step", 1)))
            for node, neighbours in graph.adjacency()
            for other, data in neighbours.items()
        )

    @property
    def lights(self) -> Sequence[Label]:
        return self._nodes

    def adjacent(self) -> Edges:
        return self._adjacent


class Switches(Layout):
    """Switches that each list their lights. Lights named like the cells of a rectangle form a grid."""

    kind = "switches"

    def __init__(self, switches: object, lights: object = None) -> None:
        effects = [_effect(switch, effect) for switch, effect in mapping(switches, "switches").items()]
        self._switches = tuple(map(label_of, mapping(switches, "switches")))
        if lights is None:
            named = (label_of(light) for effect in effects for light, _ in effect)
            self._lights = tuple(dict.fromkeys(named))
        else:
            self._lights = tuple(map(label_of, each_once(items(lights, "lights"), "in 'lights'")))
        if not self._lights:
            raise PuzzleError("the puzzle has no lights; list some under a switch, as in 'a: [x, y]'", switches)
        require_size(max(len(self._lights), len(effects)), sum(map(len, effects)), switches)
        self._arrange()
        self.light_names.require_distinct()
        each_once(mapping(switches, "switches"), "in 'switches'")
        find = self.light_names.find
        self._edges = _edges((at, find(light), step) for at, effect in enumerate(effects) for light, step in effect)

    def _arrange(self) -> None:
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

    def edges(self, rule: Rule) -> Edges:
        self.refuse(rule, "toggles", "stencil", "wrap")
        return self._edges


class Rewired(Layout):
    """Another layout's cells, with the edges of a toggle graph on them. `adjacent` takes those as they stand."""

    def __init__(self, cells: Layout, graph: "nx.Graph[Any]") -> None:
        self.kind, self.rows, self._cells = cells.kind, cells.rows, cells
        self._network = Network(graph)
        if list(self._network.light_names) != list(cells.light_names):
            raise PuzzleError(f"the nodes are not the cells of the {cells.kind}; export the puzzle again")

    @property
    def lights(self) -> Sequence[Label]:
        return self._cells.lights

    def centres(self) -> Array | None:
        return self._cells.centres()

    def resized(self, size: object) -> Layout:
        raise PuzzleError("an exported puzzle lists its edges, so its size is fixed; change the original", size)

    def edges(self, rule: Rule) -> Edges:
        return self._network.edges(rule)


def toggle_graph(graph: "nx.Graph[Any]", switches: Iterable[Label] | None, lights: Iterable[Label] | None) -> Switches:
    """The layout of a toggle graph as it stands."""
    require_graph(graph)
    if graph.is_multigraph():
        raise PuzzleError("a toggle graph has one edge from a switch to a light; add up parallel edges in its 'step'")
    nodes = Names(list(graph), "node")
    nodes.require_distinct()
    switches = list(graph) if switches is None else [nodes.labels[nodes.find(n)] for n in items(switches, "switches")]
    lights = list(graph) if lights is None else [nodes.labels[nodes.find(node)] for node in items(lights, "lights")]
    effects = {s: {light: data.get("step", 1) for light, data in graph[s].items()} for s in switches}
    if graph.is_directed() and (strays := [node for node in graph if graph[node] and node not in effects]):
        raise PuzzleError(f"an edge leaves {quote(name_of(strays[0]))}, which is no switch; add it to switches=")
    return Switches(effects, lights)


def require_graph(graph: object) -> None:
    import networkx as nx

    if not isinstance(graph, nx.Graph):
        raise PuzzleError(f"expected a networkx graph, not {quote(type(graph).__name__)}")


def label_of(given: Any) -> Label:
    """A name read from a file becomes a plain string, or a cell's row and column; other labels stay as they are."""
    if not isinstance(given, Hashable) or given == "":
        raise PuzzleError(f'{quote(given)} is not a name; write a word, or a cell as "2,3"', given)
    if isinstance(given, str) and type(given) is not str:
        return cell_of(given) or str(given)
    return given


def each_once(labels: Iterable[Any], where: str) -> list[Any]:
    seen: dict[str, Any] = {}
    for label in labels:
        name = name_of(label_of(label))
        if name in seen:
            mend = 'write a cell in quotes, as in "1,1"' if name.isdigit() else "name it once"
            raise PuzzleError(f"{quote(name)} stands twice {where}; {mend}", label)
        seen[name] = label
    return list(seen.values())


def _effect(switch: Label, effect: Any) -> list[tuple[Any, int]]:
    where = f"switch {quote(name_of(switch))}"
    if isinstance(effect, Mapping):
        return [(light, _step(effect[light])) for light in each_once(effect, f"under {where}")]
    return [(light, 1) for light in each_once(items(effect, f"the lights of {where}"), f"under {where}")]


def _step(step: object) -> int:
    return 1 if type(step) is int and step == 1 else whole_number(step, "a step", -MOST_STEP, MOST_STEP)


def _edges(triples: Iterable[tuple[int, int, int]]) -> Edges:
    return Edges.summed(*np.fromiter(triples, np.dtype((np.int32, 3))).T)
