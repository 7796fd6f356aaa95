"""What a game's tables and a proof have in common: the puzzles that they take, and how their JSON is laid out."""

import json
from collections.abc import Iterator, Mapping

from flipkit.backends.catalogue import ELIMINATION
from flipkit.model.errors import PuzzleError
from flipkit.model.features import LINEAR, Feature, unhandled
from flipkit.model.problem import Problem

MOST_NODES = 2500  # lights, and switches. A file may have about twice the square of that many numbers


def require_small_and_linear(problem: Problem, refusal: str, advice: str) -> None:
    reason = ELIMINATION.refusal(problem) or unhandled(problem.features, LINEAR - {Feature.CLOSEST})
    if not reason and max(problem.lights, problem.switches) > MOST_NODES:
        reason = f"it may have at most {MOST_NODES:,} lights and as many switches, not {problem}"
    if reason:
        raise PuzzleError(f"{refusal}: {reason}; {advice}")


def as_json(fields: Mapping[str, object]) -> str:
    """An object with a line for each key. An iterator becomes a list with a line for each entry."""
    return "{\n" + ",\n".join(f'"{key}": {_value(value)}' for key, value in fields.items()) + "\n}\n"


def _value(value: object) -> str:
    if isinstance(value, Iterator):
        return "[" + ",".join(f"\n  {_value(entry)}" for entry in value) + "\n]"
    return json.dumps(value, separators=(",", ":"))
