"""The tables with which a game solves any board in a few lines of its own: the Smith form and the quiet patterns."""

import numpy as np

from flipkit.backends.algebra.reduction import Reduction
from flipkit.backends.algebra.smith_rows import smith_rows
from flipkit.backends.shared.limits import Limits
from flipkit.jobs.linear_exports import as_json, require_small_and_linear
from flipkit.model.puzzle import Puzzle

FORMAT = 1


def tables(puzzle: Puzzle) -> str:
    """The JSON text, with a line for each key, row and quiet pattern."""
    problem, layout, limits = puzzle.problem, puzzle.layout, Limits()
    require_small_and_linear(problem, "tables cannot solve this puzzle", "a game must call flipkit for that")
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
    return as_json(settings | {"rows": rows, "quiet": quiet})
