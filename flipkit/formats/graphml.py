"""A puzzle as GraphML: the toggle graph for any graph tool, with enough attributes to load as the same puzzle."""

import io
import json
from typing import Any

import networkx as nx

from flipkit.model.board import lay_out
from flipkit.model.errors import PuzzleError, printable
from flipkit.model.layout import Layout
from flipkit.model.network import Network, Rewired, toggle_graph
from flipkit.model.puzzle import SIZED, Declaration, Puzzle, layout_of, notation_of
from flipkit.model.values import cell_of, name_of

# The graph attribute that holds, as JSON, what is not on a node or an edge.
MARK = "flipkit"


def write(puzzle: Puzzle) -> str:
    layout = layout_of(puzzle)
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
    return buffer.getvalue().decode()


def _size(layout: Layout) -> object:
    """What the layout's constructor takes."""
    rows = layout.rows
    if layout.kind == "shape":
        return lay_out("o" * len(layout.lights), rows, ".", "").split("\n")
    return [len(rows), len(rows[0])] if layout.kind == "grid" else len(rows[0]) if rows else None


def parse(data: bytes) -> "nx.Graph[Any]":
    if b"<!ENTITY" in data.replace(b"\0", b""):
        raise PuzzleError("a graph file may not define XML entities; save it as plain GraphML")
    graph: nx.Graph[Any] = nx.read_graphml(io.BytesIO(data))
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
