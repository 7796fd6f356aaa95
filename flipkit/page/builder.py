"""Builds the puzzle that a request carries: a bundled name or a file's text, and changes to it.

No request can make the server read a file, and a puzzle that is too large is refused before it is built.
"""

import hashlib
import json
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import flipkit
from flipkit.formats import flip_id, flip_save
from flipkit.formats.kinds import is_game_id, is_saved_game
from flipkit.formats.pasted import unfenced, with_plain_spaces
from flipkit.formats.puzzle_file import BUNDLE, from_yaml
from flipkit.formats.yaml_values import parse
from flipkit.model.declaration import Declaration
from flipkit.model.errors import PuzzleError, quote, suggest
from flipkit.model.identity import identity
from flipkit.model.puzzle import Puzzle, declared, nodes_of
from flipkit.model.settings import SETTINGS
from flipkit.model.switch_effects import STEPS

MOST_CHARACTERS = 2**19
MOST_NODES = 10_000
MOST_EDGES = 3_000_000  # enough for rows and columns on 100x100
MOST_GENERATED = 100_000  # edges, since networkx is slow to make them
CHANGES = "size", *(setting.name for setting in SETTINGS if setting.on_page)
UNWRITTEN = "command-line-"  # with a digest, it stands for a puzzle that has no text short enough to carry
SOURCE = "the puzzle"
CHANGED = ", changed"  # after the name of a puzzle


class PuzzleBuilder:
    """Builds each puzzle from its request alone, so an answer is always about the puzzle that the asker sees.

    `first_text` is what a request sends to name the puzzle from the command line, or None if there was none.
    """

    def __init__(self, first: Puzzle | None, is_changed: bool) -> None:
        self._bundled = {name: (BUNDLE / f"{name}.yaml").read_text("utf-8") for name in flipkit.bundled()}
        self._built = lru_cache(maxsize=32)(self._build)
        if first is not None and is_changed:
            first = _retitled(first)
        self._first_puzzle = first
        self.first_text = None if first is None else _text_for(first)

    def puzzle(self, text: object, changes: object) -> Puzzle:
        if not isinstance(text, str) or not isinstance(changes, dict):
            raise PuzzleError("give 'puzzle' as a bundled name or a file's text, and 'changes' as an object")
        if len(text) > MOST_CHARACTERS:
            raise PuzzleError(f"the file is too large for the page: the limit is {MOST_CHARACTERS >> 10} kB")
        if unknown_keys := changes.keys() - CHANGES:
            raise PuzzleError(
                f"the page cannot change {quote(min(unknown_keys))}; {suggest(min(unknown_keys), CHANGES)}"
            )
        return self._built(text, json.dumps(changes, sort_keys=True))

    def _build(self, text: str, written_changes: str) -> Puzzle:
        """The changes come as JSON text, so that they can be part of the cache's key."""
        changes = json.loads(written_changes)
        if text != self.first_text or self._first_puzzle is None:
            layout, settings = _read(self._bundled.get(text, text))
        elif changes:  # the first puzzle may have no YAML, so that its text only stands for it
            layout, settings = self._first_puzzle.declaration
        else:
            return self._first_puzzle
        sized = layout.resized(changes["size"]) if "size" in changes else layout
        cells = sum(row.count(1) for row in sized.rows) or len(sized.lights)
        pictures = f"{settings.get('stencil')} {settings.get('tiles')} {changes.get('pieces', settings.get('pieces'))}"
        edges_per_cell = sum(pictures.count(cell) for cell, step in STEPS.items() if step)
        _require_small(cells, cells * edges_per_cell)
        if changes.keys() & {"size", "states", "symbols"}:
            changes["start"] = None  # it may no longer fit
        if changes.get("lit_only") or (changes.get("ends") == "stop" and changes.get("reversible")):
            settings = settings | {"tie_break": None}  # the order of presses now matters, and counts have none
        try:
            puzzle = declared((layout, settings), changes)
        except PuzzleError as error:  # a change was made in a form, so a line of the puzzle's text would not help
            raise PuzzleError(error.cause) if changes else error from None
        _require_small(nodes_of(puzzle), puzzle.problem.wiring.size)
        if "name" in changes:
            return puzzle.replace(description=None)
        return _retitled(puzzle) if changes else puzzle


def source_of(puzzle: Puzzle) -> dict[str, Any]:
    """What a request sends for a puzzle that the page has rewritten. Its name is a change, so that it is kept."""
    has_borrowed_name = puzzle.description or puzzle.name.endswith(CHANGED)
    if has_borrowed_name:
        puzzle = puzzle.replace(name="My puzzle", description=None)
    return {"puzzle": flipkit.export(puzzle, to="yaml"), "changes": {"name": puzzle.name}}


def _retitled(puzzle: Puzzle) -> Puzzle:
    """The puzzle marked as changed, since its name and description were written for the original."""
    name = puzzle.name and puzzle.name.removesuffix(CHANGED) + CHANGED
    return puzzle.replace(name=name, description=None)


def _text_for(puzzle: Puzzle) -> str:
    """The puzzle as a file's text, or a stand-in with its digest if it has none that a request could carry."""
    _require_small(nodes_of(puzzle), 0)
    with suppress(PuzzleError):
        text = flipkit.export(puzzle, to="yaml")
        if len(text) <= MOST_CHARACTERS:
            return text
    return UNWRITTEN + hashlib.sha256(repr(identity(puzzle.problem)).encode()).hexdigest()[:16]


def _read(text: str) -> Declaration:
    if text.startswith(UNWRITTEN):
        raise PuzzleError("this puzzle came from the command line; run flipkit play with it again, or pick another")
    if not {":", "\n"} & set(text):
        raise PuzzleError(f"no bundled puzzle has that name; {suggest(text, flipkit.bundled())}")
    if is_game_id(text):
        return flip_id.read(text)
    text = unfenced(text.removeprefix("\ufeff"))
    if is_saved_game(text):
        return flip_save.read(text, SOURCE)
    text = with_plain_spaces(text)
    fields = None
    with suppress(PuzzleError):  # from_yaml fails alike, and says more
        fields = parse(text, SOURCE)
    if isinstance(fields, dict) and isinstance(graph := fields.get("graph"), dict):
        _require_safe_graph(graph)
    return from_yaml(text, Path(SOURCE))


def _require_safe_graph(graph: dict[str, Any]) -> None:
    """Refuse a graph that reading would fetch from a file, or take long to make."""
    from flipkit.formats.generators import estimate

    if "file" in graph:
        raise PuzzleError("the page reads no graph file; open this puzzle with flipkit play FILE", graph["file"])
    args = graph.get("args", [])
    try:
        nodes, work, edges = estimate(graph.get("generator"), args if isinstance(args, list) else [args])
    except PuzzleError:
        return  # there is no generator, or reading will refuse it before it runs
    _require_small(nodes, work)
    _require_small(0, edges, MOST_GENERATED)


def _require_small(nodes: float, edges: float, most_edges: int = MOST_EDGES) -> None:
    if nodes > MOST_NODES:
        limit = f"{MOST_NODES:,} lights or switches"
    elif edges > most_edges:
        limit = f"{most_edges:,} edges from switch to light"
    else:
        return
    raise PuzzleError(f"the puzzle is too large for a page: the limit is {limit}; use the command flipkit solve")
