"""What solving a board gives."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, repeat
from typing import Literal

from flipkit.model.board import Board
from flipkit.model.puzzle import Puzzle
from flipkit.model.values import Frozen, Label

Status = Literal["optimal", "unsolvable", "feasible", "unknown"]


@dataclass(frozen=True)
class Result:
    """The outcome for one board. `optimal` and `unsolvable` are proved; the other two mean that time ran out."""

    status: Status
    cost: int | None
    bound: int | None
    backend: str
    board: Board
    puzzle: Puzzle = field(repr=False, compare=False)
    _counts: bytes | None = field(default=None, repr=False)
    _weights: bytes | None = field(default=None, repr=False)

    @cached_property
    def presses(self) -> tuple[Label, ...] | None:
        """The switches to press, in switch order, each as often as it is pressed."""
        if self._counts is None:
            return None
        presses: Iterator[Label] = chain.from_iterable(map(repeat, self.puzzle.switches, self._counts))
        return tuple(presses)

    @cached_property
    def counts(self) -> Mapping[Label, int] | None:
        """How often each switch is pressed, zeros included."""
        return None if self._counts is None else Frozen(zip(self.puzzle.switches, self._counts, strict=True))

    @cached_property
    def certificate(self) -> Mapping[Label, int] | None:
        """Weights on lights whose sum no press changes, though it differs from the goal's. Zeros are left out."""
        if self._weights is None:
            return None
        return Frozen(pair for pair in zip(self.puzzle.lights, self._weights, strict=True) if pair[1])

    def _repr_svg_(self) -> str | None:
        from flipkit.views.svg import preview

        return preview(self)
