"""One solution by elimination, improved part by part.

Quiet patterns that share no switch cannot affect each other's cost or order, so each such part is searched alone.
"""

from collections.abc import Iterator
from functools import partial

from flipkit.backends.algebra.elimination import Elimination
from flipkit.backends.algebra.part import Part, independent_parts
from flipkit.backends.algebra.search.best import Search
from flipkit.backends.algebra.search.listing import Listing
from flipkit.backends.base import Backend, TooLarge, Unsolvable
from flipkit.backends.system import System
from flipkit.backends.watch import GaveUp, Watch
from flipkit.model.layout import Array

MOST_BATCH = 4096


def parts_of(system: System, elimination: Elimination, watch: Watch) -> list[tuple[Array, Part]]:
    """Each independent part with its switches, smallest first."""
    patterns = elimination.patterns(watch)
    parts = []
    for rows, switches in independent_parts(patterns, watch):
        radices = [elimination.orders[row] for row in rows]
        own = patterns[rows].take(switches, axis=1)
        parts.append((switches, Part(own, radices, system.states, system.costs[switches], system.greatest)))
    return sorted(parts, key=lambda entry: entry[1].size)


def search_for(part: Part, watch: Watch) -> Search:
    if Listing.fits(part):
        return Listing(part)
    from flipkit.backends.algebra.search.race import Race
    from flipkit.backends.algebra.search.table import Table

    return Table(part, watch) if Table.fits(part) else Race(part)


class Algebra(Backend):
    def __init__(self, system: System) -> None:
        super().__init__(system)
        self._elimination: Elimination | None = None
        self._searches: list[tuple[Array, Search]] | None = None

    def elimination(self, watch: Watch) -> Elimination:
        self._elimination = self._elimination or Elimination(self.system, watch)
        return self._elimination

    def solutions(self, target: Array, watch: Watch) -> Iterator[Array]:
        (solution,), (certificate,) = self.elimination(watch).solve(target[None], watch)
        if certificate.any():
            raise Unsolvable(certificate)
        costs = self.system.costs
        watch.found(solution, int(solution @ costs))
        searches = self._prepared(watch)
        # What is proved so far: the switches in no part, and then each part that has been searched.
        settled = int(solution @ costs - sum(solution[switches] @ costs[switches] for switches, _ in searches))
        watch.proved(settled)

        def report(switches: Array, best: Array, bound: int) -> None:
            solution[switches] = best
            watch.found(solution, int(solution @ costs))
            watch.proved(settled + bound)

        streams = []
        for switches, search in searches:
            watch.check()
            streams.append(_Stream(switches, search.solutions(solution[switches], watch, partial(report, switches))))
            settled += int(streams[-1].current @ costs[switches])
            report(switches, streams[-1].current, 0)
        yield from _interleaved(solution, streams, watch)

    def answers(self, targets: Array) -> tuple[Array, Array]:
        watch = Watch()
        solutions, certificates = self.elimination(watch).solve(targets, watch)
        for switches, search in self._prepared(watch):
            assert isinstance(search, Listing)
            solutions[:, switches] = search.first(solutions[:, switches])
        return solutions, certificates

    def _prepared(self, watch: Watch) -> list[tuple[Array, Search]]:
        if self._searches is None:
            system, elimination = self.system, self.elimination(watch)
            try:
                parts = parts_of(system, elimination, watch)
            except TooLarge:
                import logging

                logging.getLogger("flipkit").warning("the quiet patterns are too many to hold, so none is searched")
                raise GaveUp from None
            self._searches = [(own, search_for(part, watch)) for own, part in parts]
            if all(isinstance(search, Listing) for _, search in self._searches):
                work = len(system.step) + system.rows + system.columns
                work += sum(search.part.size for _, search in self._searches)
                self.batch = min(MOST_BATCH, 2**20 // (work + 1))
        return self._searches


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


def _interleaved(solution: Array, streams: list[_Stream], watch: Watch) -> Iterator[Array]:
    """Every combination of the parts' solutions, in order: as on an odometer, the latest possible switch moves."""
    while True:
        yield solution.copy()
        watch.check()
        changes = [stream.next_change() for stream in streams]
        if (latest := max(changes, default=-1)) < 0:
            return
        streams[changes.index(latest)].at += 1
        for stream in streams:
            stream.rewind(latest)
            solution[stream.switches] = stream.current
