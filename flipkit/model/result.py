"""What solving a board gives."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, groupby, repeat
from operator import mul
from typing import Literal, NamedTuple

from flipkit.model.board import Board
from flipkit.model.errors import PuzzleError, quote
from flipkit.model.puzzle import Puzzle, moves_of
from flipkit.model.values import Frozen, Label, Packed

Status = Literal["optimal", "unsolvable", "feasible", "unknown"]
PROVED = "optimal", "unsolvable"


class Evidence(NamedTuple):
    """What a result rests on, by position."""

    counts: Packed | None = None  # for each switch
    order: tuple[int, ...] | None = None  # the moves, where their order matters
    missed: tuple[int, ...] | None = None  # the lights, with `closest`
    missed_bound: int | None = None
    weights: bytes | None = None  # for each light
    reason: str = ""  # why the work stopped short, or how it was proved that there is no solution
    only_tie_is_open: bool = False  # whether the work stopped with these presses already proved cheapest

    def runs(self) -> Iterator[tuple[int, int]]:
        """Each move in turn, and how often it is made."""
        if self.order is not None:
            return ((move, len(list(same))) for move, same in groupby(self.order))
        return ((s if count > 0 else ~s, abs(count)) for s, count in enumerate(self.counts or ()) if count)

    @property
    def presses(self) -> int:
        return sum(map(abs, self.counts or ())) if self.order is None else len(self.order)

    def written(self, names: Sequence[str]) -> str:
        """The name of each press in turn, run together."""
        if self.order is None and isinstance(self.counts, bytes):  # a pack may hold a million of these
            return "".join(map(mul, names, self.counts))
        return "".join(names[move] * times for move, times in self.runs())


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
        """The switches to press, each as often as it is pressed: in switch order, unless the puzzle is ordered."""
        if self._evidence.counts is None:
            return None
        labels = moves_of(self.puzzle).labels
        return tuple(chain.from_iterable(repeat(labels[move], times) for move, times in self._evidence.runs()))

    @cached_property
    def counts(self) -> Mapping[Label, int] | None:
        """Each switch's net presses, negative for backward, zeros included."""
        counts = self._evidence.counts
        return None if counts is None else Frozen(zip(self.puzzle.switches, counts, strict=True))

    @cached_property
    def missed(self) -> tuple[Label, ...] | None:
        """With `closest`, the lights that do not end at their goal."""
        missed = self._evidence.missed
        return None if missed is None else tuple(map(self.puzzle.lights.__getitem__, missed))

    @property
    def missed_bound(self) -> int | None:
        """With `closest`, a proved lower bound on the lights missed."""
        return self._evidence.missed_bound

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
