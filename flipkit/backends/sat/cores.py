"""Minimising from below, by unsatisfiable cores (the OLL algorithm). It suits sparse systems with cheap answers.

Assume that nothing is pressed. The solver names a few assumptions that cannot all hold, so one of them must be paid
for: the lower bound rises by their least weight, and they give way to the assumption that at most one fails. When all
the assumptions can hold, their models are exactly the cheapest solutions.
"""

from collections import Counter
from itertools import pairwise
from typing import TYPE_CHECKING

from flipkit.backends.sat.backend import Found, Model, Proved, Sat
from flipkit.backends.sat.cnf import Term
from flipkit.backends.sat.encoding import Encoding

if TYPE_CHECKING:
    from flipkit.backends.sat.oracle import Oracle


class Cores(Sat):
    method = "cores"

    def prepare(self, encoding: Encoding) -> None:
        """Reduced rows are long, and would spoil the short conflicts that this search lives on."""

    def minimise(
        self, oracle: "Oracle", encoding: Encoding, terms: list[Term], found: Found, proved: Proved
    ) -> Model | None:
        weights = Counter({-bit: amount for bit, amount in terms})
        weaker: dict[int, int] = {}  # from "at most n fail" to "at most n + 1"
        bound = 0
        while (cheapest := oracle.model(list(weights), encoding.variables)) is None:
            if not (core := _smaller(oracle, oracle.core())):
                return None
            least = min(weights[literal] for literal in core)
            proved(bound := bound + least)
            at_most = [-more for more in encoding.cnf.unary([-literal for literal in core])[1:]]
            weaker.update(pairwise(at_most))
            weights.update(dict.fromkeys([*at_most[:1], *(weaker[each] for each in core if each in weaker)], least))
            weights -= Counter(dict.fromkeys(core, least))
        found(cheapest)
        for literal in weights:
            oracle.add([literal])
        return cheapest


def _smaller(oracle: "Oracle", core: list[int]) -> list[int]:
    """The core without the assumptions that it is quickly seen not to need."""
    for literal in core:
        rest = [other for other in core if other != literal]
        if oracle.verdict(rest, conflicts=100) is False:
            core = rest
    return core
