"""What the moves do to each light."""

import numpy as np

from flipkit.backends.limits import Limits
from flipkit.model.layout import Array
from flipkit.model.problem import Problem


def steps_by_light(problem: Problem, limits: Limits) -> list[dict[int, int]]:
    """For each light, the step that each unlocked switch gives it."""
    rows: list[dict[int, int]] = [{} for _ in range(problem.lights)]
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
    return np.asarray(np.clip(step, -k, k) if problem.stops else k // 2 - (k // 2 - step) % k)
