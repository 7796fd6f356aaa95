"""From one solution to the cheapest, part by part.

Quiet patterns that share no switch cannot affect each other's cost or order, so each such part is searched alone.
"""

from collections.abc import Iterator
from functools import partial

from flipkit.backends.algebra.equations import Equations
from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.search.best import Improved, Search
from flipkit.backends.algebra.search.listing import Listing
from flipkit.backends.shared.base import TooLarge
from flipkit.backends.shared.limits import GaveUp, Limits
from flipkit.backends.shared.progress import Progress
from flipkit.model.layout import Array


class TooManyPatterns(GaveUp):
    """There is a solution, but the quiet patterns that lead to the others do not fit in memory."""


def search_for(part: Part) -> Search:
    if Listing.fits(part):
        return Listing(part)
    from flipkit.backends.algebra.search.race import Race
    from flipkit.backends.algebra.search.table import Table

    return Table(part) if Table.fits(part) else Race(part)


class Minimiser:
    def __init__(self, equations: Equations) -> None:
        self._equations = equations
        self._searches: list[tuple[Array, Search]] | None = None
        self._listings: list[tuple[Array, Listing]] | None = None

    def cheapest(self, solution: Array, limits: Limits, progress: Progress, improved: Improved) -> Iterator[Array]:
        """Every cheapest solution with the same target as this one, in tie-break order."""

        def report(switches: Array, best: Array, bound: int) -> None:
            solution[switches] = best
            improved(solution, settled + bound)

        improved(solution, 0)
        try:
            searches = self._prepared(limits)
        except TooLarge:
            raise TooManyPatterns("the quiet patterns proved too many to search") from None
        # What is proved so far: the switches in no part, and then each part that has been searched.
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

    def _prepared(self, limits: Limits) -> list[tuple[Array, Search]]:
        if self._searches is None:
            self._searches = [(own, search_for(part)) for own, part in self._equations.parts(limits)]
            listings = [(own, search) for own, search in self._searches if isinstance(search, Listing)]
            self._listings = listings if len(listings) == len(self._searches) else None
        return self._searches

    def must_race(self, limits: Limits) -> bool:
        """Whether some part is too large to list or tabulate."""
        try:
            return not all(search.is_direct for _, search in self._prepared(limits))
        except TooLarge:
            return True

    @property
    def listed(self) -> int | None:
        """How many quiet patterns are listed, once it is known that every part's are."""
        return None if self._listings is None else sum(listing.part.size for _, listing in self._listings)

    def first(self, solutions: Array) -> Array:
        """The answer for each solution's target, all at once. Every part's patterns must be listed."""
        for switches, listing in self._listings or []:
            solutions[:, switches] = listing.first(solutions[:, switches])
        return solutions


class _Stream:
    """A part's cheapest solutions, in order, with a position among those seen so far."""

    def __init__(self, switches: Array, solutions: Iterator[Array]) -> None:
        self.switches, self._solutions = switches, solutions
        self._seen = [next(solutions)]
        self._changes = [-1]  # the first switch at which each solution differs from the one before
        self.at = 0

    @property
    def current(self) -> Array:
        return self._seen[self.at]

    def next_change(self) -> int:
        """The first switch that the next solution changes; -1 if there is no next."""
        if self.at + 1 == len(self._seen):
            if (following := next(self._solutions, None)) is None:
                return -1
            self._changes.append(self.switches[(following != self.current).argmax()])
            self._seen.append(following)
        return self._changes[self.at + 1]

    def rewind(self, switch: int) -> None:
        """Go back to the first solution that agrees with this one up to the switch."""
        while self._changes[self.at] > switch:
            self.at -= 1


def _interleaved(solution: Array, streams: list[_Stream], limits: Limits) -> Iterator[Array]:
    """Every combination of the parts' solutions, in order: as on an odometer, the latest possible switch moves."""
    while True:
        yield solution.copy()
        limits.check()
        changes = [stream.next_change() for stream in streams]
        if (latest := max(changes, default=-1)) < 0:
            return
        streams[changes.index(latest)].at += 1
        for stream in streams:
            stream.rewind(latest)
            solution[stream.switches] = stream.current
