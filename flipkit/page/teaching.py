"""Puzzles that the page learns by watching: the player presses a switch in their game, and shows the board again.

All that has been learnt is in the puzzle itself. A switch that has not been seen yet is locked and changes nothing, so
the puzzle can be solved, saved or shared at any point, and its answers use only the switches that were seen.
"""

from string import ascii_lowercase, ascii_uppercase
from typing import Any, NamedTuple

import numpy as np

from flipkit.model.board import Board
from flipkit.model.errors import PuzzleError
from flipkit.model.network import Switches
from flipkit.model.problem import switch_of
from flipkit.model.puzzle import Puzzle, declared, nodes_of
from flipkit.model.values import whole_number
from flipkit.views.geometry import MOST_IN_A_ROW

MOST_TAUGHT = 100  # lights, or switches

Effects = list[dict[int, int]]  # for each switch, its step by light


class Arrangement(NamedTuple):
    rows: int
    columns: int
    buttons: int  # switches apart from the lights; 0 if the lights themselves are pressed

    @classmethod
    def checked(cls, rows: object, columns: object, buttons: object) -> "Arrangement":
        down = whole_number(rows, "the number of rows", 1, MOST_TAUGHT)
        across = whole_number(columns, "the number in a row", 1, MOST_TAUGHT)
        if down * across > MOST_TAUGHT:
            raise PuzzleError(f"the page can be taught up to {MOST_TAUGHT} lights; give fewer, or write a puzzle file")
        return cls(down, across, whole_number(buttons, "the number of buttons", 0, MOST_TAUGHT))

    @property
    def lights(self) -> list[str]:
        if self.rows == 1 and self.columns <= MOST_IN_A_ROW:
            return list(ascii_lowercase[: self.columns])
        return [f"{row + 1},{column + 1}" for row in range(self.rows) for column in range(self.columns)]

    @property
    def switches(self) -> list[str]:
        """Buttons have letters where the lights have numbers, and numbers where the lights have letters."""
        if self.rows > 1 and 0 < self.buttons <= len(ascii_uppercase):
            return list(ascii_uppercase[: self.buttons])
        return [str(number + 1) for number in range(self.buttons)] or self.lights


def is_teachable(puzzle: Puzzle) -> bool:
    """Whether the puzzle is small, and would be drawn the same if it were rewritten as a list of switches."""
    layout = puzzle.layout
    has_own_buttons = bool(layout.pieces) or layout.switch_centres() is not None
    return layout.kind in ("grid", "switches") and not has_own_buttons and nodes_of(puzzle) <= MOST_TAUGHT


def effects_of(puzzle: Puzzle) -> Effects:
    effects: Effects = [{} for _ in puzzle.switches]
    for switch, light, step in zip(*(column.tolist() for column in puzzle.problem.edges), strict=True):
        effects[switch][light] = step
    return effects


def unseen(puzzle: Puzzle) -> list[int]:
    """The switches that are still to be taught."""
    if not is_teachable(puzzle):
        return []
    return [switch for switch, effect in enumerate(effects_of(puzzle)) if not effect and puzzle.problem.locked[switch]]


def arrangement_of(puzzle: Puzzle) -> Arrangement | None:
    """None unless the puzzle is a list of switches whose number can change, as no rule of it names one of them."""
    layout, problem, rules = puzzle.layout, puzzle.problem, puzzle.rule_values
    lists_reversible = rules.get("reversible", True) is not True  # True means all the switches, and names none
    names_some = lists_reversible or "costs" in rules or puzzle.constraints
    if (
        layout.kind != "switches"
        or not is_teachable(puzzle)
        or names_some
        or problem.locked.sum() > len(unseen(puzzle))
    ):
        return None
    rows = len(layout.rows) or 1
    return Arrangement(rows, problem.lights // rows, 0 if layout.cells_are_switches else problem.switches)


def forgotten(puzzle: Puzzle) -> Puzzle:
    """The same lights, goal and rules, with every switch still to be taught."""
    switches = range(len(puzzle.switches))
    return rewired(puzzle, [{} for _ in switches], set(switches))


def observed(puzzle: Puzzle, move: int, before: Board, after: Board) -> Puzzle:
    """The puzzle in which the move makes this change."""
    problem, switch = puzzle.problem, switch_of(move)
    steps = np.subtract(after, before) * (-1 if move < 0 else 1)
    if not problem.stops:  # go the shorter way round
        steps %= problem.states
        steps -= problem.states * (2 * steps > problem.states)
    effects = effects_of(puzzle)
    effects[switch] = dict(enumerate(steps.tolist()))
    return rewired(puzzle, effects, set(np.flatnonzero(problem.locked).tolist()) - {switch})


def rewired(puzzle: Puzzle, effects: Effects, locked: set[int]) -> Puzzle:
    """The puzzle as a list of switches with these effects, of which these are locked."""
    if not is_teachable(puzzle):
        raise PuzzleError(f"only a row or a grid of up to {MOST_TAUGHT} lights can be taught; start a new puzzle")
    layout = puzzle.layout
    _, settings = puzzle.declaration
    settings |= dict.fromkeys(["toggles", "stencil", "wrap"])  # None drops a setting
    return _listed(list(layout.light_names), list(layout.switch_names), effects, locked, settings)


def rearranged(puzzle: Puzzle, wanted: Arrangement) -> Puzzle:
    """The puzzle with another number of lights or buttons.

    A row in which every switch acts alike keeps its rule. Any other puzzle has to be taught anew.
    """
    if arrangement_of(puzzle) is None:
        raise PuzzleError("the number of this puzzle's lights cannot be changed here; edit its file")
    _, settings = puzzle.declaration
    lights, switches = wanted.lights, wanted.switches
    settings["start"] = None
    if puzzle.goal != "uniform":
        settings["goal"] = puzzle.goal[0] if len(set(puzzle.goal)) == 1 else None
    if isinstance(states := puzzle.states, tuple):
        settings |= {"states": [*states, *[states[-1]] * len(lights)][: len(lights)], "symbols": None, "goal": None}
    if wanted.buttons:
        settings["lit_only"] = None
    if wanted.rows == 1 and not wanted.buttons and (rule := _rule_of_row(puzzle)):
        return _listed(lights, switches, _by_rule(rule, len(lights)), set(), settings)
    return _listed(lights, switches, [{} for _ in switches], set(range(len(switches))), settings)


def _rule_of_row(puzzle: Puzzle) -> dict[int, int] | None:
    """The step at each distance from the pressed light, if the puzzle is a row in which that says all."""
    layout, effects = puzzle.layout, effects_of(puzzle)
    rule = {light - switch: step for switch, effect in enumerate(effects) for light, step in effect.items()}
    is_row = len(layout.rows) <= 1 and layout.cells_are_switches
    return rule if is_row and not unseen(puzzle) and _by_rule(rule, len(effects)) == effects else None


def _by_rule(rule: dict[int, int], lights: int) -> Effects:
    return [{at + by: step for by, step in rule.items() if 0 <= at + by < lights} for at in range(lights)]


def _listed(
    lights: list[str], switches: list[str], effects: Effects, locked: set[int], settings: dict[str, Any]
) -> Puzzle:
    named = [{lights[light]: step for light, step in effect.items() if step != 0} for effect in effects]
    layout = Switches(dict(zip(switches, named, strict=True)), lights)
    return declared((layout, settings | {"locked": [switches[switch] for switch in sorted(locked)]}), {})
