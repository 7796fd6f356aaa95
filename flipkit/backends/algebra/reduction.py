"""The way from a Problem to its System, and back. Variants end here.

A locked switch is a dropped column, and a `?` light a dropped row. A uniform goal asks that each light equal one
reference light: the one with the fewest switches, since its edges are copied into every row. A light with fewer states
than the modulus has its row multiplied up to it. A long line is one more unknown, its hub, in place of n² entries.
"""

from functools import cached_property, partial

import numpy as np

from flipkit.backends.algebra.equations import Equations
from flipkit.backends.algebra.modular import scale
from flipkit.backends.algebra.prices import BOTH, Prices
from flipkit.backends.algebra.system import MOST_MODULUS, System
from flipkit.backends.shared.limits import Limits
from flipkit.model.layout import Array, Edges
from flipkit.model.problem import Problem
from flipkit.model.symbols import ANY
from flipkit.model.symmetry import symmetries
from flipkit.model.values import product_of

HUBS_FROM = 2**18  # edges; fewer are eliminated faster as they are


def reducible(problem: Problem) -> bool:
    return problem.linear and problem.modulus <= MOST_MODULUS


class Reduction:
    """Boards, targets, counts and weights come a row each."""

    def __init__(self, problem: Problem) -> None:
        self.problem, k = problem, problem.modulus
        self.scales = k // problem.states
        unlocked, wanted = ~problem.locked, problem.goal != ANY
        edges, members = _through_hubs(problem)
        hubs = int(members.light.max(initial=-1)) + 1
        columns = np.concatenate([unlocked, np.ones(hubs, bool)])
        switch, light, step = _where(columns[edges.switch], *edges)
        self._reference = None
        if problem.uniform:
            self._reference = int(np.bincount(light, minlength=len(wanted)).argmin())
            wanted[self._reference] = False
            own = light == self._reference
            switch = np.concatenate([switch, np.tile(switch[own], len(wanted))])
            step = np.concatenate([step, np.tile(-step[own], len(wanted))])
            light = np.concatenate([light, np.repeat(np.arange(len(wanted)), own.sum())])
            switch, light, step = Edges.summed(switch, light, step)
        is_equal = len(problem.distinct_states) == 1
        step = ((step if is_equal else step * self.scales[light]) % k).astype(np.uint8)
        switch, light, step = _where(wanted[light] & (step != 0), switch, light, step)
        if hubs:
            sums = _where(columns[members.switch], members.switch, problem.lights + members.light, members.step % k)
            switch, light, step = map(np.concatenate, zip((switch, light, step), sums, strict=True))
        by_light, rows = np.argsort(light, kind="stable"), np.concatenate([wanted, np.ones(hubs, bool)])
        self.switches, self.lights = np.flatnonzero(unlocked), np.flatnonzero(wanted)
        strides = 1 if is_equal else k // np.array(problem.periods)[unlocked]
        self.system = System(
            rows=len(self.lights) + hubs,
            row=(np.cumsum(rows, dtype=np.int32) - 1)[light[by_light]],
            column=(np.cumsum(columns, dtype=np.int32) - 1)[switch[by_light]],
            step=step[by_light].astype(np.uint8),
            prices=Prices(k, problem.costs[unlocked], BOTH * problem.reversible[unlocked], strides, problem.tie_break),
            hubs=hubs,
            symmetries=partial(_symmetries, problem),
        )
        self.equations = Equations(self.system)

    @cached_property
    def alike(self) -> int:
        """How many boards share each target: they differ only where the goal does not look."""
        return product_of(np.delete(self.problem.states, self.lights))

    def solve(self, boards: Array, limits: Limits) -> tuple[Array, Array]:
        """For each board, some solution of the System and weights on the lights: a certificate, unless all are 0."""
        solutions, certificates = self.equations.solve(self.targets(boards), limits)
        return solutions, self.weights(certificates)

    def targets(self, boards: Array) -> Array:
        goal = self.problem.goal[self.lights] if self._reference is None else boards[:, [self._reference]]
        gaps = ((goal.astype(np.int16) - boards[:, self.lights]) % self.system.states).astype(np.uint8)
        return np.pad(scale(gaps, self.scales[self.lights], self.system.states), ((0, 0), (0, self.system.hubs)))

    def counts(self, solutions: Array) -> Array:
        own = self.system.prices.counts(solutions)
        counts = np.zeros((len(solutions), self.problem.switches), own.dtype)
        counts[:, self.switches] = own
        return counts

    def weights(self, certificates: Array) -> Array:
        certificates = certificates[:, : len(self.lights)]
        weights = np.zeros((len(certificates), self.problem.lights), np.uint8)
        weights[:, self.lights] = scale(certificates, self.scales[self.lights], self.system.states)
        if self._reference is not None:
            weights[:, self._reference] = -certificates.sum(axis=1, dtype=np.int64) % self.system.states
        return weights


def idle_twins(problem: Problem) -> Array:
    """Where a line is all that a press does, its cells are twins. The answer presses only the one that it prefers."""
    wiring, idle = problem.wiring, np.zeros(problem.switches, bool)
    if len(wiring.lines) == 1 and not len(wiring.listed.step):
        switches = np.flatnonzero(~problem.locked)[:: 1 if problem.prefers_more_presses else -1]
        switches = switches[np.argsort(problem.costs[switches], kind="stable")]
        idle[switches] = True
        idle[switches[np.unique((2 * wiring.lines[0] + problem.reversible)[switches], return_index=True)[1]]] = False
    return idle


def _through_hubs(problem: Problem) -> tuple[Edges, Edges]:
    """The edges to the lights, with hubs numbered after the switches; and the terms of each hub's own equation."""
    wiring, cells = problem.wiring, np.arange(problem.switches)
    if not wiring.lines or wiring.size < HUBS_FROM:
        return problem.edges, Edges(*np.zeros((3, 0), np.int32))
    firsts = np.cumsum([0, *(line.max() + 1 for line in wiring.lines)])
    hub = np.concatenate([first + line for first, line in zip(firsts, wiring.lines, strict=False)])
    cell, ones, hubs = np.tile(cells, len(wiring.lines)), np.ones(len(hub), np.int32), np.arange(firsts[-1])
    outward = wiring.listed, Edges(len(cells) + hub, cell, ones)
    inward = Edges(cell, hub, ones), Edges(len(cells) + hubs, hubs, np.full(len(hubs), -1))
    return _joined(*outward), _joined(*inward)


def _joined(first: Edges, second: Edges) -> Edges:
    return Edges(*(np.concatenate(pair) for pair in zip(first, second, strict=True)))


def _symmetries(problem: Problem) -> list[Array]:
    column_of = np.cumsum(~problem.locked) - 1
    return [column_of[symmetry.switches[~problem.locked]] for symmetry in symmetries(problem)]


def _where(kept: Array, *columns: Array) -> list[Array]:
    return list(columns) if kept.all() else [column[kept] for column in columns]
