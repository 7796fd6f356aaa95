"""A puzzle as GraphML: the toggle graph for any graph tool, with enough attributes to load as the same puzzle."""

import io
import json
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
from networkx.readwrite.graphml import GraphMLReader

from flipkit.formats.collector import uncollected
from flipkit.formats.files import opened
from flipkit.model.board import lay_out
from flipkit.model.declaration import SIZED, Declaration
from flipkit.model.errors import PuzzleError, printable, quote
from flipkit.model.labels import cell_of, name_of
from flipkit.model.layout import WITH_HOLES, Layout, PressRule
from flipkit.model.network import Network, Rewired, Switches, toggle_graph
from flipkit.model.puzzle import Puzzle
from flipkit.model.settings import rule_of

# The graph attribute that holds, as JSON, what is not on a node or an edge.
MARK = "flipkit"
YED = "yEd"  # the graph attribute that is set on reading a drawing from that editor
MOST_BYTES = 128 * 2**20  # more than for other files, because an edge takes some 90 bytes
SHORTEST_EDGE = len('<edge source="a" target="b"><data key="step">1</data></edge>')
NAMESPACE = f"{{{GraphMLReader.NS_GRAPHML}}}"
ON_NODES = "costs", "locked", "reversible"  # the rules that are written as attributes of the switches
TRUTHS = {"true": True, "1": True, "false": False, "0": False}  # as XML writes them
# The attributes that count, and what each stands on.
SCOPES = {"step": "edge", "cost": "node", "locked": "node", "reversible": "node"}


@uncollected()
def write(puzzle: Puzzle) -> str:
    layout = puzzle.layout
    _require_loadable(puzzle.problem.wiring.size * SHORTEST_EDGE)
    graph = nx.relabel_nodes(puzzle.graph, lambda label: printable(name_of(label)))
    for role, names in ("light", layout.light_names), ("switch", layout.switch_names):
        nx.set_node_attributes(graph, {printable(name): at for at, name in enumerate(names)}, role)
    for role, switches in ("locked", puzzle.locked), ("reversible", puzzle.reversible):
        nx.set_node_attributes(graph, {printable(name_of(switch)): True for switch in switches}, role)
    settings = {
        "name": puzzle.name,
        "description": puzzle.description,
        "states": puzzle.states,
        "symbols": puzzle.notation.symbols.given,
        "start": puzzle.start and list(puzzle.start),
        "goal": puzzle.goal,
    }
    settings |= {name: value for name, value in puzzle.rule_values.items() if name not in ON_NODES}
    _, declared = puzzle.declaration
    if "zero_is_lit" in declared:
        settings["zero_is_lit"] = puzzle.zero_is_lit
    if layout.pieces:
        settings |= {"pieces": declared["pieces"], "wrap": str(declared.get("wrap", False))}
    kind = layout.kind.removesuffix(" picture")  # its key in a puzzle file
    graph.graph[MARK] = json.dumps({"format": 1, "layout": kind, "size": _size(layout), "settings": settings})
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
    if layout.kind in WITH_HOLES:
        return lay_out("o" * len(layout.lights), rows, ".", "").split("\n")
    if layout.kind == "grid":
        return [len(rows), len(rows[0])]
    return len(rows[0]) if rows else None  # the side of a hexagon or a cube


class _Reader(GraphMLReader):
    """An edge may say itself whether it is directed. networkx passes over that if it is written as 1 or 0."""

    def make_graph(self, graph_xml: Any, *args: Any) -> Any:
        by_default = str(graph_xml.get("edgedefault") == "directed").lower()
        written = {edge.attrib.pop("directed", by_default).strip() for edge in graph_xml.findall(f"{NAMESPACE}edge")}
        if unknown := written - TRUTHS.keys():
            raise PuzzleError(f"an edge has directed={quote(min(unknown))}; write true or false")
        kinds = {TRUTHS[truth] for truth in written}
        if len(kinds) > 1:
            raise PuzzleError("the graph mixes directed and undirected edges; write each undirected one as two arrows")
        if kinds:
            graph_xml.set("edgedefault", "directed" if True in kinds else "undirected")
        return super().make_graph(graph_xml, *args)  # type: ignore[no-untyped-call]


