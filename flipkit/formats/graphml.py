"""A puzzle as GraphML: the toggle graph for any graph tool, with enough attributes to load as the same puzzle."""

import io
import json
from pathlib import Path
from typing import Any

import networkx as nx
from networkx.readwrite.graphml import GraphMLReader

from flipkit.formats.collector import uncollected
from flipkit.formats.files import opened
from flipkit.model.board import lay_out
from flipkit.model.errors import PuzzleError, printable
from flipkit.model.layout import Layout
from flipkit.model.network import Network, Rewired, toggle_graph
from flipkit.model.puzzle import SIZED, Declaration, Puzzle, layout_of, notation_of, problem_of
from flipkit.model.values import cell_of, name_of

# The graph attribute that holds, as JSON, what is not on a node or an edge.
MARK = "flipkit"
MOST_BYTES = 128 * 2**20  # more than for other files, because an edge takes some 90 bytes
SHORTEST_EDGE = len('<edge source="a" target="b"><data key="step">1</data></edge>')
NAMESPACE = f"{{{GraphMLReader.NS_GRAPHML}}}"
# The attributes that count, and what each stands on.
SCOPES = {"step": "edge", "cost": "node", "locked": "node"}


@uncollected()
def write(puzzle: Puzzle) -> str:
    layout = layout_of(puzzle)
    _require_loadable(len(problem_of(puzzle).edges.step) * SHORTEST_EDGE)
    graph = nx.relabel_nodes(puzzle.graph, lambda label: printable(name_of(label)))
    for role, names in ("light", layout.light_names), ("switch", layout.switch_names):
        nx.set_node_attributes(graph, {printable(name): at for at, name in enumerate(names)}, role)
    nx.set_node_attributes(graph, {printable(name_of(switch)): True for switch in puzzle.locked}, "locked")
    settings = {
        "name": puzzle.name,
        "description": puzzle.description,
        "states": puzzle.states,
        "symbols": notation_of(puzzle).symbols.given,
        "tie_break": puzzle.tie_break,
        "start": puzzle.start and list(puzzle.start),
        "goal": puzzle.goal,
    }
    graph.graph[MARK] = json.dumps({"format": 1, "layout": layout.kind, "size": _size(layout), "settings": settings})
    buffer = io.BytesIO()
    nx.write_graphml_xml(graph, buffer, named_key_ids=True)
    _require_loadable(buffer.tell())
    return buffer.getvalue().decode()


def _require_loadable(size: int) -> None:
    if size > MOST_BYTES:
        raise PuzzleError(f"the puzzle is too large for a GraphML file: the limit is {MOST_BYTES >> 20} MB")


def _size(layout: Layout) -> object:
    """What the layout's constructor takes."""
    rows = layout.rows
    if layout.kind == "shape":
        return lay_out("o" * len(layout.lights), rows, ".", "").split("\n")
    return [len(rows), len(rows[0])] if layout.kind == "grid" else len(rows[0]) if rows else None


@uncollected()
def read(path: Path) -> "nx.Graph[Any]":
    """The file's one graph. networkx would take the first of many, and leave defaults unapplied."""
    with opened(path) as file:
        data = file.read(MOST_BYTES + 1)
    _require_loadable(len(data))
    if b"<!ENTITY" in data.replace(b"\0", b""):
        raise PuzzleError("a graph file may not define XML entities; save it as plain GraphML")
    # With no keys, parallel edges stay apart even if they share an id.
    reader: Any = GraphMLReader(edge_key_type=lambda _: None)
    graphs = list(reader(string=data.replace(b"<graphml>", f'<graphml xmlns="{reader.NS_GRAPHML}">'.encode(), 1)))
    if len(graphs) != 1:
        raise PuzzleError(f"the file holds {len(graphs)} GraphML graphs; give one")
    graph: nx.Graph[Any] = graphs[0]
    if any(node.get("id") not in graph for node in reader.xml.iter(f"{NAMESPACE}node")):
        raise PuzzleError("a node holds a graph of its own; put all the nodes in one graph")
    keys, defaults = reader.find_graphml_keys(reader.xml)
    for key, default in defaults.items():
        name, scope = keys[key]["name"], keys[key]["for"]
        if name in SCOPES:
            on_edges = (scope if scope in ("node", "edge") else SCOPES[name]) == "edge"
            for *_, attributes in graph.edges(data=True) if on_edges else graph.nodes(data=True):
                attributes.setdefault(name, default)
    return graph


def is_export(graph: "nx.Graph[Any]") -> bool:
    return MARK in graph.graph


def declaration(graph: "nx.Graph[Any]") -> Declaration:
    saved = json.loads(graph.graph[MARK])
    if saved["format"] != 1:
        raise PuzzleError(f"this flipkit reads format 1, not {saved['format']}; upgrade flipkit")
    locked = [node for node, data in graph.nodes.items() if data.pop("locked", False)]
    settings = saved["settings"] | {"locked": locked}
    if saved["layout"] != "switches":
        sized = SIZED.get(saved["layout"])
        layout = Rewired(sized(saved["size"]), graph) if sized else Network(graph)
        return layout, settings | {"toggles": "adjacent"}
    graph = nx.relabel_nodes(graph, _label)
    switches, lights = (nx.get_node_attributes(graph, role) for role in ("switch", "light"))
    return toggle_graph(
        graph, sorted(switches, key=switches.__getitem__), sorted(lights, key=lights.__getitem__)
    ), settings


def _label(name: str) -> object:
    cell = cell_of(name)
    return cell if cell and name_of(cell) == name else name
