"""The puzzle that a request carries: a bundled name or a file's text, and changes. No request has a file read."""

import hashlib
import json
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import flipkit
from flipkit.formats import flip_id, flip_save
from flipkit.formats.pasted import unfenced, with_plain_spaces
from flipkit.formats.puzzle_file import BUNDLE, from_yaml
from flipkit.formats.yaml_values import parse
from flipkit.model.errors import PuzzleError, quote, suggest
from flipkit.model.identity import identity
from flipkit.model.puzzle import Declaration, Puzzle, declaration_of, declared, problem_of
from flipkit.model.settings import SETTINGS
from flipkit.views.svg import size_of

MOST_CHARACTERS = 2**19
MOST_NODES = 10_000
MOST_EDGES = 3_000_000  # enough for rows and columns on 100x100
MOST_GENERATED = 100_000  # edges, since networkx is slow to make them
CHANGES = "size", *(setting.name for setting in SETTINGS if setting.on_page)
UNWRITTEN = "command-line-"  # with a digest, it stands for a puzzle that has no text short enough to carry
SOURCE = "the puzzle"


class Shelf:
    """Builds each puzzle from its request alone, so an answer is always about the puzzle that the asker sees."""

    def __init__(self, first: Puzzle | None, is_changed: bool) -> None:
        self._bundled = {name: (BUNDLE / f"{name}.yaml").read_text("utf-8") for name in flipkit.bundled()}
        self._built = lru_cache(maxsize=32)(self._build)
        self._first = first if first is None or not is_changed else _retitled(first)
        self.first = None if self._first is None else _text_for(self._first)

    def puzzle(self, text: object, changes: object) -> Puzzle:
        if not isinstance(text, str) or not isinstance(changes, dict):
            raise PuzzleError("give 'puzzle' as a bundled name or a file's text, and 'changes' as an object")
        if len(text) > MOST_CHARACTERS:
            raise PuzzleError(f"the file is too large for the page: the limit is {MOST_CHARACTERS >> 10} kB")
        if strays := changes.keys() - CHANGES:
            raise PuzzleError(f"the page cannot change {quote(min(strays))}; {suggest(min(strays), CHANGES)}")
        return self._built(text, json.dumps(changes, sort_keys=True))

    def _build(self, text: str, written_changes: str) -> Puzzle:
        changes = json.loads(written_changes)
        if text != self.first or self._first is None:
            layout, settings = _read(self._bundled.get(text, text))
        elif changes:  # its text lacks what only a file of another kind can say, such as that Flip's 0 is lit
            layout, settings = declaration_of(self._first)
        else:
            return self._first
        sized = layout.resized(changes["size"]) if "size" in changes else layout
        cells = sum(row.count(1) for row in sized.rows) or len(sized.lights)
        _require_small(cells, cells * sum(map(str(settings.get("stencil")).count, "123456789")))
        if changes.keys() & {"size", "states"}:
            changes["start"] = None  # it may no longer fit
        puzzle = declared((layout, settings), changes)
        _require_small(size_of(puzzle), problem_of(puzzle).wiring.size)
        return _retitled(puzzle) if changes else puzzle


def _retitled(puzzle: Puzzle) -> Puzzle:
    """Its name and description were written for the puzzle before the changes."""
    name = puzzle.name and f"{puzzle.name.removesuffix(', changed')}, changed"
    return puzzle.replace(name=name, description=None)


def _text_for(puzzle: Puzzle) -> str:
    _require_small(size_of(puzzle), 0)
    with suppress(PuzzleError):
        if len(text := flipkit.export(puzzle, to="yaml")) <= MOST_CHARACTERS:
            return text
    return UNWRITTEN + hashlib.sha256(repr(identity(problem_of(puzzle))).encode()).hexdigest()[:16]


def _read(text: str) -> Declaration:
    if text.startswith(UNWRITTEN):
        raise PuzzleError("this puzzle came from the command line; run flipkit play with it again, or pick another")
    if flip_id.is_game_id(text):
        return flip_id.read(text)
    if flip_save.is_saved_game(text := unfenced(text.removeprefix("\ufeff"))):
        return flip_save.read(text, SOURCE)
    text, fields = with_plain_spaces(text), None
    with suppress(PuzzleError):  # from_yaml fails alike, and says more
        fields = parse(text, SOURCE)
    if isinstance(fields, dict) and isinstance(graph := fields.get("graph"), dict):
        _vet(graph)
    return from_yaml(text, Path(SOURCE))


def _vet(graph: dict[str, Any]) -> None:
    """Refuse a graph that reading would fetch from a file, or take long to make."""
    from flipkit.formats.generators import generators

    def sizes(args: Any) -> Any:
        return tuple(map(sizes, args)) if isinstance(args, list) else abs(float(truths.get(str(args).lower(), args)))

    if "file" in graph:
        raise PuzzleError("the page reads no graph file; open this puzzle with flipkit play FILE", graph["file"])
    truths, args = {"true": 1, "false": 0}, graph.get("args", [])
    try:
        size = generators()[str(graph.get("generator")).strip()]
        nodes, *edges = size(*sizes(args if isinstance(args, list) else [args]))
    except (KeyError, TypeError, ValueError, OverflowError):
        return  # no generator, or one that reading refuses before it runs
    _require_small(nodes, edges[0])
    _require_small(0, edges[-1], MOST_GENERATED)


def _require_small(nodes: float, edges: float, most_edges: int = MOST_EDGES) -> None:
    if nodes > MOST_NODES:
        raise PuzzleError(f"the puzzle is too large for a page: the limit is {MOST_NODES:,} lights or switches")
    if edges > most_edges:
        raise PuzzleError(f"the puzzle is too large for a page: the limit is {most_edges:,} edges from switch to light")
