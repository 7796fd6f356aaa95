"""From one solution to the cheapest, part by part.

Quiet patterns that share no switch cannot affect each other's cost or order, so each such part is searched alone.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from flipkit.backends.algebra.equations import Equations
from flipkit.backends.algebra.search.best import Improved
from flipkit.backends.algebra.search.catalogue import METHODS, PartMethod
from flipkit.backends.algebra.search.part_search import PartSearch
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.progress import Progress
from flipkit.backends.shared.prover import TooLarge
from flipkit.model.layout import Array


class TooManyPatterns(GaveUp):
    """There is a solution, but the quiet patterns that lead to the others do not fit in memory."""


class Minimiser:
    """Finds the cheapest solutions of some Equations. What it prepares for one target is kept for the next."""

    def __init__(self, equations: Equations, methods: Sequence[PartMethod] = METHODS) -> None:
        self._equations, self._methods = equations, methods
        self._searches: list[tuple[Array, PartSearch]] | None = None

    def cheapest(self, solution: Array, limits: Limits, progress: Progress, improved: Improved) -> Iterator[Array]:
        """Every cheapest solution with the same target as this one, in tie-break order. `solution` is overwritten."""

        def report(switches: Array, best: Array, bound: int) -> None:
            solution[switches] = best
            improved(solution, settled + bound)

        improved(solution, 0)
        try:
            searches = self._prepared(limits)
        except TooLarge:
            raise TooManyPatterns("the quiet patterns proved too many to search") from None
        # The cost that is proved so far: that of the switches in no part, and then of each part that has been searched.
        settled = int(self._equations.system.prices.of(solution))
        settled -= sum(int(search.part.prices.of(solution[switches])) for switches, search in searches)
        improved(solution, settled)
        streams = []
        for switches, search in searches:
            limits.check()
            solutions = search.solutions(solution[switches], limits, progress, partial(report, switches))
            streams.append(_Stream(switches, solutions))
            settled += int(search.part.prices.of(streams[-1].current))
            report(switches, streams[-1].current, 0)
        yield from _interleaved(solution, streams, limits)

    def _prepared(self, limits: Limits) -> list[tuple[Array, PartSearch]]:
        if self._searches is None:
            parts = self._equations.parts(limits)
            self._searches = [(switches, PartSearch(part, self._methods, limits)) for switches, part in parts]
        return self._searches

    @property
    def listed(self) -> int | None:
        """The total size of the parts, once every part's quiet patterns have been listed. Until then it is None."""
        if self._searches is None or not all(search.listing for _, search in self._searches):
            return None
        return sum(search.part.size for _, search in self._searches)

    def first(self, solutions: Array) -> Array:
        """The answer for each solution's target, all at once. Every part's patterns must be listed."""
        for switches, search in self._searches or []:
            assert search.listing
            solutions[:, switches] = search.listing.first(solutions[:, switches])
        return solutions


class _Stream:
    """A part's cheapest solutions, in order, with a position among those seen so far."""

    def __init__(self, switches: Array, solutions: Iterator[Array]) -> None:
        self.switches, self._solutions = switches, solutions
        self._seen = [next(solutions)]
        self._changes = [-1]  # the first switch at which each solution differs from the one before
        self.position = 0

    @property
    def current(self) -> Array:
        return self._seen[self.position]

    def next_change(self) -> int:
        """The first switch that the next solution changes, or -1 if this is the last solution."""
        if self.position + 1 == len(self._seen):
            if (following := next(self._solutions, None)) is None:
                return -1
            self._changes.append(self.switches[(following != self.current).argmax()])
            self._seen.append(following)
        return self._changes[self.position + 1]

    def rewind(self, switch: int) -> None:
        """Go back to the first solution that agrees with this one up to the switch."""
        while self._changes[self.position] > switch:
            self.position -= 1


def _interleaved(solution: Array, streams: list[_Stream], limits: Limits) -> Iterator[Array]:
    """Every combination of the parts' solutions, in tie-break order.

    The parts' switches are interleaved. So, as on an odometer, each step advances the part whose next solution first
    differs at the latest switch, and rewinds every part beyond that switch.
    """
    while True:
        yield solution.copy()
        limits.check()
        changes = [stream.next_change() for stream in streams]
        if (latest := max(changes, default=-1)) < 0:
            return
        streams[changes.index(latest)].position += 1
        for stream in streams:
            stream.rewind(latest)
            solution[stream.switches] = stream.current
