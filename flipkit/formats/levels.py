"""A game's levels in JSON: a list of objects, an object that holds one such list, or an object a line."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from flipkit.formats.files import MOST_BYTES
from flipkit.model.errors import Place, quote
from flipkit.model.symbols import Symbols
from flipkit.model.text.lines import Fault, Numbered

DEEPEST = 20
BOARD_KEYS = "start", "board"
TITLE_KEYS = "title", "name", "id"
ANSWER_KEYS = "presses", "missed"  # lists that flipkit writes, and that can look like rows
OPENING = re.compile(r'\s*+(\[\s*+)?\{\s*+"')
TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}]')
CHOOSE = "name the board's key with --board-key"


class Fields(dict[str, Any]):
    """A JSON object, and the line on which it opens."""

    line = 0


class Level(NamedTuple):
    boards: dict[str, str | list[Any]]  # by key; the first that can be read is the board
    title: str | None
    place: Place


def are_levels(text: Iterable[Numbered]) -> bool:
    return bool(OPENING.match("".join(line.lstrip()[:1000] for _, line in islice(_filled(text), 3))))


def read_levels(text: Iterable[Numbered], key: str | None, symbols: Symbols, place: Place) -> Iterator[Level]:
    try:
        for fields in _objects(_filled(text), key):
            titles = (fields.get(name) for name in TITLE_KEYS)
            title = next((str(title) for title in titles if type(title) in (str, int, float) and title != ""), None)
            boards = {name: fields[name] for name in _board_keys(fields, key, symbols)}
            yield Level(boards, title, Place(place.source, place.line and fields.line))
    except Fault as fault:
        raise fault.error(place) from None


def _filled(text: Iterable[Numbered]) -> Iterator[Numbered]:
    return ((number, line) for number, line in text if (bare := line.strip()) and not bare.startswith("//"))


def _objects(lines: Iterator[Numbered], key: str | None) -> Iterator[Fields]:
    """An object a line is read as it comes, so only a single document has a limit on its size."""
    head = list(islice(lines, 2))
    if len(head) == 2 and all(line.lstrip().startswith("{") for _, line in head):
        documents: Iterable[list[Numbered]] = ([line] for line in chain(head, lines))
    else:
        documents = [_within_limit(chain(head, lines))]
    for document in documents:
        for number, level in enumerate(_levels_in(_parsed(document), key), 1):
            if not isinstance(level, Fields):
                raise Fault(document[0][0], f"level {number} is {quote(json.dumps(level))}; write each as an object")
            yield level


def _within_limit(lines: Iterable[Numbered]) -> list[Numbered]:
    kept, size = [], 0
    for number, line in lines:
        if (size := size + len(line)) > MOST_BYTES:
            raise Fault(number, f"the JSON is too large: the limit is {MOST_BYTES >> 20} MB; write an object a line")
        kept.append((number, line))
    return kept


def _parsed(lines: list[Numbered]) -> Any:
    text = "\n".join(line.rstrip() for _, line in lines).replace("\N{NO-BREAK SPACE}", " ")
    closed: list[tuple[Fields, list[tuple[str, Any]]]] = []  # in the order of their closing braces

    def fields(pairs: list[tuple[str, Any]]) -> Fields:
        closed.append((Fields(pairs), pairs))
        return closed[-1][0]

    too_deep = Fault(lines[0][0], f"the JSON is nested too deeply: the limit is {DEEPEST} levels")
    try:
        value = json.loads(text, object_pairs_hook=fields)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        cause = getattr(error, "msg", "a number is too long").removesuffix(" at").lower()
        raise Fault(lines[getattr(error, "lineno", 1) - 1][0], f"this is not valid JSON: {cause}") from None
    opened: list[int] = []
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
                _settle(*next(objects), opened.pop())
    return value


def _settle(fields: Fields, pairs: list[tuple[str, Any]], line: int) -> None:
    fields.line = line
    if len(fields) < len(pairs):
        ((twice, _),) = Counter(name for name, _ in pairs).most_common(1)
        raise Fault(line, f"the key {quote(twice)} is given twice; keep one")


def _levels_in(value: Any, key: str | None) -> list[Any]:
    if not isinstance(value, Fields):
        return value if isinstance(value, list) and value else [value]
    lists = [name for name, held in value.items() if _holds_objects(held)]
    if not lists or any(_may_be_board(value.get(name)) for name in ([key] if key else BOARD_KEYS)):
        return [value]
    lists = [name for name in lists if isinstance(first := value[name][0], Fields) and key in first] or lists
    if len(lists) > 1:
        raise Fault(value.line, f"the levels may be under {_either(lists)}; keep one list, or {CHOOSE}")
    return list(value[lists[0]])


def _holds_objects(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(item, Fields) for item in value)


def _may_be_board(value: object) -> bool:
    return isinstance(value, str | list) and not _holds_objects(value)


def _board_keys(fields: Fields, key: str | None, symbols: Symbols) -> list[str]:
    """The keys to try. A broken board is refused, and never passed over for some other list."""
    if key is not None:
        if key not in fields:
            raise Fault(fields.line, f"this level has no key {quote(key)}; choose {_either(fields)}")
        if not _may_be_board(fields[key]):
            raise Fault(fields.line, f"{quote(key)} holds no board; a board is a list of cells or rows, or its text")
        return [key]
    usable = {name: value for name, value in fields.items() if _may_be_board(value)}
    lists = [name for name, value in usable.items() if isinstance(value, list) and name not in ANSWER_KEYS]
    named = [name for name in BOARD_KEYS if name in usable]
    if likely := [name for name in named if name in lists or _looks_like_rows(usable[name], symbols)]:
        return likely[:1] if likely[0] in lists else likely
    if len(lists) > 1:
        raise Fault(fields.line, f"the board may be {_either(lists)}; {CHOOSE}")
    if not lists and not named:
        raise Fault(fields.line, f"this level has no board under 'start' or 'board', and no list of cells; {CHOOSE}")
    return lists or named


def _looks_like_rows(text: str, symbols: Symbols) -> bool:
    return not symbols.is_one(text) and (bool(re.search(r"[/|\n]", text)) or not symbols.is_title(text))


def _either(keys: Iterable[str]) -> str:
    return " or ".join(map(quote, islice(keys, 16))) or "a level that has keys"
