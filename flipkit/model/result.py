"""What solving a board gives."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, repeat
from typing import Literal, NamedTuple

from flipkit.model.board import Board
from flipkit.model.errors import PuzzleError, quote
from flipkit.model.puzzle import Puzzle
from flipkit.model.values import Frozen, Label

Status = Literal["optimal", "unsolvable", "feasible", "unknown"]


class Evidence(NamedTuple):
    """What a result rests on, by position."""

    counts: bytes | None = None  # for each switch
    weights: bytes | None = None  # for each light
    reason: str = ""  # why the work stopped short of a proof


@dataclass(frozen=True)
class Result:
    """The outcome for one board. `optimal` and `unsolvable` are proved; the other two mean that a limit was hit."""

    status: Status
    cost: int | None
    bound: int | None
    backend: str
    board: Board
    puzzle: Puzzle = field(repr=False, compare=False)
    _evidence: Evidence = field(repr=False)

    @cached_property
    def presses(self) -> tuple[Label, ...] | None:
        """The switches to press, in switch order, each as often as it is pressed."""
        if self._evidence.counts is None:
            return None
        presses: Iterator[Label] = chain.from_iterable(map(repeat, self.puzzle.switches, self._evidence.counts))
        return tuple(presses)

    @cached_property
    def counts(self) -> Mapping[Label, int] | None:
        """How often each switch is pressed, zeros included."""
        counts = self._evidence.counts
        return None if counts is None else Frozen(zip(self.puzzle.switches, counts, strict=True))

    @cached_property
    def certificate(self) -> Mapping[Label, int] | None:
        """Weights on lights whose sum no press changes, though it differs from the goal's. Zeros are left out."""
        if self._evidence.weights is None:
            return None
        return Frozen(pair for pair in zip(self.puzzle.lights, self._evidence.weights, strict=True) if pair[1])

    def _repr_svg_(self) -> str | None:
        from flipkit.views.svg import preview

        return preview(self)


def evidence_of(result: Result) -> Evidence:
    if not isinstance(result, Result):
        raise PuzzleError(f"{quote(result)} is not a Result; get one from flipkit.solve")
    return result._evidence
