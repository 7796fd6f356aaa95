"""How many boards have each least cost.

Costs add across independent parts, so their counts multiply as polynomials, and a switch in no quiet pattern is a part
whose table is just its own counts. Each part is counted by its effects or by its profiles, whichever is less work.
"""

import math
from typing import NamedTuple

import numpy as np

from flipkit.backends.algebra.census import by_effects, by_profiles
from flipkit.backends.algebra.equations import Equations
from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.prices import Prices
from flipkit.backends.shared.limits import TooLarge
from flipkit.backends.shared.work import Work
from flipkit.model.errors import magnitude
from flipkit.model.layout import Array

MOST_WORK = 2**36  # entries added up: a few minutes
MOST_PRODUCTS = 2**25  # of long numbers, in multiplying the tables together
MOST_ROWS = 2**25  # one for each cost
SMALL_WORK = 2**22  # up to this, a part is counted by effects even if profiles would be less work


class Census(NamedTuple):
    """The System's solvable targets, by least cost."""

    targets: list[int]  # how many have each least cost
    hardest: Array  # presses that make a target of the greatest least cost


def census(equations: Equations, most_work: float = MOST_WORK, unique: bool = False) -> Work[Census]:
    """Count the solvable targets by least cost. Raises TooLarge if some part would take more than `most_work`.

    With `unique`, only targets with one cheapest solution count. Profiles cannot tell those, so effects are used.
    """
    parts, prices = (yield from equations.parts()), equations.system.prices
    alone = np.ones(len(prices), bool)  # the switches that are in no part
    for switches, part in parts:
        alone[switches] = False
        if min(by_effects.work(part), _work_by_profiles(part, unique)) > most_work:
            raise TooLarge(
                f"the table of distances would have to count {magnitude(part.boards)} boards, in too many profiles"
            )
    _require_short(prices.take(np.flatnonzero(alone)), [part for _, part in parts])
    targets, hardest = np.ones(1, object), prices.dearest()
    for switch in np.flatnonzero(alone).tolist():
        row = np.array(prices.rows[switch])
        is_counted = (row >= 0) & ~(unique & prices.is_half_turn(switch))
        targets = yield from _multiply(targets, np.bincount(row[is_counted], minlength=row.max() + 1))
    for switches, part in parts:
        if by_effects.work(part) <= max(SMALL_WORK, _work_by_profiles(part, unique)):
            once, tied, hardest[switches] = yield from by_effects.tally(part)
            counts = once if unique else once + tied
        else:
            counts, hardest[switches] = yield from by_profiles.tally(part)
        targets = yield from _multiply(targets, counts)
    return Census(targets.tolist(), hardest)


def _work_by_profiles(part: Part, unique: bool) -> float:
    return math.inf if unique else by_profiles.work(part)


def _require_short(alone: Prices, parts: list[Part]) -> None:
    """Raise TooLarge if the tables would take too long to multiply. Only their nonzero rows take time."""
    # For each table: its greatest cost, and about how many different costs it holds.
    tables = [(max(row), len(set(row) - {-1})) for row in alone.rows]
    for part in parts:
        # A cheapest solution passes through no board twice, so it has fewer steps than there are boards.
        longest_walk = (part.boards - 1) * int(part.prices.table.max())
        tables.append((min(part.prices.most, longest_walk), min(part.boards, part.switches * (part.states - 1))))
    rows, filled, products = 1, 1, 0
    for greatest, costs in tables:
        products += filled * costs
        rows += greatest
        filled = min(rows, filled * costs)
    if products > MOST_PRODUCTS or rows > MOST_ROWS:
        raise TooLarge(f"the table of distances is too large: it has up to {rows:,} rows of very long numbers")


def _multiply(counts: Array, factor: Array) -> Work[Array]:
    """The product of two polynomials, by their coefficients."""
    result = np.zeros(len(counts) + len(factor) - 1, object)
    degrees = np.flatnonzero(counts)
    coefficients = counts[degrees]
    for degree in np.flatnonzero(factor):
        yield None
        result[degrees + degree] += coefficients if factor[degree] == 1 else coefficients * int(factor[degree])
    return result
