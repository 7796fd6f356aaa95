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
    down = whole_number(rows, "rows", 1, MOST_TAUGHT)
    across = whole_number(columns, "lights in a row", 1, MOST_TAUGHT)
    if down * across > MOST_TAUGHT:
        raise PuzzleError(f"the page can be taught up to {MOST_TAUGHT} lights; give fewer, or write a puzzle file")
    lights = [f"{row + 1},{column + 1}" for row in range(down) for column in range(across)]
    if down == 1 and across <= MOST_IN_A_ROW:
        lights = list(ascii_lowercase[:across])
    button_count = whole_number(buttons, "buttons", 0, MOST_TAUGHT)
    switches: dict[str, list[str]]
    if button_count:
        switches = {str(number): [] for number in range(1, button_count + 1)}
    else:
        switches = {light: [light] for light in lights}
    layout = Switches(switches, lights)
    return declared((layout, {"name": "My puzzle", "states": states}), {})


def taught(puzzle: Puzzle, switch: object, light: object, step: object) -> Puzzle:
    """The puzzle in which the switch adds this step to the light. A step of 0 leaves the light alone."""
    if not is_teachable(puzzle):
        raise PuzzleError(f"only a row or a grid of up to {MOST_TAUGHT} lights can be taught; start a new puzzle")
    layout = layout_of(puzzle)
    steps = [dict(effect) for effect in effects(puzzle)]  # for each switch, its step by light
    switch_index = whole_number(switch, "the switch", 0, len(steps) - 1)
    light_index = whole_number(light, "the light", 0, len(layout.lights) - 1)
    steps[switch_index][light_index] = step  # type: ignore[assignment]
    switches = {
        name: {layout.light_names[index]: amount for index, amount in effect.items() if amount != 0}
        for name, effect in zip(layout.switch_names, steps, strict=True)
    }
    _, settings = declaration_of(puzzle)
    settings = settings | dict.fromkeys(["toggles", "stencil", "wrap", "description"])  # None drops a setting
    return declared((Switches(switches, list(layout.light_names)), settings | {"name": "My puzzle"}), {})
