"""The `graph` key of a puzzle file: a list of edges, a generator, or a graph file."""

import os
from pathlib import Path
from typing import Any

import networkx as nx

from flipkit.formats import graph_file
from flipkit.formats.generators import generate
from flipkit.formats.yaml_values import QUOTE_CELLS
from flipkit.model.declaration import Declaration
from flipkit.model.errors import PuzzleError, quote, suggest
from flipkit.model.labels import Label
from flipkit.model.network import Network, each_once, label_of
from flipkit.model.values import items, mapping, text, truth

# The keys that say where a graph comes from, each with the other keys that may stand beside it.
SOURCES = {"edges": ("nodes", "directed"), "generator": ("args", "seed"), "file": ("nodes", "directed")}


def read(section: Any, settings: dict[str, Any], folder: Path) -> Declaration:
    """The layout that the section declares, with the puzzle file's settings. A path is taken from `folder`."""
    sources = [key for key in mapping(section, "graph") if key in SOURCES]
    every_key = [*SOURCES, *SOURCES["edges"], *SOURCES["generator"]]
    allowed = [sources[0], *SOURCES[sources[0]]] if sources else every_key
    for key in section:
        if key not in allowed:
            raise PuzzleError(f"the key {quote(key)} does not belong in this graph; {suggest(key, allowed)}", key)
    if not sources:
        raise PuzzleError("a graph needs one of 'edges', 'generator' or 'file'", section)
    nodes = each_once(items(section.get("nodes", []), "nodes"), "in 'nodes'")
    directed = truth(section["directed"], "directed") if "directed" in section else None
    if "file" in section:
        path = folder / text(section["file"], "file")
        if not os.path.lexists(path):
            raise PuzzleError(f"there is no file {path}; give its path from the puzzle file", section["file"])
        layout, exported_settings = graph_file.read(path, section.get("nodes"), directed)
        layout.file = path
        return layout, exported_settings | settings
    if "edges" in section:
        return Network(_from_edges(section, nodes, bool(directed)), section), settings
    args = section.get("args", [])
    graph = generate(
        section["generator"], [args] if isinstance(args, str) else items(args, "args"), section.get("seed")
    )
    return Network(graph, section), settings


def _from_edges(section: Any, nodes: list[Label], directed: bool) -> "nx.Graph[Any]":
    graph: nx.Graph[Any] = nx.DiGraph() if directed else nx.Graph()
    graph.add_nodes_from(nodes)
    for edge in items(section["edges"], "edges"):
        if not isinstance(edge, list) or len(edge) != 2:
            raise PuzzleError(f"an edge is a pair of nodes, as in [a, b]; {QUOTE_CELLS}", edge)
        for node in edge:
            if "nodes" in section and label_of(node) not in graph:
                raise PuzzleError(f"{quote(node)} is not in 'nodes'; {suggest(node, section['nodes'])}", node)
        graph.add_edge(*map(label_of, edge))
    return graph
