"""A game's levels in JSON: a list of objects, an object that holds one such list, or an object a line."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, product
from typing import Any, NamedTuple

from flipkit.formats.files import MOST_BYTES
from flipkit.formats.kinds import without_blanks_or_comments
from flipkit.model.errors import Place, PuzzleError, quote
from flipkit.model.symbols import Symbols
from flipkit.model.text.lines import Fault, Numbered
from flipkit.model.text.sizes import Size
from flipkit.model.values import size_of, unfloated

DEEPEST = 20
MOST_SIDE = 10**30  # no limit: a size that is too large is refused where it is used
BOARD_KEYS = "start", "board"
TITLE_KEYS = "title", "name", "id"
SIDE_KEYS = (("rows",), ("columns", "cols")), (("height",), ("width",))
ANSWER_KEYS = "presses", "missed"  # lists that flipkit writes, and that can look like rows
TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}]')
ROW_BREAK = re.compile(r"[/|\n]")
CHOOSE = "name the board's key with --board-key"


class JsonObject(dict[str, Any]):
    """A JSON object, and the line on which it opens."""

    line = 0

    def keys_for(self, *names: str) -> list[str]:
        """The keys that are these names in any letter case, with exact matches first."""
        others = [key for name in names for key in self if key.lower() == name.lower() and key not in names]
        return [name for name in names if name in self] + others

    def values_for(self, *names: str) -> list[Any]:
        return [self[key] for key in self.keys_for(*names)]


class Level(NamedTuple):
    """One level, before its board is read."""

    boards: dict[str, str | list[Any]]  # by key; the first that can be read is the board
    sizes: list[Size]  # those that it states, each once
    title: str | None
    place: Place


def read_levels(text: Iterable[Numbered], key: str | None, symbols: Symbols, place: Place) -> Iterator[Level]:
    """The levels in a text. `key` is the one that holds each board, or None to work that out."""
    try:
        for fields in _objects(without_blanks_or_comments(text), key):
            titles = fields.values_for(*TITLE_KEYS)
            title = next((str(title) for title in titles if type(title) in (str, int, float) and title != ""), None)
            boards = {name: fields[name] for name in _board_keys(fields, key, symbols)}
            yield Level(boards, _sizes(fields), title, place.at_line(fields.line))
    except Fault as fault:
        raise fault.error(place) from None


def _objects(lines: Iterator[Numbered], key: str | None) -> Iterator[JsonObject]:
    """The object of each level. With an object a line they are read as they come, so any number will do."""
    head = list(islice(lines, 2))
    if len(head) == 2 and all(line.lstrip().startswith("{") for _, line in head) and not _opens_list(head[0][1]):
        documents: Iterable[list[Numbered]] = ([line] for line in chain(head, lines))
    else:
        documents = [_within_limit(chain(head, lines))]
    for document in documents:
        for number, level in enumerate(_levels_in(_parsed(document), key), 1):
            if not isinstance(level, JsonObject):
                raise Fault(document[0][0], f"level {number} is {quote(json.dumps(level))}; write each as an object")
            yield level


def _opens_list(line: str) -> bool:
    """Whether the line ends inside a list, so that an object on the next is one of its items."""
    tokens = Counter(TOKEN.findall(line))
    return tokens["["] > tokens["]"] and line.rstrip().endswith(("[", ","))


def _within_limit(lines: Iterable[Numbered]) -> list[Numbered]:
    kept = []
    size = 0
    for number, line in lines:
        size += len(line)
        if size > MOST_BYTES:
            raise Fault(number, f"the JSON is too large: the limit is {MOST_BYTES >> 20} MB; write an object a line")
        kept.append((number, line))
    return kept


def _parsed(lines: list[Numbered]) -> Any:
    """Parse one JSON document, and give each object the number of the line on which it opens.

    The json module reports no positions, but it builds objects in the order of their closing braces. A second pass over
    the brackets meets them in the same order, and knows where each one opened.
    """
    text = "\n".join(line.rstrip() for _, line in lines).replace("\N{NO-BREAK SPACE}", " ")
    closed: list[tuple[JsonObject, list[tuple[str, Any]]]] = []  # in the order of their closing braces

    def fields(pairs: list[tuple[str, Any]]) -> JsonObject:
        closed.append((JsonObject(pairs), pairs))
        return closed[-1][0]

    too_deep = Fault(lines[0][0], f"the JSON is nested too deeply: the limit is {DEEPEST} levels")
    try:
        value = json.loads(text, object_pairs_hook=fields)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        cause = getattr(error, "msg", "a number is too long").removesuffix(" at").lower()
        raise Fault(lines[getattr(error, "lineno", 1) - 1][0], f"this is not valid JSON: {cause}") from None
    opened: list[int] = []  # the line of each bracket that is still open
    objects = iter(closed)
    for (number, _), line in zip(lines, text.split("\n"), strict=True):
        for token in TOKEN.findall(line):
            if token in "[{":
                opened.append(number)
                if len(opened) > DEEPEST:
                    raise too_deep
            elif token == "]":
                opened.pop()
            elif token == "}":
                _finish_object(*next(objects), opened.pop())
    return value


def _finish_object(fields: JsonObject, pairs: list[tuple[str, Any]], line: int) -> None:
    """Record the object's line, and refuse a repeated key, of which json would silently keep the last."""
    fields.line = line
    if len(fields) < len(pairs):
        ((twice, _),) = Counter(name for name, _ in pairs).most_common(1)
        raise Fault(line, f"the key {quote(twice)} is given twice; keep one")