@uncollected()
def read(path: Path) -> "nx.Graph[Any]":
    """The file's one graph. networkx would take the first of many, and leave defaults unapplied."""
    with opened(path) as file:
        data = file.read(MOST_BYTES + 1)
    _require_loadable(len(data))
    if b"<!ENTITY" in data.replace(b"\0", b""):
        raise PuzzleError("a graph file may not define XML entities; save it as plain GraphML")
    # With no keys, parallel edges stay apart even if they share an id.
    reader: Any = _Reader(edge_key_type=lambda _: None)
    graphs = list(reader(string=data.replace(b"<graphml>", f'<graphml xmlns="{reader.NS_GRAPHML}">'.encode(), 1)))
    if len(graphs) != 1:
        raise PuzzleError(f"the file holds {len(graphs)} GraphML graphs; give one")
    graph: nx.Graph[Any] = graphs[0]
    declared = {node.get("id") for node in reader.xml.iter(f"{NAMESPACE}node")}
    if any(node not in graph for node in declared):
        raise PuzzleError("a node holds a graph of its own; put all the nodes in one graph")
    if (stray := next((node for node in graph if node not in declared), None)) is not None:
        raise PuzzleError(f"an edge ends at {quote(stray)}, which is no node; add that node, or mend the edge")
    keys, defaults = reader.find_graphml_keys(reader.xml)
    for key, default in defaults.items():
        name, scope = keys[key]["name"], keys[key]["for"]
        if name in SCOPES:
            on_edges = (scope if scope in ("node", "edge") else SCOPES[name]) == "edge"
            for *_, attributes in graph.edges(data=True) if on_edges else graph.nodes(data=True):
                attributes.setdefault(name, default)
    graph.graph[YED] = b"www.yworks.com/xml" in data
    return graph


def is_export(graph: "nx.Graph[Any]") -> bool:
    return MARK in graph.graph


def declaration(graph: "nx.Graph[Any]") -> Declaration:
    """The layout and settings of a graph that `write` exported."""
    saved = json.loads(graph.graph[MARK])
    if saved["format"] != 1:
        raise PuzzleError(f"this flipkit reads format 1, not {saved['format']}; upgrade flipkit")
    settings = dict(saved["settings"])
    for role in "locked", "reversible":
        settings[role] = [node for node, data in graph.nodes.items() if data.get(role)]
        for data in graph.nodes.values():
            data.pop(role, None)  # a layout refuses nodes that still have it
    cells = SIZED[saved["layout"]](saved["size"]) if saved["layout"] in SIZED else None
    if saved["layout"] != "switches" and (cells is None or len(cells.lights) == len(graph)):
        # Every node is a light and a switch. The edges hold the whole rule, so `adjacent` alone repeats it.
        wired = Rewired(cells, graph) if cells else Network(graph)
        return wired, settings | {"toggles": "adjacent"}
    graph = nx.relabel_nodes(graph, _label)
    switches, lights = (nx.get_node_attributes(graph, role) for role in ("switch", "light"))
    layout = toggle_graph(graph, sorted(switches, key=switches.__getitem__), sorted(lights, key=lights.__getitem__))
    return (layout, settings) if cells is None else _with_own_switches(cells, layout, settings)


def _with_own_switches(cells: Layout, listed: Switches, settings: dict[str, Any]) -> Declaration:
    """A grid or shape with other switches than its cells: the places of its pieces, or else its lines."""
    if "pieces" not in settings:
        settings = settings | {"toggles": "lines"}
    rule = rule_of(settings)
    built = cells.under(rule)
    is_same = (built.switches, built.lights) == (listed.switches, listed.lights)
    if not is_same or not all(map(np.array_equal, built.edges(rule), listed.edges(PressRule()))):
        raise PuzzleError(f"the nodes and edges are not those of the {cells.kind}; export the puzzle again")
    return cells, settings | {"costs": listed.node_costs}


def _label(name: str) -> object:
    """A cell's row and column if the name is exactly theirs, and otherwise the name."""
    cell = cell_of(name)
    return cell if cell and name_of(cell) == name else name
