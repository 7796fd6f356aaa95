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
    """A verdict, and who proved it: a cheapest solution or, without one, that there is none."""

    backend: str
    solution: Array | None = None  # a count for each switch; or, where order matters, the moves in order
    certificate: Array | None = None  # a weight for each light
    reason: str = ""  # how it was proved that there is no solution, to follow "proved by"


class Bulk(NamedTuple):
    """A way to settle many boards at once, so quickly that it needs no limits."""

    backend: str
    most: int  # boards at a time
    # For each board, the answer and a certificate, which is all zeros exactly where the answer holds.
    answers: Callable[[Array], tuple[Array, Array]]


class Prover(ABC):
    """A solver for one Problem. What depends on that alone is prepared once, during the first board's time."""

    backend: ClassVar[str]  # that its results name
    can_pause: ClassVar[bool] = True  # whether all its work waits while `Limits.check` does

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
