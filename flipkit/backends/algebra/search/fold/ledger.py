"""What is left of fold's search. Checkpoints, executors, the rising bound and the time left all rest on this.

The tree is cut at one level, whose nodes are called the **tops**. A **group** of 32 tops, one for each lane, is
searched together: all follow the same path of choices, and the paths come in lexicographic order. Every leaf is in an
open stretch or has been dealt with, and a stretch leaves the ledger only when its results have been entered.
"""

import base64
import logging
import math
import zlib
from collections.abc import Callable, Iterator
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from flipkit.backends.algebra.search.best_of_part import BestOfPart
from flipkit.backends.shared.limits import Limits, Saved
from flipkit.model.layout import Array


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

    def saved(self) -> Saved:
        return {"open": sorted(self.open), "seconds": self.seconds}

    def restore(self, saved: Saved) -> None:
        self.open = {Stretch(group, tuple(path), fixed) for group, path, fixed in saved["open"]}
        self.seconds = saved["seconds"]


class SavedSearch:
    """One search's entry in the checkpoint, if there is one. What an earlier run found goes into `best` at once."""

    def __init__(self, start: Array, best: BestOfPart, limits: Limits) -> None:
        self._best = best
        self.ledger: Callable[[], Saved] | None = None  # gives the ledger with its origin, once there is one
        if limits.checkpoint is not None:
            key = self._key(start)
            if key in limits.checkpoint:
                self._restore(limits.checkpoint[key]())
            limits.checkpoint[key] = self._state

    def take_up(self, origin: Saved, ledger: Ledger) -> Ledger:
        """Save this ledger from now on. If the saved one has the same `origin`, it goes on from there."""
        earlier = self.ledger() if self.ledger else None
        if earlier and earlier["tree"] == origin["tree"]:
            ledger.restore(earlier)
        elif earlier:
            logging.getLogger("flipkit").warning(
                "the checkpoint divides the search differently, so only its best solution and its bound are kept"
            )
        self.ledger = lambda: origin | ledger.saved()
        return ledger

    def _key(self, start: Array) -> str:
        """What tells this search from any other of the same board, and is the same in every run."""
        part = self._best.part
        arrays = part.patterns, start, part.prices.table[part.prices.kind, 1:]
        key = b"".join(array.astype("<i4" if array.itemsize > 1 else "u1").tobytes() for array in arrays)
        return sha256(key if self._best.keeps_ties else key + b"any").hexdigest()

    def _state(self) -> Saved:
        best = self._best
        ledger = self.ledger() if self.ledger and not best.is_proved() else None
        ties = base64.b64encode(zlib.compress(best.ties.tobytes())).decode()
        return {"ties": ties, "floor": min(best.floor, best.cost + 1), "ledger": ledger}

    def _restore(self, saved: Saved) -> None:
        ties = np.frombuffer(zlib.decompress(base64.b64decode(saved["ties"])), np.uint8)
        self._best.offer(ties.reshape(-1, self._best.part.switches))
        self._best.raise_floor(saved["floor"])
        self.ledger = saved["ledger"].copy if saved["ledger"] else None
