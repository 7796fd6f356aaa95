"""Reading steps and costs from networkx graphs, and building a puzzle's own read-only graph.

An attribute that bears on the puzzle is either used or refused, and never silently ignored.
"""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NoReturn

from flipkit.model.errors import PuzzleError, quote
from flipkit.model.labels import Label, name_of
from flipkit.model.layout import MOST_STEP
from flipkit.model.values import unfloated, whole_number

if TYPE_CHECKING:
    import networkx as nx


def require_graph(graph: object) -> None:
    import networkx as nx

    if not isinstance(graph, nx.Graph):
        raise PuzzleError(f"expected a networkx graph, not {quote(type(graph).__name__)}")


def step_of(step: object) -> int:
    if type(step) is int and -MOST_STEP <= step <= MOST_STEP:
        return step
    return whole_number(unfloated(step), "a step", -MOST_STEP, MOST_STEP)


def steps(graph: "nx.Graph[Any]") -> Iterator[tuple[Label, Label, int]]:
    """Each node, successor and step. Parallel edges count once."""
    is_multigraph = graph.is_multigraph()
    for node, neighbours in graph.adjacency():
        for other, data in neighbours.items():
            found = set()
            for edge in data.values() if is_multigraph else (data,):
                if "cost" in edge:
                    raise PuzzleError(f"the edge {_between(node, other)} has a 'cost'; put it on the switch's node")
                found.add(step_of(edge.get("step", 1)))
            if len(found) > 1:
                raise PuzzleError(f"the edges {_between(node, other)} have different steps; keep one")
            yield node, other, found.pop()


def _between(node: Label, other: Label) -> str:
    return f"from {quote(name_of(node))} to {quote(name_of(other))}"


def node_costs(graph: "nx.Graph[Any]") -> dict[Label, Any]:
    """The costs that the nodes give. A node that gives a step or another setting is refused."""
    for node, data in graph.nodes.items():
        if "step" in data:
            raise PuzzleError(f"the node {quote(name_of(node))} has a 'step'; put it on the node's edges")
        if key := next((key for key in ("locked", "reversible", "states") if data.get(key)), None):
            raise PuzzleError(f"the node {quote(name_of(node))} has '{key}'; move it to the puzzle's setting '{key}'")
    return {node: unfloated(data["cost"]) for node, data in graph.nodes.items() if "cost" in data}


class _Attributes(dict[str, Any]):
    """The attributes of a node or an edge, until they are sealed."""

    __slots__ = ()


class _Sealed(_Attributes):
    """Attributes that refuse every edit. An `_Attributes` is sealed in place, by a change of its class."""

    __slots__ = ()

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("a puzzle's graph cannot be changed; edit puzzle.graph.copy(), and make a Puzzle of that")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return _Sealed, (dict(self),)


def frozen_graph(
    lights: Iterable[Label], costs: Iterable[tuple[Label, int]], edges: Iterable[tuple[Label, Label, int]]
) -> "nx.DiGraph[Any]":
    """A toggle graph that refuses every edit. `nx.freeze` alone would leave the attributes open."""
    import networkx as nx

    graph: nx.DiGraph[Any] = nx.DiGraph()
    vars(graph).update(node_attr_dict_factory=_Attributes, edge_attr_dict_factory=_Attributes, graph=_Sealed())
    graph.add_nodes_from(lights)
    graph.add_nodes_from((switch, {"cost": cost}) for switch, cost in costs)
    graph.add_weighted_edges_from(edges, "step")
    for node, neighbours in graph.adjacency():
        for attributes in graph.nodes[node], *neighbours.values():
            attributes.__class__ = _Sealed
    nx.freeze(graph)
    return graph
