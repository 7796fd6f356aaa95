"""What methods find: the best solution so far, and in the end a verdict. Arrays are in the Problem's order."""

from collections.abc import Callable
from typing import NamedTuple

from flipkit.model.layout import Array
from flipkit.model.result import Trail


class Best:
    """The best solution and the bounds that any method has found for one search. They only ever improve.

    The best solution is the one that misses the fewest lights, and then costs the least. `bound` is a proved lower
    bound on the cost of the answer, and `missed_bound` on the number of lights that the answer misses.

    A search within a search has a record of its own. Its `listener` passes on to the outer record what holds there too.
    """

    def __init__(self, listener: Callable[["Best"], None] = lambda _: None) -> None:
        self.solution: Array | None = None
        self.backend = ""  # the one that found it
        self.cost = self.missed = 0  # of the solution, if there is one
        self.bound = self.missed_bound = 0
        self.trail = Trail()
        self._listener = listener

    def is_beaten_by(self, cost: int, missed: int = 0) -> bool:
        return self.solution is None or (missed, cost) < (self.missed, self.cost)

    def found(self, backend: str, solution: Array, cost: int, missed: int = 0) -> None:
        """Keep a copy of the solution, unless a better one is known."""
        if self.solution is None or (missed, cost) <= (self.missed, self.cost):
            self.backend, self.solution, self.cost, self.missed = backend, solution.copy(), cost, missed
            self._listener(self)

    def proved(self, bound: int = 0, missed_bound: int = 0) -> None:
        if bound > self.bound or missed_bound > self.missed_bound:
            self.bound, self.missed_bound = max(self.bound, bound), max(self.missed_bound, missed_bound)
            self._listener(self)


class Outcome(NamedTuple):
    """A proved verdict: a cheapest solution or, if `solution` is None, that the board has no solution."""

    backend: str
    solution: Array | None = None  # a count for each switch; or, where order matters, the moves in order
    certificate: Array | None = None  # a weight for each light
    reason: str = ""  # how it was proved that there is no solution, to follow "proved by"


class Bulk(NamedTuple):
    """A way to settle many boards at once, so quickly that it needs no limits."""

    backend: str
    most: int  # the most boards to give it at a time
    # Takes a row for each board, and gives a row of counts and a row of weights for each. Where the weights are all 0,
    # the counts are the answer. Otherwise the weights are a certificate.
    answers: Callable[[Array], tuple[Array, Array]]
