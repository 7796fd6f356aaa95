"""Routes that the page no longer uses, kept for the clients of earlier releases.

Those of 0.1.0 serve the puzzle named on the command line. Those of 0.2.0 are under /api/, like today's.
"""

from collections.abc import Callable
from typing import Any

import flipkit
from flipkit.jobs.solve import board_of
from flipkit.model.network import Switches
from flipkit.model.puzzle import declared, notation_of, problem_of
from flipkit.model.values import whole_number
from flipkit.page.actions import TIME_LIMIT, Action
from flipkit.page.description import picture
from flipkit.page.request import Json, Request
from flipkit.page.teaching import Arrangement, effects_of, rewired

MOST_BYTES = 2**18


def describe(puzzle: flipkit.Puzzle) -> Json:
    drawn = picture(puzzle)
    states = problem_of(puzzle).states.tolist()
    return drawn | {
        "links": [link[:3] for link in drawn["links"]],
        "frames": [frame[:4] for frame in drawn["frames"]],
        "name": puzzle.name,
        "description": puzzle.description,
        "effects": [[(light, step % states[light]) for light, step in each.items()] for each in effects_of(puzzle)],
        "goalText": None if puzzle.goal == "uniform" else notation_of(puzzle).write(puzzle.goal),
        "start": list(puzzle.start) if puzzle.start else None,
    }


def solve(puzzle: flipkit.Puzzle, board: Any) -> Json:
    result = flipkit.solve(puzzle, board, time_limit=TIME_LIMIT)
    certificate = result.certificate or {}
    return {
        "status": result.status,
        "cost": result.cost,
        "counts": list(result.counts.values()) if result.counts else [0] * len(puzzle.switches),
        "weights": [certificate.get(light, 0) for light in puzzle.lights],
        "sentence": flipkit.explain(result),
    }


def level(puzzle: flipkit.Puzzle, par: Any) -> Json:
    (board,) = flipkit.generate(puzzle, par=par, time_limit=TIME_LIMIT)
    return {"states": list(board)}


def convert(puzzle: flipkit.Puzzle, posted: Any) -> Json:
    board = board_of(puzzle, posted)
    return {"states": list(board), "text": str(board)}


ACTIONS: dict[str, Callable[[flipkit.Puzzle, Any], Json]] = {"solve": solve, "level": level, "convert": convert}


def begin(request: Request) -> Json:
    """Lights that each change only themselves; or with `buttons`, so many switches that change nothing."""
    wanted = Arrangement.checked(*map(request.get, Arrangement._fields))
    buttons: Json = {str(number + 1): [] for number in range(wanted.buttons)}
    layout = Switches(buttons or {light: [light] for light in wanted.lights}, wanted.lights)
    puzzle = declared((layout, {"name": "My puzzle", "states": request.get("states")}), {})
    return {"puzzle": flipkit.export(puzzle, to="yaml")}


def teach(request: Request) -> Json:
    """The puzzle in which `switch` adds `step` to `light`."""
    puzzle = request.puzzle()
    switch = whole_number(request.get("switch"), "the switch", 0, len(puzzle.switches) - 1)
    light = whole_number(request.get("light"), "the light", 0, len(puzzle.lights) - 1)
    effects = effects_of(puzzle)
    effects[switch][light] = request.get("step")  # type: ignore[assignment]
    locked = set(problem_of(puzzle).locked.nonzero()[0].tolist())
    taught = rewired(puzzle, effects, locked).replace(name="My puzzle", description=None)
    return {"puzzle": flipkit.export(taught, to="yaml")}


API_ACTIONS: dict[str, Action] = {"begin": begin, "teach": teach}
