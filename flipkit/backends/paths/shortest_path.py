"""The search for the goal and, with `closest` where that fails, for the board that misses the fewest lights.

There are two forms of A*. The plain one needs no Numba, and finishes an easy board before Numba would have loaded. The
compiled one then takes over, since it is many times faster on a hard board.
"""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from flipkit.backends.paths.move_tables import Rules, kernel_rules
from flipkit.backends.paths.plain_a_star import PlainAStar
from flipkit.backends.paths.relaxation import NO_SUMS, Relaxation
from flipkit.backends.shared import tools, tuning
from flipkit.backends.shared.best import Best, Outcome
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.portfolio import Method, Portfolio
from flipkit.backends.shared.work import Forecast, Stage, Stream, Work, mapped, until
from flipkit.model.errors import plural
from flipkit.model.features import MOVE_BY_MOVE, Feature, unhandled
from flipkit.model.layout import Array
from flipkit.model.problem import Problem

if TYPE_CHECKING:
    from flipkit.backends.paths.compiled_a_star import CompiledAStar


COMPILED = MOVE_BY_MOVE - {Feature.BOARD_FUNCTIONS}

AStar = Callable[[Rules, Array, Array], Work["PlainAStar | CompiledAStar"]]


class Paths:
    def __init__(self, problem: Problem) -> None:
        self._problem, self._relaxation = problem, Relaxation(problem)
        self._has_loops = False  # whether the compiled loops are loaded, after which the plain search is of no use
        compiled = Method[Problem, Best, Outcome](
            "a-star",
            prepare=lambda _: partial(self._outcomes, self._compiled),
            guess=lambda *_: Forecast(tuning.NUMBA_LOADING),
            refusal=lambda _: unhandled(problem.features, COMPILED) if tools.HAS_NUMBA else "it needs Numba",
        )
        plain = Method[Problem, Best, Outcome](
            "a-star",
            prepare=lambda _: lambda *start: until(lambda: self._has_loops, self._outcomes(self._plain, *start)),
            guess=lambda *_: Forecast(tuning.PLAIN_A_STAR, weight=tuning.STANDBY),
        )
        self._portfolio = Portfolio([compiled, plain], problem, Limits())

    def __call__(self, board: Array, best: Best, limits: Limits) -> Stream[Outcome]:
        return self._portfolio(board, best, limits)

    def _plain(self, rules: Rules, board: Array, sums: Array) -> Work[PlainAStar]:
        yield None
        return PlainAStar(self._problem, rules, board, sums)

    def _compiled(self, rules: Rules, board: Array, sums: Array) -> Work["CompiledAStar"]:
        from flipkit.backends.paths.compiled_a_star import CompiledAStar

        search = CompiledAStar(rules, board, sums)
        yield from search.load_loops()
        self._has_loops = True
        return search

    def _outcomes(self, a_star: AStar, board: Array, best: Best, limits: Limits) -> Stream[Outcome]:
        problem = self._problem
        if board in problem.avoided or (problem.avoids_goal and not problem.closest):
            yield Outcome("paths", reason="a look at the avoided boards")
            return
        yield Stage("elimination")
        relaxed_solution, certificate = yield from self._relaxation.solve(board)
        if relaxed_solution is None and not problem.closest:
            yield Outcome("paths", certificate=certificate, reason="ignoring the order of presses")
            return
        if relaxed_solution is None:
            missed = yield from self._relaxation.fewest_missed(board, limits)
        elif problem.avoids_goal:
            missed = 1
        else:
            rules = kernel_rules(problem, (yield from self._relaxation.sums()), aimed=True)
            yield Stage("a-star")
            unknowns = rules.patterns.shape[1]  # 0 if the relaxation is too large to price
            search = yield from a_star(rules, board, relaxed_solution[:unknowns])
            missed, cost = yield from search.nearest(best, 0, problem.most_cost)
        if missed and problem.closest:
            # With no goal to aim at, boards are met in order of cost, and so the first of the nearest is the cheapest.
            best.proved(missed_bound=missed if relaxed_solution is None else 1)
            yield Stage("dijkstra")
            search = yield from a_star(kernel_rules(problem, NO_SUMS, aimed=False), board, np.zeros(0, np.uint8))
            missed, cost = yield from search.nearest(best, best.missed_bound)
        if missed > (problem.lights if problem.closest else 0):
            boards = plural(search.reached, "reachable board")
            yield Outcome("paths", reason="a full search" if problem.quotas else f"trying all {boards}")
            return
        best.proved(cost)
        moves = np.array(problem.moves, np.int64)
        yield from mapped(lambda walk: Outcome("paths", moves[walk]), search.walks(missed, cost))
