"""Meet in the middle, for a part with few lights, many switches and a cheap answer.

Read a solution of cost at most `near + far + 1` in switch order, and cut it just after its cost passes `near`. The
first piece is a vector of cost at most `near` plus one more switch, and the second piece costs at most `far`. So index
the second pieces by their effects, and look up the effect that each first piece leaves undone. A round finds every
solution up to some cost, its **reach**, and each round reaches further.
"""

import math
from collections.abc import Iterator

import numpy as np

from flipkit.backends.algebra.modular import Words, add, product, scale
from flipkit.backends.algebra.part import Part
from flipkit.backends.algebra.search.ball import Ball, ball_size
from flipkit.backends.algebra.search.best import Best
from flipkit.backends.algebra.search.effects import Effects
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.method import Estimate
from flipkit.backends.shared.progress import Stats
from flipkit.backends.shared.tuning import Tuning
from flipkit.model.layout import Array

HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio, for Fibonacci hashing
SLICE = 2**20  # look-ups between checks of the limits
MOST_VECTORS = 2**23  # in the index


class Meet:
    """A search whose rounds each raise the floor past their reach. Effects are packed into words."""

    def __init__(self, part: Part, _: Tuning) -> None:
        self._part, self._words = part, Words(part.states)
        self._functions: Array | None = None  # those that give the effect of some presses
        self._usable = True  # until the effects prove too long for a word
        self._index: _Index | None = None

    def begin(self, best: Best) -> None:
        self._best, self._reach = best, 0

    def _next_reach(self) -> int:
        step = max(1, int(self._part.prices.costs.min()), self._reach // 8)
        return max(1, min(max(self._reach + step, int(self._best.floor)), self._best.ceiling))

    def estimate(self, guess: Estimate) -> Estimate:
        if not self._usable:
            return Estimate(math.inf)
        return Estimate(self._seconds(self._next_reach()), self._seconds(max(1, self._best.ceiling)))

    def _seconds(self, reach: int) -> float:
        """About how long a round with this reach takes."""
        part = self._part
        near = ball_size(part.prices.rows, (reach - 1) // 2)
        far = ball_size(part.prices.rows, reach // 2)
        if far > MOST_VECTORS:
            return math.inf
        moves = part.switches * (part.states - 1)
        indexing, look_ups, overhead = 4e-7 * far, 5e-9 * near * moves, 1e-4 * moves
        return indexing + look_ups + overhead

    def advance(self, limits: Limits, stats: Stats) -> None:
        part, k, best = self._part, self._part.states, self._best
        if self._functions is None:
            self._functions = Effects(part, limits).functions
            self._usable = len(self._functions) <= self._words.digits
        if not self._usable:
            return
        reach = self._next_reach()
        if self._index is None or self._index.radius != reach // 2:
            ball = Ball(part.prices.rows, reach // 2, limits)
            words = self._effects(ball, self._functions.T, np.zeros((), np.uint64), limits)
            self._index = _Index(reach // 2, ball, words, limits)
        stats.count(len(self._index.ball.costs))
        for first, second in self._meetings(self._functions, self._index, (reach - 1) // 2, limits):
            best.offer(add(first, second, k))
            if best.proved:
                return
        self._reach = reach
        best.raise_floor(reach + 1)

    def _meetings(self, functions: Array, index: "_Index", near: int, limits: Limits) -> Iterator[tuple[Array, Array]]:
        """Batches of first and second pieces whose sums are solutions that cost no more than the ceiling."""
        part, k = self._part, self._part.states
        ball = Ball(part.prices.rows, near, limits)
        undo = scale(functions.T, k - 1, k)  # the negated effect of each switch
        wanted = self._words.pack(product(self._best.start[None], functions.T, k))
        remaining = self._effects(ball, undo, wanted[0], limits)
        # A solution that is cheap enough is in the index whole, and its first piece is empty.
        for _, seconds in index.matches(wanted, np.zeros(1, np.int64), self._best):
            yield np.zeros_like(seconds), seconds
        for switch, row in enumerate(part.prices.rows):
            before = ball.before(switch)
            for count, price in enumerate(row):
                if not 0 < price <= self._best.ceiling:
                    continue
                move = self._words.pack(scale(undo[[switch]], count, k))
                for start in range(0, before, SLICE):
                    limits.check()
                    spent = ball.costs[start : min(start + SLICE, before)] + price
                    vectors = np.flatnonzero((spent > near) & (spent <= self._best.ceiling))
                    undone = self._words.add(remaining[start + vectors], move)
                    for rows, seconds in index.matches(undone, spent[vectors], self._best):
                        limits.check()
                        firsts = ball.counts(start + vectors[rows])
                        firsts[:, switch] = count
                        yield firsts, seconds

    def _effects(self, ball: Ball, of_switch: Array, origin: Array, limits: Limits) -> Array:
        """The origin plus the effect of each vector of the ball, as words."""

        def press(words: Array, switch: int, count: int) -> Array:
            return self._words.add(words, self._words.pack(scale(of_switch[[switch]], count, self._part.states)))

        return ball.effects(origin, press, limits)


class _Index:
    """A ball's vectors by their effects. Only the cheapest for each effect can be in a cheapest solution.

    `_words` holds the distinct effects in rising order. Effect i costs at least `_least[i]`, and the vectors that cost
    just that are `_vectors[_starts[i] : _starts[i + 1]]`.
    """

    def __init__(self, radius: int, ball: Ball, words: Array, limits: Limits) -> None:
        self.radius, self.ball = radius, ball
        order = np.argsort(words)
        limits.check()
        words, costs = words[order], ball.costs[order]
        starts = np.flatnonzero(np.concatenate([[True], words[1:] != words[:-1]]))
        self._words, self._least = words[starts], np.minimum.reduceat(costs, starts)
        cheapest = costs == np.repeat(self._least, np.diff(starts, append=len(words)))
        self._vectors = order[cheapest]
        self._starts = np.append((np.cumsum(cheapest) - cheapest)[starts], len(self._vectors))
        # Nearly every look-up fails, and a table of hashes says so faster than a binary search. At most one in 16 of
        # its entries is set.
        self._shift = np.uint64(60 - len(starts).bit_length())
        self._filter = np.zeros(2 ** (64 - int(self._shift)), bool)
        self._filter[self._hash(self._words)] = True

    def _hash(self, words: Array) -> Array:
        return np.asarray(words * HASH_MULTIPLIER >> self._shift).view(np.int64)

    def matches(self, words: Array, spent: Array, best: Best) -> Iterator[tuple[Array, Array]]:
        """The rows of `words` that some vector matches, and those vectors, in small batches from the cheapest up.

        `spent` is what each row has cost already. A match counts only if the total is within the ceiling.
        """
        rows = np.flatnonzero(self._filter[self._hash(words)])
        places = np.searchsorted(self._words, words[rows]) % len(self._words)
        found = self._words[places] == words[rows]
        rows, places = rows[found], places[found]
        totals = spent[rows] + self._least[places]
        for batch in np.array_split(np.argsort(totals), len(rows) // 64 + 1):
            batch = batch[totals[batch] <= best.ceiling]
            if not len(batch):
                return
            runs = [
                self._vectors[self._starts[place] : self._starts[place + 1]][: best.room + 1] for place in places[batch]
            ]
            yield np.repeat(rows[batch], list(map(len, runs))), self.ball.counts(np.concatenate(runs))
