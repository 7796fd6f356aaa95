"""Reduce a linear Problem to a System, and translate the results back. No later stage sees the puzzle's variants.

- A locked switch is a dropped column, and a `?` light is a dropped row.
- A uniform goal asks that each light equal one reference light. That is the light with the fewest switches, since its
  edges are copied into every row.
- A light with fewer states than the modulus has its row multiplied up to the modulus.
- A line of n cells that all act on each other would take n² entries. In a large puzzle it takes 2n and one more
  unknown, its hub, which is the sum of the line's presses.
"""

from functools import cached_property, partial

import numpy as np

from flipkit.backends.algebra.equations import Equations
from flipkit.backends.algebra.modular import scale
from flipkit.backends.algebra.prices import BOTH, FORWARD, Prices
from flipkit.backends.algebra.system import System
from flipkit.backends.shared.work import Work
from flipkit.model.exact_sums import product_of
from flipkit.model.layout import Array, Edges
from flipkit.model.problem import Problem
from flipkit.model.symbols import ANY
from flipkit.model.symmetry import symmetries

HUBS_FROM = 2**18  # edges; fewer are eliminated faster as they are


class Reduction:
    """A Problem's System, and the translations between the two.

    `switches` and `lights` are those of the Problem that the System keeps as columns and rows. `scales` has the factor
    by which each light's row is multiplied. Boards, targets, counts and weights are the rows of their arrays.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        k = problem.modulus
        self.scales = k // problem.states
        unlocked = ~problem.locked
        wanted = problem.goal != ANY
        edges, hub_terms = _through_hubs(problem)
        hubs = int(hub_terms.light.max(initial=-1)) + 1
        is_column = np.concatenate([unlocked, np.ones(hubs, bool)])
        switch, light, step = _where(is_column[edges.switch], *edges)
        self._reference = None
        if problem.uniform:
            self._reference = int(np.bincount(light, minlength=len(wanted)).argmin())
            wanted[self._reference] = False
            switch, light, step = _minus_reference(Edges(switch, light, step), self._reference, len(wanted))
        has_equal_states = len(problem.distinct_states) == 1
        step = ((step if has_equal_states else step * self.scales[light]) % k).astype(np.uint8)
        switch, light, step = _where(wanted[light] & (step != 0), switch, light, step)
        if hubs:
            hub_rows = problem.lights + hub_terms.light  # the hubs' equations come after the lights'
            sums = _where(is_column[hub_terms.switch], hub_terms.switch, hub_rows, hub_terms.step % k)
            switch, light, step = map(np.concatenate, zip((switch, light, step), sums, strict=True))
        by_light = np.argsort(light, kind="stable")
        is_row = np.concatenate([wanted, np.ones(hubs, bool)])
        self.switches, self.lights = np.flatnonzero(unlocked), np.flatnonzero(wanted)
        strides = 1 if has_equal_states else k // np.array(problem.periods)[unlocked]
        ways = np.where(problem.reversible[unlocked], BOTH, FORWARD)
        self.system = System(
            rows=len(self.lights) + hubs,
            row=(np.cumsum(is_row, dtype=np.int32) - 1)[light[by_light]],
            column=(np.cumsum(is_column, dtype=np.int32) - 1)[switch[by_light]],
            step=step[by_light].astype(np.uint8),
            prices=Prices(k, problem.costs[unlocked], ways, strides, problem.tie_break),
            hubs=hubs,
            symmetries=partial(_symmetries, problem),
        )
        self.equations = Equations(self.system)

    @cached_property
    def boards_per_target(self) -> int:
        """How many boards share each target: they differ only where the goal does not look."""
        return product_of(np.delete(self.problem.states, self.lights))

    def solve(self, boards: Array) -> Work[tuple[Array, Array]]:
        """For each board, a solution of the System and weights on the lights.

        If the weights are all 0 the solution holds. Otherwise they are a certificate that the board is unsolvable.
        """
        solutions, certificates = yield from self.equations.solve(self.targets(boards))
        return solutions, self.weights(certificates)

    def targets(self, boards: Array) -> Array:
        """The System's right-hand side for each board."""
        goal = self.problem.goal[self.lights] if self._reference is None else boards[:, [self._reference]]
        gaps = ((goal.astype(np.int16) - boards[:, self.lights]) % self.system.states).astype(np.uint8)
        return np.pad(scale(gaps, self.scales[self.lights], self.system.states), ((0, 0), (0, self.system.hubs)))

    def counts(self, solutions: Array) -> Array:
        """The count of every switch of the Problem, for each solution of the System."""
        return self.on_every_switch(self.system.prices.counts(solutions))

    def on_every_switch(self, rows: Array) -> Array:
        """Rows that have an entry for each of the System's columns, with one for each switch instead: 0 if locked."""
        spread = np.zeros((len(rows), self.problem.switches), rows.dtype)
        spread[:, self.switches] = rows[:, : len(self.switches)]
        return spread

    def weights(self, certificates: Array) -> Array:
        """The weight of every light of the Problem, for each certificate of the System."""
        certificates = certificates[:, : len(self.lights)]
        weights = np.zeros((len(certificates), self.problem.lights), np.uint8)
        weights[:, self.lights] = scale(certificates, self.scales[self.lights], self.system.states)
        if self._reference is not None:
            weights[:, self._reference] = -certificates.sum(axis=1, dtype=np.int64) % self.system.states
        return weights


