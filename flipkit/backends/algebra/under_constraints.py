"""Two ways in which algebra serves a puzzle with quotas or requirements. Both solve it without those, and
keep what does not break them.

Neither can settle every board, so they are methods of `auto` only.
"""

from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import product
from math import inf, prod

import numpy as np

from flipkit.backends.algebra.cosets import Cosets
from flipkit.backends.algebra.modular import add
from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.reduction import Reduction
from flipkit.backends.algebra.search.listing import every_pattern
from flipkit.backends.algebra.tie_order import with_half_turns
from flipkit.backends.shared.best import Best, Outcome
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.work import Forecast, Stream, Work, Worked, mapped, until
from flipkit.model.layout import Array
from flipkit.model.problem import Problem

MOST_SIFTED = 2**30  # entries in all the solutions of a board
SLICE = 2**19  # entries between yields
UNSETTLED = "algebra alone could not keep the constraints"
BACKEND = "auto"


class Sieve:
    """Lists every solution, where they are few. The list has counts within one period, so no switch may need more."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self._reduction = problem, Reduction(problem.unconstrained())

    def __call__(self, board: Array, best: Best, limits: Limits) -> Stream[Outcome]:
        problem, reduction = self._problem, self._reduction
        (solution,), (weights,) = yield from reduction.solve(board[None])
        if weights.any():
            cheapest, certificate = [], weights
        elif (yield from reduction.equations.solutions_per_target()) * problem.switches <= MOST_SIFTED:
            cheapest, certificate = (yield from self._cheapest(solution, best, limits)), None
        else:
            raise GaveUp(UNSETTLED)
        if not cheapest:
            if problem.closest:  # the answer misses some lights, so it is not among these solutions
                raise GaveUp(UNSETTLED)
            yield Outcome(BACKEND, certificate=certificate, reason="listing every solution")
        counts = (reduction.counts(values[None])[0] for values in cheapest)
        yield from mapped(partial(Outcome, BACKEND), with_half_turns(problem, counts))

    def _cheapest(self, solution: Array, best: Best, limits: Limits) -> Work[list[Array]]:
        """The cheapest of the solutions that keep the constraints, in tie-break order.

        They are listed in slices, each of which has every sum of the last few quiet patterns.
        """
        part = yield from self._reduction.equations.whole()
        split = start_of_tail(part.radices, max(1, SLICE // max(1, part.switches)))
        tails = every_pattern(Part(part.patterns[split:], part.radices[split:], part.prices))
        quotas, requirements = self._problem.quotas, self._problem.requirements
        least = np.iinfo(np.int64).max
        cheapest: list[Array] = []
        for done, times in enumerate(product(*map(range, part.radices[:split])), 1):
            began = limits.clock()
            head = (solution + np.array(times, np.int64) @ part.patterns[:split]) % part.states
            values = add(tails, head.astype(np.uint8), part.states)
            values = values[part.prices.of(values) <= least]
            counts, costs = self._reduction.counts(values), part.prices.of(values)
            rows = np.flatnonzero(quotas.are_kept(counts) & requirements.meet_formulas(counts))
            for row in rows[np.argsort(costs[rows])].tolist():
                if costs[row] > least:
                    break
                if requirements.functions:
                    yield None
                if requirements.meet_functions(counts[row]):
                    if costs[row] < least:
                        least, cheapest = costs[row], []
                        best.found(BACKEND, counts[row], int(least))
                    cheapest.append(values[row])
            yield Forecast.at_pace(done * len(tails) / part.size, done * (limits.clock() - began))
            yield Worked(len(tails))
        return list(part.in_order(np.array(cheapest))) if len(cheapest) > 1 else cheapest


def start_of_tail(sizes: list[int], most: int) -> int:
    """The first position from which the product of the remaining sizes is at most `most`."""
    return next(first for first in range(len(sizes) + 1) if prod(sizes[first:]) <= most)


class Relaxed:
    """Finds the cheapest solutions without the constraints. If some keep those, they are cheapest with them too."""

    def __init__(self, problem: Problem) -> None:
        self._problem, free = problem, problem.unconstrained()
        # It must list every cheapest solution, which the tie-break `any` would not.
        self._unconstrained = Cosets(replace(free, tie_break="presses") if free.tie_break == "any" else free)

    def __call__(self, board: Array, best: Best, limits: Limits) -> Stream[Outcome]:
        problem, quotas = self._problem, self._problem.quotas
        least_cost = int(quotas.asked_press_costs(problem.costs) @ quotas.least)

        def pass_on(free: Best) -> None:
            # With `closest`, the answer within the constraints may miss more lights, and cost less.
            best.proved(0 if problem.closest else free.bound, free.missed_bound)
            if free.solution is not None and problem.allows(free.solution[None]):
                best.found(BACKEND, free.solution, free.cost, free.missed)

        def is_too_dear() -> bool:
            return not problem.closest and problem.most_cost is not None and free.bound > problem.most_cost

        def is_hopeless() -> bool:
            is_too_cheap = free.solution is not None and not free.missed and free.cost < max(least_cost, best.bound)
            return is_too_dear() or is_too_cheap

        free, is_settled = Best(pass_on), False
        outcomes = until(is_hopeless, self._unconstrained(board, free, replace(limits, checkpoint=None)))
        with closing(outcomes):
            for item in outcomes:
                if isinstance(item, Forecast) and problem.requirements:
                    yield item._replace(proof=inf)  # the end of this search is no proof unless the requirements hold
                elif not isinstance(item, Outcome):
                    yield item
                elif item.solution is None or problem.allows(item.solution[None]):
                    is_settled = True
                    yield item._replace(backend=BACKEND)
                else:
                    yield None
        if is_too_dear():
            yield Outcome(BACKEND, reason="a bound on the cost that is more than the quotas allow")
        elif not is_settled:
            raise GaveUp(UNSETTLED)
