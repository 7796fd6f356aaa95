"""The buckets of a System, if its tables would be small enough. They depend on the puzzle alone.

A bucket holds one unknown, and the equations and earlier tables in which it is the first to go.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from flipkit.backends.algebra.buckets.cuts import Cut, along, in_chains
from flipkit.backends.algebra.buckets.order import AS_GIVEN, BY_DEGREE, BY_FILL, greedy_order
from flipkit.backends.algebra.system import System
from flipkit.backends.shared.limits import Limits
from flipkit.model.layout import Array, starts_of

MOST_ENTRIES = 2**28  # in all the tables
MOST_COST = 2**29
TRIES = 4  # of each way
ENTRIES_A_TRY = 2**15  # for each switch: about as many as can be filled in the time that another order takes


class Plan(NamedTuple):
    """Buckets are numbered in the order of their unknowns. An entry's index has its separator's values as digits."""

    states: int
    unknowns: Array  # for each bucket
    separator_starts: Array
    separators: Array  # unknowns, lowest digit first
    offsets: Array  # where each bucket's table starts, and where the last ends
    factor_starts: Array
    factors: Array  # an earlier bucket, or ~equation
    row_starts: Array  # for each equation
    columns: Array
    steps: Array
    rows: Array  # each equation's row of the System, or -1 where its target is 0
    kinds: Array  # for each unknown, its row of prices
    prices: Array  # -1 for a value that it cannot take


class Order(NamedTuple):
    cut: Cut
    unknowns: Array
    widths: Array
    separators: Array


def plan(system: System, limits: Limits) -> Plan | None:
    k, prices = system.states, system.prices
    # The System's steps are for counts, and the tables are over values, which are counts times strides.
    steps, left = np.divmod(system.step, np.pad(prices.strides, (0, system.hubs), constant_values=1)[system.column])
    system = replace(system, step=steps)
    if not len(steps) or left.any() or prices.most >= MOST_COST or (found := _best_order(system, limits)) is None:
        return None
    (rows, starts, columns, steps, count), order, widths, separators = found
    separator_starts = starts_of(widths)
    bucket_of = np.argsort(order)
    is_inner, is_filled = widths > 0, np.diff(starts) > 0
    owners = np.concatenate([
        np.minimum.reduceat(bucket_of[separators], separator_starts[:-1][is_inner]) if is_inner.any() else [],
        np.minimum.reduceat(bucket_of[columns], starts[:-1][is_filled]) if is_filled.any() else [],
    ]).astype(np.int64)  # fmt: skip
    factors = np.concatenate([np.flatnonzero(is_inner), ~np.flatnonzero(is_filled)])
    return Plan(
        states=k,
        unknowns=order,
        separator_starts=separator_starts,
        separators=separators,
        offsets=starts_of(k**widths),
        factor_starts=starts_of(np.bincount(owners, minlength=count)),
        factors=factors[np.argsort(owners, kind="stable")],
        row_starts=starts,
        columns=columns,
        steps=steps,
        rows=rows,
        kinds=np.pad(prices.kind, (0, count - len(prices)), constant_values=len(prices.table)),
        prices=np.pad(np.where(prices.possible, prices.table, -1), ((0, 1), (0, 0))),
    )


def _best_order(system: System, limits: Limits) -> Order | None:
    """Each way is tried with other ties, for as long as a better order could save more time than it takes to find."""
    k, rng = system.states, np.random.default_rng(0)
    widest, chains = int(math.log(MOST_ENTRIES, k)) + 2, in_chains(system, limits.tuning.longest_equation)
    is_small = chains.unknowns < limits.tuning.compiled_order_from

    def by_switches() -> Order | None:
        rule = BY_FILL if is_small else BY_DEGREE
        return _ordered(chains, rng.permutation(chains.unknowns), rule, widest, limits)

    def by_lights() -> Order | None:
        flipped = system.transposed()
        if np.diff(starts := flipped.row_starts()).max() > widest:
            return None
        lights = Cut(flipped.row, starts, flipped.column, flipped.step, system.rows)
        if (rows := _ordered(lights, rng.permutation(system.rows), BY_FILL, widest, limits)) is None:
            return None
        cut, needed = along(system, rows.unknowns.tolist())
        return _ordered(cut, needed, AS_GIVEN, widest, limits)

    ways: list[Callable[[], Order | None]] = [by_lights, by_lights] if is_small else []
    ways.append(by_switches)
    best, fewest = None, math.inf
    for tried, way in enumerate(ways * TRIES, 1):
        if (order := way()) and (entries := (float(k) ** order.widths).sum()) < fewest:
            best, fewest = order, entries
        if fewest * k < tried * system.columns * ENTRIES_A_TRY or (best is None and tried == len(ways)):
            break
    return best if fewest <= MOST_ENTRIES else None


def _ordered(cut: Cut, given: Array, rule: int, widest: int, limits: Limits) -> Order | None:
    limits.check()
    if rule == BY_DEGREE:
        from flipkit.backends.algebra.buckets.compiled_order import compiled_order
        from flipkit.backends.shared.compiler import prepare

        prepare(compiled_order, arguments := (cut.starts, cut.columns, given, rule, widest), limits)
        found = compiled_order(*arguments)
    else:
        found = greedy_order(cut.starts.tolist(), cut.columns.tolist(), given.tolist(), rule, widest)
    return Order(cut, *(np.array(each, np.int64) for each in found)) if len(found[0]) == cut.unknowns else None
