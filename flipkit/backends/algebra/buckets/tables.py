"""Take the unknowns out one at a time, and keep for each the least cost of all that is gone.

That cost depends only on the unknown's separator, so it fits a table, and the last tables hold the least cost of the
whole. The work grows with the widest separator and not with the number of quiet patterns: a tree of any size is easy,
and so is a grid that `?` lights have cut into threads.
"""

from collections.abc import Iterator

import numpy as np

from flipkit.backends.algebra.buckets import kernel
from flipkit.backends.algebra.buckets.kernel import NEVER, Choices, Walk
from flipkit.backends.algebra.buckets.plan import Plan
from flipkit.backends.algebra.prices import Prices
from flipkit.backends.shared.compiler import prepare
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.progress import Stats
from flipkit.model.layout import Array, starts_of

SLICE = 2**26
MOST_CHOICES = 2**22


def cheapest(plan: Plan, prices: Prices, target: Array, limits: Limits, stats: Stats) -> Iterator[Array]:
    """Every cheapest solution in tie-break order. It gives none if there are none, or too many ties to hold."""
    targets = np.append(target, 0).astype(np.int64)[plan.rows]
    if targets[np.diff(plan.row_starts) == 0].any():
        return
    tables, place = np.empty(plan.offsets[-1], np.int32), (0, 0)
    prepare(kernel.fill, (plan, targets, tables, *place, SLICE), limits)
    while place[0] < len(plan.unknowns):
        limits.check()
        place = kernel.fill(plan, targets, tables, *place, SLICE)
    stats.count(len(tables))
    roots = np.flatnonzero(np.diff(plan.separator_starts) == 0)
    if (tables[plan.offsets[roots]] >= NEVER).any():
        return
    prepare(kernel.trace, arguments := (plan, targets, tables, roots, MOST_CHOICES + 4 * len(plan.kinds)), limits)
    unknowns, values, cases, need_starts, needs = kernel.trace(*arguments)
    if len(cases) > arguments[-1]:
        return
    left = np.bincount(cases)
    needed = np.bincount(needs, minlength=len(left))
    choices = Choices(
        ranks=prices.every_key()[values, np.minimum(unknowns, len(prices) - 1)].astype(np.int64),
        cases=cases,
        case_starts=starts_of(left),
        need_starts=need_starts,
        needs=needs,
        user_starts=starts_of(needed),
        users=np.repeat(np.arange(len(cases)), np.diff(need_starts))[np.argsort(needs, kind="stable")],
        unknown_starts=starts_of(np.bincount(unknowns)),
        by_unknown=np.argsort(unknowns, kind="stable"),
    )
    marks, fixed = np.zeros(len(prices) + 1, np.int64), np.zeros(len(prices), np.int64)
    walk, is_first = Walk(np.zeros(len(cases), bool), np.empty_like(cases), left, needed, marks, fixed), True
    prepare(kernel.advance, (choices, walk, is_first), limits)
    while kernel.advance(choices, walk, is_first):
        yield values[fixed].astype(np.uint8)
        is_first = False
        limits.check()
