"""A graph file, with the `nodes` and `directed` that may stand beside it."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import networkx as nx

from flipkit.formats import edge_list, graphml
from flipkit.formats.files import read_text
from flipkit.formats.lookalikes import point_out_lookalikes
from flipkit.formats.pasted import unfenced
from flipkit.model.declaration import Declaration
from flipkit.model.errors import Place, PuzzleError, quote, warn
from flipkit.model.labels import name_of
from flipkit.model.network import Network, label_of
from flipkit.model.values import unfloated

GRAPH6 = ".g6", ".graph6"
EDGE_LISTS = ".edgelist", ".edges", ".txt", ".csv", ".tsv", ".el", ""


def read(path: Path, nodes: list[str] | None = None, directed: bool | None = None) -> Declaration:
    """The file's layout, with the settings that it holds if flipkit exported it."""
    place = Place(str(path))
    if path.suffix.lower() in EDGE_LISTS:
        graph = edge_list.read(unfenced(read_text(path)), place, directed, nodes or ())
        if nodes is None:
            _point_out_numbers(list(graph), place)
    else:
        with _parsing(path):
            graph = _parsed(path)
            if graphml.is_export(graph):
                if nodes is not None or directed is not None:
                    raise PuzzleError("an exported puzzle has its own order and arrows; remove 'nodes' and 'directed'")
                return graphml.declaration(graph)
        graph = _with_direction(graph, directed, place)
    if nodes is not None:
        graph = _in_order(graph, nodes)
    with _parsing(path):
        layout = Network(graph, place)
    point_out_lookalikes(layout, place)
    return layout, {}


@contextmanager
def _parsing(path: Path) -> Iterator[None]:
    """Turn whatever a parser raises into a PuzzleError that names the file."""
    place = Place(str(path))
    try:
        yield
    except PuzzleError as error:
        raise PuzzleError(error.cause, place) from None
    except Exception as error:  # the parsers raise many kinds
        raise PuzzleError(
            f"this is not a valid {path.suffix[1:].lower()} file ({error}); save it again", place
        ) from None


def _parsed(path: Path) -> "nx.Graph[Any]":
    suffix = path.suffix.lower()
    if suffix in (".graphml", ".xml"):
        graph = graphml.read(path)
    elif suffix == ".gml":
        graph = _from_gml(read_text(path), Place(str(path)))
    elif suffix in GRAPH6:
        graph = _from_graph6(read_text(path))
    else:
        raise PuzzleError("unknown kind of graph file; name it .graphml, .gml, .edgelist or .g6")
    if isinstance(graph, list):
        raise PuzzleError(f"the file holds {len(graph)} graphs; keep one")
    return graph


def _from_graph6(text: str) -> Any:
    """networkx checks only the upper end of the format's range of characters."""
    if stray := re.search(r"[^?-~\n]", re.sub(r"(?m)^>>graph6<<|^[ \t]+|[ \t]+$", "", text)):
        raise PuzzleError(f"graph6 has only the characters from '?' to '~', and not {quote(stray[0])}; save it again")
    return nx.read_graph6(io.BytesIO(text.encode()))


def _from_gml(text: str, place: Place) -> "nx.Graph[Any]":
    """Nodes go by their labels, or by their ids where they have none."""
    graph: nx.Graph[Any] = nx.parse_gml(text, label="id")
    graph.graph[graphml.YED] = bool(re.search(r'^\s*Creator\s+"yFiles"', text, re.MULTILINE))
    if not re.search(r"\bnode\s*\[[^\]]*\blabel\b", text):
        return graph
    labels = nx.get_node_attributes(graph, "label")
    names = {node: node if labels.get(node, "") == "" else labels[node] for node in graph}
    if twins := [name for name, nodes in Counter(map(name_of, names.values())).items() if nodes > 1]:
        warn(f"two nodes have the label {quote(twins[0])}, so all go by their ids", place)
        return graph
    return nx.relabel_nodes(graph, names)


def _with_direction(graph: "nx.Graph[Any]", directed: bool | None, place: Place) -> "nx.Graph[Any]":
    """The graph as `directed` asks for it. None leaves it as the file says."""
    if not graph.is_directed():
        if directed:
            raise PuzzleError("the file says that its edges run both ways; mend it, or remove 'directed: true'", place)
    elif directed is False:
        both_ways: nx.Graph[Any] = nx.MultiGraph()  # opposite edges stay apart, so different steps are noticed
        both_ways.add_nodes_from(graph.nodes(data=True))
        both_ways.add_edges_from(graph.edges(data=True))
        return both_ways
    elif directed is None and graph.graph.get(graphml.YED):
        mend = "in a puzzle file, put 'directed: false' beside 'file' for both ways, or 'directed: true' to keep this"
        warn(f"yEd marks every edge as directed, with or without an arrow, so each acts one way; {mend}", place)
    return graph


def _in_order(graph: "nx.Graph[Any]", nodes: list[str]) -> "nx.Graph[Any]":
    """A copy of the graph with its nodes in this order. The list may add nodes, but must leave none out."""
    by_name = {name_of(node): node for node in graph}
    ordered = type(graph)()
    for name in nodes:
        label = label_of(name)  # `2 3` and `2,3` name the same cell
        ordered.add_node(by_name.get(name, by_name.get(name_of(label), label)))
    for node in graph:
        if node not in ordered:
            raise PuzzleError(f"the file's node {quote(name_of(node))} is not in 'nodes'; list them all", nodes)
    ordered.update(graph.edges(data=True), graph.nodes(data=True))
    return ordered


def _point_out_numbers(nodes: list[str], place: Place) -> None:
    """Nodes' names are only text. Warn where that may surprise: 1 and 1.0 differ, and numbers are not sorted."""
    numbers = {node: str(unfloated(node)) for node in nodes}
    if twin := next((node for node, number in numbers.items() if number != node and number in numbers), None):
        warn(f"{quote(twin)} and {quote(numbers[twin])} are two nodes; if they are one, write them alike", place)
    is_numbered = all(re.fullmatch("-?[0-9]{1,18}", number) for number in numbers.values())
    if is_numbered and nodes != (rising := sorted(nodes, key=float)):
        found, wanted = _first_few(nodes), _first_few(rising)
        mend = f"to set another, put 'nodes: [{wanted}]' beside 'file'"
        warn(f"boards are read in the order in which the nodes first appear: {found}; {mend}", place)


def _first_few(names: list[str]) -> str:
    return ", ".join(names if len(names) <= 12 else [*names[:12], "..."])
