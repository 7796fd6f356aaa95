"""The goal as equations over the switches, and the same equations with fewer terms.

Adding one congruence to another changes no solution. It can change CP-SAT's speed a hundredfold, since a short
congruence bounds the cost far more tightly than a long one. Where switches cover nested rectangles, for example, the
differences between neighbouring lights have only a few terms each.
"""

from typing import NamedTuple

import numpy as np

from flipkit.backends.shared.work import Work
from flipkit.model.layout import Array
from flipkit.model.problem import Problem
from flipkit.model.symbols import ANY

MOST_CELLS = 2**18  # in a system that is worth shortening, since every row is compared with every other
FEW_LIGHTS_A_SWITCH = 5  # on average. A system as sparse as Lights Out has nothing to gain
SLICE = 2**14  # edges between yields

Steps = dict[int, int]  # from each switch to its step


class Congruence(NamedTuple):
    """The counts, each times its step, add up to `target` mod `modulus`."""

    steps: Steps
    target: int
    modulus: int


def steps_by_light(problem: Problem) -> Work[list[Steps]]:
    """For each light, the step that each unlocked switch gives it."""
    rows: list[Steps] = [{} for _ in range(problem.lights)]
    steps = short_steps(problem)
    acts = ~problem.locked[problem.edges.switch] & (steps != 0)
    columns = problem.edges.switch[acts], problem.edges.light[acts], steps[acts]
    for edges in np.array_split(np.column_stack(columns), len(columns[0]) // SLICE + 1):
        yield None
        for switch, light, step in edges.tolist():
            rows[light][switch] = step
    return rows


def short_steps(problem: Problem) -> Array:
    """The step of each edge, as small as it can be written: one that wraps is taken the short way round."""
    step, k = problem.edges.step, problem.states[problem.edges.light]
    return np.asarray(np.clip(step, -k, k) if problem.stops else _short_way(step, k))


def congruences(problem: Problem, rows: list[Steps], board: Array) -> list[Congruence]:
    """What the goal asks of lights that wrap. For a uniform goal, each light must end as the first does."""
    system = []
    for row, start, goal, k in zip(rows, board.tolist(), problem.goal.tolist(), problem.states.tolist(), strict=True):
        if problem.uniform:
            differences = {switch: row.get(switch, 0) - rows[0].get(switch, 0) for switch in row | rows[0]}
            system.append(Congruence(differences, int(board[0]) - start, k))
        elif goal != ANY:
            system.append(Congruence(row, goal - start, k))
    return system


def shortened(system: list[Congruence], switches: int) -> Work[list[Congruence]]:
    """An equivalent system. Each row has another added or subtracted, for as long as that cancels terms."""
    terms = sum(len(row.steps) for row in system)
    moduli = {row.modulus for row in system}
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
        for i in range(len(matrix)):
            yield None
            if best := _best_partner(matrix, i, k):
                other, sign = best
                matrix[i] = (matrix[i] + sign * matrix[other]) % k
                targets[i] = (targets[i] + sign * targets[other]) % k
                is_improving = True
    return [
        Congruence({switch: step for switch, step in enumerate(line) if step}, target, k)
        for line, target in zip(_short_way(matrix, k).tolist(), targets, strict=True)
    ]


def _best_partner(matrix: Array, i: int, k: int) -> tuple[int, int] | None:
    """The row, and the sign with which to add it, that leave row `i` the fewest terms; None if none shortens it."""
    support = np.flatnonzero(matrix[i])
    entries = matrix[i, support]
    overlap = matrix[:, support]
    new_terms = np.count_nonzero(matrix, axis=1) - np.count_nonzero(overlap, axis=1)
    cancelled_by_sign = {-1: (overlap == entries).sum(axis=1), 1: (overlap == k - entries).sum(axis=1)}
    best, most_saved = None, 0
    for sign, cancelled in cancelled_by_sign.items():
        saved = cancelled - new_terms
        saved[i] = 0
        if saved.max() > most_saved:
            best = int(saved.argmax()), sign
            most_saved = saved.max()
    return best


def _short_way(steps: Array, k: Array | int) -> Array:
    """The residues mod k that are nearest to 0. Half of k is taken as positive."""
    return np.asarray(k // 2 - (k // 2 - steps) % k)
