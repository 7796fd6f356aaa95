"""The solutions of a board as a coset of a lattice, after Aardal, Hurkens and Lenstra.

Where lights wrap, the quiet patterns, as vectors of whole numbers, are a lattice. So the solutions are x = x0 + y·B,
for one solution x0, a basis B of that lattice, and any whole numbers y. With many states, solutions lie far apart, and
a search over the counts x tries a great many that fail before it meets one. In a search over y every choice is a
solution, and if the vectors of B are short and nearly orthogonal, few choices are cheap enough to try.

All that decides a result here is in integers. LLL only swaps one basis for another, so it can only change the speed.
"""

import math
from typing import NamedTuple

import numpy as np

from flipkit.backends.integer.congruences import Congruence
from flipkit.backends.shared.tuning import FEW_STATES
from flipkit.backends.shared.work import Work
from flipkit.model.layout import Array
from flipkit.model.problem import Problem

MOST_SWITCHES = 1024
MOST_PERIOD = 2**44  # so that two counts, each times a number of states, add up within 64 bits
MOST_FOR_LLL = 64  # switches. FLINT cannot be interrupted, and takes up to half a second for so many
MOST_SUM = 2**50  # of the terms of one count


class Coset(NamedTuple):
    """The counts `origin + y @ basis`, for every vector y of whole numbers. Locked switches have no column."""

    origin: Array
    basis: Array


class Box(NamedTuple):
    """The least and the greatest value of each unknown."""

    low: Array
    high: Array


def suits(problem: Problem) -> bool:
    """Whether the lattice is worth finding."""
    if problem.stops or problem.distinct_states[-1] <= FEW_STATES:
        return False
    return 0 < int(np.count_nonzero(~problem.locked)) <= MOST_SWITCHES and max(problem.periods) <= MOST_PERIOD


def solutions(problem: Problem, system: list[Congruence]) -> Work[Coset | None]:
    """All the solutions, with a triangular basis; None if there are none.

    It starts from the lattice of all integer vectors, and imposes one congruence at a time, by the extended Euclidean
    algorithm on what the basis vectors add to the congruence's sum. Going up the basis, each vector is replaced by its
    least multiple whose effect the vectors below it can cancel, which keeps the basis triangular. On the way, it builds
    a `spare` vector whose effect is the gcd of all the effects and the modulus. A multiple of that corrects the origin.
    """
    periods = np.array([problem.periods[switch] for switch in np.flatnonzero(~problem.locked)], np.int64)
    column_of = np.cumsum(~problem.locked) - 1
    origin = np.zeros(len(periods), np.int64)
    basis = np.eye(len(periods), dtype=np.int64)
    for row, target, k in system:
        yield None
        columns = column_of[list(row)]
        steps = np.array(list(row.values()), np.int64)
        effects = basis[:, columns] % k @ steps % k
        spare = np.zeros_like(origin)
        spare_effect = k  # what `spare` adds to the sum, mod k. It always divides k
        for i in np.flatnonzero(effects)[::-1].tolist():
            effect, vector = int(effects[i]), basis[i].copy()
            common = math.gcd(effect, spare_effect)
            basis[i] = (spare_effect // common * vector - effect // common * spare) % periods
            if not basis[i, i]:  # the diagonal entry was a whole period, and must not be reduced away
                basis[i, i] = periods[i]
            # Bézout's coefficients: a * effect + b * spare_effect == common.
            a = pow(effect // common, -1, spare_effect // common)
            b = (common - a * effect) // spare_effect
            spare = (a * vector + b * spare) % periods
            spare_effect = common
        gap = (target - int(origin[columns] % k @ steps)) % k
        if gap % spare_effect:
            return None
        origin = (origin + gap // spare_effect * spare) % periods
    goes_backward = problem.reversible[~problem.locked] & (2 * origin > periods)
    return Coset(origin - periods * goes_backward, basis)


def for_search(coset: Coset, costs: Array, counts: Box) -> Work[tuple[Coset, Box] | None]:
    """The same coset with a better basis, and a box that holds the y of every solution within `counts`.

    The vectors come in the order in which to decide them. None if CP-SAT could not take the box: if its numbers are too
    large, or quotas leave it empty.
    """
    offsets = Box(*((end - coset.origin).astype(object) for end in counts))
    if len(costs) <= MOST_FOR_LLL:
        basis, (low, high) = _lll_reduced(coset.basis, costs, offsets)
    else:
        basis, (low, high) = yield from _hermite_reduced(coset.basis, offsets)
    middle = (low + high) // 2  # the origin moves there, to keep the numbers small
    origin = coset.origin + middle @ basis
    box = Box(low - middle, high - middle)
    if (low > high).any() or (abs(origin) + box.high @ abs(basis)).max() > MOST_SUM:
        return None
    return Coset(origin, basis), box


def _lll_reduced(triangular: Array, costs: Array, offsets: Box) -> tuple[Array, Box]:
    """A basis that is short when measured by cost, longest vector first, and a box for y.

    `offsets` bounds x - origin, and y is that times the inverse of the basis, so interval arithmetic bounds y.
    """
    from flint import fmpz_mat

    def as_array(matrix: fmpz_mat) -> Array:
        return np.array([[int(entry) for entry in row] for row in matrix.tolist()], object)

    scaled = fmpz_mat((triangular.astype(object) * costs).tolist())
    basis = as_array(scaled.lll())[::-1] // costs.astype(object)
    numerators, denominator = fmpz_mat(basis.tolist()).inv().numer_denom()  # type: ignore[attr-defined]
    ends = [end[:, None] * as_array(numerators) for end in offsets]
    least, most = np.minimum(*ends).sum(axis=0), np.maximum(*ends).sum(axis=0)
    return basis, Box(-(-least // int(denominator)), most // int(denominator))


def _hermite_reduced(triangular: Array, offsets: Box) -> Work[tuple[Array, Box]]:
    """The basis in Hermite normal form, and a box for y. The range of each y follows from those of the earlier ones."""
    basis = triangular.astype(object)
    low = np.zeros(len(triangular), object)
    high = np.zeros(len(triangular), object)
    for i, diagonal in enumerate(triangular.diagonal().tolist()):
        for above in np.flatnonzero(basis[:i, i] // diagonal):
            yield None
            basis[above, i:] -= basis[above, i] // diagonal * basis[i, i:]
        column = basis[:i, i]  # reduced by the diagonal entry, so none of it is negative
        low[i] = -((high[:i] @ column - offsets.low[i]) // diagonal)
        high[i] = (offsets.high[i] - low[:i] @ column) // diagonal
    return basis, Box(low, high)
