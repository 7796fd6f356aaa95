"""Edge lists, from networkx, R, a spreadsheet or an editor. networkx's own reader skips lines that it cannot read."""

import ast
import csv
import re
from collections.abc import Collection, Iterator
from itertools import permutations
from typing import Any, NamedTuple

import networkx as nx

from flipkit.model.errors import Place, PuzzleError, Text, quote
from flipkit.model.graphs import step_of

HEADER = re.compile("(source,target|from,to|(?P<might_be_nodes>v1,v2|node1,node2|src,dst))(,step)?", re.IGNORECASE)
EXCEL_HINT = re.compile(r"\Asep=[,;\t]$", re.MULTILINE)
EXCEL_ERROR = re.compile(r"(^|[,;\t])#(N/A|[A-Z/0]+[!?])([,;\t]|$)")  # would pass for a comment or a name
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
    usual = ""  # the first row's delimiter, which later rows prefer
    for number, line in enumerate(EXCEL_HINT.sub("", text).split("\n"), 1):
        if EXCEL_ERROR.search(line):
            raise PuzzleError(f"{quote(line)} holds a spreadsheet's error; mend that cell", Place(place.source, number))
        edge, brace, rest = re.sub(r"(^|\s)(#|//).*", "", line).partition("{")
        edge = TUPLE.sub(lambda match: match[1].replace(" ", ""), edge).strip()
        delimiter = next((each for each in f"{usual}\t;," if each in edge), "")
        try:
            fields = _fields(edge, delimiter)
            data = dict(ast.literal_eval(brace + rest)) if brace else {}
        except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError, csv.Error):
            fields, data = [line], {}
        if fields:
            usual = usual or delimiter
            attributes = {key: data[key] for key in ("step", "cost") if key in data}
            yield Row(Text.at(line, Place(place.source, number)), fields, attributes)


def _fields(line: str, delimiter: str) -> list[str]:
    words = line.split()
    if len(words) == 2 and all(re.fullmatch(r"-?\d+(,-?\d+)+", word) for word in words):
        return words
    if not delimiter and '"' not in line:
        return words
    fields = next(csv.reader([line], delimiter=delimiter or " ", skipinitialspace=True), [])
    return [field.strip() for field in fields if field.strip()]


def _below_header(rows: list[Row], known: Collection[str]) -> Iterator[Row]:
    """The edges, source first, less the row numbers that R and pandas write, and with any step as an attribute."""
    names = _header(rows[0], rows[1:], known) if rows else None
    if names is None:
        yield from rows
        return
    header, *edges = rows
    width = len(header.fields)
    is_numbered = bool(UNNAMED_COLUMN.match(header.line)) and all(len(row.fields) == width + 1 for row in edges)
    for line, fields, attributes in edges:
        if len(fields) != is_numbered + width:
            raise PuzzleError(f"{quote(line)} is not an edge; fill the columns {', '.join(header.fields)}", line)
        source, target, *step = (fields[is_numbered + header.fields.index(name)] for name in names)
        if step and attributes:
            raise PuzzleError(f"{quote(line)} has attributes beside its step; keep the step", line)
        yield Row(line, [source, target], {"step": step[0]} if step else attributes)


def _header(first: Row, rest: list[Row], known: Collection[str]) -> tuple[str, ...] | None:
    """If the first row is a header, its names for the source, the target and any step."""
    if len(first.fields) not in (2, 3) or first.attributes:
        return None
    for names in permutations(first.fields):
        if (match := HEADER.fullmatch(",".join(names))) and match[0].count(",") < len(names):
            nodes = {*known, *(field for row in rest for field in row.fields)}
            is_vertex = names[0] == "v1" and any(re.fullmatch("v[0-9]+", node) for node in nodes)
            return None if match["might_be_nodes"] and (is_vertex or nodes & set(names)) else names
    return None
