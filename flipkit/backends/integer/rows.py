"""The goal as equations over the switches, and the same equations with fewer terms.

Adding one congruence to another changes no solution. It can change CP-SAT's speed a hundredfold, since a short
congruence bounds the cost far more tightly than a long one. Where switches cover nested rectangles, for example, the
differences between neighbouring lights have only a few terms each.
"""

from typing import NamedTuple

import numpy as np

from flipkit.backends.shared.limits import Limits
from flipkit.model.layout import Array
from flipkit.model.problem import Problem
from flipkit.model.symbols import ANY

MOST_CELLS = 2**18  # in a system that is worth shortening, since every row is compared with every other
FEW_LIGHTS_A_SWITCH = 5  # on average. A system as sparse as Lights Out has nothing to gain

Steps = dict[int, int]  # of each switch


class Congruence(NamedTuple):
    """The counts, each times its step, add up to `target` mod `modulus`."""

    steps: Steps
    target: int
    modulus: int


def steps_by_light(problem: Problem, limits: Limits) -> list[Steps]:
    """For each light, the step that each unlocked switch gives it."""
    rows: list[Steps] = [{} for _ in range(problem.lights)]
    steps = short_steps(problem)
    acts = ~problem.locked[problem.edges.switch] & (steps != 0)
    columns = problem.edges.switch[acts], problem.edges.light[acts], steps[acts]
    for switch, light, step in zip(*map(np.ndarray.tolist, columns), strict=True):
        limits.check()
        rows[light][switch] = step
    return rows


def short_steps(problem: Problem) -> Array:
    """The step of each edge, as small as it can be written: one that wraps is taken the short way round."""
    step, k = problem.edges.step, problem.states[problem.edges.light]
    return np.asarray(np.clip(step, -k, k) if problem.stops else _short_way(step, k))


def congruences(problem: Problem, rows: list[Steps], board: Array) -> list[Congruence]:
    """What the goal asks of lights that wrap. For a uniform goal, each light must end as the first does."""
    found = []
    for row, start, goal, k in zip(rows, board.tolist(), problem.goal.tolist(), problem.states.tolist(), strict=True):
        if problem.uniform:
            differences = {switch: row.get(switch, 0) - rows[0].get(switch, 0) for switch in row | rows[0]}
            found.append(Congruence(differences, int(board[0]) - start, k))
        elif goal != ANY:
            found.append(Congruence(row, goal - start, k))
    return found


def shortened(system: list[Congruence], switches: int, limits: Limits) -> list[Congruence]:
    """An equivalent system. Each row has another added or subtracted, for as long as that cancels terms."""
    terms, moduli = sum(len(row.steps) for row in system), {row.modulus for row in system}
    if len(moduli) != 1 or terms <= FEW_LIGHTS_A_SWITCH * switches or len(system) * switches > MOST_CELLS:
        return system
    (k,) = moduli
    matrix = np.zeros((len(system), switches), np.int32)
    for line, row in zip(matrix, system, strict=True):
        line[list(row.steps)] = list(row.steps.values())
    matrix %= k
    targets = [row.target for row in system]
    is_improving = True
    while is_improving:
        is_improving = False
        for at in range(len(matrix)):
            limits.check()
            if best := _best_partner(matrix, at, k):
                other, sign = best
                matrix[at] = (matrix[at] + sign * matrix[other]) % k
                targets[at] = (targets[at] + sign * targets[other]) % k
                is_improving = True
    return [
        Congruence({switch: step for switch, step in enumerate(line) if step}, target, k)
        for line, target in zip(_short_way(matrix, k).tolist(), targets, strict=True)
    ]


def _best_partner(matrix: Array, at: int, k: int) -> tuple[int, int] | None:
    """The row, and the sign with which to add it, that leave row `at` the fewest terms; None if none shortens it."""
    own = np.flatnonzero(matrix[at])
    overlap = matrix[:, own]
    new_terms = np.count_nonzero(matrix, axis=1) - np.count_nonzero(overlap, axis=1)
    cancelled = {-1: (overlap == matrix[at, own]).sum(axis=1), 1: (overlap == k - matrix[at, own]).sum(axis=1)}
    best, most_saved = None, 0
    for sign, gone in cancelled.items():
        saved = gone - new_terms
        saved[at] = 0
        if saved.max() > most_saved:
            best, most_saved = (int(saved.argmax()), sign), saved.max()
    return best


def _short_way(steps: Array, k: Array | int) -> Array:
    return np.asarray(k // 2 - (k // 2 - steps) % k)
