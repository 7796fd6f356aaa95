"""The tables with which a game solves any board in a few lines of its own: the Smith form and the quiet patterns."""

import json

import numpy as np

from flipkit.backends.algebra.reduction import Reduction
from flipkit.backends.algebra.smith_rows import smith_rows
from flipkit.backends.catalogue import ELIMINATION
from flipkit.backends.shared.limits import Limits
from flipkit.model.errors import PuzzleError
from flipkit.model.features import LINEAR, Feature, unhandled
from flipkit.model.puzzle import Puzzle

FORMAT = 1
MOST_NODES = 2500  # lights, and switches. The tables have about twice the square of that many numbers


def tables(puzzle: Puzzle) -> str:
    """The JSON text, with a line for each key, row and quiet pattern."""
    problem, layout, limits = puzzle.problem, puzzle.layout, Limits()
    if reason := ELIMINATION.refusal(problem) or unhandled(problem.features, LINEAR - {Feature.CLOSEST}):
        raise PuzzleError(f"tables cannot solve this puzzle: {reason}; a game must call flipkit for that")
    if max(problem.lights, problem.switches) > MOST_NODES:
        raise PuzzleError(f"tables are for at most {MOST_NODES:,} lights and as many switches, not {problem}")
    reduction = Reduction(problem)
    form, elimination = limits.run(smith_rows(reduction)), limits.run(reduction.equations.elimination())
    patterns = reduction.on_every_switch(limits.run(elimination.generators()))
    settings = {
        "format": FORMAT,
        "modulus": problem.modulus,
        "lights": list(layout.light_names),
        "switches": list(layout.switch_names),
        "costs": problem.costs.tolist(),
        "reversible": problem.reversible.tolist(),
        "goal": np.maximum(problem.goal, 0).tolist(),
    }
    rows = (
        {"weights": weights.tolist(), "divisor": int(divisor), "presses": presses.tolist()}
        for weights, divisor, presses in zip(*form, strict=True)
    )
    quiet = (
        {"presses": presses.tolist(), "order": order}
        for presses, order in zip(patterns, elimination.invariant_factors, strict=True)
    )
    fields = [f'"{key}": {_compact(value)}' for key, value in settings.items()]
    for key, entries in ("rows", rows), ("quiet", quiet):
        fields.append(f'"{key}": [' + ",".join(f"\n  {_compact(entry)}" for entry in entries) + "\n]")
    return "{\n" + ",\n".join(fields) + "\n}\n"


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