def _levels_in(value: Any, key: str | None) -> list[Any]:
    """The levels in a document: the items of a list, the object itself, or the one list of objects in it."""
    if not isinstance(value, JsonObject):
        return value if isinstance(value, list) and value else [value]
    lists = [name for name, held in value.items() if _holds_objects(held)]
    if not lists or _has_own_board(value, [value[name][0] for name in lists], [key] if key else BOARD_KEYS):
        return [value]
    if key:
        lists = [name for name in lists if _has_key(value[name][0], key)] or lists
    if len(lists) > 1:
        raise Fault(value.line, f"the levels may be under {_either(lists)}; keep one list, or {CHOOSE}")
    return list(value[lists[0]])


def _has_own_board(fields: JsonObject, inner_objects: list[Any], keys: Sequence[str]) -> bool:
    """Whether an object that holds lists of objects is itself a level. A pack may have a `Start` that is no board."""
    if any(_may_be_board(fields.get(key)) for key in keys):
        return True
    boards = filter(_may_be_board, fields.values_for(*keys))
    has_rows = any(isinstance(board, list) or ROW_BREAK.search(board) for board in boards)
    return has_rows and not any(_has_key(inner, *keys) for inner in inner_objects)


def _has_key(value: object, *keys: str) -> bool:
    return isinstance(value, JsonObject) and bool(value.keys_for(*keys))


def _holds_objects(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(item, JsonObject) for item in value)


def _may_be_board(value: object) -> bool:
    return isinstance(value, str | list) and not _holds_objects(value)


def _board_keys(fields: JsonObject, key: str | None, symbols: Symbols) -> list[str]:
    """The keys under which to look for the level's board. A broken board is never passed over for another list."""
    if key is not None:
        if not (keys := fields.keys_for(key)):
            raise Fault(fields.line, f"this level has no key {quote(key)}; choose {_either(fields)}")
        if not _may_be_board(fields[keys[0]]):
            raise Fault(fields.line, f"{quote(key)} holds no board; a board is a list of cells or rows, or its text")
        return keys[:1]
    usable = {name: value for name, value in fields.items() if _may_be_board(value) and not _is_size(name, value)}
    lists = [name for name, value in usable.items() if isinstance(value, list) and name not in ANSWER_KEYS]
    named = [name for name in fields.keys_for(*BOARD_KEYS) if name in usable]
    if likely := [name for name in named if name in lists or _looks_like_rows(name, usable[name], symbols)]:
        return likely[:1] if likely[0] in lists else likely
    if len(lists) > 1:
        raise Fault(fields.line, f"the board may be {_either(lists)}; {CHOOSE}")
    if not lists and not named:
        raise Fault(fields.line, f"this level has no board under 'start' or 'board', and no list of cells; {CHOOSE}")
    return lists or named


def _looks_like_rows(key: str, text: str, symbols: Symbols) -> bool:
    """Whether a string is board text. Games use keys such as `Start` for other things too, so those must show it."""
    if symbols.is_one(text):
        return False
    if ROW_BREAK.search(text):
        return True
    if key in BOARD_KEYS:
        return not symbols.is_title(text)
    cells = symbols.cells(text)
    return 2 * sum(map(symbols.is_one, cells)) > len(cells)


def _is_size(key: str, value: object) -> bool:
    """Whether this is a `size` with a pair of numbers, which is never a board."""
    is_pair = isinstance(value, list) and len(value) == 2 and all(type(side) in (int, float) for side in value)
    return is_pair and key.lower() == "size"


def _sizes(fields: JsonObject) -> list[Size]:
    """The different sizes that a level states. A value that is no size, as in `"size": "large"`, is ignored."""
    stated = fields.values_for("size")
    for down, across in SIDE_KEYS:
        stated += map(list, product(fields.values_for(*down), fields.values_for(*across)))
    sizes = []
    for given in stated:
        with suppress(PuzzleError):
            sides = list(map(unfloated, given)) if isinstance(given, list) else unfloated(given)
            sizes.append(size_of(sides, MOST_SIDE**2))
    return list(dict.fromkeys(sizes))


def _either(keys: Iterable[str]) -> str:
    return " or ".join(map(quote, islice(keys, 16))) or "a level that has keys"
