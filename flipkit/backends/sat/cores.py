"""Minimising from below, by unsatisfiable cores (the OLL algorithm). It suits sparse systems with cheap answers.

Assume that nothing is pressed. The solver names a few assumptions that cannot all hold, so one of them must be paid
for: the lower bound rises by their least weight, and they give way to the assumption that at most one fails. When all
the assumptions can hold, their models are exactly the cheapest solutions.
"""

from collections import Counter
from itertools import pairwise

from flipkit.backends.sat.backend import Sat
from flipkit.backends.sat.cost_bound import unary_sum
from flipkit.backends.watch import Watch


class Cores(Sat):
    def _minimised(self, board: list[int], model: set[int], watch: Watch) -> tuple[list[int], set[int]]:
        weights = Counter({-bit: weight for bit, weight in enumerate(self._cnf.weights, 1)})
        weaker: dict[int, int] = {}  # from "at most n fail" to "at most n + 1"
        bound = 0
        while (cheapest := self._model([*board, *weights], watch)) is None:
            core = self._core(board, [literal for literal in self._solver.get_core() if literal in weights], watch)
            least = min(weights[literal] for literal in core)
            watch.proved(bound := bound + least)
            at_most = [-more for more in unary_sum(self._cnf, [-literal for literal in core])[1:]]
            weaker.update(pairwise(at_most))
            weights.update(dict.fromkeys([*at_most[:1], *(weaker[each] for each in core if each in weaker)], least))
            weights -= Counter(dict.fromkeys(core, least))
        watch.found(self._counts(cheapest), bound)
        return [*board, *weights], cheapest

    def _core(self, board: list[int], core: list[int], watch: Watch) -> list[int]:
        """The core without the assumptions that it is quickly seen not to need."""
        for literal in core:
            watch.check()
            rest = [other for other in core if other != literal]
            if self._verdict([*board, *rest], conflicts=100) is False:
                core = rest
        return core
