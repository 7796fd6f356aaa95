"""Refuse valid YAML that does not say what its author drew.

YAML takes a row that starts with `#` for a comment, folds unquoted rows into one line, and splits a cell's name such as
`1,2` at the comma. Each could silently give another puzzle. Line numbers here count from 0, as YAML's marks do.
"""

import re
from itertools import pairwise, zip_longest
from typing import Any

from flipkit.formats.yaml_values import LINE_BREAK, QUOTE_CELLS, Fields, Items, Scalar, scalars, touches
from flipkit.model.errors import Place, PuzzleError, quote
from flipkit.model.labels import cell_of

PICTURES = "shape", "hex", "stencil"
BOARDS = "start", "goal"
LISTS = "pieces", "avoid"  # of pictures or boards
REMARK = re.compile(r"\s#[^#]*[^\W\d_]{2}[^#]*$")  # a real comment, after a lost row
ROW_CHARACTERS = set("#.-+*xX?_/,;[]0123456789 \t")


def refuse_traps(fields: Fields, text: str) -> None:
    lines = LINE_BREAK.split(text)
    symbols = {char for symbol in scalars(fields.get("symbols", [])) for char in symbol}
    # Each key's lines run up to the next key's.
    ends = [*(key.start.line for key in list(fields)[1:]), len(lines)]
    for (key, value), end in zip(fields.items(), ends, strict=False):
        is_picture = key in PICTURES and not (key == "hex" and re.fullmatch(r"\+?[0-9]+\s*", str(value)))
        if is_picture or key in BOARDS:
            _refuse_comments(key, value, lines, end, symbols)
        if is_picture:
            _refuse_folding(key, value, lines)
        if key == "tiles" and isinstance(value, Fields):
            for tile in value.values():
                for inner in tile if isinstance(tile, Fields) else ():
                    _refuse_folding(inner, tile[inner], lines)
        if key in ("switches", "pieces") and isinstance(value, Fields):
            _refuse_in_pictures(value, lines, end)
        if key in LISTS and isinstance(value, Items):
            _refuse_comments(key, value, lines, end, symbols)
        if key == "pieces" and isinstance(value, Items):
            for picture in value:
                _refuse_folding(key, picture, lines)
        if key == "symbols" and value and len(value) == 1 and "#" in lines[key.start.line][key.end.column :]:
            raise PuzzleError('YAML took the second symbol for a comment; use quotes and no spaces, as in ".#"', key)
        if value == "" and not value.style and key not in ("name", "description"):
            mend = "put quotes round a value that starts with '#'" if "#" in lines[key.start.line] else "give one"
            raise PuzzleError(f"{quote(key)} has no value; {mend}, or remove the key", key)
    switches, graph = fields.get("switches"), fields.get("graph")
    if isinstance(switches, Fields) and re.search(r",\d", text):  # the search spares most large files the walk
        switches_are_cells = any(map(cell_of, switches))
        quotas = [quota for quota in fields.get("quotas", []) if isinstance(quota, Fields)]
        for names in fields.get("locked"), fields.get("reversible"), *(quota.get("switches") for quota in quotas):
            _refuse_split_cells(names, switches_are_cells)
        for names in fields.get("lights"), *switches.values():
            _refuse_split_cells(names, switches_are_cells and "lights" not in fields)
    if isinstance(switches, Fields) and re.search(r"(?m)^[ -]*- [^\n,]*,", text):
        _refuse_joined_lights(switches, fields.get("lights"))
    if isinstance(graph, Fields):
        _refuse_split_cells(graph.get("nodes"), expect_cells=False)


def _refuse_in_pictures(switches: Fields, lines: list[str], end: int) -> None:
    """Look for lost and folded rows in the picture of each switch or piece."""
    for switch, following in zip_longest(switches, list(switches)[1:]):
        if isinstance(picture := switches[switch], Scalar):
            _refuse_comments(switch, picture, lines, end if following is None else following.start.line, set())
            _refuse_folding(switch, picture, lines)


def _refuse_folding(key: Scalar, value: Any, lines: list[str]) -> None:
    """Refuse rows that were drawn on several lines, but that YAML joined into one."""
    is_one_line = (
        isinstance(value, Scalar) and value.style != "|" and " " in value.strip() and "\n" not in value.strip()
    )
    if is_one_line and any(line.strip() for line in lines[value.start.line + 1 : value.end.line + 1]):
        raise PuzzleError(f"YAML folded the rows of {key} into one line; write {_opening(key)} above them", key)


