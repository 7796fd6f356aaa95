"""A puzzle's Smith form, written out as rows that solve every board.

Elimination finds invertible U and V such that U·A·V is diagonal. Multiplied by U, the equations A·x ≡ t fall apart into
one equation d·z ≡ y for each row, where d is on the diagonal and y is that row of U times t. That has a solution just
if d divides y, and then z = y/d presses that column of V. So a row of the form is a row of U, its d, and a column of V.

`SmithForm` gives these rows for each prime power in k, and the Chinese remainder theorem (CRT) joins them.
"""

from typing import NamedTuple

import numpy as np

from flipkit.backends.algebra.modular import add, crt_coefficient, mod, prime_powers, scale
from flipkit.backends.algebra.reduction import Reduction
from flipkit.backends.algebra.smith_form import smith_form
from flipkit.backends.shared.work import Work
from flipkit.model.layout import Array


class SmithRows(NamedTuple):
    """Each array has an entry for each row of the form. Every divisor divides the next, and k."""

    weights: Array  # on the lights. A board's y is the sum of weight * (goal - state), mod k
    divisors: Array  # the board is solvable exactly if every y is a multiple of its divisor
    presses: Array  # of the switches. The sum of y / divisor times these is then a solution


def smith_rows(reduction: Reduction) -> Work[SmithRows]:
    """The form of the whole matrix, which must be small enough to write out. Rows that weigh no light are left out."""
    system, k = reduction.system, reduction.system.states
    matrix = system.matrix()
    forms = {}
    for p, q in prime_powers(k).items():
        forms[q] = (yield from smith_form(mod(matrix.astype(np.uint16), q), p, q)).rows()
    divisors = np.prod([divisors for _, divisors, _ in forms.values()], axis=0)
    weights = np.zeros((system.rows, system.rows), np.uint8)
    presses = np.zeros_like(matrix)
    for q, (own_weights, own_divisors, own_presses) in forms.items():
        weights = add(weights, own_weights, k, crt_coefficient(q, k))
        # y is now divided by the other primes' divisors too, so the presses make up for those.
        presses = add(presses, scale(own_presses, (divisors // own_divisors)[:, None], k), k, crt_coefficient(q, k))
    weights = reduction.weights(weights)
    is_kept = weights.any(axis=1)
    return SmithRows(weights[is_kept], divisors[is_kept], reduction.on_every_switch(presses[is_kept]))
