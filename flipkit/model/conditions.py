"""Conditions on a move: the boards on which a switch can be pressed, forward or backward.

A **test** asks that one light be in one of some states. An **alternative** holds when all its tests do. A switch can be
pressed when any of its alternatives holds, or always if it has none. Every rule that forbids a press by the look of the
board is lowered to this form. Only a user's function cannot be, and it must hold as well.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from flipkit.model.layout import Array


class Test(NamedTuple):
    """The demand that one light be in one of some states."""

    light: int
    allows: Array  # true or false for each state of the largest light


Alternative = list[Test]


@dataclass(frozen=True, eq=False)
class Conditions:
    """A table with an entry for each test, sorted by switch and then by alternative. A grid may have millions."""

    switch: Array
    alternative: Array  # numbered from 0 for each switch
    light: Array
    state_set: Array  # the row of `state_sets` that the light must be in
    state_sets: Array  # a row of truths for each set, with a column for each state of the largest light
    functions: tuple[tuple[int, Callable[[Array], bool]], ...] = ()  # each with the switch whose condition it is

    @classmethod
    def none(cls, states: int) -> "Conditions":
        empty = np.zeros(0, np.int64)
        return cls(empty, empty, empty, empty, np.zeros((0, states), bool))

    @classmethod
    def one_light_each(cls, switches: Array, lights: Array, allows: Array) -> "Conditions":
        """Allow `switches[i]` only while `lights[i]` is in a state that `allows` marks. The switches must be sorted."""
        zeros = np.zeros(len(switches), np.int64)
        return cls(switches.astype(np.int64), zeros, lights.astype(np.int64), zeros, allows[None])

    def __bool__(self) -> bool:
        return bool(len(self.switch) or self.functions)

    @cached_property
    def function_of(self) -> dict[int, Callable[[Array], bool]]:
        return dict(self.functions)

    def of(self, switch: int) -> list[Alternative]:
        """The switch's alternatives; none if it can always be pressed."""
        first, end = self.switch.searchsorted([switch, switch + 1]).tolist()
        return [
            [Test(int(self.light[entry]), self.state_sets[self.state_set[entry]]) for entry in tests]
            for _, tests in groupby(range(first, end), self.alternative.__getitem__)
        ]

    def __and__(self, other: "Conditions") -> "Conditions":
        """The conditions under which both allow a press: each alternative of one, joined to each of the other.

        Neither may have functions yet; the rule `when` adds those afterwards.
        """
        if not self or not other:
            return self or other
        switches = 1 + int(max(self.switch[-1], other.switch[-1]))
        mine, theirs = self._alternatives_by_switch(switches), other._alternatives_by_switch(switches)
        # A switch with m and n alternatives gets m * n, where the pair (i, j) is numbered i * n + j. So each test is
        # copied once for each alternative on the other side.
        my_tests, their_choice = _repeated(theirs[self.switch])
        their_tests, my_choice = _repeated(mine[other.switch])
        switch = np.concatenate([self.switch[my_tests], other.switch[their_tests]])
        first = np.concatenate([self.alternative[my_tests], my_choice])
        second = np.concatenate([their_choice, other.alternative[their_tests]])
        alternative = first * theirs[switch] + second
        light = np.concatenate([self.light[my_tests], other.light[their_tests]])
        state_set = np.concatenate([self.state_set[my_tests], other.state_set[their_tests] + len(self.state_sets)])
        order = np.lexsort([alternative, switch])
        state_sets = np.vstack([self.state_sets, other.state_sets])
        return Conditions(switch[order], alternative[order], light[order], state_set[order], state_sets)

    def _alternatives_by_switch(self, switches: int) -> Array:
        """How many each switch has. To have none is to have one that always holds."""
        counts = np.ones(switches, np.int64)
        np.maximum.at(counts, self.switch, self.alternative + 1)
        return counts


def _repeated(times: Array) -> tuple[Array, Array]:
    """Each index i repeated `times[i]` times, and the number of each copy: [2, 1] gives [0, 0, 1] and [0, 1, 0]."""
    positions = np.repeat(np.arange(len(times)), times)
    return positions, np.arange(len(positions)) - positions.searchsorted(positions)
