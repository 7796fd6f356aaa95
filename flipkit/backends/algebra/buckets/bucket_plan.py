"""The buckets of a System, if its tables would be small enough. They depend on the puzzle alone.

A bucket holds one unknown and its **factors**: the equations and earlier tables of whose unknowns it is the first to be
eliminated.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from flipkit.backends.algebra.buckets.cuts import Cut, along, in_chains
from flipkit.backends.algebra.buckets.elimination_order import AS_GIVEN, BY_DEGREE, BY_FILL, greedy_order
from flipkit.backends.algebra.system import System
from flipkit.backends.shared import tuning
from flipkit.backends.shared.work import Work
from flipkit.model.layout import Array, starts_of

MOST_ENTRIES = 2**28  # in all the tables
TRIES = 4  # of each way to find an order
ENTRIES_PER_TRY = 2**15  # for each switch: about as many as can be filled in the time that another order takes


class Plan(NamedTuple):
    """The buckets as flat arrays, in elimination order. Each `_starts` array divides the arrays that follow it.

    The index of an entry in a table has the values of the bucket's separator as its digits in base k.
    """

    states: int
    unknowns: Array  # for each bucket
    separator_starts: Array
    separators: Array  # unknowns, lowest digit first
    offsets: Array  # where each bucket's table starts, and where the last ends
    factor_starts: Array
    factors: Array  # the number of an earlier bucket, or ~e for equation e
    row_starts: Array  # for each equation
    columns: Array  # for each term, its unknown
    steps: Array  # for each term, its coefficient
    rows: Array  # each equation's row of the System, or -1 where its target is 0
    kinds: Array  # for each unknown, its row of prices
    prices: Array  # by kind and value, or -1 if it is impossible; the last kind is for unknowns that cost nothing


class Order(NamedTuple):
    """An elimination order for the unknowns of some equations, as `greedy_order` gives it."""

    cut: Cut
    unknowns: Array
    widths: Array
    separators: Array


def plan_buckets(system: System) -> Work[Plan | None]:
    """The system's buckets, or None if it does not suit them."""
    k, prices = system.states, system.prices
    # The System's steps are for counts, and the tables are over values, which are counts times strides.
    strides = np.pad(prices.strides, (0, system.hubs), constant_values=1)
    steps, remainders = np.divmod(system.step, strides[system.column])
    if not len(steps) or remainders.any():
        return None
    found = yield from _best_order(replace(system, step=steps))
    if found is None:
        return None
    cut, order, widths, separators = found
    rows, starts, columns, steps, unknown_count = cut
    separator_starts = starts_of(widths)
    bucket_of = np.argsort(order)
    has_separator, has_terms = widths > 0, np.diff(starts) > 0
    # Each table, and then each equation, goes to the earliest bucket of any of its unknowns.
    owners = np.concatenate([
        np.minimum.reduceat(bucket_of[separators], separator_starts[:-1][has_separator]) if has_separator.any() else [],
        np.minimum.reduceat(bucket_of[columns], starts[:-1][has_terms]) if has_terms.any() else [],
    ]).astype(np.int64)  # fmt: skip
    factors = np.concatenate([np.flatnonzero(has_separator), ~np.flatnonzero(has_terms)])
    return Plan(
        states=k,
        unknowns=order,
        separator_starts=separator_starts,
        separators=separators,
        offsets=starts_of(k**widths),
        factor_starts=starts_of(np.bincount(owners, minlength=unknown_count)),
        factors=factors[np.argsort(owners, kind="stable")],
        row_starts=starts,
        columns=columns,
        steps=steps,
        rows=rows,
        kinds=np.pad(prices.kind, (0, unknown_count - len(prices)), constant_values=len(prices.table)),
        prices=np.pad(np.where(prices.possible, prices.table, -1), ((0, 1), (0, 0))),
    )


def _best_order(system: System) -> Work[Order | None]:
    """The order with the fewest table entries of those tried, or None if none fits.

    Each way is tried again with its ties broken differently, for as long as a better order could save more time than it
    takes to find.
    """
    k, rng = system.states, np.random.default_rng(0)
    widest = int(math.log(MOST_ENTRIES, k)) + 2
    chains = in_chains(system, tuning.LONGEST_EQUATION)
    is_small = chains.unknowns < tuning.COMPILED_ORDER_FROM

    def by_switches() -> Work[Order | None]:
        rule = BY_FILL if is_small else BY_DEGREE
        return _ordered(chains, rng.permutation(chains.unknowns), rule, widest)

    def by_lights() -> Work[Order | None]:
        """Order the rows first, and cut the equations along that order."""
        flipped = system.transposed()
        starts = flipped.row_starts()
        if np.diff(starts).max() > widest:
            return None
        lights = Cut(flipped.row, starts, flipped.column, flipped.step, system.rows)
        if (rows := (yield from _ordered(lights, rng.permutation(system.rows), BY_FILL, widest))) is None:
            return None
        cut, needed = along(system, rows.unknowns.tolist())
        return (yield from _ordered(cut, needed, AS_GIVEN, widest))

    # The order by lights is tried twice as often, each time with other random ties.
    ways: list[Callable[[], Work[Order | None]]] = [by_lights, by_lights] if is_small else []
    ways.append(by_switches)
    best, fewest = None, math.inf
    for tried, way in enumerate(ways * TRIES, 1):
        order = yield from way()
        entries = (float(k) ** order.widths).sum() if order else math.inf
        if entries < fewest:
            best, fewest = order, entries
        is_good_enough = fewest * k < tried * system.columns * ENTRIES_PER_TRY
        has_every_way_failed = best is None and tried == len(ways)
        if is_good_enough or has_every_way_failed:
            break
    return best if fewest <= MOST_ENTRIES else None


def _ordered(cut: Cut, priorities: Array, rule: int, widest: int) -> Work[Order | None]:
    """The greedy order by this rule, or None if it gave up. BY_DEGREE is for large systems, so it runs compiled."""
    yield None
    if rule == BY_DEGREE:
        from flipkit.backends.shared.compiler import compiled

        arguments = cut.starts, cut.columns, priorities, rule, widest
        found = (yield from compiled(greedy_order, *arguments))(*arguments)
    else:
        found = greedy_order(cut.starts.tolist(), cut.columns.tolist(), priorities.tolist(), rule, widest)
    return Order(cut, *(np.array(column, np.int64) for column in found)) if len(found[0]) == cut.unknowns else None
