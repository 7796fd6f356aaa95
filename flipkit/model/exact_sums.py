"""Sums and products of whole numbers that are exact however large they grow.

NumPy's `bincount` adds weights as floats, and its integers wrap round in silence. These sums use 64 bits where that is
proved to be enough, and Python's own integers otherwise. The width is always named, because in a browser NumPy's
default integer has only 32 bits.
"""

import math
from typing import Any

import numpy as np

from flipkit.model.layout import Array


def wide_enough(values: Array, times: int) -> Array:
    """The values as int64 if `times` their largest leaves room to add a few such totals; else as Python integers."""
    largest = max(int(values.max(initial=0)), -int(values.min(initial=0)))
    return values.astype(np.int64 if largest * times < 2**60 else object, copy=False)


def sums_by(groups: Array, values: Array, count: int) -> Array:
    """For each row of values, the sum in each of `count` groups. `groups` says which group each column is in."""
    values = wide_enough(values, len(groups))
    sums = np.zeros(len(values) * count, values.dtype)
    slots = np.arange(len(values))[:, None] * count + groups  # each row has its own `count` slots
    np.add.at(sums, slots.ravel(), values.ravel())
    return sums.reshape(len(values), count)


def product_of(numbers: Any) -> int:
    """The exact product of an array of small whole numbers, however long."""
    return math.prod(number ** int(times) for number, times in enumerate(np.bincount(numbers)) if times)
