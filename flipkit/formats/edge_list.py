"""Edge lists, from networkx, R, a spreadsheet or an editor. networkx's own reader skips lines that it cannot read."""

import ast
import csv
import re
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import networkx as nx

from flipkit.model.errors import Place, PuzzleError, Text, quote
from flipkit.model.graphs import step_of

HEADER = re.compile("source,target|from,to", re.IGNORECASE)
HEADER_OR_EDGE = re.compile("V1,V2|(?i:node1,node2|src,dst)")
TUPLE = re.compile(r"\(([-\d, ]+)\)")
UNNAMED_COLUMN = re.compile(r'("")?[,;\t]')


class Row(NamedTuple):
    line: Text
    fields: list[str]
    attributes: dict[str, Any]


def read(text: str, place: Place, directed: bool, known: Collection[str]) -> "nx.Graph[Any]":
    """`known` are names that the puzzle file gives as nodes, so they are no header."""
    graph: nx.Graph[Any] = nx.DiGraph() if directed else nx.Graph()
    for line, nodes, given in _below_header(list(_rows(text, place)), known):
        if len(nodes) != 2:
            mend = "write two nodes a line, and any steps under the header source,target,step"
            raise PuzzleError(f"{quote(line)} is not an edge; {mend}", line)
        try:
            attributes = given | {"step": step_of(given.get("step", 1))}
        except PuzzleError as error:
            raise PuzzleError(error.cause, line) from None
        if graph.get_edge_data(nodes[0], nodes[1], attributes) != attributes:
            mend = "keep one" if directed else "an edge runs both ways, so keep one, or add 'directed: true'"
            raise PuzzleError(f"{quote(line)} repeats an edge with another step; {mend}", line)
        graph.add_edge(nodes[0], nodes[1], **attributes)
    return graph


def _rows(text: str, place: Place) -> Iterator[Row]:
    for number, line in enumerate(text.split("\n"), 1):
        edge, brace, rest = re.sub(r"(^|\s)(#|//).*", "", line).partition("{")
        try:
            fields = _fields(TUPLE.sub(lambda match: match[1].replace(" ", ""), edge).strip())
            data = dict(ast.literal_eval(brace + rest)) if brace else {}
        except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError, csv.Error):
            fields, data = [line], {}
        if fields:
            attributes = {key: data[key] for key in ("step", "cost") if key in data}
            yield Row(Text.at(line, Place(place.source, number)), fields, attributes)


def _fields(line: str) -> list[str]:
    words = line.split()
    if len(words) == 2 and all(re.fullmatch(r"-?\d+(,-?\d+)+", word) for word in words):
        return words
    if not (delimiter := next((each for each in "\t;," if each in line), "")):
        line, delimiter = (line if '"' in line else " ".join(words)), " "  # any kind of space parts bare names
    fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return [field.strip() for field in fields if field.strip()]


def _below_header(rows: list[Row], known: Collection[str]) -> list[Row]:
    """The edges, less the row numbers that R and pandas write, and with any column of steps as attributes."""
    if not rows or not _is_header(rows[0], rows[1:], known):
        return rows
    header, *edges = rows
    if UNNAMED_COLUMN.match(header.line) and all(len(row.fields) == len(header.fields) + 1 for row in edges):
        edges = [row._replace(fields=row.fields[1:]) for row in edges]
    return [
        Row(row.line, row.fields[:2], {"step": row.fields[2]})
        if len(row.fields) == len(header.fields) == 3 and not row.attributes
        else row
        for row in edges
    ]


def _is_header(first: Row, rest: list[Row], known: Collection[str]) -> bool:
    names, columns = first.fields[:2], first.fields[2:]
    if [column.lower() for column in columns] not in ([], ["step"]):
        return False
    if HEADER_OR_EDGE.fullmatch(",".join(names)) and not first.attributes:
        return set(names).isdisjoint([*known, *(field for row in rest for field in row.fields)])
    return HEADER.fullmatch(",".join(names)) is not None
