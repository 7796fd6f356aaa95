"""A JSON level as a puzzle and a board: its own goal and rules, and its cells or the positions of its lit lights."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

from flipkit.formats.json_objects import JsonObject, either
from flipkit.formats.level_keys import BOARD_KEYS, TITLE_KEYS, board_key, is_list_or_text, levels_in, stated_sizes
from flipkit.formats.puzzle_file import blaming, changes_from
from flipkit.formats.sizing import Sizing
from flipkit.formats.yaml_values import as_if_typed
from flipkit.model.errors import Place, PuzzleError, plural, quote, warn
from flipkit.model.identity import identity
from flipkit.model.labels import cell_of
from flipkit.model.layout import WITH_HOLES
from flipkit.model.puzzle import Puzzle
from flipkit.model.text.boards import size_of_rows
from flipkit.model.text.grammar import other_size
from flipkit.model.text.lines import Size, Titled, written_at
from flipkit.model.values import unfloated

GIVE_SIZE = "put 'size', or 'rows' and 'columns', beside it, or give --size RxC"


class Levels:
    """Reads the levels of one pack.

    `key` is the one that holds each board, or None to work that out. With `lit_from`, lists hold the positions of the
    lit lights, counted from there. `may_change_puzzle` is false for a caller who is given the boards alone.
    """

    def __init__(self, sizing: Sizing, key: str | None, lit_from: int | None, may_change_puzzle: bool) -> None:
        self._sizing, self._key, self._lit_from, self._may_change_puzzle = sizing, key, lit_from, may_change_puzzle
        self._sizings: dict[str, Sizing] = {}  # for the levels with rules of their own, by those rules as JSON
        self._has_warned = False

    def read(self, text: str, place: Place) -> Iterator[tuple[Puzzle, Titled]]:
        with written_at(place):
            for level in levels_in(text, self._key):
                titles = level.values_for(*TITLE_KEYS)
                title = next((str(title) for title in titles if type(title) in (str, int, float) and title != ""), None)
                try:
                    puzzle, (states, inner_title) = self._level(level, place.at_line(level.line))
                except PuzzleError as error:
                    if error.source and error.source not in ("goal", "puzzle", *level):  # the fault is not the level's
                        raise
                    name = f" of level {quote(title)}" if title else ""
                    where = f"in {quote(error.source)}{name}, " if error.source else ""
                    raise PuzzleError(where + error.cause, place.at_line(level.line)) from None
                yield puzzle, (states, title or inner_title)

    def _level(self, level: JsonObject, place: Place) -> tuple[Puzzle, Titled]:
        """An error from here has, as its source, the key of the value that is at fault."""
        rules = self._rules(level)
        goal = rules.get("goal")
        has_goal_positions = self._lit_from is not None and isinstance(goal, list) and list not in map(type, goal)
        sizing = self._sizing_under(rules | {"goal": 0} if has_goal_positions else rules)
        sizes = stated_sizes(level) or stated_sizes(JsonObject(size=rules.get("grid")))
        key = board_key(level, self._key, sizing)
        with blaming(key):
            if self._lit_from is None:
                puzzle, board = self._from_cells(level[key], sizing, sizes, key, place)
            else:
                puzzle = _sized(sizing, sizes)
                board = self._from_positions(level[key], puzzle), None
        if has_goal_positions:
            with blaming("goal"):
                states = self._from_positions(rules["goal"], puzzle)
            puzzle = _sized(self._sizing_under(rules | {"goal": states}), sizes)
        if self._may_change_puzzle or puzzle is self._sizing.puzzle():
            return puzzle, board
        if _what_is_played(puzzle) != _what_is_played(self._sizing.puzzle()):
            raise PuzzleError("this level has its own goal or puzzle, which a board alone cannot hold; use read_levels")
        return self._sizing.puzzle(), board

    def _rules(self, level: JsonObject) -> dict[str, Any]:
        """The keys of a puzzle file that the level sets. A `start` among them is moved to the level."""
        own = _only(level, "puzzle")
        rules = dict(own) if isinstance(own, dict) else {}
        if (start := rules.pop("start", None)) is not None:
            if any(map(is_list_or_text, level.values_for(*([self._key] if self._key else BOARD_KEYS)))):
                raise PuzzleError("the level has a board, and its 'puzzle' has a 'start' too; keep one")
            level["start"] = start
        goal = None if (self._key or "").lower() == "goal" else _only(level, "goal")
        if isinstance(goal, str | list) or (isinstance(goal, dict) and any(map(self._is_light, goal))):
            if "goal" in rules:
                raise PuzzleError("the level has a 'goal', and its 'puzzle' has one too; keep one")
            rules["goal"] = goal
        return rules

    def _is_light(self, name: str) -> bool:
        return bool(cell_of(name)) or name in self._sizing.puzzle().layout.light_names

    def _sizing_under(self, rules: dict[str, Any]) -> Sizing:
        if not rules:
            return self._sizing
        if (written := json.dumps(rules)) not in self._sizings:
            fields = as_if_typed({key: value for key, value in rules.items() if key != "goal"}, Place("puzzle"))
            with blaming("puzzle"):
                layout, settings = changes_from(fields)
            goal = {"goal": rules["goal"]} if "goal" in rules else {}  # in it, as in a board, integers are states
            self._sizings[written] = self._sizing.for_level(layout, settings | goal)
        return self._sizings[written]

    def _from_cells(
        self, given: str | list[Any], sizing: Sizing, sizes: list[Size], key: str, place: Place
    ) -> tuple[Puzzle, Titled]:
        text = sizing.split(given, Place(key))
        rows = text.rows()
        is_nested = re.search(r"[\[/|]", given) if isinstance(given, str) else given and isinstance(given[0], list)
        length = rows[0].columns if len(rows) == 1 and not is_nested else 0  # of a flat board
        if length and sizes and sizing.puzzle().layout.kind in ("grid", *WITH_HOLES):
            (height, width), *_ = sizes
            if (
                len(sizes) == 1
                and length != height * width
                and (sizing.is_open or length != len(sizing.puzzle().lights))
            ):
                found = f"there are {plural(length, 'cell')}, but its size, {height}x{width}, has {height * width:,}"
                raise PuzzleError(f"{found}; mend one of them")
            puzzle = _sized(sizing, sizes)
            return puzzle, puzzle.notation.read(given, key)
        side = math.isqrt(length)
        if sizing.is_open and side > 1 and side * side == length and not self._has_warned:
            self._has_warned = True
            found = f"a flat list of {length:,} cells with no size is read as one row"
            warn(f"{found}; if it is {side}x{side}, {GIVE_SIZE}", place)
        board, *more = sizing.boards(text, Place(key))
        if more:
            raise PuzzleError(f"the text holds {plural(1 + len(more), 'board')}; give one, of the puzzle's size")
        return board

    def _from_positions(self, given: str | list[Any], puzzle: Puzzle) -> list[int]:
        first = self._lit_from or 0
        if isinstance(given, str):
            raise PuzzleError("--lit-from reads a list of positions, and this is text; drop it, or use --board-key")
        states = [0] * len(puzzle.lights)
        for position in map(unfloated, given):
            if type(position) is not int or not 0 <= position - first < len(states):
                allowed = f"with --lit-from {first}, those run from {first} to {first + len(states) - 1}"
                raise PuzzleError(f"{quote(position)} is no position; {allowed}")
            if states[position - first]:
                raise PuzzleError(f"the position {position} is given twice; if these are cells, drop --lit-from")
            states[position - first] = 1
        return states


def _only(level: JsonObject, name: str) -> Any:
    """The value of a key that may stand only once, in any letter case; or None."""
    if len(keys := level.keys_for(name)) > 1:
        raise PuzzleError(f"the key {quote(name)} is given twice; keep {either(keys)}")
    return level[keys[0]] if keys else None


def _sized(sizing: Sizing, sizes: list[Size]) -> Puzzle:
    """The puzzle of the stated size."""
    if len(sizes) > 1:
        raise PuzzleError(f"the size is given as both {' and '.join(f'{r}x{c}' for r, c in sizes)}; keep one")
    if not sizes and sizing.is_open:
        raise PuzzleError(f"positions do not say how large the board is; {GIVE_SIZE}")
    puzzle = sizing.puzzle(*sizes)
    layout = puzzle.layout
    if layout.kind in ("grid", *WITH_HOLES) and sizes not in ([], [size_of_rows(layout)]):
        raise PuzzleError(other_size(sizes[0], layout))
    return puzzle


def _what_is_played(puzzle: Puzzle) -> list[object]:
    return [puzzle.lights, puzzle.switches, puzzle.symbols, identity(puzzle.problem)]
