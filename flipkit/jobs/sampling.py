"""Random boards and press vectors, many at a time."""

import math
from collections.abc import Iterator

import numpy as np

from flipkit.model import check
from flipkit.model.layout import Array
from flipkit.model.problem import Problem
from flipkit.model.symbols import ANY
from flipkit.model.values import whole_number


class Sampler:
    """The same seed gives the same draws. It uses only the generator's raw floats, which NumPy keeps stable."""

    def __init__(self, problem: Problem, seed: int | None) -> None:
        self._problem = problem
        seed = None if seed is None else whole_number(seed, "a seed", 0, 2**64 - 1)
        self.rng = np.random.Generator(np.random.PCG64(seed))
        self.batch = max(1, min(2048, 2**20 // (len(problem.edges.step) + problem.lights + problem.switches)))

    def _states(self, *shape: int) -> Array:
        return np.asarray(self.rng.random(shape) * self._problem.states).astype(np.uint8)

    def boards(self, count: int) -> Array:
        return self._states(count, self._problem.lights)

    def solvable(self, count: int) -> Array:
        """Every solvable board has the same number of solutions, so uniform presses give uniform boards."""
        return self.solved_by(self._states(count, self._problem.switches) * ~self._problem.locked)

    def solved_by(self, counts: Array) -> Array:
        """For each row of counts, a board that they take to a random goal board."""
        problem, goals = self._problem, self.boards(len(counts))
        goals = (
            goals[:, [0] * goals.shape[1]] if problem.uniform else np.where(problem.goal == ANY, goals, problem.goal)
        )
        return before(problem, goals, counts)


def before(problem: Problem, boards: Array, counts: Array) -> Array:
    """The boards as they were before the presses."""
    return check.replay(problem, boards, -counts.astype(np.int16) % problem.states)


class Presses:
    """Press vectors drawn uniformly from those whose cost is in a range.

    Each switch takes count t with a chance that falls as exp(-rate * t * cost). All vectors of one cost are then
    equally likely, and the rate is set so that the range is hit often. A last coin evens out the costs in it.
    """

    def __init__(self, costs: Array, k: int, least: int, most: int) -> None:
        self._costs, self._least, self._most = costs, least, most
        distinct, self._kind, many = np.unique(costs, return_inverse=True, return_counts=True)
        spent = distinct[:, None] * np.arange(k)
        self._aim = min(max(int(costs.sum()) * (k - 1) / 2, least), most)
        low, high = -20.0, 20.0
        for _ in range(60):
            self._rate = (low + high) / 2
            exponents = -self._rate * spent
            log_totals = np.logaddexp.reduce(exponents, axis=1)
            chances = np.exp(exponents - log_totals[:, None])
            means = (chances * spent).sum(axis=1)
            low, high = (self._rate, high) if means @ many > self._aim else (low, self._rate)
        self._thresholds = np.cumsum(chances, axis=1)[:, :-1]
        spread = math.sqrt(2 * math.pi * ((chances * (spent - means[:, None]) ** 2).sum(axis=1) @ many))
        # Roughly the logarithm of the number of vectors in the range.
        self.log_count = float(
            log_totals @ many + self._rate * self._aim - math.log(max(1, spread / (most - least + 1)))
        )

    def batches(self, rng: np.random.Generator, size: int) -> Iterator[Array]:
        while True:
            draws = rng.random((size, len(self._costs)))
            counts = np.zeros(draws.shape, np.uint8)
            for thresholds in self._thresholds.T:
                counts += draws >= thresholds[self._kind]
            costs = counts @ self._costs
            even = np.log1p(-rng.random(size)) <= self._rate * (costs - self._aim)
            yield counts[(self._least <= costs) & (costs <= self._most) & even]
