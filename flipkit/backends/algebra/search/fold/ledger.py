"""What is left of fold's search. Checkpoints, executors, the rising bound and the time left all rest on this.

The tree is cut at one level, whose nodes are called the **tops**. A **group** of 32 tops, one for each lane, is
searched together: all follow the same path of choices, and the paths come in lexicographic order. Every leaf is in an
open stretch or has been dealt with, and a stretch leaves the ledger only when its results have been entered.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple


class Stretch(NamedTuple):
    """The paths below one group that share their first `fixed` choices with `path`, from `path` onwards."""

    group: int
    path: tuple[int, ...]
    fixed: int


class Ledger:
    """The open stretches of one search. No two of them overlap."""

    def __init__(self, bounds: list[int], radices: list[int]) -> None:
        """`bounds` has the least bound of each group, in rising order. `radices` has each level's number of choices."""
        self._bounds, self._radices = bounds, radices
        self.open = {Stretch(group, (0,) * len(radices), 0) for group in range(len(bounds))}
        self.seconds = 0.0  # spent on the search so far

    @property
    def bound(self) -> float:
        """No leaf that is still to come costs less."""
        return self._bounds[min(self.open).group] if self.open else math.inf

    @property
    def done(self) -> float:
        """The share of the leaves that have been dealt with."""
        leaves = math.prod(self._radices) * len(self._bounds)
        return (leaves - sum(map(self._leaves, self.open))) / leaves

    def settle(self, stretch: Stretch, stopped_at: tuple[int, ...] | None) -> None:
        """Close a stretch. If it stopped early, its rest is opened in two pieces, so that idle workers find work."""
        rest = set(self._split(stretch._replace(path=stopped_at))) if stopped_at else set()
        self.open = (self.open - {stretch}) | rest  # in one assignment, so that an interrupt cannot lose the rest

    def _split(self, stretch: Stretch) -> Iterator[Stretch]:
        """Split at the first level that has a choice to come: the later choices, and the rest of the current one."""
        group, path, fixed = stretch
        for level in range(fixed, len(path)):
            if path[level] + 1 < self._radices[level]:
                zeros = (0,) * (len(path) - level - 1)
                yield Stretch(group, (*path[:level], path[level] + 1, *zeros), level)
                yield Stretch(group, path, level + 1)
                return
        yield stretch

    def _leaves(self, stretch: Stretch) -> int:
        """How many paths the stretch holds."""
        leaves, passed = 1, 0
        for choice, radix in zip(stretch.path[stretch.fixed :], self._radices[stretch.fixed :], strict=True):
            leaves *= radix
            passed = passed * radix + choice
        return leaves - passed

    def saved(self) -> dict[str, Any]:
        return {"open": sorted(self.open), "seconds": self.seconds}

    def restore(self, saved: dict[str, Any]) -> None:
        self.open = {Stretch(group, tuple(path), fixed) for group, path, fixed in saved["open"]}
        self.seconds = saved["seconds"]
