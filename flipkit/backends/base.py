"""The one interface that every back end offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from flipkit.backends.system import System
from flipkit.backends.watch import Watch
from flipkit.model.errors import PuzzleError
from flipkit.model.layout import Array


class TooLarge(PuzzleError):
    """The back end cannot take this puzzle."""


class Unsolvable(Exception):
    """Proved to have no solution. The certificate, if the back end has one, weighs the System's rows."""

    def __init__(self, certificate: Array | None = None) -> None:
        self.certificate = certificate


class Backend(ABC):
    """A solver for one System. What depends on the System alone is prepared once, during the first board's time."""

    # How many boards `answers` can take at once. It stays 0 unless a board takes too little time to need a watch.
    batch = 0
    # The back end that gave the last answer, where this one only chooses among others.
    credit = ""

    def __init__(self, system: System) -> None:
        self.system = system

    @abstractmethod
    def solutions(self, target: Array, watch: Watch) -> Iterator[Array]:
        """Every cheapest solution, in tie-break order. Raises Unsolvable, GaveUp or TooLarge."""

    def answers(self, targets: Array) -> tuple[Array, Array]:
        """For each target, the first solution and a certificate, which is all zeros if the solution holds."""
        raise NotImplementedError
