"""Counts that the quotas and the requirements allow, whatever they do to the lights, for making levels from."""

from dataclasses import replace
from functools import partial

import numpy as np

from flipkit.backends.sat.encoding import Encoding
from flipkit.backends.sat.oracle import Oracle, preferring
from flipkit.backends.shared.work import Work
from flipkit.model.layout import Array
from flipkit.model.problem import Problem, switch_of


class AllowedCounts:
    """It knows nothing of a user's functions, or of lights that stop."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self._oracle = problem, Oracle()
        self._encoding = Encoding(replace(problem, closest=False), self._oracle.add)
        self._writing = self._encoding.write_constraints()

    def near(self, wanted: Array, order: Array) -> Work[Array | None]:
        """Allowed counts, in which each switch in turn has as much of its wanted count as it can. None if none are."""
        yield from self._writing  # only the first time
        ask = partial(self._oracle.model, variables=self._encoding.variables)
        if (model := (yield from ask([]))) is None:
            return None
        turn_of = np.argsort(order)
        bits_of = dict(zip(self._problem.moves, self._encoding.bits, strict=True))
        literals = []
        for move in sorted(bits_of, key=lambda move: turn_of[switch_of(move)]):
            presses = max(0, int(wanted[switch_of(move)]) * (-1 if move < 0 else 1))
            literals += [bit if presses >> place & 1 else -bit for place, bit in enumerate(bits_of[move])]
        return self._encoding.counts((yield from preferring(literals, model, [], ask)))
