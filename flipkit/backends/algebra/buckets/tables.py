"""Bucket elimination: dynamic programming that eliminates the unknowns one at a time.

Each unknown gets a table of the least cost of itself and of the eliminated unknowns that it depends on. That cost
depends only on the unknown's separator, which is the remaining unknowns that share an equation with any of those. So
the table has an entry for each value of the separator, and the tables with no separator add up to the least cost of the
whole.

The work grows with the widest separator and not with the number of quiet patterns. A tree of any size is easy, and so
is a grid that `?` lights have cut into thin strips.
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

SLICE = 2**26  # steps between checks of the limits
MOST_CHOICES = 2**22  # that are held to list the ties, beyond a few for each unknown


def cheapest(plan: Plan, prices: Prices, target: Array, limits: Limits, stats: Stats) -> Iterator[Array]:
    """Every cheapest solution in tie-break order. It gives none if there are none, or too many ties to hold."""
    targets = np.append(target, 0).astype(np.int64)[plan.rows]  # row -1 takes the appended 0
    is_empty = np.diff(plan.row_starts) == 0
    if targets[is_empty].any():
        return
    tables = _filled_tables(plan, targets, limits)
    stats.count(len(tables))
    roots = np.flatnonzero(np.diff(plan.separator_starts) == 0)
    if (tables[plan.offsets[roots]] >= NEVER).any():
        return
    most_choices = MOST_CHOICES + 4 * len(plan.kinds)
    arguments = plan, targets, tables, roots, most_choices
    prepare(kernel.trace, arguments, limits)
    unknowns, values, cases, need_starts, needs = kernel.trace(*arguments)
    if len(cases) > most_choices:
        return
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
    prepare(kernel.advance, (choices, walk, is_first), limits)
    while kernel.advance(choices, walk, is_first):
        yield values[walk.fixed].astype(np.uint8)
        is_first = False
        limits.check()


def _filled_tables(plan: Plan, targets: Array, limits: Limits) -> Array:
    """The tables of all the buckets, end to end."""
    tables = np.empty(plan.offsets[-1], np.int32)
    bucket = block = 0
    prepare(kernel.fill, (plan, targets, tables, bucket, block, SLICE), limits)
    while bucket < len(plan.unknowns):
        limits.check()
        bucket, block = kernel.fill(plan, targets, tables, bucket, block, SLICE)
    return tables