def idle_twins(problem: Problem) -> Array:
    """For each switch, whether the answer never presses it because it prefers a twin.

    If a press acts on one line and nothing else, the cells of a line are twins: they have the same effect. Of those
    that can be pressed the same ways, the answer uses only the cheapest, with the tie broken.
    """
    wiring = problem.wiring
    idle = np.zeros(problem.switches, bool)
    if len(wiring.lines) == 1 and not len(wiring.listed.step):
        switches = np.flatnonzero(~problem.locked)
        if not problem.prefers_more_presses:
            switches = switches[::-1]
        by_preference = switches[np.argsort(problem.costs[switches], kind="stable")]
        family = 2 * wiring.lines[0] + problem.reversible  # equal for twins that can be pressed the same ways
        _, preferred = np.unique(family[by_preference], return_index=True)
        idle[by_preference] = True
        idle[by_preference[preferred]] = False
    return idle


def _minus_reference(edges: Edges, reference: int, lights: int) -> Edges:
    """The edges after the reference light's row is subtracted from every row."""
    switch, light, step = edges
    is_reference = light == reference
    return Edges.summed(
        np.concatenate([switch, np.tile(switch[is_reference], lights)]),
        np.concatenate([light, np.repeat(np.arange(lights), is_reference.sum())]),
        np.concatenate([step, np.tile(-step[is_reference], lights)]),
    )


def _through_hubs(problem: Problem) -> tuple[Edges, Edges]:
    """The edges into the lights, and the terms of the hubs' equations, in which `light` is the number of a hub.

    As unknowns, hubs are numbered after the switches. A small puzzle has none.
    """
    wiring, cells = problem.wiring, np.arange(problem.switches)
    if not wiring.lines or wiring.size < HUBS_FROM:
        return problem.edges, Edges(*np.zeros((3, 0), np.int32))
    firsts = np.cumsum([0, *(line.max() + 1 for line in wiring.lines)])
    hub = np.concatenate([first + line for first, line in zip(firsts, wiring.lines, strict=False)])
    cell = np.tile(cells, len(wiring.lines))  # cell[i] lies on the line of hub[i]
    ones = np.ones(len(hub), np.int32)
    hubs = np.arange(firsts[-1])
    outward = wiring.listed, Edges(len(cells) + hub, cell, ones)
    inward = Edges(cell, hub, ones), Edges(len(cells) + hubs, hubs, np.full(len(hubs), -1))
    return _joined(*outward), _joined(*inward)


def _joined(first: Edges, second: Edges) -> Edges:
    return Edges(*(np.concatenate(pair) for pair in zip(first, second, strict=True)))


def _symmetries(problem: Problem) -> list[Array]:
    """The puzzle's symmetries, as permutations of the System's priced columns."""
    column_of = np.cumsum(~problem.locked) - 1
    return [column_of[symmetry.switches[~problem.locked]] for symmetry in symmetries(problem)]


def _where(kept: Array, *columns: Array) -> list[Array]:
    """The kept entries of each array, with no copy if all are kept."""
    return list(columns) if kept.all() else [column[kept] for column in columns]