def _refuse_comments(key: Scalar, value: Any, lines: list[str], end: int, symbols: set[str]) -> None:
    """Refuse a comment, between the key and line `end`, that holds only what a row might: it is a lost row."""
    parts = [scalar for scalar in scalars(value) if scalar.start.line >= key.start.line]
    rows = [row.strip() for scalar in parts for row in scalar.splitlines()]
    allowed = ROW_CHARACTERS | symbols | (set("".join(rows)) if key in PICTURES else set())
    # A comment at the margin belongs to the file, unless it is the very shape of the rows above it.
    shapes = {_shape(row) for row in rows} if any(scalar.end.line > key.start.line for scalar in parts) else set()
    covered = {key.start.line: key.end.column}  # on each line, the column where YAML stopped reading values
    for scalar in parts:
        covered |= {line: len(lines[line]) for line in range(scalar.start.line, min(scalar.end.line, end))}
        covered[scalar.end.line] = scalar.end.column
    for number in range(key.start.line, end):
        line = lines[number]
        column = line.find("#", covered.get(number, 0))
        if column < 0:
            continue
        comment = REMARK.sub("", line[column:]).rstrip()
        may_be_row = _shape(comment) in shapes if column == 0 else value != "uniform"
        is_row = may_be_row and set(comment) <= allowed
        is_whole_list_item = line[:column].strip() == "-"
        if is_row or is_whole_list_item:
            raise _lost_row(comment, key, Place(key.place.source, number + 1))


def _opening(key: str) -> str:
    """What starts a block of rows under the key."""
    return "'- |'" if key in LISTS else f"'{key}: |'"


def _shape(row: str) -> str:
    """Where a row has characters and where it has spaces."""
    return re.sub(r"\S", "x", row)


def _lost_row(row: str, key: str, place: Place) -> PuzzleError:
    mend = f"put the row in quotes, or write {_opening(key)} and indent all the rows alike"
    return PuzzleError(f"YAML took {quote(row)} in {key} for a comment; {mend}", place)


def refuse_broken_picture(text: str, source: str) -> None:
    """For a file that is not valid YAML, name a common cause: a row that starts with `#`, under a key with no `|`."""
    if match := re.search(r"^(shape|hex|stencil|start|goal): *\n(?: +[^\s#].*\n)+ +(#.*)", text, re.MULTILINE):
        raise _lost_row(match[2], match[1], Place(source, text.count("\n", 0, match.start(2)) + 1))


def refuse_bare_requirement(text: str, place: Place) -> None:
    """For a file that is not valid YAML at this place, name another: a requirement that starts with a quoted name."""
    *above, line = LINE_BREAK.split(text)[: place.line]
    key = next((row for row in [line, *reversed(above)] if re.match(r"\w", row)), "")
    if key.startswith("require") and re.search(r"""(^\s*-|\[|,)\s*(['"]).*?\2\s*[^\s,\]#]""", line):
        cause = "YAML ends a text that starts with a quote at the next quote"
        raise PuzzleError(f"""{cause}; put double quotes round the requirement, as in "'1,1' + '1,2' <= 1\"""", place)


def _refuse_split_cells(names: object, expect_cells: bool) -> None:
    """`[1,2, 3,4]` was meant as two cells. `[1,2]` may be two numbers, unless the switches are cells."""
    if isinstance(names, Items):
        # For each two neighbours in the list, whether they are numbers with only a comma between them.
        joints = [touches(left, right) and left.isdigit() for left, right in pairwise(names)]
        in_pairs = len(joints) % 2 == 1 and all(joints[::2]) and not any(joints[1::2])
        if any(joints) and (expect_cells or (in_pairs and len(joints) > 1)):
            first = joints.index(True)
            raise PuzzleError(f"YAML split {names[first]},{names[first + 1]} at the comma; {QUOTE_CELLS}", names[first])


def _refuse_joined_lights(switches: Fields, declared: object) -> None:
    """`- x, y` was meant as two lights, unless it is a cell or the key `lights` has that very name."""
    known = set(scalars(declared)) if isinstance(declared, Items) else set()
    for lights in switches.values():
        for light in lights if isinstance(lights, Items) else ():
            if isinstance(light, Scalar) and "," in light and not (light.style or cell_of(light) or light in known):
                mend = "give each light its own '- ', or put quotes round a name with a comma"
                raise PuzzleError(f"YAML took {quote(light)} for one light; {mend}", light)
