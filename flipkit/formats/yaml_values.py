"""YAML as strings, lists and mappings that remember their place.

Values are built from the parser's events. So a scalar stays as it was typed (`on`, `010`), a tag never constructs
anything, and size and depth are counted before they can do harm.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import yaml

from flipkit.formats import yaml_parser
from flipkit.formats.files import MOST_BYTES
from flipkit.model.errors import Place, PuzzleError, Text, quote

MOST_DEPTH = 20
MOST_VALUES = 2_000_000
LINE_BREAK = re.compile("[\n\x85\u2028\u2029]")
PLAIN_TAGS = "tag:yaml.org,2002:str", "tag:yaml.org,2002:int"
QUOTE_CELLS = 'a name with a comma needs quotes, as in "1,1"'


class Scalar(str):
    """A string with its position in the file. A file may hold millions, so `place` is worked out only when asked."""

    __slots__ = "end", "source", "start", "style"
    source: str
    style: str | None  # the quote or block indicator, if any
    start: Any
    end: Any

    @property
    def place(self) -> Place:
        line = self.start.line + 1  # YAML counts from 0
        if self.style in ("|", ">"):  # a block's text starts under its indicator
            line += 1
        return Place(self.source, line)


class Items(list[Any]):
    """A YAML list, and where it starts."""

    __slots__ = ("place",)
    place: Place


class Fields(dict[Any, Any]):
    """A YAML mapping, and where it starts."""

    __slots__ = ("place",)
    place: Place


class _Anchored(NamedTuple):
    """A value with an anchor, and what each alias of it adds to the size of the document."""

    value: Any
    values: int
    characters: int
    height: int  # how deeply it is nested in itself


def parse(text: str, source: str) -> Any:
    """The one document in the text; None if there is none."""
    try:
        return _Builder(text, source).document()
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "flow" in str(error.context) else error.problem_mark
        line = min(mark.line + 1, len(LINE_BREAK.split(text.rstrip()))) if mark else None
        cause = " ".join(filter(None, [error.problem, error.context]))
        mend = "check the brackets and indent with spaces; put quotes round text with any of : # * & ? - , [ ] { }"
        raise PuzzleError(f"this is not valid YAML ({cause}); {mend}", Place(source, line)) from None
    except (yaml.YAMLError, UnicodeError) as error:
        line = text.encode(errors="replace")[: getattr(error, "position", 0)].count(b"\n") + 1
        raise PuzzleError("a control character stands here; save the file as plain text", Place(source, line)) from None


def scalars(value: Any) -> Iterator[Scalar]:
    """Every string inside a value, keys included."""
    if isinstance(value, Scalar):
        yield value
    else:
        for inner in [*value, *value.values()] if isinstance(value, Fields) else value:
            yield from scalars(inner)


class _Builder:
    """Builds the values of one text, and keeps count of their number, length and depth with aliases expanded."""

    def __init__(self, text: str, source: str) -> None:
        self._events = iter(yaml_parser.Loader(text).get_event, None)
        self._text, self._source = text, source
        self._anchors: dict[str, _Anchored] = {}
        self._values = self._characters = self._deepest = 0

    def document(self) -> Any:
        documents = [self._value(event, 0) for event in self._events if isinstance(event, yaml.NodeEvent)]
        documents = [document for document in documents if document != ""]
        if len(documents) > 1:
            raise PuzzleError("a second YAML document starts here; keep one puzzle to a file", documents[1])
        return documents[0] if documents else None

    def _value(self, event: Any, depth: int) -> Any:
        """The value that starts with this event. A list or a mapping consumes the events up to its end."""
        if type(event) is yaml.AliasEvent:
            return self._alias(event, depth)
        if event.tag and event.tag not in PLAIN_TAGS:
            mend = "put quotes round text that starts with '!'"
            raise PuzzleError(f"a puzzle file takes no YAML tags; {mend}", self._place(event))
        if event.anchor:
            return self._anchored(event, depth)
        if type(event) is yaml.ScalarEvent:
            self._count(1, len(event.value), depth, event)
            scalar = Scalar(event.value)
            scalar.source, scalar.style = self._source, event.style
            scalar.start, scalar.end = event.start_mark, event.end_mark
            return scalar
        self._count(1, 0, depth, event)
        inner = Items()
        for following in self._events:
            if isinstance(following, yaml.CollectionEndEvent):
                break
            inner.append(self._value(following, depth + 1))
        value = inner if type(event) is yaml.SequenceStartEvent else self._mapping(inner, event)
        value.place = self._place(event)
        return value

    def _mapping(self, inner: Items, event: Any) -> Fields:
        """Pair up alternating keys and values. Refuse a row such as `? 0`, which YAML reads as the key `0`."""
        mark = event.start_mark
        if inner and inner[1] == "" and self._lines[mark.line].startswith("?", mark.column):
            mend = 'put the row in quotes, as in "? 0"'
            raise PuzzleError(
                f"YAML took the '?' that starts this row for the mark of a key; {mend}", self._place(event)
            )
        return _fields(inner)

    @cached_property
    def _lines(self) -> list[str]:
        return LINE_BREAK.split(self._text)

    def _anchored(self, event: Any, depth: int) -> Any:
        """The value, kept with its size for the aliases that repeat it."""
        anchor = event.anchor
        event.anchor = None  # so that `_value` builds it as any other
        values_before, characters_before, deepest_before = self._values, self._characters, self._deepest
        self._deepest = depth
        value = self._value(event, depth)
        self._anchors[anchor] = _Anchored(
            value, self._values - values_before, self._characters - characters_before, self._deepest - depth
        )
        self._deepest = max(deepest_before, self._deepest)
        return value

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            mend = "put quotes round text that starts with '*'"
            raise PuzzleError(f"*{event.anchor} names no anchor; {mend}", self._place(event))
        value, values, characters, height = self._anchors[event.anchor]
        self._count(values, characters, depth + height, event)
        return value

    def _count(self, values: int, characters: int, depth: int, event: Any) -> None:
        self._values += values
        self._characters += characters
        if depth > self._deepest:
            self._deepest = depth
            if depth > MOST_DEPTH:
                raise PuzzleError(f"lists are nested too deeply: the limit is {MOST_DEPTH} levels", self._place(event))
        if self._values > MOST_VALUES or self._characters > MOST_BYTES:
            limit = f"the limit is {MOST_VALUES:,} values and {MOST_BYTES >> 20} MB"
            raise PuzzleError(f"the file is too large, with its aliases expanded: {limit}", self._place(event))

    def _place(self, event: Any) -> Place:
        return Place(self._source, event.start_mark.line + 1)


def _fields(inner: list[Any]) -> Fields:
    """A mapping from alternating keys and values. It refuses repeated keys, and keys that YAML misread."""
    fields = Fields()
    for key, value, following in zip(inner[::2], inner[1::2], [*inner[2::2], None], strict=False):
        if not isinstance(key, Scalar):
            raise PuzzleError(f"a key must be a name, not a list or mapping; {QUOTE_CELLS}", key)
        if value == "" and touches(key, following):
            raise PuzzleError(f"YAML split {key},{following} at the comma; {QUOTE_CELLS}", key)
        if value == "" and not value.style and not key.style and re.search(r":[-+]?[0-9]+$", key):
            raise PuzzleError(f"YAML took {quote(key)} for one word; put a space after the colon", key)
        if key in fields:
            first = next(other for other in fields if other == key)
            raise PuzzleError(f"the key {quote(key)} is already on line {first.place.line}; keep one of them", key)
        fields[key] = value
    return fields


def touches(left: object, right: object) -> bool:
    """Whether two unquoted values have only a comma between them, like the halves of `1,1`."""
    if not (isinstance(left, Scalar) and isinstance(right, Scalar)) or left.style or right.style:
        return False
    return right.start.column == left.end.column + 1 and right.start.line == left.end.line and right.isdigit()


def as_if_typed(value: Any, place: Place) -> Any:
    """A value from JSON as `parse` would give it, with text for its numbers and truths. A null stays None."""
    if not isinstance(value, list | dict):
        return None if value is None else Text.at(str(value), place)
    typed: Items | Fields
    if isinstance(value, list):
        typed = Items(as_if_typed(item, place) for item in value)
    else:
        typed = Fields((Text.at(key, place), as_if_typed(item, place)) for key, item in value.items())
    typed.place = place
    return typed
