"""Pieces that are each put down once, by meeting in the middle.

A **tail** is a place for each of the last pieces, and a **head** one for each of the others. The effects of all the
tails are sorted once, and each head then looks up the effect that it leaves to be made. So n ways to put the pieces
down take about the square root of n steps. All ways cost the same, and they are tried in tie-break order.

An effect is known only by its key, so each match is then tested on the equations themselves.
"""

from itertools import product
from math import isqrt, prod

import numpy as np

from flipkit.backends.algebra.pieces.keys import Keys
from flipkit.backends.algebra.reduction import Reduction
from flipkit.backends.algebra.under_constraints import start_of_tail
from flipkit.backends.algebra.word_filter import WordFilter
from flipkit.backends.shared import tuning
from flipkit.backends.shared.best import Best, Outcome
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.work import Forecast, Stream, Worked, next_of
from flipkit.model.layout import Array
from flipkit.model.problem import Problem

SLICE = 2**16  # heads between yields


class Tails:
    """The tails, sorted by key. A look-up is slow in so large a table, so a filter first turns most others away."""

    def __init__(self, keys: Array) -> None:
        self._tails = np.argsort(keys)
        self._keys = keys[self._tails]
        self._filter = WordFilter(keys)

    def __len__(self) -> int:
        return len(self._tails)

    def which_are_there(self, keys: Array) -> Array:
        """The positions of those keys that some tail has."""
        likely = self._filter.likely(keys)
        return np.asarray(likely[self._keys[self._keys.searchsorted(keys[likely]) % len(self)] == keys[likely]])

    def with_key(self, key: np.uint64) -> list[int]:
        """The tails that have this key, in order."""
        return sorted(self._tails[self._keys.searchsorted(key) : self._keys.searchsorted(key, "right")].tolist())


class Halves:
    def __init__(self, problem: Problem) -> None:
        self._problem, self._reduction = problem, Reduction(problem.unconstrained())

    def __call__(self, board: Array, best: Best, limits: Limits) -> Stream[Outcome]:
        problem, reduction = self._problem, self._reduction
        k = reduction.system.states
        effects = reduction.on_every_switch(reduction.system.matrix()).T.astype(np.int64)
        (target,) = reduction.targets(board[None]).astype(np.int64)
        matches, is_solved = self._matches(effects, target, limits), False
        while (places := (yield from next_of(matches))) is not None:
            counts = problem.counts_of(places)
            if not ((effects[places].sum(axis=0) - target) % k).any() and problem.allows(counts[None]):
                is_solved = True
                yield Outcome("auto", counts)
            yield None
        if not is_solved:
            yield Outcome("auto", reason="trying every way to put the pieces down")

    def _matches(self, effects: Array, target: Array, limits: Limits) -> Stream[Array]:
        """In tie-break order, each way to put the pieces down whose effect has the key of the target."""
        choices = [places[:: 1 if self._problem.prefers_more_presses else -1] for places in self._problem.choices]
        sizes = list(map(len, choices))
        k = self._reduction.system.states
        keys = Keys(len(target), k)
        # Once the tails outnumber the effects, nearly every head finds one, and more would not help.
        enough_tails = min(2 * isqrt(prod(sizes)), 4 * k ** len(target), tuning.MOST_TAILS)
        first_of_tail = start_of_tail(sizes, enough_tails)
        tails = Tails(keys.every_sum([keys.of(effects[places]) for places in choices[first_of_tail:]]))

        # The heads come in slices, within which only the places of their last few pieces differ.
        undone = [keys.of(-effects[places]) for places in choices[:first_of_tail]]
        first_of_slice = start_of_tail(sizes[:first_of_tail], SLICE)
        slice_keys = keys.every_sum(undone[first_of_slice:])
        for done, fixed in enumerate(product(*choices[:first_of_slice]), 1):
            began = limits.clock()
            wanted = keys.add(slice_keys, keys.of(target - effects[list(fixed)].sum(axis=0)))
            heads = tails.which_are_there(wanted)
            forecast = Forecast.at_pace(done / prod(sizes[:first_of_slice]), done * (limits.clock() - began))
            yield Worked(len(wanted))
            for head in heads.tolist():
                for tail in tails.with_key(wanted[head]):
                    yield np.array([*fixed, *_nth_way(choices[first_of_slice:], head * len(tails) + tail)])
            yield forecast


def _nth_way(choices: list[Array], n: int) -> list[int]:
    """The places at position n, in the order of `Keys.every_sum`."""
    way = []
    for places in reversed(choices):
        n, digit = divmod(n, len(places))
        way.append(places[digit])
    return way[::-1]
