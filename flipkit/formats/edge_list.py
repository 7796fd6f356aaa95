"""Edge lists, from networkx, a spreadsheet or an editor. networkx's own reader skips the lines that it cannot read."""

import ast
import csv
import re
from typing import Any

import networkx as nx

from flipkit.model.errors import Place, PuzzleError, quote

HEADERS = ["source", "target"], ["from", "to"]
TUPLE = re.compile(r"\(([-\d, ]+)\)")


def read(text: str, place: Place) -> "nx.Graph[Any]":
    graph: nx.Graph[Any] = nx.Graph()
    for number, line in enumerate(text.split("\n"), 1):
        edge, brace, rest = re.sub(r"(^|\s)(#|//).*", "", line).partition("{")
        try:
            nodes = _nodes(TUPLE.sub(lambda match: match[1].replace(" ", ""), edge).strip())
            data = dict(ast.literal_eval(brace + rest)) if brace else {}
        except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError, csv.Error):
            nodes = [line]
        if not nodes or (not graph and [node.lower() for node in nodes] in HEADERS):
            continue
        if len(nodes) != 2:
            raise PuzzleError(f"{quote(line)} is not an edge; write two nodes a line", place._replace(line=number))
        attributes = {"step": 1} | {key: data[key] for key in ("step", "cost") if key in data}
        if graph.get_edge_data(nodes[0], nodes[1], attributes) != attributes:
            cause = f"{quote(line)} repeats an edge with another step; an edge runs both ways, so keep one"
            raise PuzzleError(cause, place._replace(line=number))
        graph.add_edge(nodes[0], nodes[1], **attributes)
    return graph


def _nodes(line: str) -> list[str]:
    words = line.split()
    if len(words) == 2 and all(re.fullmatch(r"-?\d+(,-?\d+)+", word) for word in words):
        return words
    delimiter = next((each for each in "\t;," if each in line), " ")
    fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return [field.strip() for field in fields if field.strip()]
