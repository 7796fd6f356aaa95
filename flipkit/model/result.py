"""What solving a board gives."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, groupby, repeat
from operator import mul
from typing import Literal, NamedTuple

from flipkit.model.board import Board
from flipkit.model.errors import PuzzleError, quote
from flipkit.model.frozen import Frozen, Packed
from flipkit.model.labels import Label
from flipkit.model.puzzle import Puzzle

Status = Literal["optimal", "unsolvable", "feasible", "unknown"]
PROVED = "optimal", "unsolvable"


class Evidence(NamedTuple):
    """The presses or the proof behind a result, with switches and lights as positions rather than labels."""

    counts: Packed | None = None  # for each switch
    order: tuple[int, ...] | None = None  # the moves, where their order matters
    missed: tuple[int, ...] | None = None  # the lights, with `closest`
    missed_bound: int | None = None
    weights: bytes | None = None  # for each light
    reason: str = ""  # why the work stopped short, or how it was proved that there is no solution
    only_tie_is_open: bool = False  # whether the work stopped with these presses already proved cheapest
    is_solvable_unconstrained: bool | None = None  # for an unsolvable board; None if that was not settled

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
        if self.order is not None:
            return "".join(map(names.__getitem__, self.order))
        if isinstance(self.counts, bytes):  # a pack may hold a million of these
            return "".join(map(mul, names, self.counts))
        return "".join(names[move] * times for move, times in self.runs())


class Round(NamedTuple):
    """One question to the SAT solver, and its reply."""

    at_most: int | None  # None in the first round, in which any solution will do
    found: int | None  # None if there is no such solution


WITH_TRAIL = "sat", "enumerate"  # the back ends that leave one


class Trail(NamedTuple):
    """What `sat` or `enumerate` did on the way to a result, which nothing else could tell afterwards."""

    miss_rounds: tuple[Round, ...] = ()  # with `closest`, on the number of lights missed
    cost_rounds: tuple[Round, ...] = ()
    vectors: int = 0  # of counts, if every one was tried
    sweeps: tuple[int, ...] = ()  # if boards were listed instead: how many boards each sweep worked back from


@dataclass(frozen=True)
class Result:
    """The outcome of solving one board. It is immutable, and an attribute that does not apply is None.

    Attributes:
        status: "optimal" or "unsolvable", which are proved. If a limit stopped the work, "feasible" when a solution
            was found, and "unknown" when none was.
        cost: The total cost of the presses.
        bound: A proved lower bound on the cost.
        presses: The switches to press, each as often as it is pressed, and in order if that matters. A backward press
            is a `Backward`.
        counts: The net presses of every switch, negative for backward.
        certificate: Weights on lights that prove the board unsolvable. Weights of 0 are left out.
        missed: With `closest`, the lights that do not end at their goal.
        missed_bound: With `closest`, a proved lower bound on the number of lights missed.
        backend: The name of the back end that gave the result.
        board: The board that was solved.
        puzzle: Its puzzle.

    Example:
        >>> pair = flipkit.Puzzle.from_grid("1x2")
        >>> result = flipkit.solve(pair, "11")
        >>> result.status, result.cost, result.presses
        ('optimal', 1, ((1, 1),))
        >>> flipkit.solve(pair, "10").certificate
        {(1, 1): 1, (1, 2): 1}
    """

    status: Status
    cost: int | None
    bound: int | None
    backend: str
    board: Board
    puzzle: Puzzle = field(repr=False, compare=False)
    evidence: Evidence = field(repr=False)
    trail: Trail = field(default=Trail(), repr=False, compare=False)

    @cached_property
    def presses(self) -> tuple[Label, ...] | None:
        """The switches to press, each as often as it is pressed: in switch order, unless the puzzle is ordered."""
        if self.evidence.counts is None:
            return None
        labels = self.puzzle.moves.labels
        return tuple(chain.from_iterable(repeat(labels[move], times) for move, times in self.evidence.runs()))

    @cached_property
    def counts(self) -> Mapping[Label, int] | None:
        """Each switch's net presses, negative for backward, zeros included."""
        counts = self.evidence.counts
        return None if counts is None else Frozen(zip(self.puzzle.switches, counts, strict=True))

    @cached_property
    def missed(self) -> tuple[Label, ...] | None:
        """With `closest`, the lights that do not end at their goal."""
        missed = self.evidence.missed
        return None if missed is None else tuple(map(self.puzzle.lights.__getitem__, missed))

    @property
    def missed_bound(self) -> int | None:
        """With `closest`, a proved lower bound on the lights missed."""
        return self.evidence.missed_bound

    @cached_property
    def certificate(self) -> Mapping[Label, int] | None:
        """Weights on lights whose sum no press changes, though it differs from the goal's. Zeros are left out."""
        if self.evidence.weights is None:
            return None
        weights = zip(self.puzzle.lights, self.evidence.weights, strict=True)
        return Frozen((light, weight) for light, weight in weights if weight)

    def _repr_svg_(self) -> str | None:
        from flipkit.views.svg import preview

        return preview(self)


def require_result(result: object) -> Result:
    if not isinstance(result, Result):
        raise PuzzleError(f"{quote(result)} is not a Result; get one from flipkit.solve")
    return result
