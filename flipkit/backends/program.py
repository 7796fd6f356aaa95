"""An integer program: whole-number unknowns between bounds, and rows that hold between bounds."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

Terms = Mapping[int, int]  # each unknown's coefficient


class Row(NamedTuple):
    terms: Terms
    low: float
    high: float


class Program:
    """Bounds may change, and rows be added, between solves."""

    def __init__(self) -> None:
        self.low: list[int] = []
        self.high: list[int] = []
        self.rows: list[Row] = []

    def unknown(self, low: int, high: int) -> int:
        self.low.append(low)
        self.high.append(high)
        return len(self.low) - 1

    def require(self, terms: Terms, low: float = -math.inf, high: float = math.inf) -> None:
        self.rows.append(Row({unknown: times for unknown, times in terms.items() if times}, low, high))

    def span(self, terms: Terms) -> tuple[int, int]:
        """The least and the greatest value that the bounds allow the terms."""
        ends = [sorted((self.low[unknown] * times, self.high[unknown] * times)) for unknown, times in terms.items()]
        return sum(least for least, _ in ends), sum(most for _, most in ends)

    def allows(self, values: Sequence[int]) -> bool:
        inside = all(low <= value <= high for low, value, high in zip(self.low, values, self.high, strict=True))
        return inside and all(row.low <= value_of(row.terms, values) <= row.high for row in self.rows)


def value_of(terms: Terms, values: Sequence[int]) -> int:
    return sum(values[unknown] * times for unknown, times in terms.items())
