"""What every method for a whole puzzle offers. Boards, counts and weights are arrays in the Problem's order."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import ClassVar, NamedTuple

from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.progress import Progress
from flipkit.model.errors import PuzzleError
from flipkit.model.layout import Array
from flipkit.model.problem import Problem


class TooLarge(PuzzleError):
    """The work would not fit, and that could not be told before it began."""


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


class Prover(ABC):
    """A solver for one Problem. What depends on that alone is prepared once, during the first board's time."""

    backend: ClassVar[str]  # the name that its results carry
    can_pause: ClassVar[bool] = True  # false if it keeps computing on another thread while `Limits.check` waits

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    @abstractmethod
    def outcomes(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Outcome]:
        """Every cheapest solution in tie-break order, or the one verdict that there is none.

        It raises GaveUp at a limit, or where it cannot settle this board, and TooLarge if the work would not fit.
        With the tie-break `any`, only the first is asked for, and any cheapest solution will do.
        """

    def bulk(self) -> Bulk | None:
        """The quick way for further boards, if what was prepared so far shows that there is one."""
        return None
