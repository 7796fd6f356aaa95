"""Bucket elimination: dynamic programming that eliminates the unknowns one at a time.

Each unknown gets a table of the least cost of itself and of the eliminated unknowns that it depends on. That cost
depends only on the unknown's separator, which is the remaining unknowns that share an equation with any of those. So
the table has an entry for each value of the separator, and the tables with no separator add up to the least cost of the
whole.

The work grows with the widest separator and not with the number of quiet patterns. A tree of any size is easy, and so
is a grid that `?` lights have cut into thin strips. The tables hold costs below 2^30.
"""

from functools import partial

import numpy as np

from flipkit.backends.algebra.buckets.bucket_plan import Plan, plan_buckets
from flipkit.backends.algebra.prices import Prices
from flipkit.backends.algebra.reduction import Reduction
from flipkit.backends.algebra.tie_order import with_half_turns
from flipkit.backends.shared import tuning
from flipkit.backends.shared.best import Best, Outcome
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.work import Forecast, Stream, Worked, mapped
from flipkit.model.layout import Array, starts_of
from flipkit.model.problem import Problem

SECONDS_PER_ENTRY = 4e-9
SLICE = 2**26  # steps between yields
MOST_CHOICES = 2**22  # that are held to list the ties, beyond a few for each unknown


class Buckets:
    """The method that plans its buckets once, and fills their tables for each board. It gives no certificate."""

    def __init__(self, problem: Problem) -> None:
        self._reduction = Reduction(problem)
        self._plan: Plan | None = None
        self._is_planned = False

    def __call__(self, board: Array, best: Best, limits: Limits) -> Stream[Outcome]:
        reduction, loading = self._reduction, 0.0
        if not self._is_planned:
            self._plan = yield from plan_buckets(reduction.system)
            self._is_planned, loading = True, tuning.NUMBA_LOADING
        if self._plan is None:
            raise GaveUp("the buckets' tables would not fit")
        yield Forecast(loading + SECONDS_PER_ENTRY * int(self._plan.offsets[-1]))
        solutions = _cheapest(self._plan, reduction.system.prices, reduction.targets(board[None])[0])
        counts = mapped(lambda solution: reduction.counts(solution[None])[0], solutions)
        yield from mapped(partial(Outcome, "algebra"), with_half_turns(reduction.problem, counts))


def _cheapest(plan: Plan, prices: Prices, target: Array) -> Stream[Array]:
    """Every cheapest solution in tie-break order."""
    from flipkit.backends.algebra.buckets.bucket_loops import NEVER, Choices, Walk, advance, fill, trace
    from flipkit.backends.shared.compiler import compiled

    targets = np.append(target, 0).astype(np.int64)[plan.rows]  # row -1 takes the appended 0
    tables = np.empty(plan.offsets[-1], np.int32)  # of all the buckets, end to end
    bucket = block = 0
    fill_some = yield from compiled(fill, plan, targets, tables, bucket, block, SLICE)
    while bucket < len(plan.unknowns):
        yield None
        bucket, block = fill_some(plan, targets, tables, bucket, block, SLICE)
    yield Worked(len(tables))
    roots = np.flatnonzero(np.diff(plan.separator_starts) == 0)
    if targets[np.diff(plan.row_starts) == 0].any() or (tables[plan.offsets[roots]] >= NEVER).any():
        raise GaveUp("the buckets found no solution that costs less than 2^30")
    most_choices = MOST_CHOICES + 4 * len(plan.kinds)
    arguments = plan, targets, tables, roots, most_choices
    unknowns, values, cases, need_starts, needs = (yield from compiled(trace, *arguments))(*arguments)
    if len(cases) > most_choices:
        raise GaveUp("the buckets found too many ties to hold")
    left = np.bincount(cases)
    needed = np.bincount(needs, minlength=len(left))
    # Only the switches' ranks are read, so hubs and spare unknowns may borrow those of the last switch.
    switches = np.minimum(unknowns, len(prices) - 1)
    choices = Choices(
        ranks=prices.every_key()[values, switches].astype(np.int64),
        cases=cases,
        case_starts=starts_of(left),
        need_starts=need_starts,
        needs=needs,
        user_starts=starts_of(needed),
        users=np.repeat(np.arange(len(cases)), np.diff(need_starts))[np.argsort(needs, kind="stable")],
        unknown_starts=starts_of(np.bincount(unknowns)),
        by_unknown=np.argsort(unknowns, kind="stable"),
    )
    walk = Walk(
        dropped=np.zeros(len(cases), bool),
        trail=np.empty_like(cases),
        left=left,
        needed=needed,
        marks=np.zeros(len(prices) + 1, np.int64),
        fixed=np.zeros(len(prices), np.int64),
    )
    is_first = True
    next_solution = yield from compiled(advance, choices, walk, is_first)
    while next_solution(choices, walk, is_first):
        yield values[walk.fixed].astype(np.uint8)
        is_first = False
        yield None
