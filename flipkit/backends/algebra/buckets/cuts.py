"""Ways to cut a System's rows into short equations, with a spare unknown for each partial sum.

An equation makes neighbours of all its unknowns, so a long one would widen every separator that crosses it. Cut up, it
adds only its partial sum.
"""

from typing import NamedTuple

import numpy as np

from flipkit.backends.algebra.system import System
from flipkit.model.layout import Array, starts_of

Term = tuple[int, int]  # an unknown and its step


class Cut(NamedTuple):
    """Short equations that are equivalent to a System. The spare unknowns are numbered after the System's own."""

    rows: Array  # for each equation, the row of the System whose target it has, or -1 for a target of 0
    starts: Array  # where each equation's terms start
    columns: Array  # for each term, its unknown
    steps: Array  # for each term, its coefficient
    unknowns: int  # how many there are, with the spare ones


def in_chains(system: System, longest: int) -> Cut:
    """Cut each row of more than `longest` terms into a chain, in which each equation adds one term to a running sum.

    This is quick to make, and suits few switches or many states.
    """
    starts, spare = system.row_starts(), system.columns
    is_short = np.diff(starts) <= longest
    equations: list[tuple[int, list[Term]]] = []
    for row in np.flatnonzero(~is_short).tolist():
        entries = slice(starts[row], starts[row + 1])
        *rest, last, total = zip(system.column[entries].tolist(), system.step[entries].tolist(), strict=True)
        for term in rest:
            equations.append((-1, [total, term, (spare, system.states - 1)]))
            total, spare = (spare, 1), spare + 1
        equations.append((row, [total, last]))
    return _cut(system, is_short, equations, spare)


def along(system: System, rows: list[int]) -> tuple[Cut, Array]:
    """Cut the rows by merging the switches into ever larger groups, one row after another in the given order.

    A group is known to the rest only by its partial sum in each unfinished row. When two groups that share a row merge,
    one equation adds up their sums there. This suits a puzzle with many more switches than lights.

    It also returns, for each unknown, the number of the merge that last needs it, which is a good elimination order.
    """
    groups: list[dict[int, Term]] = [{} for _ in range(system.columns)]  # each group's partial sum in each row
    holders: list[set[int]] = [set() for _ in range(system.rows)]  # the groups that have a term in each row
    for row, column, step in zip(system.row.tolist(), system.column.tolist(), system.step.tolist(), strict=True):
        groups[column][row] = column, step
        holders[row].add(column)
    equations: list[tuple[int, list[Term]]] = []
    last_needed = [0] * system.columns
    time = 0
    for closing in rows:
        while len(holders[closing]) > 1:
            small, large = sorted(holders[closing], key=lambda group: len(groups[group]))[:2]
            into = groups[large]
            time += 1
            for row, term in groups[small].items():
                holders[row].remove(small)
                last_needed[term[0]] = time
                if row not in into:
                    into[row] = term
                    holders[row].add(large)
                    continue
                other = into.pop(row)
                last_needed[other[0]] = time
                if len(holders[row]) == 2:
                    # Only three terms were left, so this equation finishes the row. The third term stands in for the
                    # merged sum, which keeps the two groups that hold it together.
                    into[row] = groups[min(holders[row] - {large})][row]
                    equations.append((row, [term, other, into[row]]))
                elif len(holders[row]) > 2:
                    spare = len(last_needed)
                    into[row] = spare, 1
                    equations.append((-1, [term, other, (spare, system.states - 1)]))
                    last_needed.append(time)
    return _cut(system, np.diff(system.row_starts()) < 3, equations, len(last_needed)), np.array(last_needed)


def _cut(system: System, is_whole: Array, equations: list[tuple[int, list[Term]]], unknowns: int) -> Cut:
    """The Cut that has the rows marked `is_whole` as they are, and then the equations that stand for the others."""
    rows, lengths = np.array([(row, len(terms)) for row, terms in equations], np.int64).reshape(-1, 2).T
    columns, steps = np.array([term for _, terms in equations for term in terms], np.int64).reshape(-1, 2).T
    return Cut(
        rows=np.concatenate([np.flatnonzero(is_whole), rows]),
        starts=starts_of(np.concatenate([np.diff(system.row_starts())[is_whole], lengths])),
        columns=np.concatenate([system.column[is_whole[system.row]], columns]),
        steps=np.concatenate([system.step[is_whole[system.row]], steps]),
        unknowns=unknowns,
    )
