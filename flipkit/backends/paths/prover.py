"""The search for the goal and, with `closest` where that fails, for the board that misses the fewest lights."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from flipkit.backends.paths.plain_search import PlainSearch
from flipkit.backends.paths.relaxation import NO_SUMS, Relaxation
from flipkit.backends.paths.rules import Rules, kernel_rules
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.progress import Progress
from flipkit.backends.shared.prover import Outcome, Prover
from flipkit.backends.shared.tools import COMPILER
from flipkit.model.errors import plural
from flipkit.model.layout import Array

if TYPE_CHECKING:
    from flipkit.backends.paths.search import Search


class Paths(Prover):
    backend = "paths"

    @cached_property
    def _relaxation(self) -> Relaxation:
        return Relaxation(self.problem)

    def outcomes(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Outcome]:
        problem = self.problem
        if board in problem.avoided or (problem.avoids_goal and not problem.closest):
            yield Outcome(self.backend, reason="a look at the avoided boards")
            return
        progress.stats.begin("elimination")
        relaxed_solution, certificate = self._relaxation.solve(board, limits)
        if relaxed_solution is None and not problem.closest:
            yield Outcome(self.backend, certificate=certificate, reason="ignoring the order of presses")
            return
        if relaxed_solution is None:
            missed = self._relaxation.fewest_missed(board, limits, progress)
        elif problem.avoids_goal:
            missed = 1
        else:
            rules = kernel_rules(problem, self._relaxation.sums(limits), aimed=True)
            progress.stats.begin("a-star")
            unknowns = rules.patterns.shape[1]  # 0 if the relaxation is too large to price
            search = self._search(rules, board, relaxed_solution[:unknowns], limits, progress)
            missed, cost = search.nearest(0, problem.most_cost)
        if missed and problem.closest:
            # With no goal to aim at, boards are met in order of cost, and so the first of the nearest is the cheapest.
            progress.proved_missed(missed if relaxed_solution is None else 1)
            progress.stats.begin("dijkstra")
            rules = kernel_rules(problem, NO_SUMS, aimed=False)
            search = self._search(rules, board, np.zeros(0, np.uint8), limits, progress)
            missed, cost = search.nearest(progress.missed_bound)
        if missed > (problem.lights if problem.closest else 0):
            boards = plural(search.reached, "reachable board")
            yield Outcome(self.backend, reason="a full search" if problem.quotas else f"trying all {boards}")
            return
        progress.proved(cost)
        moves = np.array(problem.moves, np.int64)
        for walk in search.walks(missed, cost):
            yield Outcome(self.backend, moves[walk])

    def _search(
        self, rules: Rules, board: Array, sums: Array, limits: Limits, progress: Progress
    ) -> "Search | PlainSearch":
        if not COMPILER.issubset(limits.tools):
            return PlainSearch(self.problem, rules, board, sums, limits, progress)
        from flipkit.backends.paths.search import Search  # Numba is slow to import

        return Search(rules, board, sums, limits, progress)
