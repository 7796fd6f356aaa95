"""Avoided boards: those that must not come up at the start of a solution, at its end, or between them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from flipkit.model.functions import Function
from flipkit.model.layout import Array
from flipkit.model.symbols import ANY


@dataclass(frozen=True, eq=False)
class Avoided:
    """A board is avoided if it matches any of the patterns, or any of the functions is true of it."""

    patterns: Array  # a row for each, with a state or ANY for each light
    functions: tuple[Function, ...] = ()

    @classmethod
    def none(cls, lights: int) -> "Avoided":
        return cls(np.zeros((0, lights), np.int32))

    def __bool__(self) -> bool:
        return bool(len(self.patterns) or self.functions)

    @cached_property
    def by_lights(self) -> list[tuple[Array, Array]]:
        """The patterns in sets that look at the same lights: for each set, those lights and its rows of states."""
        masks, which = np.unique(self.patterns != ANY, axis=0, return_inverse=True)
        order = np.argsort(which.ravel(), kind="stable")
        sets = np.split(self.patterns[order], np.cumsum(np.bincount(which.ravel())))
        return [(np.flatnonzero(mask), rows[:, mask]) for mask, rows in zip(masks, sets, strict=False)]

    @cached_property
    def _pattern_sets(self) -> list[tuple[Array, set[tuple[int, ...]]]]:
        return [(lights, set(map(tuple, rows.tolist()))) for lights, rows in self.by_lights]

    def __contains__(self, board: Array) -> bool:
        if len(self.patterns) and any(tuple(board[lights].tolist()) in rows for lights, rows in self._pattern_sets):
            return True
        return bool(self.functions) and self.is_picked(board)

    def is_picked(self, board: Array) -> bool:
        """Whether one of the functions is true of the board."""
        return any(function(board) for function in self.functions)

    def pattern_of(self, board: Array) -> Array:
        """The first pattern that an avoided board matches; or the board itself, if only a function picks it."""
        return next(iter(self.patterns[((self.patterns == board) | (self.patterns == ANY)).all(axis=1)]), board)
