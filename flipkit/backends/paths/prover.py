"""The search for the goal and, with `closest` where that fails, for the board that misses the fewest lights."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import starmap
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
        sums, certificate = self._relaxation.solve(board, limits)
        if sums is None and not self.problem.closest:
            yield Outcome(self.backend, certificate=certificate, reason="ignoring the order of presses")
            return
        from flipkit.backends.paths.search import Search  # Numba is slow to import

        if sums is None:
            missed = self._relaxation.fewest_missed(board, limits, progress)
        else:
            rules = self._rules(self._relaxation.sums(limits), aimed=True)
            progress.stats.begin("a-star")
            search = Search(rules, board, sums[: rules.patterns.shape[1]], limits, progress)
            missed, cost = search.nearest(0)
        if missed and not self.problem.closest:
            yield Outcome(self.backend, reason=f"trying all {plural(search.reached, 'reachable board')}")
            return
        if missed:
            # With no goal to aim at, boards are met in order of cost, and so the first of the nearest is the cheapest.
            progress.proved_missed(missed if sums is None else 1)
            progress.stats.begin("dijkstra")
            search = Search(self._rules(NO_SUMS, aimed=False), board, np.zeros(0, np.uint8), limits, progress)
            missed, cost = search.nearest(progress.missed_bound)
        progress.proved(cost)
        moves = np.array(self.problem.moves, np.int64)
        for walk in search.walks(missed, cost):
            yield Outcome(self.backend, moves[walk])

    def _rules(self, sums: Sums, aimed: bool) -> "Rules":
        from flipkit.backends.paths.kernel import Rules

        problem, moves = self.problem, np.array(self.problem.moves, np.int64)
        switches, signs = np.maximum(moves, ~moves), np.where(moves < 0, -1, 1)
        firsts, ends = problem.edges.switch.searchsorted(switches), problem.edges.switch.searchsorted(switches + 1)
        starts = starts_of(lengths := ends - firsts)
        edges = np.arange(starts[-1]) + np.repeat(firsts - starts[:-1], lengths)
        lights, steps = problem.edges.light[edges].astype(np.int64), problem.edges.step[edges] * signs.repeat(lengths)
        gaps = (abs(steps) if problem.stops else steps != 0) * (problem.goal[lights] != ANY)
        reach = np.diff(starts_of(gaps)[starts])
        costs = problem.costs[switches]
        offers = set(zip(costs[reach > 0].tolist(), reach[reach > 0].tolist(), strict=True))
        rate = min(starmap(Fraction, offers if aimed and not problem.uniform else ()), default=Fraction(0))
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


def _packing(states: Array) -> tuple[Array, Array]:
    """Each light's first bit and mask. None crosses into a word's sign bit."""
    places, widths, place = [], [(k - 1).bit_length() for k in states.tolist()], 0
    for width in widths:
        place += -place % 64 if place % 64 + width > 63 else 0
        places.append(place)
        place += width
    return np.array(places), (1 << np.array(widths)) - 1
