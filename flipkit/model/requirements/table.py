"""A puzzle's requirements, evaluated as they were written. The check and enumeration know them in no other form."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from flipkit.model.functions import Function
from flipkit.model.layout import Array
from flipkit.model.requirements.formula import Formula, names_in, size_of, value_of


@dataclass(frozen=True, eq=False)
class Requirements:
    """They hold of each switch's count plus `made`. So does the limit `most`, for each switch that is named."""

    formulas: tuple[Formula, ...]
    functions: tuple[Function, ...]  # of the counts. Each names all the switches
    most: int  # presses either way
    made: Array  # for each switch, its count in the game so far. Only the page goes on from the middle of one

    @classmethod
    def none(cls) -> "Requirements":
        return cls((), (), 0, np.zeros(0, np.int64))

    def __bool__(self) -> bool:
        return bool(self.formulas or self.functions)

    @cached_property
    def _is_named(self) -> Array:
        is_named = np.full(len(self.made), bool(self.functions))
        for switches in {switches for formula in self.formulas for switches in names_in(formula)}:
            is_named[switches.start : switches.stop] = True
        return is_named

    @property
    def named(self) -> Array:
        """The switches that some requirement names."""
        return np.flatnonzero(self._is_named)

    def names(self, switch: int) -> bool:
        return bool(self and self._is_named[switch])

    @cached_property
    def terms(self) -> int:
        """How many counts stand in all the formulas."""
        return sum(len(switches) for formula in self.formulas for switches in names_in(formula))

    @cached_property
    def size(self) -> int:
        """No number within a formula is larger than this times the largest count."""
        return max(map(size_of, self.formulas), default=0)

    def meeting(self, counts: Array, formulas: Iterable[Formula]) -> Array:
        """The positions of the rows of counts at which all these formulas hold."""
        totals, rows = counts + self.made, np.arange(len(counts))
        if self.size * int(abs(totals).max(initial=1)) >= 2**62:
            totals = totals.astype(object)
        for formula in formulas:
            if not len(rows):
                break
            if not (holds := value_of(formula, totals) != 0).all():
                totals, rows = totals[holds], rows[holds]
        return rows

    def too_many(self, counts: Array) -> Array:
        """For each row of counts and each named switch, whether its count is beyond the limit."""
        return np.asarray(abs(counts + self.made)[:, self.named] > self.most)

    def meet_formulas(self, counts: Array) -> Array:
        """For each row of counts, whether all but the functions hold."""
        if not self:
            return np.ones(len(counts), bool)
        return np.isin(np.arange(len(counts)), self.meeting(counts, self.formulas)) & ~self.too_many(counts).any(axis=1)

    def meet_functions(self, counts: Array) -> bool:
        """For one vector of counts. A function may be slow, so a search asks only about those that could win."""
        return all(function(counts + self.made) for function in self.functions)

    def are_met(self, counts: Array) -> Array:
        """For each row of counts, whether every requirement holds."""
        are_met = self.meet_formulas(counts)
        if self.functions:
            are_met[are_met] = [self.meet_functions(row) for row in counts[are_met]]
        return are_met
