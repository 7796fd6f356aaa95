"""Counts that the quotas and the requirements allow, whatever they do to the lights, for making levels from."""

from dataclasses import replace

import numpy as np

from flipkit.backends.sat.encoding import Encoding
from flipkit.backends.sat.oracle import Oracle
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
        moves, variables = self._problem.moves, self._encoding.variables
        turn_of = np.argsort(order)
        fixed: list[int] = []
        model = yield from self._oracle.model(fixed, variables)
        if model is None:
            return None
        for move, bits in sorted(zip(moves, self._encoding.bits, strict=True), key=lambda m: turn_of[switch_of(m[0])]):
            presses = max(0, int(wanted[switch_of(move)]) * (-1 if move < 0 else 1))
            for place, bit in enumerate(bits):
                literal = bit if presses >> place & 1 else -bit
                if literal not in model:
                    model = (yield from self._oracle.model([*fixed, literal], variables)) or model
                fixed.append(literal if literal in model else -literal)
        return self._encoding.counts(model)
