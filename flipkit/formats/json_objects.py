"""JSON whose objects remember their line, and refuse a repeated key, of which json would silently keep the last."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from flipkit.formats.files import MOST_BYTES
from flipkit.formats.kinds import NOT_JSON
from flipkit.model.errors import quote
from flipkit.model.text.lines import Fault

DEEPEST = 20
TOO_DEEP = f"the JSON is nested too deeply: the limit is {DEEPEST} levels"
TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}\n]')
VALUE_START = re.compile(r"[^\s,]")


class JsonObject(dict[str, Any]):
    """A JSON object, and the line on which it opens."""

    line = 0

    def keys_for(self, *names: str) -> list[str]:
        """The keys that are these names in any letter case, with exact matches first."""
        others = [key for name in names for key in self if key.lower() == name.lower() and key not in names]
        return [name for name in names if name in self] + others

    def values_for(self, *names: str) -> list[Any]:
        return [self[key] for key in self.keys_for(*names)]


def documents(text: str) -> Iterator[tuple[int, Any]]:
    """The JSON values that follow each other in a text, each with its first line."""
    text = NOT_JSON.sub("", text.replace("\ufeff", "")).replace("\N{NO-BREAK SPACE}", " ")
    opening_lines = _opening_lines(text)

    def as_object(pairs: list[tuple[str, Any]]) -> JsonObject:
        fields = JsonObject(pairs)
        fields.line = next(opening_lines)
        if len(fields) < len(pairs):
            ((twice, _),) = Counter(name for name, _ in pairs).most_common(1)
            raise Fault(fields.line, f"the key {quote(twice)} is given twice; keep one")
        return fields

    decoder = json.JSONDecoder(object_pairs_hook=as_object)
    line, start, end = 1, 0, 0
    while match := VALUE_START.search(text, end):
        line, start = line + text.count("\n", start, match.start()), match.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except RecursionError:
            raise Fault(line, TOO_DEEP) from None
        except ValueError as error:
            cause = getattr(error, "msg", "a number is too long").removesuffix(" at").lower()
            at = min(getattr(error, "lineno", line), text.rstrip().count("\n") + 1)
            raise Fault(at, f"this is not valid JSON: {cause}") from None
        yield line, value


def _opening_lines(text: str) -> Iterator[int]:
    """The line on which each object opens, in the order of the closing braces, which is how json builds them."""
    opened: list[tuple[int, int]] = []  # the line and the offset of each bracket that is still open
    line = 1
    for token in TOKEN.finditer(text):
        if token[0] == "\n":
            line += 1
        elif token[0] in "[{":
            opened.append((line, token.start()))
            if len(opened) > DEEPEST:
                raise Fault(opened[0][0], TOO_DEEP)
        elif token[0] in "]}":
            if token.end() - opened[0][1] > MOST_BYTES:
                raise Fault(line, f"the JSON is too large: the limit is {MOST_BYTES >> 20} MB; write an object a line")
            first_line, _ = opened.pop()
            if token[0] == "}":
                yield first_line


def either(keys: Iterable[str]) -> str:
    return " or ".join(map(quote, islice(keys, 16))) or "a level that has keys"
