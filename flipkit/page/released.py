"""The routes of release 0.1.0, kept for its clients. They serve the puzzle named on the command line."""

from collections.abc import Callable
from typing import Any

import flipkit
from flipkit.jobs.solve import board_of
from flipkit.model.puzzle import notation_of, problem_of
from flipkit.page.actions import TIME_LIMIT
from flipkit.page.description import Json, effects, picture

MOST_BYTES = 2**18


def describe(puzzle: flipkit.Puzzle) -> Json:
    drawn = picture(puzzle)
    states = problem_of(puzzle).states.tolist()
    return drawn | {
        "links": [link[:3] for link in drawn["links"]],
        "frames": [frame[:4] for frame in drawn["frames"]],
        "name": puzzle.name,
        "description": puzzle.description,
        "effects": [[(light, step % states[light]) for light, step in effect] for effect in effects(puzzle)],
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
