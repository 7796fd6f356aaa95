"""One solution by elimination, improved part by part.

Quiet patterns that share no switch cannot affect each other's cost or order, so each such part is searched alone.
"""

from collections.abc import Iterator
from functools import partial

from flipkit.backends.algebra.elimination import Elimination
from flipkit.backends.algebra.equations import Equations
from flipkit.backends.algebra.part import Part, independent_parts
from flipkit.backends.algebra.search.best import Search
from flipkit.backends.algebra.search.listing import Listing
from flipkit.backends.algebra.system import System
from flipkit.backends.base import Backend, Bulk, Outcome, Support, TooLarge
from flipkit.backends.limits import GaveUp, Limits
from flipkit.backends.progress import Progress
from flipkit.model.layout import Array
from flipkit.model.problem import Problem

MOST_BATCH = 4096


def parts_of(system: System, elimination: Elimination, limits: Limits) -> list[tuple[Array, Part]]:
    """Each independent part with its switches, smallest first."""
    patterns = elimination.patterns(limits)
    parts = []
    for rows, switches in independent_parts(patterns, limits):
        radices = [elimination.orders[row] for row in rows]
        own = patterns[rows].take(switches, axis=1)
        parts.append((switches, Part(own, radices, system.states, system.costs[switches], system.greatest)))
    return sorted(parts, key=lambda entry: entry[1].size)


def search_for(part: Part) -> Search:
    if Listing.fits(part):
        return Listing(part)
    from flipkit.backends.algebra.search.race import Race
    from flipkit.backends.algebra.search.table import Table

    return Table(part) if Table.fits(part) else Race(part)


class Algebra(Backend):
    name = "algebra"

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.equations = Equations(problem)
        self._searches: list[tuple[Array, Search]] | None = None

    @classmethod
    def supports(cls, problem: Problem) -> Support:
        return Support()

    def outcomes(self, board: Array, limits: Limits, progress: Progress) -> Iterator[Outcome]:
        progress.stats.begin("elimination")
        (solution,), (weights,) = self.equations.solve(board[None], limits)
        progress.stats.count(self.equations.system.rows)
        if weights.any():
            yield Outcome(self.name, certificate=weights)
            return
        for cheapest in self._cheapest(solution, limits, progress):
            yield Outcome(self.name, self.equations.reduction.counts(cheapest[None])[0])

    def _cheapest(self, solution: Array, limits: Limits, progress: Progress) -> Iterator[Array]:
        reduction, costs = self.equations.reduction, self.equations.system.costs

        def found() -> None:
            if (cost := int(solution @ costs)) < (progress.cost or cost + 1):
                progress.found(self.name, reduction.counts(solution[None])[0], cost)

        def report(switches: Array, best: Array, bound: int) -> None:
            solution[switches] = best
            found()
            progress.proved(settled + bound)

        found()
        searches = self._prepared(limits)
        # What is proved so far: the switches in no part, and then each part that has been searched.
        settled = int(solution @ costs - sum(solution[switches] @ costs[switches] for switches, _ in searches))
        progress.proved(settled)
        streams = []
        for switches, search in searches:
            limits.check()
            solutions = search.solutions(solution[switches], limits, progress.stats, partial(report, switches))
            streams.append(_Stream(switches, solutions))
            settled += int(streams[-1].current @ costs[switches])
            report(switches, streams[-1].current, 0)
        yield from _interleaved(solution, streams, limits)

    def _prepared(self, limits: Limits) -> list[tuple[Array, Search]]:
        if self._searches is None:
            try:
                parts = parts_of(self.equations.system, self.equations.elimination(limits), limits)
            except TooLarge:
                raise GaveUp("the quiet patterns proved too many to search") from None
            self._searches = [(own, search_for(part)) for own, part in parts]
        return self._searches

    def bulk(self) -> Bulk | None:
        listings = [(own, search) for own, search in self._searches or [] if isinstance(search, Listing)]
        if self._searches is None or len(listings) < len(self._searches):
            return None

        def answers(boards: Array) -> tuple[Array, Array]:
            solutions, weights = self.equations.solve(boards, Limits())
            for switches, listing in listings:
                solutions[:, switches] = listing.first(solutions[:, switches])
            return self.equations.reduction.counts(solutions), weights

        # The check replays a batch along every edge, even those that the System leaves out.
        problem = self.problem
        work = max(len(problem.edges.step), len(self.equations.system.step)) + problem.lights + problem.switches
        most = min(MOST_BATCH, 2**20 // (work + sum(listing.part.size for _, listing in listings)))
        return Bulk(self.name, most, answers) if most else None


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
