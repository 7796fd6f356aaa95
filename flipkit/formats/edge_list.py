"""Edge lists, from networkx, R, a spreadsheet or an editor. networkx's own reader skips lines that it cannot read."""

import ast
import csv
import re
from collections.abc import Collection, Iterator
from itertools import chain
from typing import Any, NamedTuple

import networkx as nx

from flipkit.model.errors import Place, PuzzleError, Text, quote, warn
from flipkit.model.graphs import step_of

NODE_COLUMNS = ("source", "target"), ("from", "to")
COLUMNS_OR_NODES = ("v1", "v2"), ("node1", "node2"), ("src", "dst")  # these could as well be the names of nodes
OTHER_COLUMNS = {"step", "steps", "weight", "cost", "value", "label", "type", "id", "dest", "destination"}
EXCEL_HINT = re.compile(r"\Asep=[,;\t]$", re.MULTILINE)
EXCEL_ERROR = re.compile(r"(^|[,;\t])#(N/A|[A-Z/0]+[!?])([,;\t]|$)")  # would pass for a comment or a name
TUPLE = re.compile(r"\(([-\d, ]+)\)")  # a node such as (1, 2), which is read as 1,2
NUMBER = re.compile(r"[-+]?\d[-+\d.,]*([eE][-+]?\d+)?")  # or a cell, such as 1,2
DELIMITER = re.compile("[,;\t]")
NAME_COLUMNS = "name the nodes' columns source and target"
UNNAMED_COLUMN = re.compile(r'("")?[,;\t]')


class Record(NamedTuple):
    """One line of the file, split into columns, with any attributes that it gives in braces as networkx writes them."""

    line: Text
    columns: list[str]  # with those that are empty
    attributes: dict[str, Any]

    @property
    def fields(self) -> list[str]:
        """The columns that are not empty."""
        return list(filter(None, self.columns))


def read(text: str, place: Place, directed: bool | None, known: Collection[str]) -> "nx.Graph[Any]":
    """The graph of an edge list. `known` are names that the puzzle file gives as nodes, so they make no header."""
    graph: nx.Graph[Any] = nx.DiGraph() if directed else nx.Graph()
    rows = _without_title(list(_rows(text, place)), known)
    if rows and (header := _header(rows[0], rows[1:], known)):
        if directed is None:
            _point_out_arrows(rows[0], rows[1:])
        rows = list(_edges_below(rows[0], header, rows[1:]))
    for row in rows:
        line, nodes = row.line, row.fields
        if len(nodes) != 2:
            mend = "write two nodes a line, and any steps under the header source,target,step"
            raise PuzzleError(f"{quote(line)} is not an edge; {mend}", line)
        try:
            attributes = row.attributes | {"step": step_of(row.attributes.get("step", 1))}
        except PuzzleError as error:
            raise PuzzleError(error.cause, line) from None
        if graph.get_edge_data(nodes[0], nodes[1], attributes) != attributes:
            mend = "keep one" if directed else "an edge runs both ways, so keep one, or add 'directed: true'"
            raise PuzzleError(f"{quote(line)} repeats an edge with another step; {mend}", line)
        graph.add_edge(nodes[0], nodes[1], **attributes)
    return graph


def _rows(text: str, place: Place) -> Iterator[Record]:
    usual = ""  # the first row's delimiter, which later rows prefer
    for number, line in enumerate(EXCEL_HINT.sub("", text).split("\n"), 1):
        if EXCEL_ERROR.search(line):
            raise PuzzleError(f"{quote(line)} holds a spreadsheet's error; mend that cell", Place(place.source, number))
        without_comment = re.sub(r'("[^"]*")|(?:^|\s)(?:#|//).*', r"\1", line)  # a quoted name may hold either
        edge, brace, rest = without_comment.partition("{")
        edge = TUPLE.sub(lambda match: match[1].replace(" ", ""), edge)
        delimiter = next((char for char in f"{usual}\t;," if char in edge.strip()), "")
        try:
            columns = _columns(edge, delimiter)
            data = dict(ast.literal_eval(brace + rest)) if brace else {}
        except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError, csv.Error):
            columns, data = [line], {}  # one column, so it is refused as no edge
        if any(columns):
            usual = usual or delimiter
            attributes = {key: data[key] for key in ("step", "cost") if key in data}
            yield Record(Text.at(line, Place(place.source, number)), columns, attributes)


def _columns(line: str, delimiter: str) -> list[str]:
    words = line.split()
    # In `1,2 1,3`, the commas belong to the names of two cells.
    if len(words) == 2 and all(re.fullmatch(r"-?\d+(,-?\d+)+", word) for word in words):
        return words
    if not delimiter and '"' not in line:
        return words
    line = line if delimiter else line.strip()
    return [field.strip() for field in next(csv.reader([line], delimiter=delimiter or " ", skipinitialspace=True), [])]


def _without_title(rows: list[Record], known: Collection[str]) -> list[Record]:
    """The rows less a title: a first line of words, unlike the next in form, above a header or above only numbers."""
    if len(rows) < 2 or not _has_only_new_words(rows[0], rows[1:], known):
        return rows
    first, second, *rest = rows
    is_one_field = len(first.fields) == 1 or not DELIMITER.search(first.line)
    is_unlike = len(first.fields) != len(second.fields) or DELIMITER.search(second.line)
    if not (is_one_field and is_unlike):
        return rows
    has_header = any({name.lower() for name in second.fields} >= set(pair) for pair in NODE_COLUMNS)
    if not (has_header or _are_numbers(rows[1:]) or (_has_only_new_words(second, rest, known) and _are_numbers(rest))):
        return rows
    if len(first.fields) == 2 and any(map(NUMBER.fullmatch, first.fields)):
        mend = "start it with # if it is a title, or write it like the other edges"
        raise PuzzleError(f"{quote(first.line)} may be a title or an edge; {mend}", first.line)
    return rows[1:]


