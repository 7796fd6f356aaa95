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
    rows: Array  # for each equation, the row of the System whose target it has, or -1 for a target of 0
    starts: Array  # where each one's terms start
    columns: Array
    steps: Array
    unknowns: int


def in_chains(system: System, longest: int) -> Cut:
    """Only long rows are cut, a term at a time. This suits few switches or many states, and is quick to make."""
    starts, spare = system.row_starts(), system.columns
    is_short = np.diff(starts) <= longest
    equations: list[tuple[int, list[Term]]] = []
    for row in np.flatnonzero(~is_short).tolist():
        own = slice(starts[row], starts[row + 1])
        *rest, last, total = zip(system.column[own].tolist(), system.step[own].tolist(), strict=True)
        for term in rest:
            equations.append((-1, [total, term, (spare, system.states - 1)]))
            total, spare = (spare, 1), spare + 1
        equations.append((row, [total, last]))
    return _cut(system, is_short, equations, spare)


def along(system: System, rows: list[int]) -> tuple[Cut, Array]:
    """Gather the switches into groups, row by row in this order, and keep of each group only its sum in each open row.

    This suits many more switches than lights. It also gives the time at which each unknown is last needed.
    """
    groups: list[dict[int, Term]] = [{} for _ in range(system.columns)]
    holders: list[set[int]] = [set() for _ in range(system.rows)]
    for row, column, step in zip(system.row.tolist(), system.column.tolist(), system.step.tolist(), strict=True):
        groups[column][row] = column, step
        holders[row].add(column)
    equations: list[tuple[int, list[Term]]] = []
    needed, time = [0] * system.columns, 0
    for closing in rows:
        while len(holders[closing]) > 1:
            small, large = sorted(holders[closing], key=lambda group: len(groups[group]))[:2]
            into, time = groups[large], time + 1
            for row, term in groups[small].items():
                holders[row].remove(small)
                needed[term[0]] = time
                if row not in into:
                    into[row] = term
                    holders[row].add(large)
                    continue
                other = into.pop(row)
                needed[other[0]] = time
                if len(holders[row]) == 2:  # the one term that is left to come can stand for the sum of these two
                    into[row] = groups[min(holders[row] - {large})][row]
                    equations.append((row, [term, other, into[row]]))
                elif len(holders[row]) > 2:
                    into[row] = len(needed), 1
                    equations.append((-1, [term, other, (len(needed), system.states - 1)]))
                    needed.append(time)
    return _cut(system, np.diff(system.row_starts()) < 3, equations, len(needed)), np.array(needed)


def _cut(system: System, is_whole: Array, equations: list[tuple[int, list[Term]]], unknowns: int) -> Cut:
    """Some rows as they are, and then the equations that stand for the others."""
    rows, lengths = np.array([(row, len(terms)) for row, terms in equations], np.int64).reshape(-1, 2).T
    columns, steps = np.array([term for _, terms in equations for term in terms], np.int64).reshape(-1, 2).T
    return Cut(
        rows=np.concatenate([np.flatnonzero(is_whole), rows]),
        starts=starts_of(np.concatenate([np.diff(system.row_starts())[is_whole], lengths])),
        columns=np.concatenate([system.column[is_whole[system.row]], columns]),
        steps=np.concatenate([system.step[is_whole[system.row]], steps]),
        unknowns=unknowns,
    )
