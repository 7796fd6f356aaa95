"""From one solution to the cheapest, part by part.

Quiet patterns that share no switch cannot affect each other's cost or order, so each such part is searched alone.
"""

from flipkit.backends.algebra.equations import Equations
from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.search.listing import Listing, is_listed
from flipkit.backends.shared.best import Best
from flipkit.backends.shared.limits import GaveUp, Limits, TooLarge
from flipkit.backends.shared.portfolio import Search
from flipkit.backends.shared.work import Stream, Work, first_of, next_of
from flipkit.model.layout import Array


class TooManyPatterns(GaveUp):
    """There is a solution, but the quiet patterns that lead to the others do not fit in memory."""


def search_of(part: Part) -> Search[Best, Array]:
    """What finds the part's cheapest solutions. Most parts are small, and need no more than a list."""
    if is_listed(part):
        return Listing(part)
    from flipkit.backends.algebra.search.part_search import PartSearch

    return PartSearch(part)


class Minimiser:
    """Finds the cheapest solutions of some Equations. What it prepares for one target is kept for the next."""

    def __init__(self, equations: Equations) -> None:
        self._equations = equations
        self._parts: list[tuple[Array, Part, Search[Best, Array]]] | None = None  # each with its switches

    def __call__(self, solution: Array, best: Best, limits: Limits) -> Stream[Array]:
        """Every cheapest solution with the same target as this one, in tie-break order. `solution` is overwritten."""
        cost = int(self._equations.system.prices.of(solution))
        best.found("algebra", solution, cost)
        if self._parts is None:
            try:
                parts = yield from self._equations.parts()
            except TooLarge:
                raise TooManyPatterns("the quiet patterns proved too many to search") from None
            self._parts = [(switches, part, search_of(part)) for switches, part in parts]

        def pass_on(of_part: Best) -> None:
            if of_part.solution is not None and best.is_beaten_by(elsewhere + of_part.cost):
                solution[switches] = of_part.solution
                best.found("algebra", solution, elsewhere + of_part.cost)
            best.proved(settled + of_part.bound)

        # The cost that is proved so far: that of the switches in no part, and then of each part that has been searched.
        settled = cost - sum(int(part.prices.of(solution[switches])) for switches, part, _ in self._parts)
        best.proved(settled)
        odometer = []
        for switches, part, search in self._parts:
            elsewhere = best.cost - int(part.prices.of(solution[switches]))  # the cost outside this part
            of_part = Best(pass_on)
            solutions = search(solution[switches], of_part, limits)
            first = yield from first_of(solutions)
            of_part.found("algebra", first, int(part.prices.of(first)))
            solution[switches] = first
            best.proved(settled := settled + of_part.cost)
            odometer.append(_Wheel(switches, first, solutions))
        yield from _interleaved(solution, odometer)

    @property
    def listed(self) -> int | None:
        """The total size of the parts, once every part's quiet patterns have been listed. Until then it is None."""
        if self._parts is None or not all(isinstance(search, Listing) for *_, search in self._parts):
            return None
        return sum(part.size for _, part, _ in self._parts)

    def first(self, solutions: Array) -> Array:
        """The answer for each solution's target, all at once. Every part's patterns must be listed."""
        for switches, _, search in self._parts or []:
            assert isinstance(search, Listing)
            solutions[:, switches] = search.first(solutions[:, switches])
        return solutions


class _Wheel:
    """A part's cheapest solutions, in order, with a position among those seen so far."""

    def __init__(self, switches: Array, first: Array, others: Stream[Array]) -> None:
        self.switches, self._others = switches, others
        self._seen = [first]
        self._changes = [-1]  # the first switch at which each solution differs from the one before
        self.position = 0

    @property
    def current(self) -> Array:
        return self._seen[self.position]

    def next_change(self) -> Work[int]:
        """The first switch that the next solution changes, or -1 if this is the last solution."""
        if self.position + 1 == len(self._seen):
            if (following := (yield from next_of(self._others))) is None:
                return -1
            self._changes.append(self.switches[(following != self.current).argmax()])
            self._seen.append(following)
        return self._changes[self.position + 1]

    def rewind(self, switch: int) -> None:
        """Go back to the first solution that agrees with this one up to the switch."""
        while self._changes[self.position] > switch:
            self.position -= 1


def _interleaved(solution: Array, wheels: list[_Wheel]) -> Stream[Array]:
    """Every combination of the parts' solutions, in tie-break order.

    The parts' switches are interleaved. So, as on an odometer, each step advances the part whose next solution first
    differs at the latest switch, and rewinds every part beyond that switch.
    """
    while True:
        yield solution.copy()
        yield None
        changes = []
        for wheel in wheels:
            changes.append((yield from wheel.next_change()))
        if (latest := max(changes, default=-1)) < 0:
            return
        wheels[changes.index(latest)].position += 1
        for wheel in wheels:
            wheel.rewind(latest)
            solution[wheel.switches] = wheel.current
