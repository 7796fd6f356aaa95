"""The `graph` key of a puzzle file: a list of edges, a generator, or a graph file."""

import io
import os
import re
from pathlib import Path
from typing import Any

import networkx as nx

from flipkit.formats import edge_list, graphml
from flipkit.formats.files import read_text
from flipkit.formats.generators import generate
from flipkit.formats.yaml_values import QUOTE_CELLS
from flipkit.model.errors import Place, PuzzleError, quote, suggest
from flipkit.model.network import Network, each_once, label_of
from flipkit.model.puzzle import Declaration
from flipkit.model.values import items, mapping, one_of, text

SOURCES = {"edges": ("nodes", "directed"), "generator": ("args", "seed"), "file": ()}
GRAPH6 = ".g6", ".graph6"
EDGE_LISTS = ".edgelist", ".edges", ".txt", ".csv", ".tsv", ".el", ""


def read(section: Any, settings: dict[str, Any], folder: Path) -> Declaration:
    sources = [key for key in mapping(section, "graph") if key in SOURCES]
    allowed = [sources[0], *SOURCES[sources[0]]] if sources else [*SOURCES, *(k for ks in SOURCES.values() for k in ks)]
    for key in section:
        if key not in allowed:
            raise PuzzleError(f"the key {quote(key)} does not belong in this graph; {suggest(key, allowed)}", key)
    if not sources:
        raise PuzzleError("a graph needs one of 'edges', 'generator' or 'file'", section)
    if "file" in section:
        if not os.path.lexists(path := folder / text(section["file"], "file")):
            raise PuzzleError(f"there is no file {path}; give its path from the puzzle file", section["file"])
        layout, own = from_file(path)
        return layout, own | settings
    if "edges" in section:
        return Network(_from_edges(section), section), settings
    args = section.get("args", [])
    graph = generate(
        section["generator"], [args] if isinstance(args, str) else items(args, "args"), section.get("seed")
    )
    return Network(graph, section), settings


def _from_edges(section: Any) -> "nx.Graph[Any]":
    directed = one_of(section.get("directed", "false"), "value for 'directed'", ["true", "false"]) == "true"
    graph: nx.Graph[Any] = nx.DiGraph() if directed else nx.Graph()
    graph.add_nodes_from(each_once(items(section.get("nodes", []), "nodes"), "in 'nodes'"))
    for edge in items(section["edges"], "edges"):
        if not isinstance(edge, list) or len(edge) != 2:
            raise PuzzleError(f"an edge is a pair of nodes, as in [a, b]; {QUOTE_CELLS}", edge)
        for node in edge:
            if "nodes" in section and label_of(node) not in graph:
                raise PuzzleError(f"{quote(node)} is not in 'nodes'; {suggest(node, section['nodes'])}", node)
        graph.add_edge(*map(label_of, edge))
    return graph


def from_file(path: Path) -> Declaration:
    """A graph file's layout, with the settings that it holds if flipkit exported it."""
    suffix, place = path.suffix.lower(), Place(str(path))
    if suffix in EDGE_LISTS:
        return Network(edge_list.read(read_text(path), place), place), {}
    try:
        if suffix in (".graphml", ".xml"):
            graph = graphml.read(path)
        elif suffix == ".gml":
            content = read_text(path)
            graph = nx.parse_gml(content, label="label" if re.search(r"\bnode\s*\[[^\]]*\blabel\b", content) else "id")
        elif suffix in GRAPH6:
            graph = nx.read_graph6(io.BytesIO(read_text(path).encode()))
        else:
            raise PuzzleError("unknown kind of graph file; name it .graphml, .gml, .edgelist or .g6", place)
        if isinstance(graph, list):
            raise PuzzleError(f"the file holds {len(graph)} graphs; keep one", place)
        return graphml.declaration(graph) if graphml.is_export(graph) else (Network(graph, place), {})
    except PuzzleError as error:
        raise PuzzleError(error.cause, place) from None
    except Exception as error:  # the parsers raise many kinds
        raise PuzzleError(f"this is not a valid {suffix[1:]} file ({error}); save it again", place) from None