def _has_only_new_words(row: Record, rest: list[Record], known: Collection[str]) -> bool:
    """Whether the row has words, and none of them is a node elsewhere."""
    words = {field for field in row.fields if not NUMBER.fullmatch(field)}
    return bool(words) and not row.attributes and words.isdisjoint(chain(known, *(other.fields for other in rest)))


def _are_numbers(rows: list[Record]) -> bool:
    """Whether the rows have numbers in the two columns where nodes would be."""
    return bool(rows) and all(NUMBER.fullmatch(field) for row in rows for field in row.fields[:2])


def _header(first: Record, rest: list[Record], known: Collection[str]) -> list[str] | None:
    """If the first row is a header, its names for the source, the target and any step."""
    if first.attributes:
        return None
    written = {name.lower(): name for name in first.fields}
    nodes = {*known, *(field for row in rest for field in row.fields)}
    may_be_edge = len(first.fields) == 2
    # `v1 v2` is an edge, and no header, if either name is a node elsewhere, or other nodes are named like v3.
    comes_again = may_be_edge and not nodes.isdisjoint(first.fields)
    is_vertex = may_be_edge and "v1" in first.fields and any(re.fullmatch("v[0-9]+", node) for node in nodes)
    looks_like_edge = comes_again or is_vertex
    for pair in NODE_COLUMNS if looks_like_edge else NODE_COLUMNS + COLUMNS_OR_NODES:
        if written.keys() >= set(pair):
            names = [name for name in (*pair, "step") if name in written]
            if sum(name.lower() in names for name in first.fields) > len(names):
                raise PuzzleError(f"{quote(first.line)} names a column twice; keep one", first.line)
            return [written[name] for name in names]
    if looks_like_edge:
        return None
    names_in_order = [name.lower() for name in first.fields]
    _refuse_lone_node_column(first)
    is_words = len(first.fields) > 1 and not any(map(NUMBER.fullmatch, first.fields))
    if is_words and rest and (_are_numbers(rest) or names_in_order[:2] == ["u", "v"]):
        if len(set(names_in_order[:2]) - OTHER_COLUMNS) < 2:
            raise PuzzleError(f"the header {quote(first.line)} does not show the nodes; {NAME_COLUMNS}", first.line)
        return [*first.fields[:2], *(name for name in first.fields[2:] if name.lower() == "step")]
    has_usual_name = not set(names_in_order).isdisjoint(chain(*NODE_COLUMNS))  # but a node may be called `source`
    is_above_most_numbers = is_words and 2 * sum(_are_numbers([row]) for row in rest) > len(rest)
    if may_be_edge and rest and (has_usual_name or is_above_most_numbers):
        warn(f"{quote(first.line)} is read as an edge; if it is a header, {NAME_COLUMNS}", first.line.place)
    return None


def _refuse_lone_node_column(first: Record) -> None:
    """Refuse a header that names only one column of nodes."""
    names = {name.lower() for name in first.fields}
    has_node_column = not names.isdisjoint(chain(*NODE_COLUMNS, *COLUMNS_OR_NODES))
    if has_node_column and (names & OTHER_COLUMNS or len(names & set(chain(*NODE_COLUMNS))) > 1):
        raise PuzzleError(f"the header {quote(first.line)} lacks a column of nodes; {NAME_COLUMNS}", first.line)


def _edges_below(header: Record, names: list[str], rows: list[Record]) -> Iterator[Record]:
    """The edges, source first, with any step as an attribute."""
    # Where every column is needed, the empty ones are only padding, and the first may be R's or pandas' row numbers.
    has_further_columns = len(header.fields) > len(names)
    heads = header.columns if has_further_columns else header.fields
    is_numbered = UNNAMED_COLUMN.match(header.line) and all(len(row.fields) == len(heads) + 1 for row in rows)
    if is_numbered and not has_further_columns:
        heads = ["", *heads]
    width = 1 + max(column for column, head in enumerate(heads) if head)
    wanted = [heads.index(name) for name in names]
    for row in rows:
        cells = row.columns if has_further_columns else row.fields
        if len(cells) < width or any(cells[width:]) or not all(cells[column] for column in wanted):
            mend = f"fill the columns {', '.join(header.fields)}"
            raise PuzzleError(f"{quote(row.line)} is not an edge; {mend}", row.line)
        source, target, *step = (cells[column] for column in wanted)
        if step and row.attributes:
            raise PuzzleError(f"{quote(row.line)} has attributes beside its step; keep the step", row.line)
        yield Record(row.line, [source, target], {"step": step[0]} if step else row.attributes)


def _point_out_arrows(header: Record, rows: list[Record]) -> None:
    """Warn if Gephi's column Type marks an edge as directed, since the list is read as undirected."""
    if "Type" in header.columns:
        column = header.columns.index("Type")
        if arrow := next((row for row in rows if row.columns[column : column + 1] == ["Directed"]), None):
            mend = "put 'directed: true' beside 'file' for one way, or 'directed: false' to keep this"
            warn(f"this edge is marked Directed, but an edge list runs both ways; {mend}", arrow.line.place)
