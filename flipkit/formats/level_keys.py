"""Where things are in a game's JSON: the levels in the file, and the board and its size in a level."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import Any

from flipkit.formats.json_objects import JsonObject, documents, either
from flipkit.formats.sizing import Sizing
from flipkit.model.errors import Place, PuzzleError, quote
from flipkit.model.text.lines import Fault, Size
from flipkit.model.values import size_of, unfloated

BOARD_KEYS = "start", "board"
TITLE_KEYS = "title", "name", "id"
SIDE_KEYS = (("rows",), ("columns", "cols")), (("height",), ("width",))
NEVER_BOARDS = "goal", "presses", "missed", "size", *TITLE_KEYS
NO_LIMIT = 10**60  # lights. A size that is too large is refused where it is used
CHOOSE = "name the board's key with --board-key"


def levels_in(text: str, key: str | None) -> Iterator[JsonObject]:
    """The object of each level. `key` is the one that holds each board, if that is known."""
    for line, document in documents(text):
        levels = _levels_of(document, key) if isinstance(document, JsonObject) else document
        for number, level in enumerate(levels if isinstance(levels, list) and levels else [levels], 1):
            if not isinstance(level, JsonObject):
                raise Fault(line, f"level {number} is {quote(json.dumps(level))}; write each as an object")
            yield level


def _levels_of(fields: JsonObject, key: str | None) -> list[Any]:
    """The object itself if it is a level, and otherwise the one list of objects in it."""
    lists = [name for name, value in fields.items() if _holds_objects(value)]
    keys = [key] if key else BOARD_KEYS
    with_boards = [name for name in lists if isinstance(first := fields[name][0], JsonObject) and first.keys_for(*keys)]
    own = [value for value in fields.values_for(*keys) if is_list_or_text(value)]
    # A pack may have a `Start` that is no board, so in another letter case that must show rows.
    has_rows = not with_boards and any(isinstance(value, list) or re.search(r"[/|\n]", value) for value in own)
    if not lists or has_rows or any(is_list_or_text(fields.get(name)) for name in keys):
        return [fields]
    if len(lists := (key and with_boards) or lists) > 1:
        raise Fault(fields.line, f"the levels may be under {either(lists)}; keep one list, or {CHOOSE}")
    for name in fields.keys_for("goal", "puzzle"):
        if isinstance(fields[name], dict) or (name.lower() == "goal" and is_list_or_text(fields[name])):
            raise Fault(fields.line, f"{quote(name)} stands beside the list of levels; move it into each, or rename it")
    return list(fields[lists[0]])


def _holds_objects(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(item, JsonObject) for item in value)


def is_list_or_text(value: object) -> bool:
    return isinstance(value, str | list) and not _holds_objects(value)


def stated_sizes(level: JsonObject) -> list[Size]:
    """The different sizes that a level states. A value that is no size, as in `"size": "large"`, is not read."""
    stated = level.values_for("size")
    for down, across in SIDE_KEYS:
        stated += map(list, product(level.values_for(*down), level.values_for(*across)))
    sizes = []
    for given in stated:
        with suppress(PuzzleError):
            sides = list(map(unfloated, given)) if isinstance(given, list) else unfloated(given)
            sizes.append(size_of(sides, NO_LIMIT))
    return list(dict.fromkeys(sizes))


def board_key(level: JsonObject, key: str | None, sizing: Sizing) -> str:
    """The key of a level's board. A board with a fault is never passed over for another value."""
    if key is not None:
        if not (keys := level.keys_for(key)):
            raise PuzzleError(f"this level has no key {quote(key)}; choose {either(level)}")
        if not is_list_or_text(level[keys[0]]):
            raise PuzzleError(f"{quote(key)} holds no board; a board is a list of cells or rows, or its text")
        return keys[0]
    usable = [name for name, value in level.items() if is_list_or_text(value) and name.lower() not in NEVER_BOARDS]
    named = [name for name in level.keys_for(*BOARD_KEYS) if name in usable]
    for name in named:
        if isinstance(level[name], list) or _is_like_board(level[name], sizing, lengths=None):
            return name
    notation = sizing.puzzle().notation
    own_lengths = {len(notation.states), sum(map(len, notation.layout.rows))}  # without holes, and with them
    lengths = set(map(math.prod, stated_sizes(level))) if sizing.is_open else own_lengths
    keys = [name for name in usable if _could_be_board(level[name], sizing, lengths)] or named[:1]
    if len(keys) > 1:
        raise PuzzleError(f"the board may be {either(keys)}; {CHOOSE}")
    if not keys:
        raise PuzzleError(f"this level has no board under 'start' or 'board', and no value like one; {CHOOSE}")
    return keys[0]


def _could_be_board(value: str | list[Any], sizing: Sizing, lengths: set[int]) -> bool:
    """Any list could be, but for one of words, such as a level's tags."""
    if isinstance(value, str):
        return _is_like_board(value, sizing, lengths)
    are_words = value and all(isinstance(item, str) and item.isalpha() for item in value)
    return not are_words or _share_of_states(_rows("\n".join(value), sizing), sizing) >= 1 / 3


def _is_like_board(text: str, sizing: Sizing, lengths: set[int] | None) -> bool:
    """Whether a text is a board, or one with a fault. One symbol alone is not.

    `lengths` are the numbers of cells that a board may have, or none if any will do. They are None under a key such as
    `start`, where a board is expected, and less is asked of the text.
    """
    rows = _rows(text, sizing)
    cells, share = sum(map(len, rows)), _share_of_states(rows, sizing)
    if lengths is None:
        return len(rows) > 1 or (cells > 1 and (share >= 1 / 3 or text.isdigit()))
    if len(rows) > 1:
        return share == 1 or (len(set(map(len, rows))) == 1 and (share >= 1 / 3 or cells in lengths))
    return cells > 1 and cells in lengths and share >= 1 / 3 if lengths else cells > 3 and share == 1


def _rows(text: str, sizing: Sizing) -> list[list[str]]:
    lines = sizing.split(re.sub(r"\][\s,]*\[", "/", text).replace("[", "").replace("]", ""), Place("")).lines
    return [list(row.cells) for line in lines for row in line.rows or line.if_rows]


def _share_of_states(rows: list[list[str]], sizing: Sizing) -> float:
    state = sizing.puzzle().notation.symbols.state
    return sum(state(cell) is not None for row in rows for cell in row) / max(1, sum(map(len, rows)))
