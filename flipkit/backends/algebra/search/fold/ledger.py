"""What is left of a fold's search. Checkpoints, executors, the rising bound and the time left all rest on this.

The nodes of one level are the tops. A group of 32 tops, one for each lane, follows one path of choices, and its leaves
come in order. So any stretch of work is a group, a path to start from, and a depth down to which the path is fixed.
Every leaf is in an open stretch or has been dealt with, and a stretch leaves the ledger only with its results in hand.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple


class Stretch(NamedTuple):
    group: int
    path: tuple[int, ...]
    fixed: int


class Ledger:
    def __init__(self, bounds: list[int], radices: list[int]) -> None:
        """`bounds` has the least of each group, in rising order."""
        self._bounds, self._radices = bounds, radices
        self.open = {Stretch(group, (0,) * len(radices), 0) for group in range(len(bounds))}
        self.seconds = 0.0  # that the work done so far took

    @property
    def bound(self) -> float:
        """No leaf that is still to come costs less."""
        return self._bounds[min(self.open).group] if self.open else math.inf

    @property
    def done(self) -> float:
        """The share of the leaves."""
        leaves = math.prod(self._radices) * len(self._bounds)
        return (leaves - sum(map(self._leaves, self.open))) / leaves

    def settle(self, stretch: Stretch, stopped_at: tuple[int, ...] | None) -> None:
        """What is left of the stretch comes back in two, so that idle workers find something to do."""
        self.open = self.open - {stretch} | set(self._halves(stretch._replace(path=stopped_at)) if stopped_at else ())

    def _halves(self, stretch: Stretch) -> Iterator[Stretch]:
        group, path, fixed = stretch
        for level in range(fixed, len(path)):
            if path[level] + 1 < self._radices[level]:
                yield Stretch(group, (*path[:level], path[level] + 1, *[0] * (len(path) - level - 1)), level)
                yield Stretch(group, path, level + 1)
                return
        yield stretch

    def _leaves(self, stretch: Stretch) -> int:
        leaves, passed = 1, 0
        for choice, radix in zip(stretch.path[stretch.fixed :], self._radices[stretch.fixed :], strict=True):
            leaves, passed = leaves * radix, passed * radix + choice
        return leaves - passed

    def saved(self) -> dict[str, Any]:
        return {"open": sorted(self.open), "seconds": self.seconds}

    def restore(self, saved: dict[str, Any]) -> None:
        self.open = {Stretch(group, tuple(path), fixed) for group, path, fixed in saved["open"]}
        self.seconds = saved["seconds"]
