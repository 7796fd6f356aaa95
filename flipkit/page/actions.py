"""What the page can ask, as functions from JSON to JSON. All solving goes through the public API."""

from collections.abc import Callable
from typing import Any

import flipkit
from flipkit.jobs.solve import board_of
from flipkit.model.puzzle import notation_of, problem_of
from flipkit.model.result import evidence_of
from flipkit.views.geometry import geometry
from flipkit.views.svg import shades, size_of

Json = dict[str, Any]
Action = Callable[[flipkit.Puzzle, Any], Json]

TIME_LIMIT = 10
MOST_NODES = 10_000


def describe(puzzle: flipkit.Puzzle) -> Json:
    """All that the page needs to draw the puzzle and to play it by itself."""
    if size_of(puzzle) > MOST_NODES:
        raise flipkit.PuzzleError(f"the puzzle is too large for a page: the limit is {MOST_NODES:,} lights or switches")
    places, problem = geometry(puzzle), problem_of(puzzle)
    effects: list[list[tuple[int, int]]] = [[] for _ in puzzle.switches]
    for switch, light, step in zip(*(column.tolist() for column in problem.edges), strict=True):
        effects[switch].append((light, step))
    return places._asdict() | {
        "nodes": [node._asdict() for node in places.nodes],
        "name": puzzle.name,
        "description": puzzle.description,
        "symbols": puzzle.symbols,
        "shades": shades(puzzle),
        "effects": effects,
        "states": problem.states.tolist(),
        "stops": problem.stops,
        "guards": None if problem.guards is None else problem.guards.tolist(),
        "reversible": problem.reversible.tolist(),
        "ordered": problem.ordered,
        "costs": list(puzzle.costs.values()),
        "locked": [switch in puzzle.locked for switch in puzzle.switches],
        "goal": puzzle.goal,
        "goalText": None if puzzle.goal == "uniform" else notation_of(puzzle).write(puzzle.goal),
        "start": puzzle.start and list(puzzle.start),
    }


def solve(puzzle: flipkit.Puzzle, board: Any) -> Json:
    result = flipkit.solve(puzzle, board, time_limit=TIME_LIMIT)
    certificate = result.certificate or {}
    return {
        "status": result.status,
        "cost": result.cost,
        "missed": len(result.missed or ()),
        "runs": list(evidence_of(result).runs()),
        "weights": [certificate.get(light, 0) for light in puzzle.lights],
        "sentence": flipkit.explain(result),
    }


def level(puzzle: flipkit.Puzzle, par: Any) -> Json:
    (board,) = flipkit.generate(puzzle, par=par, time_limit=TIME_LIMIT)
    return {"states": list(board)}


def convert(puzzle: flipkit.Puzzle, given: Any) -> Json:
    """A board both ways, given as states or as text."""
    board = board_of(puzzle, given)
    return {"states": list(board), "text": str(board)}


ACTIONS: dict[str, Action] = {"solve": solve, "level": level, "convert": convert}
