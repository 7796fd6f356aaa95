"""Writes the proof of a board's least cost, or that it has no solution, for `flipkit/checker.py` to check."""

import numpy as np

from flipkit.backends.algebra.reduction import Reduction
from flipkit.backends.algebra.search.fold.decision_order import plan
from flipkit.backends.shared.limits import GaveUp
from flipkit.backends.shared.work import Work
from flipkit.jobs.linear_exports import as_json, require_small_and_linear
from flipkit.jobs.solver import Solver
from flipkit.jobs.standing import stop_waiting
from flipkit.model.board import Board
from flipkit.model.layout import Array
from flipkit.model.problem import Problem
from flipkit.model.puzzle import Puzzle
from flipkit.model.result import PROVED

FORMAT = 1
MOST_PLANNED = 200  # patterns in a part. More take long to put in order, and no order then makes a hard search short


def solver_for_proof(puzzle: Puzzle, time_limit: float | None) -> Solver:
    """A proof is of the cost alone, so its solver does not wait for a long tie."""
    require_small_and_linear(puzzle.problem, "this puzzle has no written proof", "crosscheck gives a second opinion")
    return Solver(puzzle, time_limit=time_limit, on_long_tie=stop_waiting)


def proof(solver: Solver, board: Board) -> str:
    """The JSON text. It raises TimeoutError if the time limit comes first."""
    problem, limits = solver.problem, solver.limits()
    (result,) = solver.cheapest(board, 1, limits)
    evidence = result.evidence
    if result.status not in PROVED and not evidence.only_tie_is_open:
        raise TimeoutError(f"{evidence.reason} before the board was settled, so there is no proof")
    statement = _statement(solver.puzzle, board)
    if evidence.counts is None:
        return as_json(statement | {"certificate": list(evidence.weights or ())})
    try:
        quiet = limits.run(_in_decision_order(problem))
    except GaveUp as stop:
        raise TimeoutError(f"{stop} before the quiet patterns were put in order, so there is no proof") from None
    counts = np.array(list(evidence.counts))[~problem.locked].tolist()
    return as_json(statement | {"counts": counts, "cost": result.cost, "quiet": (each.tolist() for each in quiet)})


def _statement(puzzle: Puzzle, board: Board) -> dict[str, object]:
    problem = puzzle.problem
    switches = (
        {
            "name": puzzle.layout.switch_names[switch],
            "cost": int(problem.costs[switch]),
            "reversible": bool(problem.reversible[switch]),
            "steps": _steps(problem, switch),
        }
        for switch in np.flatnonzero(~problem.locked).tolist()
    )
    states = problem.states.tolist()
    return {"format": FORMAT, "states": states, "start": list(board), "goal": puzzle.goal, "switches": switches}


def _steps(problem: Problem, switch: int) -> list[list[int]]:
    """Pairs of a light and its step, less any whole turns."""
    lights, steps = problem.effect(switch)
    return list(np.column_stack([lights, np.fmod(steps, problem.states[lights])]).tolist())


def _in_decision_order(problem: Problem) -> Work[list[Array]]:
    """Generators of the quiet patterns, as counts of the unlocked switches.

    Each independent part gives its own, in the order in which fold and bound would decide them. Parts leave out the
    patterns that only take one switch full circle in fewer than k presses, so those follow.
    """
    equations = Reduction(problem).equations
    strides = equations.system.prices.strides
    patterns = []
    for switches, part in (yield from equations.parts()):
        ordered = list(part.patterns)
        if len(ordered) <= MOST_PLANNED:
            ordered = [level.pattern for level in (yield from plan(part))[1:]]
        for values in ordered:
            patterns.append(np.zeros(len(strides), np.uint8))
            patterns[-1][switches] = values // strides[switches]
    return patterns + list(np.diag(problem.modulus // strides)[strides > 1])
