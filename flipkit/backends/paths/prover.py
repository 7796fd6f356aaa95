"""The search for the goal and, with `closest` where that fails, for the board that misses the fewest lights."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from flipkit.backends.paths.relaxation import NO_SUMS, Relaxation, Sums
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.progress import Progress
from flipkit.backends.shared.prover import Outcome, Prover
from flipkit.model.errors import plural
from flipkit.model.layout import Array, starts_of
from flipkit.model.symbols import ANY

if TYPE_CHECKING:
    from flipkit.backends.paths.kernel import Rules


class Paths(Prover):
    backend = "paths"

    @cached_property
    def _relaxation(self) -> Relaxation:
        return Relaxation(self.problem)

    def outcomes(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Outcome]:
        progress.stats.begin("elimination")
        relaxed_solution, certificate = self._relaxation.solve(board, limits)
        if relaxed_solution is None and not self.problem.closest:
            yield Outcome(self.backend, certificate=certificate, reason="ignoring the order of presses")
            return
        from flipkit.backends.paths.search import Search  # Numba is slow to import

        if relaxed_solution is None:
            missed = self._relaxation.fewest_missed(board, limits, progress)
        else:
            rules = self._rules(self._relaxation.sums(limits), aimed=True)
            progress.stats.begin("a-star")
            unknowns = rules.patterns.shape[1]  # 0 if the relaxation is too large to price
            search = Search(rules, board, relaxed_solution[:unknowns], limits, progress)
            missed, cost = search.nearest(0)
        if missed and not self.problem.closest:
            yield Outcome(self.backend, reason=f"trying all {plural(search.reached, 'reachable board')}")
            return
        if missed:
            # With no goal to aim at, boards are met in order of cost, and so the first of the nearest is the cheapest.
            progress.proved_missed(missed if relaxed_solution is None else 1)
            progress.stats.begin("dijkstra")
            search = Search(self._rules(NO_SUMS, aimed=False), board, np.zeros(0, np.uint8), limits, progress)
            missed, cost = search.nearest(progress.missed_bound)
        progress.proved(cost)
        moves = np.array(self.problem.moves, np.int64)
        for walk in search.walks(missed, cost):
            yield Outcome(self.backend, moves[walk])

    def _rules(self, sums: Sums, aimed: bool) -> "Rules":
        """The Problem as arrays for the kernel. Unless it is `aimed`, the gap to the goal adds nothing to a bound."""
        from flipkit.backends.paths.kernel import Rules

        problem = self.problem
        moves = np.array(problem.moves, np.int64)
        switches = np.maximum(moves, ~moves)
        signs = np.where(moves < 0, -1, 1)
        costs = problem.costs[switches]

        # The edges of each move's switch, laid out one move after another.
        first_edges = problem.edges.switch.searchsorted(switches)
        lengths = problem.edges.switch.searchsorted(switches + 1) - first_edges
        starts = starts_of(lengths)
        edges = np.arange(starts[-1]) + np.repeat(first_edges - starts[:-1], lengths)
        lights = problem.edges.light[edges].astype(np.int64)
        steps = problem.edges.step[edges] * signs.repeat(lengths)

        rate = Fraction(0)
        if aimed and not problem.uniform:
            gap_closed_by_edge = (abs(steps) if problem.stops else steps != 0) * (problem.goal[lights] != ANY)
            rate = _least_rate(costs, np.diff(starts_of(gap_closed_by_edge)[starts]))

        patterns, prices, strides = sums
        unknowns = np.cumsum(~problem.locked)[switches] - 1
        places, masks = _packing(problem.states)
        conditions = problem.conditions
        return Rules(
            places=places,
            masks=masks,
            states=problem.states.astype(np.int64),
            goal=problem.goal.astype(np.int64),
            uniform=problem.uniform,
            stops=problem.stops,
            starts=starts,
            lights=lights,
            steps=steps if problem.stops else steps % problem.states[lights],
            test_ranges=conditions.switch.searchsorted(np.column_stack([switches, switches + 1])),
            tests=np.column_stack([conditions.alternative, conditions.light, conditions.state_set]),
            state_sets=conditions.state_sets.copy(),
            costs=costs,
            rate=rate.as_integer_ratio(),
            modulus=prices.shape[1],
            patterns=np.ascontiguousarray(patterns),
            prices=np.ascontiguousarray(prices),
            unknowns=unknowns,
            shifts=-signs * strides[unknowns] % prices.shape[1] if len(strides) else np.zeros_like(moves),
        )


def _least_rate(costs: Array, gap_closed: Array) -> Fraction:
    """The least cost of closing the gap to the goal by 1, given each move's cost and the most that it can close."""
    is_useful = gap_closed > 0
    distinct = set(zip(costs[is_useful].tolist(), gap_closed[is_useful].tolist(), strict=True))
    return min((Fraction(cost, closed) for cost, closed in distinct), default=Fraction(0))


def _packing(states: Array) -> tuple[Array, Array]:
    """Each light's first bit and mask, in a board of 64-bit words. None reaches into a word's sign bit."""
    widths = [(k - 1).bit_length() for k in states.tolist()]
    places = []
    place = 0
    for width in widths:
        if place % 64 + width > 63:
            place += -place % 64  # on to the next word
        places.append(place)
        place += width
    return np.array(places), (1 << np.array(widths)) - 1
