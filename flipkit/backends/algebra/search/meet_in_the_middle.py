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
from flipkit.backends.algebra.search.ball import Ball, ball_of, ball_size
from flipkit.backends.algebra.search.best_of_part import BestOfPart, PartMethod
from flipkit.backends.algebra.search.effects import effects_of
from flipkit.backends.algebra.word_filter import WordFilter
from flipkit.backends.shared import tuning
from flipkit.backends.shared.limits import Limits
from flipkit.backends.shared.work import Forecast, LiveForecast, Work, Worked
from flipkit.model.layout import Array

SLICE = 2**20  # look-ups between yields
MOST_VECTORS = 2**23  # in the index


class MeetInTheMiddle:
    """The search whose rounds each raise the floor past their reach. Effects are packed into words."""

    def __init__(self, part: Part) -> None:
        self._part, self._words = part, Words(part.states)
        self._functions: Array | None = None  # those that give the effect of some presses
        self._index: _Index | None = None

    def __call__(self, start: Array, best: BestOfPart, limits: Limits) -> Work[None]:
        part, reached = self._part, 0

        def next_reach() -> int:
            step = max(1, int(part.prices.costs.min()), reached // 8)
            return max(1, min(max(reached + step, int(best.floor)), best.ceiling))

        while not best.is_proved():
            yield LiveForecast(
                lambda: Forecast(self._seconds(max(1, best.ceiling)), self._seconds(next_reach()), weight=1)
            )
            reach = next_reach()
            if self._functions is None:
                self._functions = (yield from effects_of(part)).functions
            if len(self._functions) > self._words.digits:  # the effects have proved too long for a word
                return
            if self._index is None or self._index.radius != reach // 2:
                ball = yield from ball_of(part.prices.rows, reach // 2)
                words = yield from self._effects(ball, self._functions.T, np.zeros((), np.uint64))
                order = np.argsort(words)
                yield None
                self._index = _Index(reach // 2, ball, words[order], order)
            yield Worked(len(self._index.ball.costs))
            yield from self._meet(start, best, self._functions, self._index, (reach - 1) // 2)
            reached = reach
            best.raise_floor(reach + 1)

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

    def _meet(self, start: Array, best: BestOfPart, functions: Array, index: "_Index", near: int) -> Work[None]:
        """Offer the sums of first and second pieces that are solutions, and cost no more than the ceiling."""
        part, k = self._part, self._part.states
        ball = yield from ball_of(part.prices.rows, near)
        undo = scale(functions.T, k - 1, k)  # the negated effect of each switch
        wanted = self._words.pack(product(start[None], functions.T, k))
        remaining = yield from self._effects(ball, undo, wanted[0])
        # A solution that is cheap enough is in the index whole, and its first piece is empty.
        for _, seconds in index.matches(wanted, np.zeros(1, np.int64), best):
            best.offer(seconds)
        for switch, row in enumerate(part.prices.rows):
            before = ball.before(switch)
            for count, price in enumerate(row):
                if not 0 < price <= best.ceiling:
                    continue
                move = self._words.pack(scale(undo[[switch]], count, k))
                for first in range(0, before, SLICE):
                    yield None
                    spent = ball.costs[first : min(first + SLICE, before)] + price
                    vectors = np.flatnonzero((spent > near) & (spent <= best.ceiling))
                    undone = self._words.add(remaining[first + vectors], move)
                    for rows, seconds in index.matches(undone, spent[vectors], best):
                        yield None
                        firsts = ball.counts(first + vectors[rows])
                        firsts[:, switch] = count
                        best.offer(add(firsts, seconds, k))

    def _effects(self, ball: Ball, of_switch: Array, origin: Array) -> Work[Array]:
        """The origin plus the effect of each vector of the ball, as words."""

        def press(words: Array, switch: int, count: int) -> Array:
            return self._words.add(words, self._words.pack(scale(of_switch[[switch]], count, self._part.states)))

        return ball.effects(origin, press)


def _guess(part: Part, _: Limits) -> Forecast:
    return Forecast(
        round=1e-4 * part.switches * (part.states - 1), weight=tuning.UNTRIED, reason="there are few lights"
    )


def _refusal(part: Part) -> str:
    return "" if part.boards <= part.states ** Words(part.states).digits else "an effect does not fit in 64 bits"


MEET = PartMethod("meet", MeetInTheMiddle, _guess, _refusal)


class _Index:
    """A ball's vectors by their effects. Only the cheapest for each effect can be in a cheapest solution.

    `_words` holds the distinct effects in rising order. Effect i costs at least `_least[i]`, and the vectors that cost
    just that are `_vectors[_starts[i] : _starts[i + 1]]`.
    """

    def __init__(self, radius: int, ball: Ball, words: Array, order: Array) -> None:
        """`words` has the effects in rising order, and `order` has the vector behind each."""
        self.radius, self.ball = radius, ball
        costs = ball.costs[order]
        starts = np.flatnonzero(np.concatenate([[True], words[1:] != words[:-1]]))
        self._words, self._least = words[starts], np.minimum.reduceat(costs, starts)
        cheapest = costs == np.repeat(self._least, np.diff(starts, append=len(words)))
        self._vectors = order[cheapest]
        self._starts = np.append((np.cumsum(cheapest) - cheapest)[starts], len(self._vectors))
        self._filter = WordFilter(self._words)

    def matches(self, words: Array, spent: Array, best: BestOfPart) -> Iterator[tuple[Array, Array]]:
        """The rows of `words` that some vector matches, and those vectors, in small batches from the cheapest up.

        `spent` is what each row has cost already. A match counts only if the total is within the ceiling.
        """
        rows = self._filter.likely(words)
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
