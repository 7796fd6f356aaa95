"""A puzzle as `A·x ≡ target (mod k)`. Variants end here: elimination and the searches see no locks or goals."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from flipkit.model.layout import Array, Edges
from flipkit.model.problem import Problem
from flipkit.model.symbols import ANY


@dataclass(frozen=True, eq=False)
class System:
    """The matrix A has `step[e]` at `row[e]`, `column[e]`. Entries are in 1..k-1, sorted by row."""

    states: int
    rows: int
    row: Array
    column: Array
    step: Array
    costs: Array
    greatest: bool = True  # among equal costs, whether the greatest vector of counts wins, or the smallest

    @classmethod
    def of_matrix(cls, matrix: Array, states: int) -> "System":
        row, column = np.nonzero(matrix)
        costs = np.ones(matrix.shape[1], np.int64)
        return cls(states, len(matrix), row.astype(np.int32), column.astype(np.int32), matrix[row, column], costs)

    @property
    def columns(self) -> int:
        return len(self.costs)

    def row_starts(self) -> Array:
        return np.concatenate([[0], np.cumsum(np.bincount(self.row, minlength=self.rows))])

    def matrix(self) -> Array:
        matrix = np.zeros((self.rows, self.columns), np.uint8)
        matrix[self.row, self.column] = self.step
        return matrix


class Reduction:
    """The way from a Problem to its System, and back. Boards, targets, counts and weights come a row each.

    A locked switch is a dropped column, and a `?` light a dropped row. A uniform goal asks that each light equal one
    reference light: the one with the fewest switches, since its edges are copied into every row.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem, k = problem, problem.states
        unlocked, wanted = ~problem.locked, problem.goal != ANY
        switch, light, step = _where(unlocked[problem.edges.switch], *problem.edges)
        self._reference = None
        if problem.uniform:
            self._reference = int(np.bincount(light, minlength=len(wanted)).argmin())
            wanted[self._reference] = False
            own = light == self._reference
            switch = np.concatenate([switch, np.tile(switch[own], len(wanted))])
            step = np.concatenate([step, np.tile(-step[own], len(wanted))])
            light = np.concatenate([light, np.repeat(np.arange(len(wanted)), own.sum())])
            switch, light, step = Edges.summed(switch, light, step)
        step = (step % k).astype(np.uint8)
        switch, light, step = _where(wanted[light] & (step != 0), switch, light, step)
        by_light = np.argsort(light, kind="stable")
        self.switches, self.lights = np.flatnonzero(unlocked), np.flatnonzero(wanted)
        self.system = System(
            states=k,
            rows=len(self.lights),
            row=(np.cumsum(wanted, dtype=np.int32) - 1)[light[by_light]],
            column=(np.cumsum(unlocked, dtype=np.int32) - 1)[switch[by_light]],
            step=step[by_light],
            costs=problem.costs[unlocked],
            greatest=problem.greatest,
        )

    @cached_property
    def alike(self) -> int:
        """How many boards share each target: they differ only where the goal does not look."""
        return int(self.system.states ** (self.problem.lights - self.system.rows))

    def targets(self, boards: Array) -> Array:
        goal = self.problem.goal[self.lights] if self._reference is None else boards[:, [self._reference]]
        return ((goal.astype(np.int16) - boards[:, self.lights]) % self.system.states).astype(np.uint8)

    def counts(self, solutions: Array) -> Array:
        counts = np.zeros((len(solutions), self.problem.switches), np.uint8)
        counts[:, self.switches] = solutions
        return counts

    def weights(self, certificates: Array) -> Array:
        weights = np.zeros((len(certificates), self.problem.lights), np.uint8)
        weights[:, self.lights] = certificates
        if self._reference is not None:
            weights[:, self._reference] = -certificates.sum(axis=1, dtype=np.int64) % self.system.states
        return weights


def _where(kept: Array, *columns: Array) -> list[Array]:
    return list(columns) if kept.all() else [column[kept] for column in columns]
