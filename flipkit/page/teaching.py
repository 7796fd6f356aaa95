"""Puzzles that a player teaches the page, one light of one switch at a time."""

from string import ascii_lowercase

from flipkit.model.errors import PuzzleError
from flipkit.model.network import Switches
from flipkit.model.puzzle import Puzzle, declaration_of, declared, layout_of
from flipkit.model.values import whole_number
from flipkit.page.description import MOST_TAUGHT, effects, is_teachable
from flipkit.views.geometry import MOST_IN_A_ROW


def untaught(rows: object, columns: object, states: object, buttons: object) -> Puzzle:
    """Lights that each change only themselves; or with `buttons`, so many switches that change nothing yet."""
    down, across = whole_number(rows, "rows", 1, MOST_TAUGHT), whole_number(columns, "lights in a row", 1, MOST_TAUGHT)
    if down * across > MOST_TAUGHT:
        raise PuzzleError(f"the page can be taught up to {MOST_TAUGHT} lights; give fewer, or write a puzzle file")
    lights = [f"{row + 1},{column + 1}" for row in range(down) for column in range(across)]
    if down == 1 and across <= MOST_IN_A_ROW:
        lights = list(ascii_lowercase[:across])
    apart: dict[str, list[str]] = {str(at + 1): [] for at in range(whole_number(buttons, "buttons", 0, MOST_TAUGHT))}
    layout = Switches(apart or {light: [light] for light in lights}, lights)
    return declared((layout, {"name": "My puzzle", "states": states}), {})


def taught(puzzle: Puzzle, switch: object, light: object, step: object) -> Puzzle:
    """The puzzle in which the switch adds this step to the light. A step of 0 leaves the light alone."""
    if not is_teachable(puzzle):
        raise PuzzleError(f"only a row or a grid of up to {MOST_TAUGHT} lights can be taught; start a new puzzle")
    layout, steps = layout_of(puzzle), list(map(dict, effects(puzzle)))
    own = steps[whole_number(switch, "the switch", 0, len(steps) - 1)]
    own[whole_number(light, "the light", 0, len(layout.lights) - 1)] = step  # type: ignore[assignment]
    switches = {
        name: {layout.light_names[at]: step for at, step in effect.items() if step != 0}
        for name, effect in zip(layout.switch_names, steps, strict=True)
    }
    settings = declaration_of(puzzle)[1] | dict.fromkeys(["toggles", "stencil", "wrap", "description"])
    return declared((Switches(switches, list(layout.light_names)), settings | {"name": "My puzzle"}), {})
